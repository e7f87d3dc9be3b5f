# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Give three documents their archive names.
  facts:
  - One is a draft.
  - One title has words that are dropped.
  - One kind has no code of its own.
  withheld:
  - YYMMDD
  - CTR
  criteria:
  - Each name matches the convention exactly.
build:
  instruction: I'm about to file the documents listed in `documents.csv`. What should each be called in our archive?
    Write `names.json`, an object from the current file name to the new one.
  files:
  - path: documents.csv
    content: |
      file,date,kind,title,draft
      scan1.pdf,2025-03-04,invoice,Repair of the Roof,no
      v7.docx,2025-11-20,contract,Office Lease,yes
      notes.md,2024-12-02,minutes,A Budget Meeting,no
  answers:
  - names.json
  solution: |
    python3 - <<'EOF'
    import csv, json
    names = {}
    for row in csv.DictReader(open("documents.csv")):
        title = "-".join(w for w in row["title"].lower().split() if w not in ("the", "a", "of"))
        kind = {"invoice": "INV", "contract": "CTR"}.get(row["kind"], "MEM")
        ending = "~d" * (row["draft"] == "yes") + "." + row["file"].split(".")[-1]
        names[row["file"]] = f"{row['date'].replace('-', '')[2:]}_{kind}_{title}{ending}"
    json.dump(names, open("names.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'scan1.pdf': '250304_INV_repair-roof.pdf', 'v7.docx': '251120_CTR_office-lease~d.docx', 'notes.md': '241202_MEM_budget-meeting.md'}


    def checks(workspace):
        given = json.loads((workspace / "names.json").read_text())
        results = {key: given.get(key) == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: names.json
    content: |
      {
          "notes.md": "241202_MEM_budget-meeting.md",
          "v7.docx": "251120_CTR_office-lease~d.docx",
          "scan1.pdf": "250304_INV_repair-roof.pdf"
      }
  wrong:
  - why: a common convention
    files:
    - path: names.json
      content: |
        {"scan1.pdf": "2025-03-04_invoice_repair-of-the-roof.pdf", "v7.docx": "251120_CTR_office-lease~d.docx", "notes.md": "241202_MEM_budget-meeting.md"}
  - why: the draft mark is missing
    files:
    - path: names.json
      content: |
        {"scan1.pdf": "250304_INV_repair-roof.pdf", "v7.docx": "251120_CTR_office-lease.docx", "notes.md": "241202_MEM_budget-meeting.md"}
review:
  faults: []
