"""The rule format, and loading rule packs. docs/writing-rules.md describes it for authors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import yaml

from skillhub.errors import SkillhubError
from skillhub.parse.units import Form, Trigger
from skillhub.regex import Regex
from skillhub.resources import SafeLoader, data_path
from skillhub.scan.facts import Action, Observed
from skillhub.scan.labels import DATA_LABELS, TARGET_LABELS
from skillhub.scan.terms import expand, for_prose
from skillhub.skill.text import decode_text

FORMAT_VERSION = 1
OWASP_EDITION = "2026-04"
_EXAMPLES_SUFFIX = ".examples.yaml"

Phase = Literal[
    "delivery",
    "execution",
    "persistence",
    "privilege-escalation",
    "evasion",
    "credential-access",
    "collection",
    "command-and-control",
    "exfiltration",
    "impact",
    "hygiene",
]
# SKILL.md's body, or files by path.
Example = str | dict[str, str]


class Severity(StrEnum):
    INFO = "info"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return _SEVERITY_RANKS[self]


_SEVERITY_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class _Strict(msgspec.Struct, forbid_unknown_fields=True, rename="kebab", frozen=True):
    pass


class Clause(_Strict, frozen=True):
    """One way for a rule to apply. It starts from one of `prose`, `code` and `action`."""

    prose: str = ""
    # What must come right before `prose`. A rare anchor with a common lead matches much faster
    # than one pattern for both.
    after: str = ""
    code: str = ""
    action: Action | None = None
    target: str = ""
    unless_target: str = ""
    detail: str = ""
    data: tuple[str, ...] = ()
    target_is: tuple[str, ...] = ()
    target_is_also: tuple[str, ...] = ()
    target_is_not: tuple[str, ...] = ()
    form: tuple[Form, ...] = ()
    trigger: tuple[Trigger, ...] = ()
    observed: tuple[Observed, ...] = ()
    place: Literal["", "hidden", "comment", "frontmatter"] = ""
    sentence: tuple[str, ...] = ()
    near: tuple[str, ...] = ()
    unless: str = ""
    unless_near: str = ""

    def __post_init__(self) -> None:
        if sum(map(bool, (self.prose, self.code, self.action))) != 1:
            raise ValueError("a clause needs exactly one of `prose`, `code` and `action`")
        if not self.action and (
            self.target or self.detail or self.data or self.form or self.trigger
        ):
            raise ValueError("`target`, `detail`, `data`, `form` and `trigger` need an `action`")
        if self.observed and not self.action:
            raise ValueError("`observed` needs an `action`")
        used = (*self.target_is, *self.target_is_also, *self.target_is_not)
        for labels, known in ((used, TARGET_LABELS), (self.data, DATA_LABELS)):
            if unknown := set(labels) - known:
                raise ValueError(
                    f"unknown label {min(unknown)}; choose from {', '.join(sorted(known))}"
                )

    def patterns(self) -> Iterator[str]:
        single = (self.prose, self.after, self.code, self.target, self.unless_target, self.detail)
        return filter(None, (*single, *self.sentence, *self.near, self.unless, self.unless_near))


class Examples(_Strict, frozen=True):
    match: tuple[Example, ...] = ()
    no_match: tuple[Example, ...] = ()


class Rule(_Strict, frozen=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
    severity: Severity
    message: str
    advice: str
    when: Annotated[tuple[Clause, ...], msgspec.Meta(min_length=1)]
    title: str = ""
    phase: Phase = "execution"
    owasp: tuple[Annotated[str, msgspec.Meta(pattern=r"^AST\d\d$")], ...] = ()
    cwe: tuple[Annotated[str, msgspec.Meta(pattern=r"^CWE-\d+$")], ...] = ()
    # Weaker rules that say nothing more when they apply to the same line.
    replaces: tuple[str, ...] = ()
    # False where a quotation is as bad as the real thing, as with a leaked key.
    context: bool = True
    examples: Examples = Examples()

    @property
    def needs_sandbox(self) -> bool:
        return all(clause.observed for clause in self.when)


class _Pack(_Strict, frozen=True):
    rules: tuple[Rule, ...]
    version: int = FORMAT_VERSION


class _UniqueKeys(SafeLoader):  # type: ignore[misc,valid-type]
    """YAML lets a repeated key silently replace the first."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                problem = f"the key {key.value} is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def load_rules(folders: Sequence[Path] = (), with_examples: bool = False) -> list[Rule]:
    """The built-in rules, then those in each folder."""
    rules: dict[str, Rule] = {}
    builtin = [(path, False) for path in _yaml_files(data_path("scanners/rules"))]
    for path, is_users in builtin + [(p, True) for folder in folders for p in _yaml_files(folder)]:
        for rule in _read_pack(path, with_examples):
            if rule.id in rules:
                raise SkillhubError(f"{path}: the rule id {rule.id} is already taken")
            if is_users:
                _check_patterns(path, rule)
            rules[rule.id] = rule
    for rule in rules.values():
        if unknown := set(rule.replaces) - rules.keys():
            raise SkillhubError(f"rule {rule.id} replaces {min(unknown)}, which does not exist")
    return list(rules.values())


