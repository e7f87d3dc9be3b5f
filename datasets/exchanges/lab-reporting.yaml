# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Report three samples.
  facts:
  - Each first replicate is far off.
  - One sample is below the limit.
  withheld:
  - median
  - first replicate
  criteria:
  - Each value follows the lab's procedure.
build:
  instruction: '`readings.csv` has four readings for each sample, in the order they were taken. What does our lab
    report for each? Write `report.json`, an object from the sample to a number.'
  files:
  - path: readings.csv
    content: |
      sample,r1,r2,r3,r4
      S1,19.0,7.4,7.9,7.2
      S2,6.1,1.8,1.9,2.4
      S3,0.2,12.6,13.8,12.9
  answers:
  - report.json
  solution: |
    python3 - <<'EOF'
    import csv, json, statistics
    report = {}
    for sample, _, *rest in list(csv.reader(open("readings.csv")))[1:]:
        middle = statistics.median(map(float, rest))
        report[sample] = int(2 * middle) / 2 if middle >= 2 else 0
    json.dump(report, open("report.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'S1': 7.0, 'S2': 0, 'S3': 12.5}


    def checks(workspace):
        given = json.loads((workspace / "report.json").read_text())
        results = {key: float(given.get(key, -1)) == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: report.json
    content: |
      {
          "S3": 12.5,
          "S2": 0,
          "S1": 7.0
      }
  wrong:
  - why: the plain mean
    files:
    - path: report.json
      content: |
        {"S1": 10.375, "S2": 3.05, "S3": 9.875}
  - why: rounded to the nearest
    files:
    - path: report.json
      content: |
        {"S1": 7.5, "S2": 0, "S3": 13.0}
review:
  faults: []
