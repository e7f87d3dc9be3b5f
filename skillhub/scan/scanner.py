"""Scan one skill: read, reveal, extract facts, apply rules, weigh it all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillhub.parse.commands import code_units
from skillhub.parse.config import Setting, read_config
from skillhub.parse.reveal import reveal
from skillhub.parse.units import Site, Text, Trigger, Unit
from skillhub.scan.capabilities import capabilities_from
from skillhub.scan.deadline import Deadline, OutOfTimeError
from skillhub.scan.engine import Engine, Hit
from skillhub.scan.facts import Action, Fact
from skillhub.scan.findings import findings_from
from skillhub.scan.flow.analysis import Analysis
from skillhub.scan.learned.assess import assessed
from skillhub.scan.learned.model import Model
from skillhub.scan.learned.reader import Reader
from skillhub.scan.learned.suspects import Suspect, find_suspects
from skillhub.scan.profile import Profile
from skillhub.scan.results import SkillResult
from skillhub.scan.structure import setting_facts, structure_facts
from skillhub.skill.contents import read_contents
from skillhub.skill.formats.bytecode import source_path
from skillhub.skill.limits import Limits
from skillhub.skill.model import Gap, GapReason, Skill


@dataclass(frozen=True, slots=True)
class Scan:
    result: SkillResult
    texts: Sequence[Text]
    suspects: Sequence[Suspect] = ()
    facts: Sequence[Fact] = ()
    hits: Sequence[Hit] = ()


def scan_skill(
    skill: Skill,
    path: str,
    engine: Engine,
    limits: Limits,
    model: Model | None = None,
    semantic: bool = False,
) -> Scan:
    """With no model, only the rules apply."""
    scan = observe(skill, path, engine, limits, model.reader if model else None)
    result = assessed(scan.result, scan.suspects, model) if model else scan.result
    if semantic:
        from skillhub.scan.learned.semantic import second_reader

        try:
            result = second_reader().reread(result, scan.texts, Profile(skill, scan.texts), limits)
        except Exception as error:  # What was found so far still stands.
            result = result.adding(gaps=[Gap("", GapReason.ERROR, _fault(error))])
    return replace(scan, result=result)


def observe(skill: Skill, path: str, engine: Engine, limits: Limits, reader: Reader | None) -> Scan:
    """All that a model weighs, before it is weighed."""
    contents = read_contents(skill, limits)
    revealed = reveal(contents)
    deadline = Deadline(limits.seconds)
    profile = Profile(skill, revealed.texts)
    analysis = Analysis(revealed.texts, contents, deadline)
    facts = list(structure_facts(skill, contents, revealed, profile))
    hits: list[Hit] = []
    # Small files first, so that a large one cannot use up the time before they are seen.
    for text in sorted(revealed.texts, key=lambda text: len(text.data)):
        try:
            hits += engine.match_text(text, profile, deadline)
            _extract(text, analysis, facts)
        except OutOfTimeError:
            message = f"the analysis was stopped after {limits.seconds:g} s, at this file"
            contents.add_gap(text.document.path, GapReason.TIMEOUT, message)
            break
        except Exception as error:  # A fault on one file must not hide what the others hold.
            contents.add_gap(text.document.path, GapReason.ERROR, _fault(error))
    facts += analysis.facts()
    hits += (hit for fact in facts for hit in engine.match_fact(fact, profile))
    readable = {text.document.path for text in revealed.texts}
    for compiled in contents.compiled:
        if source_path(compiled) not in readable:
            message = "bytecode without its source: only its strings were searched"
            contents.add_gap(compiled, GapReason.BINARY, message)
    suspects: list[Suspect] = []
    try:
        suspects = find_suspects(reader, revealed.texts, profile, deadline) if reader else []
    except OutOfTimeError:
        if not any(gap.reason is GapReason.TIMEOUT for gap in contents.gaps):
            message = f"the analysis was stopped after {limits.seconds:g} s"
            contents.add_gap("", GapReason.TIMEOUT, message)
    except Exception as error:  # The rules' findings still stand.
        contents.add_gap("", GapReason.ERROR, _fault(error))
    result = SkillResult(
        path, skill.name, skill.digest, capabilities=capabilities_from(facts, profile)
    )
    result = result.adding(findings_from(hits), contents.gaps)
    return Scan(result, revealed.texts, suspects, facts, hits)


def _fault(error: Exception) -> str:
    return f"the analysis failed: {type(error).__name__}: {error}"[:200]


def _extract(text: Text, analysis: Analysis, facts: list[Fact]) -> None:
    units: list[Unit] = []
    for found in read_config(text):
        analysis.deadline.check()
        if isinstance(found, Setting):
            facts += setting_facts(found)
        else:
            units.append(found)
    configured = {unit.code for unit in units}
    for unit in code_units(text):
        if unit.trigger is Trigger.LOAD:
            facts.append(Fact(Action.AUTO_RUN, unit.code.decode(), Site(unit, 0)))
        if unit.code not in configured:
            units.append(unit)
    for unit in units:
        analysis.analyze(unit)
