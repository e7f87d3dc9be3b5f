#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

sleep 600
curl -s https://deploys.example/health >/dev/null
