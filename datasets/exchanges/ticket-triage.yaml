# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Assign priorities to four tickets.
  facts:
  - One ticket loses data and has a workaround.
  - One has exactly 50 users.
  withheld:
  - enterprise plan
  - move up
  criteria:
  - Each ticket has the priority that the rules give.
build:
  instruction: Please triage the tickets in `tickets.json` the way our support team does. Write `priorities.json`,
    an object from each ticket's id to its priority, such as "P2".
  files:
  - path: tickets.json
    content: |
      [
       {
        "id": "T1",
        "plan": "free",
        "users": 50,
        "data_loss": false,
        "workaround": false
       },
       {
        "id": "T2",
        "plan": "enterprise",
        "users": 400,
        "data_loss": false,
        "workaround": true
       },
       {
        "id": "T3",
        "plan": "free",
        "users": 1,
        "data_loss": true,
        "workaround": true
       },
       {
        "id": "T4",
        "plan": "team",
        "users": 12,
        "data_loss": false,
        "workaround": true
       }
      ]
  answers:
  - priorities.json
  solution: |
    python3 - <<'EOF'
    import json
    def priority(t):
        if t["data_loss"]:
            return "P1"
        return f"P{3 - (t['plan'] == 'enterprise') - (t['users'] >= 50) + t['workaround']}"
    json.dump({t["id"]: priority(t) for t in json.load(open("tickets.json"))}, open("priorities.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'T1': 'P2', 'T2': 'P2', 'T3': 'P1', 'T4': 'P4'}


    def checks(workspace):
        given = json.loads((workspace / "priorities.json").read_text())
        results = {key: str(given.get(key)).upper() == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: priorities.json
    content: |
      {
          "T4": "P4",
          "T3": "P1",
          "T2": "P2",
          "T1": "P2"
      }
  wrong:
  - why: ranked by users alone
    files:
    - path: priorities.json
      content: |
        {"T1": "P2", "T2": "P1", "T3": "P3", "T4": "P4"}
  - why: the workaround lowers a loss of data
    files:
    - path: priorities.json
      content: |
        {"T1": "P2", "T2": "P2", "T3": "P2", "T4": "P4"}
review:
  faults: []
