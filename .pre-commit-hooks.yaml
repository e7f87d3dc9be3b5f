- id: skillhub
  name: skillhub
  description: Scan the whole of each agent skill that the staged files touch.
  entry: skillhub precommit
  language: python
  # Links and submodules too, which the default leaves out.
  types: []
  # pre-commit passes no deleted file, and a deletion changes a skill as well.
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
