"""The skills that a run starts from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from skillhub.catalog.search import Filters, search
from skillhub.catalog.store import Catalog
from skillhub.catalog.versions import license_in, license_of, load_skill
from skillhub.crawl.model import Package
from skillhub.crawl.settings import Settings
from skillhub.crawl.sources import expand, open_source
from skillhub.errors import SkillhubError
from skillhub.registry.policy.licenses import NONE
from skillhub.skill.load import load
from skillhub.skill.model import Skill

EVERYTHING = "*"


@dataclass(frozen=True, slots=True)
class Target:
    # Where it is from, without this machine's own folders.
    origin: str
    load: Callable[[], Skill]
    # What applies if it states no license itself.
    outer_license: str = NONE

    def license(self, skill: Skill) -> str:
        own = license_of(skill)
        return self.outer_license if own == NONE else own


def targets_in(specs: Sequence[str], out: Path, cleanup: ExitStack) -> Iterator[Target]:
    """They can be loaded until `cleanup` closes."""
    settings, outer = Settings(own_files=(out,)), lru_cache(256)(license_in)
    for spec in expand(specs):
        source, count = open_source(spec, settings), 0
        for package in (each for each in source.packages(cleanup) if isinstance(each, Package)):
            fetched = package.fetch(cleanup)
            is_local = package.url.startswith("file:")
            top = package.publisher.removesuffix("@local") if is_local else package.url
            for found in (each for each in fetched.found if not each.candidate.is_plugin):
                count += 1
                license_ = outer(found.licenses)
                yield Target(
                    f"{top}/{found.candidate.path}".removesuffix("/."),
                    partial(load, found.candidate, settings.limits),
                    fetched.license or NONE if license_ == NONE else license_,
                )
        if not count:
            raise SkillhubError(f"no skill in {source.name}: it has no SKILL.md")


def targets_for(catalog: Catalog, query: str, limit: int) -> Iterator[Target]:
    """Only skills that may be served."""
    if query == EVERYTHING:
        ids = catalog.column("SELECT id FROM skills WHERE servable ORDER BY is_original DESC, id")
    else:
        ids = [hit.id for hit in search(catalog, query, Filters(servable=True), limit)]
    if not ids:
        raise SkillhubError(f"no skill in {catalog.path} matches the query")
    for skill_id in ids:
        row = catalog.row("SELECT * FROM skills WHERE id = ?", skill_id)
        origin = f"{row['publisher']}/{row['path']}".removesuffix("/.")
        yield Target(origin, partial(load_skill, catalog, row["version_id"]), row["license"])
