"""A model turns a how-to guide into a candidate skill."""

from __future__ import annotations

import re

import msgspec
import yaml

from skillhub.agent.loop import Model
from skillhub.agent.messages import ModelError
from skillhub.errors import SkillhubError
from skillhub.evolve.gate.judge import Evidence, gate
from skillhub.evolve.gate.model import Decision, Ruling
from skillhub.scan.redact import redact
from skillhub.skill.model import File, Skill
from skillhub.skill.spec import spec_problems
from skillhub.synth.authored.asking import Unusable, ask

LONGEST_GUIDE = 60_000
_ROUNDS = 3
_HOME = re.compile(r"(?:/home|/Users|C:\\Users)[/\\][^/\\\s]+")


class Drafted(msgspec.Struct, frozen=True):
    name: str
    description: str
    body: str


def draft(guide: str, model: Model, evidence: Evidence) -> tuple[Skill, Ruling]:
    """Faults of form go back to the model. A finding does not: it must not learn to hide one."""
    if not 0 < len(guide.strip()) <= LONGEST_GUIDE:
        raise SkillhubError(f"a guide must have from 1 to {LONGEST_GUIDE:,} characters")
    material: dict[str, object] = {"guide": _HOME.sub("~", redact(guide))}
    for _ in range(_ROUNDS):
        try:
            material["last attempt"] = drafted = ask(model, "draft", material, Drafted)
        except ModelError as error:
            raise SkillhubError(f"the model gave no draft: {error}") from error
        except Unusable as problem:
            material["its faults"] = [str(problem)]
            continue
        head = yaml.safe_dump(
            {"name": drafted.name, "description": drafted.description},
            sort_keys=False,
            allow_unicode=True,
            width=10_000,
        )
        skill = Skill(
            drafted.name,
            (File("SKILL.md", f"---\n{head}---\n\n{drafted.body.strip()}\n".encode()),),
        )
        faults = [message for _, message in spec_problems(skill)]
        if not faults:
            ruling = gate(None, skill, evidence)
            faults = [
                r.message
                for r in ruling.reasons
                if (r.check, r.outcome) == ("lint", Decision.REJECT)
            ]
            if not faults:
                return skill, ruling
        material["its faults"] = faults
    raise SkillhubError(
        f"the model wrote no valid skill in {_ROUNDS} tries: {material['its faults']}"
    )
