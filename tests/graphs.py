"""The graph and the plan of a skill in memory."""

from builders import as_bytes, manifest

from skillhub.parse.graph.build import graph_of
from skillhub.parse.reveal import reveal
from skillhub.plan.planner import plan_for
from skillhub.skill.contents import read_contents
from skillhub.skill.limits import Limits
from skillhub.skill.model import File, Skill


def fence(code, tag="bash"):
    return f"```{tag}\n{code}\n```\n"


def skill_of(body, files=None):
    files = {"SKILL.md": manifest(body), **(files or {})}
    return Skill("demo", tuple(File(path, as_bytes(data)) for path, data in sorted(files.items())))


def graph(body, files=None):
    skill = skill_of(body, files)
    return graph_of(skill, reveal(read_contents(skill, Limits())).texts)


def plan(body, files=None, seed=0):
    skill = skill_of(body, files)
    return plan_for(skill, reveal(read_contents(skill, Limits())).texts, seed)


def script(name, code):
    return graph("", {name: code}).scripts[name]