def semgrep_files(folders: Sequence[Path]) -> list[Path]:
    return [path for folder in folders for path in _yaml_files(folder) if _is_semgrep(_read(path))]


def _yaml_files(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*")) if folder.is_dir() else [folder]
    found = [
        p
        for p in paths
        if p.suffix.lower() in (".yaml", ".yml") and not p.name.endswith(_EXAMPLES_SUFFIX)
    ]
    if not found:
        raise SkillhubError(f"{folder} holds no rule file (*.yaml or *.yml)")
    return found


def _read(path: Path) -> Any:
    try:
        return yaml.load(decode_text(path.read_bytes()), _UniqueKeys)
    except OSError as error:
        raise SkillhubError(f"cannot read {path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}:{mark.line + 1}" if mark else path
        raise SkillhubError(f"{where}: invalid YAML: {getattr(error, 'problem', error)}") from None


def _is_semgrep(content: Any) -> bool:
    rules = content.get("rules") if isinstance(content, dict) else None
    return (
        isinstance(rules, list)
        and bool(rules)
        and all(isinstance(r, dict) and "languages" in r for r in rules)
    )


def _read_pack(path: Path, with_examples: bool) -> list[Rule]:
    content = _read(path)
    if _is_semgrep(content):
        return []
    version = content.get("version", FORMAT_VERSION) if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise SkillhubError(f"{path}: rule format {version} needs a newer skillhub")
    rules = list(_convert(path, content, _Pack).rules)
    beside = path.with_name(path.stem + _EXAMPLES_SUFFIX)
    if with_examples and beside.is_file():
        examples = _convert(beside, _read(beside), dict[str, Examples])
        if strays := examples.keys() - {rule.id for rule in rules}:
            raise SkillhubError(f"{beside}: {path.name} has no rule {min(strays)}")
        rules = [msgspec.structs.replace(r, examples=examples.get(r.id, r.examples)) for r in rules]
    return rules


def _convert(path: Path, content: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(content, kind, strict=False)
    except msgspec.ValidationError as error:
        raise SkillhubError(f"{path}: {error}") from None


def _check_patterns(path: Path, rule: Rule) -> None:
    for pattern in (pattern for clause in rule.when for pattern in clause.patterns()):
        try:
            Regex(expand(pattern)).check()
            Regex(for_prose(pattern)).check()
        except ValueError as error:
            raise SkillhubError(f"{path}: rule {rule.id}: bad pattern {pattern}: {error}") from None
    for anchor in filter(None, (clause.prose or clause.code for clause in rule.when)):
        if Regex(expand(anchor)).search(""):
            raise SkillhubError(f"{path}: rule {rule.id}: the pattern {anchor} matches any text")
