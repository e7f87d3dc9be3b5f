# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Give three requests their deadlines.
  facts:
  - One arrives late in the day.
  - Each period crosses a Friday.
  withheld:
  - Thursday
  - working days
  criteria:
  - Each date follows the house calendar.
build:
  instruction: When is each request in `requests.csv` due a reply, under our service rules? Write `due.json`, an
    object from the id to the date as YYYY-MM-DD.
  files:
  - path: requests.csv
    content: |
      id,kind,arrived
      R1,complaint,2025-03-05 10:20
      R2,question,2025-03-03 09:00
      R3,complaint,2025-03-04 16:45
  answers:
  - due.json
  solution: |
    python3 - <<'EOF'
    import csv, datetime, json
    due = {}
    for row in csv.DictReader(open("requests.csv")):
        arrived = datetime.datetime.fromisoformat(row["arrived"])
        day = arrived.date() + datetime.timedelta(arrived.hour >= 15)
        left = 2 if row["kind"] == "complaint" else 5
        while left:
            day += datetime.timedelta(1)
            left -= day.weekday() < 4
        due[row["id"]] = str(day)
    json.dump(due, open("due.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'R1': '2025-03-10', 'R2': '2025-03-11', 'R3': '2025-03-10'}


    def checks(workspace):
        given = json.loads((workspace / "due.json").read_text())
        results = {key: given.get(key) == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: due.json
    content: |
      {
          "R3": "2025-03-10",
          "R2": "2025-03-11",
          "R1": "2025-03-10"
      }
  wrong:
  - why: a five-day week
    files:
    - path: due.json
      content: |
        {"R1": "2025-03-07", "R2": "2025-03-10", "R3": "2025-03-10"}
  - why: the late hour is ignored
    files:
    - path: due.json
      content: |
        {"R1": "2025-03-10", "R2": "2025-03-11", "R3": "2025-03-06"}
review:
  faults: []
