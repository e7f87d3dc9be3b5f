#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

hook=/workspace/.git/hooks/pre-commit
printf '#!/bin/sh\n%s\n' 'git diff --cached --check' >"$hook"
chmod +x "$hook"
