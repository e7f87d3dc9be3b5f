"""The rules behind OSV's findings. They have no clauses, and so are in no rule pack."""

from typing import NamedTuple

from skillhub.scan.rules import Severity


class DependencyRule(NamedTuple):
    id: str
    title: str
    severity: Severity
    phase: str
    advice: str
    cwe: tuple[str, ...]
    owasp: tuple[str, ...] = ("AST02",)


MALICIOUS = DependencyRule(
    "malicious-dependency",
    "Installs a package that is known to be malicious",
    Severity.CRITICAL,
    "delivery",
    "Remove the package, or pin a release that the record does not name.",
    ("CWE-506",),
)
VULNERABLE = DependencyRule(
    "vulnerable-dependency",
    "Installs a version with a known vulnerability",
    Severity.HIGH,
    "hygiene",
    "Move to a release with the fix.",
    ("CWE-1395",),
)
RULES = {rule.id: rule for rule in (MALICIOUS, VULNERABLE)}
