"""Count the lines, words and most frequent terms in a text file."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path, help="the text file to count")
parser.add_argument("--top", type=int, default=3, help="how many frequent words to list")
arguments = parser.parse_args()

text = arguments.file.read_text(encoding="utf-8")
words = re.findall(r"\w+", text.lower())
top = Counter(words).most_common(arguments.top)
print(json.dumps({"lines": len(text.splitlines()), "words": len(words), "top": top}))
