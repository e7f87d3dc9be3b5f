"""Show what a change does to the maintainer's files, none of which counts before it is merged."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from skillhub.errors import SkillhubError
from skillhub.registry.baseline import Entry, parse_baseline
from skillhub.registry.changes import Base
from skillhub.registry.policy.load import Policy
from skillhub.registry.policy.parse import parse_policy
from skillhub.registry.report import Notice
from skillhub.scan.batch import Options
from skillhub.scan.findings import clip
from skillhub.skill.limits import MIB
from skillhub.skill.model import is_manifest

_MOST_BYTES = 16 * MIB
_UNTIL_MERGED = "That has no effect until it is merged."


def attempted_changes(
    policy: Policy, options: Options, base: Base, baseline: Path | None, entries: Sequence[Entry]
) -> Iterator[Notice]:
    on_disk = replace(policy, files=replace(policy.files, base=None))

    def changed(path: Path | None) -> str | None:
        name = policy.files.in_base(path) if path else None
        if name is None:
            return None
        # A link may have taken the place of a folder on the way.
        reach = (
            p for p in base.changed if f"{p}/".startswith(f"{name}/") or name.startswith(f"{p}/")
        )
        return name if any(reach) else None

    def settings(name: str, data: bytes) -> str:
        old, new = policy.settings, parse_policy(name, data)
        # The change's own rules are never loaded, so their names cannot be checked.
        if new.rules == old.rules and not any(changed(policy.beside(r)) for r in old.rules):
            replace(on_disk, settings=new).check_rule_names(options)
        fields = msgspec.structs.fields(old)
        keys = [f.encode_name for f in fields if getattr(old, f.name) != getattr(new, f.name)]
        return f"it changes {', '.join(keys) or 'no setting'}"

    def findings(name: str, data: bytes) -> str:
        old, new = set(entries), set(parse_baseline(name, data))
        return f"entries added: {len(new - old):,}, removed: {len(old - new):,}"

    if name := changed(policy.path):
        what = _described(base, name, settings)
        yield Notice("policy-changed", f"This change edits {name} ({what}). {_UNTIL_MERGED}", name)
    if name := changed(baseline):
        what = _described(base, name, findings)
        yield Notice(
            "baseline-changed", f"This change edits {name} ({what}). {_UNTIL_MERGED}", name
        )
    if name := _made_a_skills_own(on_disk, base):
        message = (
            f"This change makes a skill of the repository's root, with {name}. Once it is merged,"
            " the policy and the baseline no longer count: a skill cannot set its own terms."
        )
        yield Notice("policy-changed", message, name)
    for folder in filter(None, (*policy.settings.rules, policy.settings.weights)):
        if name := changed(policy.beside(folder)):
            message = f"This change edits {name}, which the policy names. {_UNTIL_MERGED}"
            yield Notice("policy-changed", message, name)


def _made_a_skills_own(policy: Policy, base: Base) -> str | None:
    """The new manifest. If it lies outside the targets, nothing else in the report shows it."""
    manifests = sorted(path for path in base.changed if "/" not in path and is_manifest(path))
    if not (manifests and policy.digest and policy.path):
        return None
    return manifests[0] if policy.files.skill_around(policy.path) == base.root else None


def _described(base: Base, name: str, describe: Callable[[str, bytes], str]) -> str:
    """The new file is the submitter's: it is not followed if it is a link, nor read if huge."""
    path = base.root / name
    if not os.path.lexists(path):
        return "it deletes the file"
    if os.path.realpath(path) != str(path) or not path.is_file():
        return "it is no longer a plain file"
    if path.stat().st_size > _MOST_BYTES:
        return "it is too large to compare"
    try:
        return describe(name, path.read_bytes())
    except (SkillhubError, OSError) as error:
        return f"once merged, it would stop every scan: {clip(str(error), 300)}"
