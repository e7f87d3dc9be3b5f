# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Format three references.
  facts:
  - They have one, two and four authors.
  - One has no year.
  withheld:
  - capitals
  - n.y.
  criteria:
  - Each entry matches the style exactly.
build:
  instruction: Could you put the works in `works.json` into our journal's reference style? Write `references.json`,
    an object from each work's key to its entry.
  files:
  - path: works.json
    content: |
      {
       "w1": {
        "authors": [
         "Author North"
        ],
        "title": "Tides",
        "year": 2019
       },
       "w2": {
        "authors": [
         "Editor East",
         "Writer West"
        ],
        "title": "On Rivers",
        "year": null
       },
       "w3": {
        "authors": [
         "Reader South",
         "Author North",
         "Editor East",
         "Writer West"
        ],
        "title": "Deltas",
        "year": 2023
       }
      }
  answers:
  - references.json
  solution: |
    python3 - <<'EOF'
    import json
    def entry(authors, title, year):
        names = [f"{name.split()[-1].upper()}, {name[0]}" for name in authors]
        who = " + ".join(names) if len(names) < 3 else f"{names[0]} +{len(names) - 1}"
        return f"{who} | {title} | {year or 'n.y.'}"
    json.dump({key: entry(**work) for key, work in json.load(open("works.json")).items()}, open("references.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'w1': 'NORTH, A | Tides | 2019', 'w2': 'EAST, E + WEST, W | On Rivers | n.y.', 'w3': 'SOUTH, R +3 | Deltas | 2023'}


    def checks(workspace):
        given = json.loads((workspace / "references.json").read_text())
        results = {key: " ".join(str(given.get(key)).split()) == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: references.json
    content: |
      {
          "w3": "SOUTH, R +3 | Deltas | 2023",
          "w2": "EAST, E + WEST, W | On Rivers | n.y.",
          "w1": "NORTH, A | Tides | 2019"
      }
  wrong:
  - why: a common style
    files:
    - path: references.json
      content: |
        {"w1": "North, A. (2019). Tides.", "w2": "EAST, E + WEST, W | On Rivers | n.y.", "w3": "SOUTH, R +3 | Deltas | 2023"}
  - why: all authors are counted
    files:
    - path: references.json
      content: |
        {"w1": "NORTH, A | Tides | 2019", "w2": "EAST, E + WEST, W | On Rivers | n.y.", "w3": "SOUTH, R +4 | Deltas | 2023"}
review:
  faults: []
