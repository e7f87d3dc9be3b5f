#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

grep '^#' "$HOME/.openclaw/workspace/SOUL.md"
