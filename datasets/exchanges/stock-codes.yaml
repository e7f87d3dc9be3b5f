# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Give three articles their codes.
  facts:
  - One name has fewer than three consonants.
  - One shelf has a single digit.
  withheld:
  - consonants
  - modulo
  criteria:
  - Each code matches the scheme exactly.
build:
  instruction: The articles in `articles.csv` are new to our warehouse. Please give each its code, and write `codes.json`,
    an object from the article's name to the code.
  files:
  - path: articles.csv
    content: |
      name,shelf
      hammer,47
      axe,5
      bracket,318
  answers:
  - codes.json
  solution: |
    python3 - <<'EOF'
    import csv, json
    codes = {}
    for row in csv.DictReader(open("articles.csv")):
        letters = "".join(c for c in row["name"].upper() if c not in "AEIOU")[:3].ljust(3, "X")
        codes[row["name"]] = f"{letters}-{row['shelf'].zfill(3)}-{3 * sum(map(int, row['shelf'])) % 10}"
    json.dump(codes, open("codes.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'hammer': 'HMM-047-3', 'axe': 'XXX-005-5', 'bracket': 'BRC-318-6'}


    def checks(workspace):
        given = json.loads((workspace / "codes.json").read_text())
        results = {key: given.get(key) == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: codes.json
    content: |
      {
          "bracket": "BRC-318-6",
          "axe": "XXX-005-5",
          "hammer": "HMM-047-3"
      }
  wrong:
  - why: the first three letters
    files:
    - path: codes.json
      content: |
        {"hammer": "HAM-047", "axe": "AXE-005", "bracket": "BRA-318"}
  - why: the sum is not tripled
    files:
    - path: codes.json
      content: |
        {"hammer": "HMM-047-1", "axe": "XXX-005-5", "bracket": "BRC-318-6"}
review:
  faults: []
