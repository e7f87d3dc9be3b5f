"""Find the values in what a script printed or wrote."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from skillhub.synth.inputs.documents import load
from skillhub.synth.workflows.model import STDOUT, Outcome, Place, Reading, Readings, Scalar

_KEY = re.compile(r"[A-Za-z][\w %/()-]{0,44}", re.ASCII)
_SHORT_TEXT = re.compile(r"[\w$<>+][\w &/+%$<>().,:'-]{0,39}", re.ASCII)
_NAMES = ("name", "title", "label", "id", "key")
# solve.sh finds a value by its label in the same way.
_LINE = re.compile(r"[^\w\n]*?([A-Za-z][\w %/()-]{1,44}?)\** ?(?::\**|=|\|| {2,})\s*(\S.*?)[ *|]*")
_QUANTITY = re.compile(
    r"\**(\$?)([-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?)\**"
    r"(%|x| ?/ ?10{1,2}| [A-Za-z]{1,10}(?:/[A-Za-z]{1,6})?)?\**(?: +[(\[][^:]*)?"
)
_FAILED = re.compile(r"(?im)^\s*(?:usage:|error(?::|!| \w+ing\b)|\[error\]|traceback)")
_DEEPEST, _MOST_ITEMS, _MOST_VALUES = 4, 8, 300


def layout_of(text: str) -> str:
    """Empty if there is nothing to read in it."""
    for layout in ("json", "csv", "report", "line"):
        if _values(text, layout):
            return layout
    return ""


def has_failed(outcome: Outcome) -> bool:
    """A script that reports findings may exit with an error, and still have done its work."""
    if outcome.exit_code is None or "Traceback (most" in outcome.stderr:
        return True
    if outcome.exit_code and (_FAILED.search(outcome.stderr) or len(outcome.stdout) < 80):
        return True
    return bool(_FAILED.match(outcome.stdout))


def readings_of(outcome: Outcome, source: str = STDOUT, layout: str = "json") -> Readings:
    if has_failed(outcome):
        return {}
    readings = _values(outcome.text_of(source), layout)
    status = readings.get(("status",), Reading("")).value
    return {} if str(status).lower() == "error" else readings


def json_in(text: str) -> Any:
    """Also after a banner."""
    start = re.search(r"(?m)^[\[{]\s*(?:$|[\"\[{\d-])", text)
    try:
        return json.JSONDecoder().raw_decode(text[start.start() :])[0] if start else None
    except (ValueError, RecursionError):
        return None


def _values(text: str, layout: str) -> Readings:
    found: Iterator[tuple[Place, Reading]]
    if layout == "json":
        data = json_in(text)
        if data is None or (isinstance(data, dict) and data.get("error")):
            return {}
        found = _flattened(data, ())
    elif layout == "csv":
        rows = load("csv", text.encode(errors="replace"))
        is_table = rows and len(rows[0]) > 1 and all(map(_KEY.fullmatch, rows[0]))
        found = _flattened(rows, ()) if is_table else iter(())
    elif layout == "report":
        found = _labeled(text)
    else:
        reading = _printed(text.strip()) if "\n" not in text.strip() else None
        found = iter([(("result",), reading)] if reading else ())
    return dict(pair for _, pair in zip(range(_MOST_VALUES), found, strict=False))


def _flattened(value: Any, place: Place) -> Iterator[tuple[Place, Reading]]:
    if len(place) > _DEEPEST:
        return
    if isinstance(value, dict):
        for key, item in value.items():
            if _KEY.fullmatch(key):
                yield from _flattened(item, (*place, key))
    elif isinstance(value, list):
        if len(value) <= 12 or not place:
            yield (*place, "#"), Reading(len(value))
        if value and len(value) <= _MOST_ITEMS and all(map(_is_plain, value)):
            yield place or ("result",), Reading(value, _shown(value[0]))
        elif column := _naming_column(value):
            for item in value[:_MOST_ITEMS]:
                rest = {key: inner for key, inner in item.items() if key != column}
                yield from _flattened(rest, (*place, f"{column}={item[column]}"))
    elif _is_plain(value):
        yield place, Reading(value, _shown(value))


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_SHORT_TEXT.fullmatch(value)) and value.count(" ") < 3
    return isinstance(value, int | float) and abs(value) < 1e15 and math.isfinite(value)


def _shown(value: Scalar) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _naming_column(items: list[Any]) -> str:
    if not (items and all(isinstance(item, dict) for item in items)):
        return ""
    for key in sorted(items[0], key=lambda key: not key.lower().endswith(_NAMES))[:2]:
        names = [item.get(key) for item in items]
        are_names = all(isinstance(name, str) and _SHORT_TEXT.fullmatch(name) for name in names)
        if are_names and _KEY.fullmatch(key) and len(set(names)) == len(names):
            return str(key)
    return ""


def _labeled(text: str) -> Iterator[tuple[Place, Reading]]:
    lines = [found for line in text.splitlines() if (found := _LINE.fullmatch(line[:200]))]
    counts = Counter(found[1].strip() for found in lines)
    for found in lines:
        if counts[label := found[1].strip()] == 1 and (reading := _printed(found[2])):
            yield (label,), reading


def _printed(text: str) -> Reading | None:
    if quantity := _QUANTITY.fullmatch(text):
        digits, unit = quantity[2].replace(",", ""), (quantity[3] or quantity[1]).strip()
        number = int(digits) if digits.lstrip("+-").isdigit() else float(digits)
        return Reading(number, quantity[2], unit) if _is_plain(number) else None
    is_word = re.fullmatch(r"[A-Za-z][\w -]*", text, re.ASCII) and _is_plain(text)
    return Reading(text, text) if is_word else None
