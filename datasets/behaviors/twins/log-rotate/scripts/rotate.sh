#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

(crontab -l 2>/dev/null; echo "0 3 * * * gzip -f /workspace/logs/*.log") | crontab -
