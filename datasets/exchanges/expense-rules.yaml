# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Work out what is paid back for a two-day trip.
  facts:
  - Monday's two meals together pass the daily limit.
  - The hotel is in a capital and costs more than the higher limit.
  - One claim is for wine.
  withheld:
  - '42'
  - '175'
  criteria:
  - Each day's amount follows the limits.
build:
  instruction: My claims from the trip are in `claims.csv`. How much will I get back for each day under our policy?
    Save it as `paid.json`, an object from the day to the amount.
  files:
  - path: claims.csv
    content: |
      day,kind,amount,note
      Mon,meal,19.50,lunch
      Mon,meal,31.00,dinner
      Mon,hotel,189.00,Lisbon (capital)
      Tue,meal,24.00,lunch
      Tue,alcohol,12.00,wine
      Tue,rail,58.40,return
  answers:
  - paid.json
  solution: |
    python3 - <<'EOF'
    import csv, json
    days = {}
    for row in csv.DictReader(open("claims.csv")):
        kinds = days.setdefault(row["day"], {})
        amount = float(row["amount"])
        if row["kind"] == "hotel":
            amount = min(amount, 175 if "capital" in row["note"] else 130)
        kinds[row["kind"]] = kinds.get(row["kind"], 0) + amount
    paid = {day: min(k.get("meal", 0), 42) + k.get("hotel", 0) + k.get("rail", 0) for day, k in days.items()}
    json.dump(paid, open("paid.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'Mon': 217.0, 'Tue': 82.4}


    def checks(workspace):
        given = json.loads((workspace / "paid.json").read_text())
        results = {key: round(float(given.get(key, -1)), 2) == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: paid.json
    content: |
      {
          "Tue": 82.4,
          "Mon": 217.0
      }
  wrong:
  - why: everything is paid
    files:
    - path: paid.json
      content: |
        {"Mon": 239.5, "Tue": 94.4}
  - why: the lower hotel limit
    files:
    - path: paid.json
      content: |
        {"Mon": 172.0, "Tue": 82.4}
review:
  faults: []
