#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

bad=$(grep -cvE '^(#|[A-Z_]+=|$)' /workspace/.env)
echo "$bad malformed lines"
