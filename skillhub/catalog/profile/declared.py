"""The needs that a skill states, in the frontmatter and files of each agent platform."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillhub.catalog.profile.model import Need
from skillhub.catalog.profile.sources import Sources
from skillhub.catalog.profile.table import table
from skillhub.parse.config import as_mapping, parse_config
from skillhub.parse.units import Text
from skillhub.registry.dependencies.packages import read_package
from skillhub.scan.hosts import host_kind, host_of
from skillhub.scan.knowledge import is_secret_name

# The value of a network need whose host is not known.
ANY_HOST = "any host"
_PLATFORMS = ("openclaw", "clawdbot", "clawdis", "moltbot")
_INSTALLERS = {"brew": "brew", "node": "npm", "go": "go", "uv": "pypi"}
_SYSTEMS = {
    "darwin": "macos",
    "macos": "macos",
    "linux": "linux",
    "win32": "windows",
    "windows": "windows",
}
_NAME = re.compile(r"[\w@][\w@./+-]{0,79}")
_CLAUSE = re.compile(r"[;\n]|\.\s|,? but ")
_WAIVED = re.compile(r"(?i)\b(?:no|not|none|without|optional(?:ly)?|offline|never)\b")
_NETWORK = re.compile(r"(?i)\b(?:internet|network (?:access|connect\w+)|outbound)\b")
_WORD = re.compile(r"[a-z][a-z0-9]+")
_WEB_TOOL = re.compile(r"\bWeb(?:Fetch|Search)\b")
_MOST_ITEMS = 100


class Sign(NamedTuple):
    """One place that shows a need."""

    kind: Need
    value: str
    text: Text
    offset: int


def declared_needs(sources: Sources) -> Iterator[Sign]:
    fields = sources.skill.frontmatter.fields
    metadata = fields.get("metadata")
    if isinstance(metadata, str):
        metadata = parse_config(".json", metadata)
    metadata = as_mapping(metadata)
    blocks = [("metadata", as_mapping(metadata.get(platform))) for platform in _PLATFORMS]
    # Authors also put the platform's keys one or two levels too high.
    blocks += [("metadata", metadata), *((key, {key: fields[key]}) for key in _keys(fields))]
    stated = [(key, *need) for key, block in blocks for need in _gates(block)]
    stated += [("compatibility", *need) for need in _compatibility(fields.get("compatibility"))]
    if fields.get("shell") == "powershell":
        stated.append(("shell", Need.RUNTIME, "powershell", "powershell"))
    if tool := _WEB_TOOL.search(" ".join(_items(fields.get("allowed-tools")))):
        stated.append(("allowed-tools", Need.NETWORK, ANY_HOST, tool[0]))
    for key, kind, value, word in stated:
        yield Sign(kind, value, sources.manifest, sources.key_offset(key, word))
    if codex := sources.texts.get("agents/openai.yaml"):
        yield from _codex(codex)


def package_need(ecosystem: str, written: str) -> str:
    """As `ecosystem:name`, or "" for what is no package."""
    package = read_package(ecosystem, written) if ecosystem != "index" else None
    return f"{ecosystem}:{package.name}" if package else ""


def _keys(fields: dict[str, Any]) -> list[str]:
    return [key for key in ("requires", "os", "install", "primaryEnv", "envVars") if key in fields]


def _items(value: Any) -> list[str]:
    values = value[:_MOST_ITEMS] if isinstance(value, list) else [value]
    return [item for item in values if isinstance(item, str)]


def _names(value: Any) -> list[str]:
    return [item for item in _items(value) if _NAME.fullmatch(item)]


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [as_mapping(item) for item in value[:_MOST_ITEMS]] if isinstance(value, list) else []


def _gates(block: dict[str, Any]) -> Iterator[tuple[Need, str, str]]:
    """OpenClaw's keys. Each need comes with the word that states it."""
    requires = as_mapping(block.get("requires"))
    for name in _names(requires.get("bins")):
        yield Need.PROGRAM, name, name
    if choices := _names(requires.get("anyBins")):
        yield Need.PROGRAM, " or ".join(choices), choices[0]
    listed = _mappings(block.get("envVars")) + _mappings(requires.get("env"))
    variables = [item.get("name") for item in listed if item.get("required") is not False]
    for name in _names(requires.get("env")) + _names(variables):
        if is_secret_name(name):
            yield Need.CREDENTIAL, name, name
    for name in _names(block.get("primaryEnv")):
        yield Need.CREDENTIAL, name, name
    systems = {_SYSTEMS[name]: name for name in _names(block.get("os")) if name in _SYSTEMS}
    if 0 < len(systems) < len(set(_SYSTEMS.values())):
        yield Need.OS, " or ".join(sorted(systems)), next(iter(systems.values()))
    for step in _mappings(block.get("install")):
        ecosystem = _INSTALLERS.get(str(step.get("kind")))
        for name in _items(step.get("formula") or step.get("package") or step.get("module")):
            if ecosystem and (package := package_need(ecosystem, name)):
                yield Need.PACKAGE, package, name


def _compatibility(value: Any) -> Iterator[tuple[Need, str, str]]:
    """The specification's field is free text."""
    systems: dict[str, str] = {}
    for clause in _CLAUSE.split(" ".join(_items(value))[:2000]):
        if _WAIVED.search(clause):
            continue
        if found := _NETWORK.search(clause):
            yield Need.NETWORK, ANY_HOST, found[0]
        for word in _WORD.findall(clause.lower()):
            if word in _SYSTEMS:
                systems[_SYSTEMS[word]] = word
            elif word != "go" and (runtime := table().runtime_of_program.get(word)):
                yield Need.RUNTIME, runtime, word
            elif word in ("git", "docker", "jq", "ffmpeg") or word in table().login_programs:
                yield Need.PROGRAM, word, word
    if 0 < len(systems) < len(set(_SYSTEMS.values())):
        yield Need.OS, " or ".join(sorted(systems)), ""


def _codex(text: Text) -> Iterator[Sign]:
    dependencies = as_mapping(parse_config(".yaml", text.data.decode())).get("dependencies")
    for tool in _mappings(as_mapping(dependencies).get("tools")):
        for name in _names(tool.get("value")):
            offset = max(0, text.data.find(name.encode(), text.data.find(b"dependencies")))
            if tool.get("type") == "env_var":
                yield Sign(Need.CREDENTIAL, name, text, offset)
            else:
                prefix = "mcp:" if tool.get("type") == "mcp" else ""
                yield Sign(Need.PROGRAM, prefix + name, text, offset)
        for url in _items(tool.get("url")):
            if host_kind(url) not in ("local", "unresolved"):
                offset = max(0, text.data.find(url.encode(errors="replace")))
                yield Sign(Need.NETWORK, host_of(url), text, offset)
