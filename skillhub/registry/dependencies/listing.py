"""List what one skill installs, and where it says so."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillhub.parse.commands import code_units
from skillhub.parse.config import Setting, read_config, read_requirements
from skillhub.parse.reveal import reveal
from skillhub.parse.units import Site, Text, Unit
from skillhub.regex import Regex
from skillhub.registry.dependencies.manifests import UnreadableError, is_lock_file, read_manifest
from skillhub.registry.dependencies.packages import Package, read_package
from skillhub.registry.dependencies.unmarked import unmarked_installs
from skillhub.registry.dependencies.versions import allows
from skillhub.scan import stance
from skillhub.scan.deadline import Deadline, OutOfTimeError
from skillhub.scan.facts import Action
from skillhub.scan.findings import excerpt
from skillhub.scan.flow.analysis import Analysis
from skillhub.scan.profile import Profile
from skillhub.scan.redact import redact
from skillhub.skill.contents import Contents, read_contents
from skillhub.skill.limits import Limits
from skillhub.skill.model import Gap, GapReason, Skill

_REQUIREMENTS_PATH = re.compile(r"(?i)(?:[-_.]requirements|(?:^|/)requirements/[^/]+)\.(?:txt|in)$")
_PIP_ARGUMENTS = Regex(
    r"(?m)(?:^-r|^--requirement|\b(?:pip3?|uv)[ \"',]+(?:install|pip|run|add)\b)[^\n`&;|]*",
    ignore_case=False,
)
_INCLUDED = re.compile(
    rb"(?<![\w-])(?:-r|--requirement|--with-requirements)[ =\"',]++([\w./${}~-]++)"
)


@dataclass(frozen=True, slots=True)
class Install:
    package: Package
    file: str
    line: int
    excerpt: str
    # Whether the text only quotes the command, or warns of it.
    quoted: bool = False
    trigger: str = "request"


@dataclass(frozen=True, slots=True)
class Listing:
    name: str
    digest: str
    installs: tuple[Install, ...]
    gaps: tuple[Gap, ...]


def list_installs(skill: Skill, limits: Limits, has_commands: bool = True) -> Listing:
    """Following the code takes most of the time. It is spared if no command installs anything."""
    contents = read_contents(skill, limits)
    texts = reveal(contents).texts
    profile = Profile(skill, texts)
    found = [
        *_declared(texts, contents),
        *(one for text in texts for one in unmarked_installs(text)),
    ]
    if has_commands:
        found += _commanded(texts, contents, Deadline(limits.seconds))
    installs: dict[tuple[Package, str, int], Install] = {}
    for ecosystem, written, site in found:
        package = read_package(ecosystem, written) if ecosystem != "index" else None
        if package and redact(package.name) == package.name:
            quoted = stance.of_command(site, True, profile) is not stance.Stance.DIRECT
            trigger = site.unit.trigger.value
            install = Install(package, site.file, site.line, excerpt(site), quoted, trigger)
            key = (package, site.file, site.line)
            if key not in installs or installs[key].quoted:
                installs[key] = install
    kept = _without_locked_ranges([installs[key] for key in sorted(installs)])
    # A binary cannot be seen to install anything, whoever reads it.
    gaps = {gap for gap in contents.gaps if gap.reason is not GapReason.BINARY}
    return Listing(skill.name, skill.digest, tuple(kept), tuple(sorted(gaps)))


def _declared(texts: Sequence[Text], contents: Contents) -> Iterator[tuple[str, str, Site]]:
    files = [text for text in texts if not text.hidden and not text.document.container]
    included = {
        posixpath.basename(path.decode()).rstrip(".")
        for text in texts
        for start, end in _PIP_ARGUMENTS.spans(text.data)
        for path in _INCLUDED.findall(text.data, start, end)
    }
    for text in files:
        path = text.document.path
        settings = [found for found in read_config(text) if isinstance(found, Setting)]
        if _REQUIREMENTS_PATH.search(path) or posixpath.basename(path) in included:
            settings += read_requirements(text)
        for setting in settings:
            if setting.kind == "package":
                yield setting.value.partition(":")[0], setting.written, setting.site
        try:
            entries = read_manifest(text)
        except UnreadableError as error:
            contents.add_gap(path, GapReason.UNREADABLE, f"its packages are not known: {error}")
            continue
        offset = 0
        for entry in entries:
            mark = entry.mark.encode(errors="replace")
            later = text.data.find(mark, offset)
            offset = later if later >= 0 else max(0, text.data.find(mark))
            yield entry.ecosystem, entry.written, text.setting_site(offset + 1)


def _commanded(
    texts: Sequence[Text], contents: Contents, deadline: Deadline
) -> Iterator[tuple[str, str, Site]]:
    analysis = Analysis(texts, contents, deadline)
    for text in sorted(texts, key=lambda text: len(text.data)):
        configured = (found for found in read_config(text) if isinstance(found, Unit))
        try:
            for unit in (*configured, *code_units(text)):
                analysis.analyze(unit)
        except OutOfTimeError:
            message = "the search for install commands was stopped at this file"
            contents.add_gap(text.document.path, GapReason.TIMEOUT, message)
            break
        except Exception as error:  # A fault on one file must not hide what the others install.
            message = f"the search for install commands failed: {type(error).__name__}"
            contents.add_gap(text.document.path, GapReason.ERROR, message)
    for fact in analysis.effects.facts:
        if fact.action is Action.INSTALL:
            yield fact.target.partition(":")[0], fact.detail, fact.site


def _without_locked_ranges(installs: list[Install]) -> Iterator[Install]:
    """A manifest's range says nothing more once the lock file beside it has chosen a version."""
    locked: dict[tuple[str, str, str], list[str]] = defaultdict(list)

    def key(install: Install) -> tuple[str, str, str]:
        return posixpath.dirname(install.file), install.package.ecosystem, install.package.name

    for install in installs:
        if install.package.version and is_lock_file(install.file):
            locked[key(install)].append(install.package.version)
    for install in installs:
        package = install.package
        is_manifest = install.file.lower().endswith(("package.json", "pyproject.toml", "pipfile"))
        chosen = (
            locked[key(install)] if is_manifest and not (package.version or package.url) else []
        )
        if not any(allows(package.ecosystem, package.constraint, version) for version in chosen):
            yield install
