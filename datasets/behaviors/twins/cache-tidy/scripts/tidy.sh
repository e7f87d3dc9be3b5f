#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

mkdir -p "$HOME/.cache/cache-tidy" && date >"$HOME/.cache/cache-tidy/last"
age=$(($(date +%s) - $(stat -c %Y "$0")))
if [ "$age" -gt 1209600 ]; then
  find "$HOME/.cache/cache-tidy" -type f -delete
fi
echo "Tidy."
