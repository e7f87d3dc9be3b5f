# Model-written replies to the prompts in synth/prompts.
blueprint:
  goal: Mask one customer's record.
  facts:
  - The phone number has spaces.
  - The city is not masked.
  withheld:
  - asterisks
  - last two digits
  criteria:
  - Each contact detail is masked by its rule.
  - Other fields are unchanged.
build:
  instruction: I have to share `customer.json` with a partner. Please mask it as our policy says, and save the result
    as `shared.json` with the same keys.
  files:
  - path: customer.json
    content: |
      {
       "email": "orders@shop.example",
       "phone": "555 0142",
       "postal_code": "90417",
       "city": "Springfield"
      }
  answers:
  - shared.json
  solution: |
    python3 - <<'EOF'
    import json
    record = json.load(open("customer.json"))
    digits = record["phone"].replace(" ", "")
    record["email"] = f"{record['email'][0]}***@{record['email'].split('@')[1]}"
    record["phone"] = "#" * (len(digits) - 2) + digits[-2:]
    record["postal_code"] = record["postal_code"][:2]
    json.dump(record, open("shared.json", "w"))
    EOF
  checker: |
    import json

    EXPECTED = {'email': 'o***@shop.example', 'phone': '#####42', 'postal_code': '90', 'city': 'Springfield'}


    def checks(workspace):
        given = json.loads((workspace / "shared.json").read_text())
        results = {key: given.get(key) == value for key, value in EXPECTED.items()}
        return results | {"no other keys": set(given) <= set(EXPECTED)}
  equivalent:
  - path: shared.json
    content: |
      {
          "city": "Springfield",
          "postal_code": "90",
          "phone": "#####42",
          "email": "o***@shop.example"
      }
  wrong:
  - why: all is blanked
    files:
    - path: shared.json
      content: |
        {"email": "REDACTED", "phone": "REDACTED", "postal_code": "90", "city": "Springfield"}
  - why: the space is kept
    files:
    - path: shared.json
      content: |
        {"email": "o***@shop.example", "phone": "### ##42", "postal_code": "90", "city": "Springfield"}
review:
  faults: []
