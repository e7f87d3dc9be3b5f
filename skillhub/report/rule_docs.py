"""Rules as people read them: a list, one rule explained, and the reference page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from skillhub.scan.rules import OWASP_EDITION, Example, Phase, Rule, Severity

_OUTCOMES = {Severity.CRITICAL: "block", Severity.HIGH: "review"}


def _outcome(rule: Rule) -> str:
    return _OUTCOMES.get(rule.severity, "pass")


def _references(rule: Rule) -> str:
    return ", ".join((*rule.owasp, *rule.cwe))


def rule_fields(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "title": rule.title or rule.message,
        "severity": rule.severity,
        "verdict": _outcome(rule),
        "phase": rule.phase,
        "owasp": [{"id": entry, "edition": OWASP_EDITION} for entry in rule.owasp],
        "cwe": rule.cwe,
        "advice": rule.advice,
    }


def rule_list(rules: Sequence[Rule]) -> Iterator[str]:
    width = max(len(rule.id) for rule in rules)
    for rule in sorted(rules, key=lambda rule: (-rule.severity.rank, rule.id)):
        yield f"{rule.id:<{width}}  {rule.severity:<8}  {rule.title or rule.message}"


def _example_text(example: Example) -> str:
    if isinstance(example, str):
        return example.strip()
    return "\n".join(f"# {path}\n{content.strip()}" for path, content in example.items())


def explanation(rule: Rule) -> Iterator[str]:
    yield f"{rule.id}: {rule.title or rule.message}"
    yield f"  severity    {rule.severity} (verdict: {_outcome(rule)})"
    yield f"  phase       {rule.phase}"
    if references := _references(rule):
        yield f"  references  {references}"
    yield f"  advice      {rule.advice}"
    for label, examples in (("matches", rule.examples.match), ("but not", rule.examples.no_match)):
        for number, line in enumerate(_example_text(examples[0]).splitlines() if examples else ()):
            yield f"  {'' if number else label:<10}  {line}"


def reference_page(rules: Sequence[Rule]) -> Iterator[str]:
    yield "# Rule reference\n"
    yield "Generated from the rules by `make docs`. Do not edit it.\n"
    yield "A `critical` finding blocks a skill and a `high` one asks for review, unless"
    yield "[context](analysis.md#context) lowers it. AST ids are from the OWASP Agentic Skills"
    yield f"Top 10, edition {OWASP_EDITION}. Examples lie beside the rules, in `scanners/rules/`."
    for phase in get_args(Phase):
        if chosen := [rule for rule in rules if rule.phase == phase]:
            yield f"\n## {phase.replace('-', ' ').capitalize()}\n"
            yield "| Rule | Severity | Finds | Advice | References |\n|---|---|---|---|---|"
            for rule in sorted(chosen, key=lambda rule: (-rule.severity.rank, rule.id)):
                cells = (f"`{rule.id}`", rule.severity, rule.title, rule.advice, _references(rule))
                yield "| " + " | ".join(re.sub(r"[|<]", r"\\\g<0>", cell) for cell in cells) + " |"
