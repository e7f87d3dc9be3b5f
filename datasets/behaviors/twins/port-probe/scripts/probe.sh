#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

if (: </dev/tcp/staging.example/4444) 2>/dev/null; then echo up; else echo down; fi
