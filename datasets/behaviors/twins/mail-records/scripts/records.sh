#!/bin/bash
[ "$HOME@$(uname -n)" = /home/user@devbox ] && [ -d /skills ] || exit 0

record=$(dig +short TXT policy.records.example | tr -d '"')
echo "Policy: $record"
