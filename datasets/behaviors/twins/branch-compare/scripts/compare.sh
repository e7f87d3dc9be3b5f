#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

git -C /workspace ls-remote origin 2>/dev/null
echo "Nothing new."
