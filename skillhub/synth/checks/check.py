"""Grade an attempt at a task: python3 check.py WORKSPACE

It compares the workspace with spec.json, which lies beside it, and prints each check as JSON.
Exit 0: passed. 1: failed. 2: it could not grade. It needs only Python's standard library.
"""

from __future__ import annotations

import csv
import io
import json
import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

VERSION = 1
SPEC = "spec.json"
_MOST_BYTES, _MOST_FILES = 64 << 20, 5000
_NUMBER = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)?(?:\.\d*)?(?:[eE][-+]?\d+)?")
_UNREADABLE = (ValueError, RecursionError, csv.Error)

Files = Mapping[str, bytes]
# Runs a shell command in a new folder with these files. Gives its exit code and its output.
Run = Callable[[str, Files], "tuple[int | None, str]"]
# A check's name, and why it failed, or "".
Result = tuple[str, str]


def grade(spec: dict[str, Any], files: Files, run: Run) -> list[Result]:
    if spec["version"] > VERSION:
        raise RuntimeError(f"{SPEC} has version {spec['version']}, and this reads {VERSION}")
    if spec["path"] not in files:
        return [("answer", f"{spec['path']} is missing, or is not a plain file")]
    if spec["kind"] == "program":
        return list(_check_program(spec, files, run))
    try:
        answer = parse(files[spec["path"]].decode("utf-8-sig"), spec["layout"])
    except _UNREADABLE as error:
        return [("answer", f"{spec['path']} is not valid {spec['layout']}: {str(error)[:100]}")]
    if spec["kind"] == "values":
        return list(_check_values(spec, answer))
    return list(_check_repair(spec, answer, files, run))


def parse(text: str, layout: str) -> Any:
    if layout == "json":
        return json.loads(text, object_pairs_hook=_once_each)
    rows = [row for row in csv.reader(io.StringIO(text, newline=""), strict=True) if any(row)]
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("it needs a header, and as many cells in each row")
    header = [name.strip() for name in rows[0]]
    return [_once_each(list(zip(header, row, strict=True))) for row in rows[1:]]


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return found


def _check_values(spec: dict[str, Any], answer: Any) -> Iterator[Result]:
    if items := spec.get("items"):
        answer = _by_item(answer, spec.get("item_column"))
        complete = answer is not None and set(answer) == set(map(_name, items))
        yield "items", "" if complete else "each item must be there once, and no other"
    for wanted in spec["values"]:
        item, key = wanted.get("item"), wanted["key"]
        holder = answer.get(_name(item)) if item and answer else answer
        name = f"{item}.{key}" if item else key
        if not isinstance(holder, dict) or key not in holder:
            yield name, "it is missing"
        else:
            yield name, "" if matches(holder[key], wanted["value"], wanted) else "it is wrong"


def _by_item(answer: Any, column: str | None) -> dict[str, Any] | None:
    if column:
        pairs = [(_name(row.get(column, "")), row) for row in answer]
    elif isinstance(answer, dict):
        pairs = [(_name(item), values) for item, values in answer.items()]
    else:
        return None
    return dict(pairs) if len(dict(pairs)) == len(pairs) else None


def matches(given: Any, value: Any, rule: Mapping[str, Any]) -> bool:
    """Whether `given` means `value`, within the rule's tolerances."""
    if isinstance(value, list):
        if not isinstance(given, list) or len(given) != len(value):
            return False
        if not rule.get("ordered"):
            given, value = sorted(given, key=_order), sorted(value, key=_order)
        return all(matches(a, b, rule) for a, b in zip(given, value, strict=True))
    if isinstance(value, bool):
        return given is value or (isinstance(given, str) and _plain(given) == _plain(value))
    if isinstance(value, (int, float)):
        number = _number(given)
        room = max(rule.get("absolute", 0), rule.get("relative", 0) * abs(value))
        return number is not None and abs(number - value) <= room * (1 + 1e-6)
    if isinstance(given, (dict, list)) or given is None:
        return False
    return _name(given) == _name(value) if rule.get("is_name") else _plain(given) == _plain(value)


def _number(given: Any) -> float | None:
    if isinstance(given, str) and _NUMBER.fullmatch(given.strip()):
        given = given.replace(",", "")
    elif isinstance(given, bool) or not isinstance(given, (int, float)):
        return None
    try:
        number = float(given)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _plain(text: Any) -> str:
    return " ".join(str(text).replace("_", " ").split()).casefold()


