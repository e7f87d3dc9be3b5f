"""Read skillhub.toml, and refuse whatever would not do what its author meant."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec
from msgspec import inspect

from skillhub.errors import SkillhubError
from skillhub.registry.policy import licenses, matching
from skillhub.registry.policy.schema import FORMAT_VERSION, Settings, Terms, Tier
from skillhub.registry.policy.suggest import suggestion
from skillhub.scan.rules import Rule
from skillhub.skill.text import decode_text


def parse_policy(name: str, data: bytes) -> Settings:
    try:
        content = tomllib.loads(decode_text(data))
        version = content.get("version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(f"policy format {version} needs a newer skillhub")
        _check_words(content, inspect.type_info(Settings), "")
        settings = msgspec.convert(content, Settings)
        _check(settings)
    except tomllib.TOMLDecodeError as error:
        raise SkillhubError(f"{name}: invalid TOML: {error}") from None
    except msgspec.ValidationError as error:
        raise SkillhubError(f"{name}: {_in_toml_words(str(error))}") from None
    except (ValueError, RecursionError) as error:
        raise SkillhubError(f"{name}: {error}") from None
    return settings


def check_overrides(
    name: str, settings: Settings, rules: Sequence[Rule], other_ids: Collection[str]
) -> None:
    """Apart from the rest, since the policy itself says which rules there are."""
    known = {rule.id for rule in rules} | set(other_ids)
    for terms in (settings, *settings.tier):
        for rule in terms.overrides:
            if rule not in known and not rule.startswith("semgrep/"):
                hint = suggestion(rule, known, otherwise="`skillhub rules` lists them")
                raise SkillhubError(f"{name}: overrides: there is no rule `{rule}`{hint}")
    levels = {rule.id: rule.severity.value for rule in rules} | settings.overrides
    for tier in settings.tier:
        for rule, level in tier.overrides.items():
            if levels.get(rule) == "critical" and level != "critical":
                problem = f"`{rule}` blocks, and no tier lowers a block"
                raise SkillhubError(f"{name}: tier {tier.name}: {problem}")


def _check_words(value: Any, kind: inspect.Type, where: str) -> None:
    """Unknown keys and choices, each with a suggestion. msgspec checks the rest."""
    if isinstance(kind, inspect.UnionType):
        for option in kind.types:
            _check_words(value, option, where)
    elif isinstance(kind, inspect.LiteralType) and value not in kind.values:
        hint = suggestion(str(value), map(str, kind.values))
        raise ValueError(f"{where} cannot be `{value}`{hint}")
    elif isinstance(kind, inspect.DictType) and isinstance(value, dict):
        for key, item in value.items():
            _check_place(key, where)
            _check_words(item, kind.value_type, f"{where}.{key}")
    elif isinstance(kind, inspect.VarTupleType) and isinstance(value, list):
        for number, item in enumerate(value):
            _check_words(item, kind.item_type, f"{where}[{number}]")
    elif isinstance(kind, inspect.VarTupleType) and isinstance(value, dict):
        if isinstance(kind.item_type, inspect.StructType):
            raise ValueError(f"write [[{where}]], with two brackets, before each entry")
        raise ValueError(f"{where} is a list, not a table. Severities go under [overrides]")
    elif isinstance(kind, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        for key, item in value.items():
            if key not in fields:
                _check_place(key, where)
                inside = f" in {where}" if where else ""
                raise ValueError(f"unknown key `{key}`{inside}{suggestion(key, fields)}")
            _check_words(item, fields[key], f"{where}.{key}".lstrip("."))


def _check_place(key: str, where: str) -> None:
    if where and key in Settings.__struct_encode_fields__:
        raise ValueError(f"`{key}` does not belong in {where}: move it above the first [table]")


def _in_toml_words(message: str) -> str:
    problem, _, where = message.partition(" - at `$")
    problem = re.sub(r"Expected `str` matching regex .*", "Expected 32 hex digits", problem)
    problem = problem.replace("Object missing required field", "missing key")
    problem = problem.replace("Invalid RFC3339 encoded date", "write a date as YYYY-MM-DD")
    problem = problem.replace("`object`", "`table`").replace(" | null", "")
    return f"{where.strip('.`')}: {problem[0].lower()}{problem[1:]}".removeprefix(": ")


def _check(settings: Settings) -> None:
    if settings.rules_only and (settings.weights or settings.semantic):
        other = "weights" if settings.weights else "semantic"
        raise ValueError(f"`{other}` and `rules-only` exclude each other")
    if any("\0" in (name or "") for name in (*settings.rules, settings.weights, settings.baseline)):
        raise ValueError("a file's name holds a null character")
    _check_lists(settings, "")
    for number, tier in enumerate(settings.tier):
        _check_tier(settings, tier, settings.tier[:number])
    for number, accept in enumerate(settings.accept):
        if not accept.reason.strip():
            raise ValueError(f"accept[{number}]: the reason is empty")


def _check_lists(terms: Terms, where: str) -> None:
    checks = (
        ("hosts", terms.hosts, matching.host_pattern),
        ("capabilities", terms.capabilities, matching.capability_pattern),
        ("licenses", terms.licenses, licenses.listed_name),
    )
    for key, lists, normalize in checks:
        try:
            allowed, denied = set(map(normalize, lists.allow)), set(map(normalize, lists.deny))
        except ValueError as error:
            raise ValueError(f"{where}{key}: {error}") from None
        if both := allowed & denied:
            raise ValueError(f"{where}{key}: `{min(both)}` is both allowed and denied")


def _check_tier(settings: Settings, tier: Tier, earlier: Sequence[Tier]) -> None:
    where = f"tier {tier.name}: "
    if not tier.name.strip():
        raise ValueError(f"tier[{len(earlier)}]: the name is empty")
    if any(other.name == tier.name for other in earlier):
        raise ValueError(f"{where}each tier needs a name of its own")
    for other in earlier:
        if other.paths is None and other.publishers is None:
            raise ValueError(f"{where}it is never reached, since {other.name} takes every skill")
    if tier.fail_on == "never":
        raise ValueError(f"{where}no tier lowers a block, so fail-on cannot be `never`")
    _check_lists(tier, where)
    for entry in _lifted_blocks(settings, tier):
        raise ValueError(
            f"{where}the top level denies `{entry}`, and no tier lowers a block."
            " Deny it in a last tier that has no paths and no publishers instead"
        )


def _lifted_blocks(settings: Settings, tier: Tier) -> Iterable[str]:
    def blocks(rule: str) -> bool:
        return settings.overrides.get(rule, "critical") == "critical"

    if blocks(matching.DENIED_HOST):
        for host in tier.hosts.allow:
            if matching.host_standing(settings.hosts, matching.host_pattern(host)) == "deny":
                yield host
    if blocks(matching.DENIED_CAPABILITY):
        for entry in tier.capabilities.allow:
            kind, _, target = entry.partition(":")
            if matching.capability_standing(settings.capabilities, kind, target) == "deny":
                yield entry
    if blocks(matching.DENIED_LICENSE):
        for name in tier.licenses.allow:
            if not licenses.permits(settings.licenses, licenses.listed_name(name)):
                yield name
