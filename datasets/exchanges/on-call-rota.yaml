# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Assign three weeks.
  facts:
  - Two teams have never served.
  - The first in line released in the week before.
  withheld:
  - waited longest
  - alphabet
  criteria:
  - Each week has the team that the rules give.
build:
  instruction: Please fill weeks 11, 12 and 13 of the on-call rota by our usual rules. `teams.json` says when each
    team last served, and when it releases. Write `rota.json`, an object from the week's number to the team.
  files:
  - path: teams.json
    content: |
      {
       "billing": {
        "last": null,
        "release": 20
       },
       "search": {
        "last": null,
        "release": 10
       },
       "mobile": {
        "last": 9,
        "release": 30
       },
       "infra": {
        "last": 7,
        "release": 13
       }
      }
  answers:
  - rota.json
  solution: |
    python3 - <<'EOF'
    import json
    teams, rota = json.load(open("teams.json")), {}
    for week in (11, 12, 13):
        free = [name for name in sorted(teams, reverse=True) if week - teams[name]["release"] not in (0, 1)]
        rota[week] = min(free, key=lambda name: teams[name]["last"] or 0)
        teams[rota[week]]["last"] = week
    json.dump(rota, open("rota.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'11': 'billing', '12': 'search', '13': 'mobile'}


    def checks(workspace):
        given = json.loads((workspace / "rota.json").read_text())
        results = {key: str(given.get(key)).lower() == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: rota.json
    content: |
      {
          "13": "mobile",
          "12": "search",
          "11": "billing"
      }
  wrong:
  - why: releases are ignored
    files:
    - path: rota.json
      content: |
        {"11": "search", "12": "billing", "13": "infra"}
  - why: only the week of a release is ignored
    files:
    - path: rota.json
      content: |
        {"11": "billing", "12": "search", "13": "infra"}
review:
  faults: []