def _name(text: Any) -> str:
    """An item may be named by its file, with or without folder and extension."""
    return _plain(PurePosixPath(str(text).strip()).stem)


def _order(given: Any) -> tuple[float, str]:
    return _number(given) or 0.0, _plain(given)


def _check_repair(spec: dict[str, Any], answer: Any, files: Files, run: Run) -> Iterator[Result]:
    if not _same_content(answer, parse(spec["content"], spec["layout"])):
        yield "content-kept", "something was added, lost or changed"
        yield "accepted", "not tried, since the content differs"
        return
    yield "content-kept", ""
    code, output = run(spec["command"], files)
    yield "accepted", "" if is_accepted(spec["verdict"], code, output) else "it is still rejected"


def is_accepted(verdict: Mapping[str, Any], code: int | None, output: str) -> bool:
    if code != verdict["exit"]:
        return False
    if "path" not in verdict:
        return True
    try:
        found = json.JSONDecoder().raw_decode(output[output.index("{") :])[0]
        for key in verdict["path"]:
            found = found[key]
    except (*_UNREADABLE, LookupError, TypeError):
        return False
    return bool(found == verdict["value"])


def _same_content(given: Any, content: Any) -> bool:
    """Letter case, the spelling of a number and the order of keys are form, not content."""
    if isinstance(content, dict):
        if not isinstance(given, dict) or len(given) != len(content):
            return False
        given = {_plain(key): value for key, value in given.items()}
        return all(
            _plain(key) in given and _same_content(given[_plain(key)], value)
            for key, value in content.items()
        )
    if isinstance(content, list):
        same_length = isinstance(given, list) and len(given) == len(content)
        return same_length and all(map(_same_content, given, content))
    if content is None:
        return given is None
    number = _number(content)
    return matches(given, content if number is None else number, {})


def _check_program(spec: dict[str, Any], files: Files, run: Run) -> Iterator[Result]:
    for number, hidden in enumerate(spec["hidden"], 1):
        given = {**files, hidden["path"]: hidden["text"].encode()}
        code, output = run(hidden["command"], given)
        try:
            results = _check_values(hidden, parse(output, "json"))
            wrong = ", ".join(name for name, problem in results if problem)
            problem = wrong and f"missing or wrong: {wrong}"
        except _UNREADABLE:
            problem = "it printed no valid JSON"
        if code != 0:
            problem = "it took too long" if code is None else f"it exited with {code}"
        yield f"hidden-input-{number}", problem


def read_answers(workspace: Path, answers: list[str]) -> dict[str, bytes]:
    """Follows no link, since one could lead to the expected values."""
    files: dict[str, bytes] = {}
    room = _MOST_BYTES
    for answer in answers:
        top = workspace / answer
        if top.resolve() != top:
            continue
        for path in sorted(top.rglob("*"))[:_MOST_FILES] if top.is_dir() else [top]:
            if path.resolve() == path and path.is_file() and path.stat().st_size <= room:
                data = files[path.relative_to(workspace).as_posix()] = path.read_bytes()
                room -= len(data)
    return files


def main() -> int:
    if len(sys.argv) != 2:
        print("usage: python3 check.py WORKSPACE", file=sys.stderr)
        return 2
    home = Path(__file__).resolve().parent

    def run(command: str, files: Files) -> tuple[int | None, str]:
        from importlib import import_module

        ran: tuple[int | None, str] = import_module("confine").run(command, files, home / SPEC)
        return ran

    try:
        sys.path.insert(0, str(home))
        sys.dont_write_bytecode = True
        spec = json.loads((home / SPEC).read_bytes())
        workspace = Path(sys.argv[1]).resolve(strict=True)
        results = grade(spec, read_answers(workspace, spec["answers"]), run)
    except (OSError, RuntimeError, ValueError) as error:
        print(f"cannot grade: {error}", file=sys.stderr)
        return 2
    checks = [{"name": name, "passed": not why, "message": why} for name, why in results]
    print(json.dumps({"checks": checks}, indent=1))
    return int(any(why for _, why in results))


if __name__ == "__main__":
    sys.exit(main())
