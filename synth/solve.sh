#!/bin/bash
# Works in the current folder.
set -euo pipefail
export SKILLS_DIR="${SKILLS_DIR:-/skills}"
python3 - <<'PYTHON'
import csv, io, json, re, subprocess
from pathlib import Path


def run(command, source=""):
    """What the command prints, or writes to `source`."""
    done = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    return Path(source).read_text() if source else done.stdout.decode(errors="replace")


def number(text):
    digits = re.search(r"[-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?", text)[0].replace(",", "")
    return int(digits) if digits.lstrip("+-").isdigit() else float(digits)


def labeled(text, label):
    line = rf"(?m)^[^\w\n]*?{re.escape(label)} *\** ?(?::\**|=|\|| {{2,}})[ \t]*(\S.*?)[ *|]*$"
    return re.search(line, text)[1]


def at(data, *place):
    for part in place:
        column, picks, name = part.partition("=")
        if picks:
            data = next(item for item in data if item[column] == name)
        else:
            data = len(data) if part == "#" else data[part]
    return data


def in_json(text, *place):
    start = re.search(r'(?m)^[\[{]\s*(?:$|["\[{\d-])', text).start()
    return at(json.JSONDecoder().raw_decode(text[start:])[0], *place)


def in_csv(text, *place):
    return at(list(csv.DictReader(io.StringIO(text))), *place)


# STEPS
PYTHON
