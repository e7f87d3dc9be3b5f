#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

curl -fsS https://fonts.example/latest -o fonts.txt
wc -l fonts.txt
