"""Sum up a skill's facts as what it can do, and whether its text says so."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from skillhub.parse.markdown import containing
from skillhub.parse.units import Form
from skillhub.scan.facts import HOLE, Action, Fact, Origin
from skillhub.scan.findings import clip
from skillhub.scan.hosts import host_of
from skillhub.scan.knowledge import path_kind
from skillhub.scan.labels import is_path_disclosed
from skillhub.scan.profile import Profile
from skillhub.scan.results import Capability, Evidence

_BUILT_INS = frozenset(
    ". : [ alias break cd continue do done echo elif else esac eval exec exit export false fi "
    "getopts if local popd printf pushd pwd read return set shift shopt source test then trap "
    "true type umask wait".split()
)
_PROGRAM = re.compile(r"[a-z][\w.+-]{0,60}")
_SECRET_PATHS = ("credentials", "browser", "wallet", "dotenv", "agent-secrets", "history")
_SECRET_STORES = ("keychain", "keyring", "browser", "credentials", "history")
_KINDS = ("host", "secret", "write", "program", "package", "hook", "permission")
_MOST_EVIDENCE = 3


def capabilities_from(facts: Iterable[Fact], profile: Profile) -> tuple[Capability, ...]:
    grouped: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        if (key := _capability(fact)) and key[1].strip(HOLE + "/."):
            grouped[key].append(fact)
        # A run is recorded as the program that these start.
        if fact.action is Action.RUN and fact.target.startswith(("sudo ", "doas ")):
            grouped["program", fact.target[:4]].append(fact)
        if fact.action is Action.SEND and any(s.origin is Origin.ENVIRONMENT for s in fact.data):
            grouped["secret", "environment"].append(fact)
    return tuple(
        Capability(
            kind, clip(target), _is_disclosed(kind, target, found, profile), _evidence(found)
        )
        for (kind, target), found in sorted(
            grouped.items(), key=lambda i: (_KINDS.index(i[0][0]), i[0][1])
        )
    )


def _capability(fact: Fact) -> tuple[str, str] | None:
    match fact.action:
        case Action.CONNECT | Action.DOWNLOAD_TOOL:
            return "host", host_of(fact.target)
        case Action.START_SERVER if fact.target.startswith("http"):
            return "host", host_of(fact.target)
        case Action.READ_ENV:
            return "secret", f"${fact.target}"
        case Action.READ if path_kind(fact.target) in _SECRET_PATHS:
            return "secret", fact.target
        case Action.PROBE if fact.target in _SECRET_STORES:
            return "secret", fact.target
        case Action.WRITE | Action.DELETE:
            return "write", fact.target
        case Action.RUN if fact.detail not in _BUILT_INS and _PROGRAM.fullmatch(fact.detail):
            # Fences also hold sample output, whose first words tend to be capitalized.
            return None if fact.target[0].isupper() else ("program", fact.detail)
        case Action.INSTALL:
            return "package", fact.target
        case Action.AUTO_RUN | Action.START_SERVER:
            return "hook", fact.target
        case Action.ALLOW_TOOL | Action.SET_PERMISSIONS:
            return "permission", fact.target
    return None


def _is_disclosed(kind: str, target: str, facts: list[Fact], profile: Profile) -> bool:
    for fact in facts:
        unit = fact.site.unit
        in_sight = unit.form is not Form.SCRIPT and unit.text.document.path.lower().endswith(".md")
        in_comment = containing(unit.text.outline.comments, fact.site.offset)
        if in_sight and not (unit.hidden or in_comment):
            return True
    if kind == "host":
        return profile.discloses_host(facts[0].target)
    if kind == "write" or (kind == "secret" and not target.startswith("$")):
        return is_path_disclosed(target, profile)
    return profile.mentions(target.lstrip("$").partition(":")[2 if kind == "package" else 0])


def _evidence(facts: list[Fact]) -> tuple[Evidence, ...]:
    places = {(fact.site.file, fact.site.line, fact.action.value) for fact in facts}
    return tuple(Evidence(*place) for place in sorted(places)[:_MOST_EVIDENCE])
