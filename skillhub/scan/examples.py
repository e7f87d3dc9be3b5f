"""Check a rule against the examples that it must and must not match."""

from __future__ import annotations

import importlib.util
import marshal
from collections.abc import Iterator, Sequence
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.scan.engine import Engine
from skillhub.scan.results import Finding
from skillhub.scan.rules import Example, Rule, load_rules
from skillhub.scan.scanner import scan_skill
from skillhub.skill.limits import Limits
from skillhub.skill.links import leaves_root
from skillhub.skill.model import File, Link, Skill

_HEADER = "---\nname: example\ndescription: Count the words in a text file.\n---\n\n"
_LINK = "-> "


def example_skill(example: Example) -> Skill:
    """A text is SKILL.md's body. Among files, `-> TARGET` makes a link and a .pyc is compiled."""
    contents = {"SKILL.md": "", **({"SKILL.md": example} if isinstance(example, str) else example)}
    if not contents["SKILL.md"].startswith("---"):
        contents["SKILL.md"] = _HEADER + contents["SKILL.md"]
    files, links = [], []
    for path, content in sorted(contents.items()):
        if content.startswith(_LINK):
            target = content.removeprefix(_LINK)
            links.append(Link(path, target, leaves_root(target)))
        elif path.endswith(".pyc"):
            code = marshal.dumps(compile(content, path, "exec"))
            files.append(File(path, importlib.util.MAGIC_NUMBER + bytes(12) + code))
        else:
            files.append(File(path, content.encode()))
    return Skill("example", tuple(files), tuple(links))


def example_failures(rule: Rule, engine: Engine) -> Iterator[str]:
    """To match is to give a finding at the rule's full severity."""
    for kind, examples in (("match", rule.examples.match), ("no-match", rule.examples.no_match)):
        if not examples:
            yield f"{rule.id} has no `{kind}` example"
        for number, example in enumerate(examples, 1):
            findings = _findings(example_skill(example), engine, rule.needs_sandbox)
            matched = any(f.rule == rule.id and f.severity is rule.severity for f in findings)
            if matched != (kind == "match"):
                outcome = "matches" if matched else "misses"
                yield f"{rule.id} {outcome} its `{kind}` example {number}"


def _findings(skill: Skill, engine: Engine, run_it: bool) -> Sequence[Finding]:
    scan = scan_skill(skill, "example", engine, Limits())
    if not run_it:
        return scan.result.findings
    from skillhub.sandbox.backends import open_sandbox
    from skillhub.scan.behavior.examine import examine
    from skillhub.scan.behavior.record import DEFAULT_SECONDS, record, scene_for

    sandbox, scene = open_sandbox(), scene_for(skill, scan.texts)
    recording = record(skill, scan.texts, scene, sandbox, DEFAULT_SECONDS)
    return examine(skill, scan, recording, engine, sandbox.name).applied_to(scan.result).findings


def check_own_rules(rules: Sequence[Rule], folders: Sequence[Path]) -> tuple[int, list[str]]:
    """How many of `rules` come from `folders`, and their failures."""
    builtin = {rule.id for rule in load_rules()}
    own = [rule for rule in rules if rule.id not in builtin]
    if not own:
        raise SkillhubError("there is no rule to test: name your rules with --rules DIR")
    engine = Engine(load_rules(folders))
    return len(own), [failure for rule in own for failure in example_failures(rule, engine)]
