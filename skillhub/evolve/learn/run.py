"""From logs to demotions and candidates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from skillhub.catalog.resolve import resolve
from skillhub.catalog.search.demotions import demote, restore
from skillhub.catalog.store import Catalog
from skillhub.catalog.versions import load_skill
from skillhub.errors import SkillhubError
from skillhub.evolve import library
from skillhub.evolve.folders import write_skill
from skillhub.evolve.gate.judge import Evidence, gate
from skillhub.evolve.gate.model import Decision, Ruling
from skillhub.evolve.gate.rollouts import sign_test
from skillhub.evolve.learn.discoveries import Discovery, discoveries_in
from skillhub.evolve.learn.effects import Effect, effects_of
from skillhub.evolve.learn.logs import runs_in
from skillhub.skill.discover import discover
from skillhub.skill.limits import Limits
from skillhub.skill.load import load
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text


@dataclass(frozen=True, slots=True)
class Proposal:
    discovery: Discovery
    ruling: Ruling
    # Its id in the catalog, and where it was written.
    candidate: int | None = None
    folder: Path | None = None


@dataclass(frozen=True, slots=True)
class Learned:
    runs: int
    effects: list[Effect]
    demoted: list[str]
    proposals: list[Proposal]


def learn(
    logs: Sequence[Path],
    folders: Sequence[str],
    catalog: Catalog | None,
    out: Path | None,
    evidence: Evidence,
    warn: Callable[[str], None],
) -> Learned:
    """A skill is looked for in `folders`, and then in the catalog."""
    runs = list(runs_in(logs, warn))
    skills, ids = _skills({name for run in runs for name in run.skills}, folders, catalog)
    docs = {name: decode_text(s.manifest.data) for name, s in skills.items() if s.manifest}
    effects, demoted = effects_of(runs, docs), []
    for effect in (each for each in effects if each.skill in skills):
        if catalog and effect.harms:
            why = f"results were worse with it on {effect.worse} of {effect.tasks} tasks"
            demote(catalog, skills[effect.skill].digest, why)
            demoted.append(effect.skill)
        elif catalog and sign_test(effect.better, effect.worse) < 0.05:
            restore(catalog, skills[effect.skill].digest)
    proposals = []
    for number, discovery in enumerate(discoveries_in(runs, docs), 1):
        old = None if discovery.is_new else skills[discovery.skill]
        new, candidate = discovery.applied_to(old), None
        if catalog and old and discovery.skill in ids:
            candidate = library.propose(catalog, ids[discovery.skill], new, "learn")
            ruling = library.judge(catalog, candidate, evidence).ruling
        else:
            ruling = gate(old, new, evidence)
        proposal = Proposal(discovery, ruling, candidate)
        if out and ruling.decision is not Decision.REJECT:
            proposal = replace(proposal, folder=write_skill(out / str(number), new))
        proposals.append(proposal)
    return Learned(len(runs), effects, demoted, proposals)


def _skills(
    names: set[str], folders: Sequence[str], catalog: Catalog | None
) -> tuple[dict[str, Skill], dict[str, int]]:
    skills, ids = {}, {}
    with ExitStack() as cleanup:
        for candidate in (c for folder in folders for c in discover(folder, Limits(), cleanup)):
            if not candidate.is_plugin and (skill := load(candidate, Limits())).name in names:
                skills[skill.name] = skill
    for name in names - skills.keys():
        # A name that several skills have cannot be blamed on one of them.
        with suppress(SkillhubError):
            if catalog and (found := resolve(catalog, name)).name == name:
                skills[name], ids[name] = load_skill(catalog, found.version_id), found.skill_id
    return skills, ids
