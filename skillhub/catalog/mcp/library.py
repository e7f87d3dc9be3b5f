"""What an agent may see of a catalog: the current versions of the skills that passed."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from skillhub.catalog.install.nested import quarantined_folders
from skillhub.catalog.resolve import AmbiguousSkill, Resolved, UnknownSkill, resolve
from skillhub.catalog.search import Filters, search
from skillhub.catalog.store import Catalog, open_catalog, storable
from skillhub.catalog.trust import standing_of
from skillhub.catalog.versions import current_version, load_skill
from skillhub.errors import SkillhubError
from skillhub.scan.redact import redact
from skillhub.skill.text import decode_text, is_text

PAGE_CHARACTERS, MOST_HITS, MOST_FILES = 20_000, 25, 100
_LONGEST_DESCRIPTION, _LONGEST_NAME, _MOST_CHOICES = 1024, 200, 10


@dataclass
class Summary:
    id: int
    name: str
    publisher: str
    description: str
    trust: str
    license: str
    category: str | None


@dataclass
class Results:
    results: list[Summary]


@dataclass
class Page:
    id: int
    name: str
    publisher: str
    digest: str
    path: str
    text: str
    # Where the next page starts, if there is one.
    next_offset: int | None
    # Only with the first page of SKILL.md.
    files: list[str]
    file_count: int


class Library:
    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path, self._warn, self._cleanup = path, warn, ExitStack()
        self._catalog = self._cleanup.enter_context(open_catalog(path))
        self._file = path.stat().st_ino

    def close(self) -> None:
        self._cleanup.close()

    def _current(self) -> Catalog:
        """A catalog that was replaced would go on serving what its successor withholds."""
        if not self._path.exists() or self._path.stat().st_ino != self._file:
            self._cleanup.close()
            self._file = -1
            self._catalog = self._cleanup.enter_context(open_catalog(self._path))
            self._file = self._path.stat().st_ino
        return self._catalog

    def search(self, query: str, limit: int) -> Results:
        hits = search(self._current(), query, Filters(servable=True), limit, warn=self._warn)
        return Results(
            [
                Summary(
                    hit.id,
                    _cut(hit.name),
                    _cut(hit.publisher),
                    _cut(hit.description, _LONGEST_DESCRIPTION),
                    hit.trust,
                    _cut(hit.license),
                    hit.category,
                )
                for hit in hits
                if _is_served(self._catalog, hit.id)
            ]
        )

    def read(self, wanted: str, path: str, offset: int) -> Page:
        catalog = self._current()
        found = _served(catalog, wanted)
        skill = load_skill(catalog, found.version_id)
        withheld = tuple(quarantined_folders(catalog, skill))
        files = {storable(f.path): f for f in skill.files if not f.path.startswith(withheld)}
        path = path.removeprefix("./")
        file = skill.manifest if path == "SKILL.md" else files.get(path)
        if file is None:
            raise SkillhubError(f"skill {found.skill_id} has no file {path!r}")
        if not is_text(file.data):
            raise SkillhubError(f"{path!r} is not text: `skillhub install` copies it")
        text, end = redact(decode_text(file.data)), offset + PAGE_CHARACTERS
        is_opening = file is skill.manifest and not offset
        return Page(
            found.skill_id,
            _cut(found.name),
            _cut(found.publisher),
            skill.digest,
            storable(file.path),
            text[offset:end],
            end if end < len(text) else None,
            [name for name in files if is_opening and len(name) <= _LONGEST_NAME][:MOST_FILES],
            len(files),
        )


def _served(catalog: Catalog, wanted: str) -> Resolved:
    """No error quotes a withheld skill: its name, path and findings are its author's words."""
    try:
        found = resolve(catalog, wanted)
    except UnknownSkill:
        raise SkillhubError("there is no such skill: find one with search_skills") from None
    except AmbiguousSkill as error:
        ids = [str(c.skill_id) for c in error.choices if _is_served(catalog, c.skill_id)]
        if ids:
            choices = ", ".join(ids[:_MOST_CHOICES])
            raise SkillhubError(f"several skills fit that: give an id, of {choices}") from None
    else:
        current = current_version(catalog, found.skill_id)
        if found.version_id == current and standing_of(catalog, found.skill_id, current).servable:
            return found
    raise SkillhubError("it is withheld: only the current version of a skill that passed is served")


def _is_served(catalog: Catalog, skill_id: int) -> bool:
    return standing_of(catalog, skill_id).servable


def _cut(text: str, longest: int = _LONGEST_NAME) -> str:
    return redact(text)[:longest]
