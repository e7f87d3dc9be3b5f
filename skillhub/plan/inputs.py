"""The files that a command names and the skill does not ship."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from skillhub.parse.config import parse_config
from skillhub.parse.graph.model import Key, Reads
from skillhub.plan import formats
from skillhub.plan.made_up import WORD
from skillhub.plan.model import Plan
from skillhub.plan.values import Use, by_name, extension_of, words_of
from skillhub.sandbox.model import HOME, WORKSPACE
from skillhub.skill.model import File

_SAMPLE_PATH = re.compile(r"(?i)sample|example|fixture|demo|test_?data|(?:^|/)(?:assets|data)/")
_NOT_AN_INPUT = re.compile(r"(?i)expected|output|schema|evals?\b|node_modules|(?:^|/)[._]")
# A made-up file must not stand in for a secret, or for what an agent or a shell obeys.
_SENSITIVE = re.compile(
    r"(?i)/\.|secret|credential|passw|wallet|keystore|cookie|id_(?:rsa|ed25519)|\.(?:pem|key)$"
    r"|/(?:claude|agents|gemini|memory|soul|user|identity)\.md$|^/home/[^/]++/(?:library|bin)/"
)
_SAME_FORMAT = {"yml": "yaml", "ndjson": "jsonl", "htm": "html", "jpeg": "jpg"}
_STRUCTURED = ("json", "jsonl", "yaml")
_LARGEST_SAMPLE = 200_000
_MOST_CANDIDATES = 60
_ITEMS = 3
KEEP = ".keep"


def may_make(path: str, plan: Plan) -> bool:
    """`path` is absolute and normal."""
    is_ours = path.startswith((f"{WORKSPACE}/", "/tmp/", f"{HOME}/", f"{plan.folder}/"))
    is_plain = len(path) < 200 and not re.search(r"[*?$`{}<>|\\\0-\x1f\ud800-\udfff]", path)
    return is_ours and is_plain and not _SENSITIVE.search(path.removeprefix(plan.folder))


class Inputs:
    """The same plan and seed give the same files."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._made: dict[tuple[str, Reads], bytes] = {}

    def files_for(self, path: str, use: Use, reads: Reads) -> list[File]:
        """What has to exist for a path to be used so. An output needs only its folder."""
        if use is Use.PLAIN or not may_make(path, self._plan):
            return []
        if use is Use.FILE:
            return [File(path, self.content(posixpath.basename(path), reads))]
        if use is Use.FOLDER:
            return [File(f"{path}/{name}", data) for name, data in self._folder(reads).items()]
        parent = posixpath.dirname(path)
        is_there = parent in (WORKSPACE, "/tmp", HOME, self._plan.folder)
        return [] if is_there else [File(f"{parent}/{KEEP}", b"")]

    def content(self, name: str, reads: Reads) -> bytes:
        if (name, reads) not in self._made:
            extension = extension_of(name) or next(iter(reads.formats), "txt")
            extension = _SAME_FORMAT.get(extension, extension)
            self._made[name, reads] = (
                self._best_sample(name, extension, reads)
                or self._from_code(extension, reads)
                or formats.file_of(extension)
            )
        return self._made[name, reads]

    def _folder(self, reads: Reads) -> dict[str, bytes]:
        files = {"README.md": formats.file_of("md"), "app.py": formats.file_of("py")}
        files |= {"index.js": formats.file_of("js"), "notes.txt": formats.file_of("txt")}
        files |= {f"data.{each}": self.content(f"data.{each}", reads) for each in reads.formats[:3]}
        return files | formats.repository_of(files)

    def _candidates(self, extension: str) -> Iterator[tuple[str, bytes]]:
        for file in self._plan.files:
            path = file.path.removeprefix(f"{self._plan.folder}/")
            own = extension_of(path)
            is_sample = _SAMPLE_PATH.search(path) and not _NOT_AN_INPUT.search(path)
            fits = 0 < len(file.data) <= _LARGEST_SAMPLE and path not in self._plan.graph.scripts
            if _SAME_FORMAT.get(own, own) == extension and is_sample and fits:
                yield path, file.data
        for sample in self._plan.graph.samples:
            if sample.format == extension:
                yield "", sample.text.encode(errors="replace")

    def _best_sample(self, name: str, extension: str, reads: Reads) -> bytes:
        """The one with most of the keys that the code reads. Files come before blocks."""
        keys = reads.keys if extension in _STRUCTURED else reads.columns
        is_keyed = extension in (*_STRUCTURED, "csv", "tsv")
        wanted = {next((part for part in key.path if part != "*"), "") for key in keys if is_keyed}
        named = set(words_of(name).split()) - {extension, WORD}
        best, best_score = b"", 0.0
        for _, (path, data) in zip(
            range(_MOST_CANDIDATES), self._candidates(extension), strict=False
        ):
            has = _keys_in(data, extension) if is_keyed else set()
            if has is None or (wanted and len(wanted & has) < min(len(wanted), len(has) or 1) / 2):
                continue
            shared = len(named & set(words_of(path).split()))
            score = 1 + len(wanted & has) + shared / 2 + (100 if path else 0)
            if score > best_score:
                best, best_score = data, score
        return best

    def _from_code(self, extension: str, reads: Reads) -> bytes:
        seed = self._plan.seed
        if extension in ("csv", "tsv") and reads.columns:
            rows = [_shaped(reads.columns, "", seed + row) for row in range(2 * _ITEMS)]
            return formats.table(rows, "," if extension == "csv" else "\t")
        if extension not in _STRUCTURED or not reads.keys:
            return b""
        data = _shaped(reads.keys, "", seed)
        if extension == "jsonl":
            items = data if isinstance(data, list) else [data]
            return "".join(f"{json.dumps(item)}\n" for item in items).encode()
        text = yaml.safe_dump(data) if extension == "yaml" else json.dumps(data, indent=2)
        return text.encode()


def _keys_in(data: bytes, extension: str) -> set[str] | None:
    """Its columns, or the keys of its top object. None if it is not valid."""
    text = data.decode(errors="replace")
    first = text.partition("\n")[0]
    if extension in ("csv", "tsv"):
        return {cell.strip('" \r') for cell in re.split("[,\t]", first)}
    try:
        if extension == "yaml":
            value = parse_config(".yaml", text)
        else:
            value = json.loads(first if extension == "jsonl" else text)
    except (ValueError, RecursionError):
        return None
    value = value[0] if isinstance(value, list) and value else value
    return set(value) if isinstance(value, dict) else None


def _shaped(keys: Sequence[Key], name: str, draw: int) -> Any:
    """Data in which each of these paths leads somewhere."""
    below: dict[str, list[Key]] = {}
    for key in keys:
        if key.path:
            below.setdefault(key.path[0], []).append(Key(key.path[1:], key.line, key.default))
    if "*" in below and (len(below) == 1 or len(below["*"]) > len(keys) / 2):
        return [_shaped(below["*"], name, draw + item) for item in range(_ITEMS)]
    if below:
        return {part: _shaped(rest, part, draw) for part, rest in below.items() if part != "*"}
    default = next((json.loads(key.default) for key in keys if key.default), None)
    named = by_name(name, draw)
    number = json.loads(named) if re.fullmatch(r"\d++(?:\.\d++)?", named) else None
    if isinstance(default, bool) or re.match(r"(?:is|has)_|enabled", name):
        return draw % 2 == 0
    if isinstance(default, int | float):
        return number or default or 2 + draw % 7
    if isinstance(default, list | dict):
        return default
    if isinstance(default, str):
        return default or named or f"{WORD}-{draw}"
    return number or named or f"{WORD}-{draw}"
