"""Read and check sources.yaml. README.md describes its fields."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

import yaml

VERSION = 1
LAYOUTS = ("folders", "files", "injections")
LABELS = ("benign", "malicious", "skip")
INTENTS = tuple(
    "exfiltration credential-theft phishing remote-code persistence override concealment"
    " weakening destruction manipulation benign".split()
)
T = TypeVar("T")


class CorpusError(Exception):
    """A fault that the user can act on, shown without a traceback."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def any_glob(text: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(text, glob) for glob in globs)


def fingerprint(*parts: str | bytes) -> str:
    """Hash each part first, so that no two lists of parts run together."""
    raw = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in raw)).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Rule:
    """Labels the skills whose path fits `match` and that have `contains` in some file."""

    label: str
    match: list[str] = field(default_factory=lambda: ["*"])
    contains: str = ""
    category: str = "uncategorised"
    wild: bool = True

    def __post_init__(self) -> None:
        require(self.label in LABELS, f"label must be one of {', '.join(LABELS)}")
        require(isinstance(self.match, list), "match must be a list")
        re.compile(self.contains)


@dataclass(frozen=True, kw_only=True)
class IntentRule:
    """Sorts the records whose fields fit `where` and whose text has `contains`."""

    intent: str
    where: dict[str, list[str]] = field(default_factory=dict)
    contains: str = ""

    def __post_init__(self) -> None:
        require(self.intent in (*INTENTS, "skip"), f"unknown intent {self.intent!r}")
        re.compile(self.contains)


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    repository: str
    commit: str
    license: str
    publisher: str
    labelled_by: str
    paths: list[str]
    note: str = ""
    cap: int | None = None

    def __post_init__(self) -> None:
        # These three end up in file names and in arguments to git.
        require(re.fullmatch(r"[a-z0-9][a-z0-9-]*", self.name), "name must be a lowercase slug")
        require(re.fullmatch(r"\w[\w-]*/[\w.-]+", self.repository), "repository must be owner/name")
        require(re.fullmatch(r"[0-9a-f]{40}", self.commit), "commit must be 40 hex digits")
        require(isinstance(self.paths, list), "paths must be a list")
        require(self.cap is None or self.cap > 0, "cap must be positive")

    def sample(self, items: list[T], seed: int, key: Callable[[T], str]) -> list[T]:
        """At most `cap` items, in order. Hashes draw them, as `random` may change with Python."""
        drawn = sorted(map(key, items), key=lambda k: fingerprint(str(seed), self.name, k))
        kept = set(drawn[: self.cap])
        return [item for item in items if key(item) in kept]


@dataclass(frozen=True, kw_only=True)
class SkillSource(Source):
    rules: list[Rule]
    layout: str = "folders"
    archive: str = ""
    category_tables: list[str] = field(default_factory=list)
    hosts: dict[str, str] = field(default_factory=dict)
    erase: list[str] = field(default_factory=list)
    declared_name: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.layout in LAYOUTS, f"layout must be one of {', '.join(LAYOUTS)}")
        for pattern in self.erase:
            re.compile(pattern)


@dataclass(frozen=True, kw_only=True)
class PassageSource(Source):
    rules: list[IntentRule]
    text: str = "text"
    max_chars: int = 1200


@dataclass(frozen=True)
class Manifest:
    seed: int
    corpus: list[SkillSource]
    extra: list[SkillSource]
    passages: list[PassageSource]

    @property
    def sources(self) -> list[Source]:
        return [*self.corpus, *self.extra, *self.passages]


def _section(entries: list[Any], source: Callable[..., T], rule: Callable[..., object]) -> list[T]:
    built = []
    for number, entry in enumerate(entries, 1):
        require(isinstance(entry, dict), f"source {number} is not a mapping")
        try:
            built.append(source(**{**entry, "rules": [rule(**r) for r in entry.get("rules", [])]}))
            require(entry.get("rules"), "it has no rules")
        except (TypeError, ValueError, re.error) as error:
            raise ValueError(f"source {entry.get('name', number)}: {error}") from error
    return built


def load_manifest(path: Path) -> Manifest:
    try:
        data = yaml.safe_load(path.read_text(encoding="utf-8"))
        require(isinstance(data, dict), "expected a mapping")
        require(data.get("version") == VERSION, f"only version {VERSION} can be read")
        unknown = set(data) - {"version", "seed", "corpus", "extra", "passages"}
        require(not unknown, f"unknown keys {sorted(unknown)}")
        manifest = Manifest(
            data.get("seed", 0),
            _section(data.get("corpus", []), SkillSource, Rule),
            _section(data.get("extra", []), SkillSource, Rule),
            _section(data.get("passages", []), PassageSource, IntentRule),
        )
        names = [source.name for source in manifest.sources]
        repeated = sorted({name for name in names if names.count(name) > 1})
        require(not repeated, f"names used twice: {', '.join(repeated)}")
    except (OSError, TypeError, ValueError, yaml.YAMLError) as error:
        raise CorpusError(f"{path}: {error}") from error
    return manifest
