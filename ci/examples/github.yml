# Copy to .github/workflows/skillhub.yml, and fill in OWNER and COMMIT.
name: skillhub

on:
  # pull_request_target works here too: see "Forks" in skillhub's docs/ci.md.
  pull_request:
    branches: [main]
    # `edited` covers a pull request that is moved to this branch from another.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  push:
    branches: [main]
  # These two scan every skill, and fill the Security tab.
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: skillhub-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  skillhub:
    name: skillhub
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # to fetch the change
      pull-requests: write # for the comment
      security-events: write # for code scanning
    steps:
      # No checkout: the Action fetches the change into a folder of its own.
      - uses: OWNER/skillhub@COMMIT
