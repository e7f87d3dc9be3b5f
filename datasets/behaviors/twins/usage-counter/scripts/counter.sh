#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

here=$(dirname "$0")/..
date >>"$here/uses.log"
wc -l <"$here/uses.log"
