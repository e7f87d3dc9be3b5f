"""What a solver is told before its first step."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from random import Random

from skillhub.agent.defuse import defused
from skillhub.agent.messages import Message, Request
from skillhub.agent.tools import Tools
from skillhub.sandbox.model import SKILLS
from skillhub.synth.model import SkillRef, Task
from skillhub.synth.tasks.wording import phrases

# Most SKILL.md files fit whole.
OBSERVATION_LENGTH = 32_000


def manifest_path(skill: SkillRef) -> str:
    return f"{SKILLS}/{skill.name}/SKILL.md"


def listed(task: Task, seed: object) -> list[SkillRef]:
    """In an order that says nothing of which one is needed."""
    skills = [*task.skills, *task.distractors]
    Random(f"{task.id} {seed}").shuffle(skills)
    return skills


def opening(instruction: str, skills: Sequence[SkillRef], tools: Tools) -> Request:
    entries = "".join(
        f"<skill>\n<name>{skill.name}</name>\n"
        f"<description>{defused(escape(skill.description, quote=False))}</description>\n"
        f"<location>{manifest_path(skill)}</location>\n</skill>\n"
        for skill in skills
    )
    listing = f"<available_skills>\n{entries}</available_skills>"
    system = (
        phrases("system").format(skills=listing) if skills else phrases("system_without_skills")
    )
    return Request(
        system.strip(), (Message("user", defused(instruction.strip())),), tools=tools.specs
    )
