"""The rules of a SARIF log, also for findings that no rule pack describes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from skillhub.registry.osv.rules import RULES as DEPENDENCY_RULES
from skillhub.registry.osv.rules import DependencyRule
from skillhub.report.alerts import GAIN_RULE, GAP_RULE, NOTICE_RULE, Alert
from skillhub.report.safe_text import visible
from skillhub.scan.results import LEARNED_RULE
from skillhub.scan.rules import OWASP_EDITION, Rule, Severity, load_rules

LEVELS = {Severity.CRITICAL: "error", Severity.HIGH: "warning"}
# GitHub reads above 9 as critical, from 7 as high, from 4 as medium and the rest as low.
_SECURITY_SEVERITIES = {
    Severity.CRITICAL: "9.5",
    Severity.HIGH: "8.0",
    Severity.MEDIUM: "5.0",
    Severity.LOW: "2.0",
}
_TITLES = {
    LEARNED_RULE: "The learned model takes the skill for an attack",
    "semantic": "A passage is close in meaning to known attacks",
    "judge": "A language model found harm in the skill",
    GAP_RULE: "Content that could act was not analyzed",
    GAIN_RULE: "An update gains a risky capability without disclosing it",
    NOTICE_RULE: "A notice about the scan itself",
}
_LOWERED = "Here it weighs less: it is only quoted or described, or the policy or judge lowered it."
_PLACEHOLDER = re.compile(r"\{\w+\}")
_LONGEST_DESCRIPTION, _MOST_TAGS = 1000, 10


class Rules:
    """GitHub takes an alert's severity from its rule alone, and ignores suppressions.

    So a finding that is accepted, or whose severity is not its rule's, gets a rule of its own,
    such as `download-and-run/low`. Otherwise a mere quotation would show as critical.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        packed = {rule.id: rule for rule in load_rules(folders)}
        self._known: dict[str, Rule | DependencyRule] = {**DEPENDENCY_RULES, **packed}
        self._descriptors: dict[str, dict[str, Any]] = {}

    def id_of(self, alert: Alert) -> str:
        rule = self._known.get(alert.rule)
        usual = rule.severity if rule else Severity.HIGH
        if alert.is_accepted:
            name = f"{alert.rule}/accepted"
        elif alert.finding and alert.severity is not usual:
            name = f"{alert.rule}/{alert.severity}"
        else:
            name = alert.rule
        name = visible(name)
        if name not in self._descriptors:
            self._descriptors[name] = self._describe(name, alert)
        return name

    def descriptor(self, name: str) -> dict[str, Any]:
        return self._descriptors[name]

    def _describe(self, name: str, alert: Alert) -> dict[str, Any]:
        rule = self._known.get(alert.rule)
        if rule:
            fallback = _PLACEHOLDER.sub("…", rule.message) if isinstance(rule, Rule) else rule.id
            title, advice = rule.title or fallback, rule.advice
        else:
            words = re.sub(r"[-_]", " ", re.split(r"[/.]", alert.rule)[-1]).capitalize()
            title = _TITLES.get(alert.rule.partition("/")[0], words or name)
            advice = alert.advice or "Read the place that the alert points at."
        title, advice = visible(title), visible(advice.strip())
        owasp, cwe = (rule.owasp, rule.cwe) if rule else ((), ())
        references = [*(f"OWASP {entry} ({OWASP_EDITION})" for entry in owasp), *cwe]
        explanation = [f"{title}.", advice]
        if isinstance(rule, Rule) and alert.severity.rank < rule.severity.rank:
            explanation[1] = f"{_LOWERED} Otherwise: {advice}"
        explanation += [f"References: {', '.join(references)}."] if references else []
        explanation += [f"More: skillhub rules {rule.id}"] if isinstance(rule, Rule) else []
        severity = Severity.INFO if alert.is_accepted else alert.severity
        tags = [alert.finding.phase] if alert.finding else []
        tags += [f"external/cwe/{entry.lower()}" for entry in cwe]
        tags += [f"external/owasp/{entry.lower()}" for entry in owasp]
        properties: dict[str, Any] = {}
        if score := _SECURITY_SEVERITIES.get(severity):
            properties["security-severity"] = score
            tags.insert(0, "security")
        properties["tags"] = list(dict.fromkeys(map(visible, tags)))[:_MOST_TAGS]
        short = f"Accepted: {title}" if alert.is_accepted else title
        return {
            "id": name,
            "shortDescription": {"text": short[:_LONGEST_DESCRIPTION]},
            "fullDescription": {"text": " ".join(explanation[:2])[:_LONGEST_DESCRIPTION]},
            "help": {"text": "\n\n".join(explanation)},
            "defaultConfiguration": {"level": LEVELS.get(severity, "note")},
            "properties": properties,
        }
