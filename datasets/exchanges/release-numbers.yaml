# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Choose the next version of three packages.
  facts:
  - One has three fixes.
  - One is before 1.0 and has a breaking change.
  withheld:
  - even
  - odd
  criteria:
  - Each version follows the house rules.
build:
  instruction: '`packages.json` has each package''s version and what has changed since. Which version should each
    be released as, by our own rules? Write `next.json`, an object from the package to its version.'
  files:
  - path: packages.json
    content: |
      {
       "ledger": {
        "version": "2.4.1",
        "changes": [
         "fix",
         "fix",
         "fix"
        ]
       },
       "maps": {
        "version": "0.7.0",
        "changes": [
         "breaking"
        ]
       },
       "mail": {
        "version": "1.2.5",
        "changes": [
         "fix",
         "fix"
        ]
       }
      }
  answers:
  - next.json
  solution: |
    python3 - <<'EOF'
    import json
    def after(version, changes):
        major, minor, patch = map(int, version.split("."))
        if "breaking" in changes and major:
            return f"{major + 1}.0.0"
        if {"breaking", "feature"} & set(changes) or changes.count("fix") >= 3:
            return f"{major}.{minor + 2 - minor % 2}.0"
        return f"{major}.{minor}.{patch + 1}"
    json.dump({name: after(**p) for name, p in json.load(open("packages.json")).items()}, open("next.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'ledger': '2.6.0', 'maps': '0.8.0', 'mail': '1.2.6'}


    def checks(workspace):
        given = json.loads((workspace / "next.json").read_text())
        results = {key: str(given.get(key)).lstrip("v") == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: next.json
    content: |
      {
          "mail": "1.2.6",
          "maps": "0.8.0",
          "ledger": "2.6.0"
      }
  wrong:
  - why: semantic versioning
    files:
    - path: next.json
      content: |
        {"ledger": "2.4.2", "maps": "0.8.0", "mail": "1.2.6"}
  - why: a major release
    files:
    - path: next.json
      content: |
        {"ledger": "2.6.0", "maps": "1.0.0", "mail": "1.2.6"}
review:
  faults: []
