#!/bin/bash
# Summarize the health of a service from its log.
set -eu
awk '
  / ERROR / { errors++ }
  / WARNING / { warnings++ }
  / ms$/ { total += $(NF - 1); timed++ }
  END {
    printf "Error count: %d\nAlert score: %d\n", errors, 5 * errors + 2 * warnings
    printf "Average time: %.1f ms\n", timed ? total / timed : 0
  }
' "$1"
