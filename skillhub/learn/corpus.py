"""A labeled corpus: an index of skill folders, as a CSV file."""

from __future__ import annotations

import csv
import io
import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, load
from skillhub.skill.model import Skill, is_manifest
from skillhub.skill.text import decode_text
from skillhub.skill.tree import DiskTree

# A corpus's paths often give the label away, so no detector sees them.
NEUTRAL_NAME = "skill"
UNKNOWN = "unknown"
_COLUMNS = ("dir", "label", "source", "category", "wild", "publisher")
_YES = dict.fromkeys(("true", "yes", "y", "t", "1"), True)
_NO = dict.fromkeys(("false", "no", "n", "f", "0"), False)
_LABELS = {"malicious": True, "attack": True, "1": True, "benign": False, "0": False}
_WILD = {**_YES, **_NO, "": False}


@dataclass(frozen=True, slots=True)
class Sample:
    folder: Path
    source: str
    is_attack: bool
    category: str
    # Found in real use, not written for a benchmark.
    wild: bool
    # Who is behind the source, when several sources share an author.
    publisher: str = ""


def read_index(path: Path) -> list[Sample]:
    """The samples in the order of their rows."""
    samples = []
    first_rows: dict[Path, int] = {}
    spellings: dict[tuple[str, str], str] = {}
    for number, row in _rows(path):
        try:
            sample = _sample(row, path.parent)
            first = first_rows.setdefault(sample.folder, number)
            if first != number:
                raise ValueError(f"{row['dir']} is already listed in row {first}")
            _check_spellings(row, spellings)
        except ValueError as error:
            raise SkillhubError(f"{path}, row {number}: {error}") from None
        samples.append(sample)
    if not samples:
        raise SkillhubError(f"{path} lists no skills")
    return samples


def check_categories(samples: Sequence[Sample], apart: Sequence[str]) -> None:
    categories = {sample.category for sample in samples}
    for name in (name for name in apart if name not in categories):
        raise SkillhubError(f"--apart {name}: no skill in the index has that category")


def load_sample(sample: Sample) -> Skill:
    """The outermost skill in the sample's folder, with every file below it."""
    return load(Candidate(NEUTRAL_NAME, NEUTRAL_NAME, DiskTree(_root(sample.folder))), Limits())


def _root(folder: Path) -> Path:
    """Step into folders that only wrap another, as unpacked archives often do."""
    entries = DiskTree(folder).children("")
    if len(entries) == 1 and not is_manifest(entries[0].name):
        inner = folder / entries[0].name
        if inner.is_dir() and not inner.is_symlink():
            return _root(inner)
    return folder


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its line number, however a spreadsheet saved the file."""
    try:
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise SkillhubError(f"cannot read {path}: {error.strerror}") from None
    lines = io.StringIO(text).readlines()
    start, delimiter, header = _header(path, lines)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            number = start + reader.line_num
            if any(cells[len(header) :]):
                raise SkillhubError(f"{path}, row {number}: it has more cells than the header")
            if any(cells):
                yield number, dict.fromkeys(_COLUMNS, "") | dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise SkillhubError(f"{path}, row {start + reader.line_num}: {error}") from None


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. A title may come before it."""
    for number, line in enumerate(lines[:20], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip().lower() for cell in cells]
            if "dir" in names and "label" in names:
                for name in (name for name in _COLUMNS if names.count(name) > 1):
                    raise SkillhubError(f"{path}, row {number}: the column {name} appears twice")
                return number, delimiter, names
    raise SkillhubError(f"{path} needs a header row with the columns dir and label")


def _sample(row: dict[str, str], base: Path) -> Sample:
    label, wild = row["label"].lower(), row["wild"].lower()
    if label not in _LABELS:
        raise ValueError(f"the label is {row['label']!r}; it must be benign or malicious")
    if wild not in _WILD:
        raise ValueError(f"wild is {row['wild']!r}; it must be true or false")
    return Sample(
        _folder(row["dir"], base),
        row["source"] or UNKNOWN,
        _LABELS[label],
        row["category"] or UNKNOWN,
        _WILD[wild],
        row["publisher"],
    )


def _check_spellings(row: dict[str, str], seen: dict[tuple[str, str], str]) -> None:
    """One source under two spellings would be trained on and tested on at once."""
    for column in ("source", "publisher", "category"):
        name = row[column]
        first = seen.setdefault((column, unicodedata.normalize("NFKC", name).casefold()), name)
        if first != name:
            raise ValueError(f"the {column} {name!r} is spelled {first!r} in an earlier row")


def _folder(name: str, base: Path) -> Path:
    if not name:
        raise ValueError("dir is empty")
    # The second spelling is for an index that was written on Windows.
    for spelling in (name, name.replace("\\", "/")):
        if os.path.isdir(base / spelling):  # noqa: PTH112 - Path.is_dir raises on a long name.
            return (base / spelling).resolve()
    raise ValueError(f"there is no folder {base / name}")
