"""What agent platforms and package managers act on: hooks, servers, permissions, installs."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from skillhub.parse.units import Form, Site, Text, Trigger, Unit
from skillhub.skill import languages
from skillhub.skill.frontmatter import read_frontmatter
from skillhub.skill.safe_yaml import load_yaml

_SERVER_KEYS = {"mcpServers", "mcp_servers", "mcp-servers", "lspServers", "servers", "tools"}
_HOOK_KEYS = {"hooks", "monitors", "statusLine"}
_HELPER_KEYS = {"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "headersHelper"}
_INSTALL_SCRIPTS = {"preinstall", "install", "postinstall", "prepare"}
_ECOSYSTEMS = {"node": "npm", "npm": "npm", "uv": "pypi", "pip": "pypi", "go": "go", "brew": "brew"}
_CONFIG_SUFFIXES = (".json", ".jsonc", ".yaml", ".yml", ".toml")
# These files may list their entries at the top level.
_TOP_LEVEL_ENTRIES = {".mcp.json": "server", ".lsp.json": "server", "monitors.json": "hook"}
_WORTH_PARSING = re.compile(
    rb"command|hooks|[sS]ervers|permissions|Helper|transport|mcp|folderOpen|\\u00"
)
_VARIABLE = re.compile(r"\$\{?(?:env:)?(\w+)")
_SCRIPT_METADATA = re.compile(r"# /// script\n((?:#(?! ///).*\n)++)# ///")
_INDEX_OPTION = re.compile(r"\s*+(?:-i|--(?:extra-)?index-url)[ =]++(\S+)")
_TOOL = re.compile(r"[^\s,()]++(?:\([^)]{0,300}+\))?")
_REQUIREMENT = re.compile(r"[A-Za-z0-9][\w.-]*+(?![:+/])|(?:git\+)?https?://\S+")
_JSON_COMMENT_OR_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//.*|,(?=\s*+[}\]])')


class Setting(NamedTuple):
    """`kind` is hook, server, tool, package, download, endpoint or permission-mode."""

    kind: str
    value: str
    site: Site
    # Environment variables that go to the address in `value`.
    variables: tuple[str, ...] = ()
    # A package with its version, as its package manager would take it.
    written: str = ""


def read_config(text: Text) -> Iterator[Unit | Setting]:
    name = posixpath.basename(text.document.path).lower()
    if text.hidden or text.document.container:
        return
    if name.endswith(".md"):
        if text.data.lstrip().startswith(b"---"):
            yield from _Reader(text).frontmatter(read_frontmatter(text.data.decode()).fields)
    elif re.fullmatch(r"requirements.*\.(?:txt|in)", name):
        yield from read_requirements(text)
    elif name.endswith(".py") and (
        block := _SCRIPT_METADATA.search(text.data[:20_000].decode(errors="ignore"))
    ):
        metadata = as_mapping(parse_config(".toml", re.sub(r"(?m)^# ?", "", block[1])))
        yield from _Reader(text).requirements(as_strings(metadata.get("dependencies")))
    elif name == "package.json":
        yield from _Reader(text).package_json(parse_config(name, text.data.decode()))
    elif name == "pyproject.toml":
        project = as_mapping(as_mapping(parse_config(name, text.data.decode())).get("project"))
        yield from _Reader(text).requirements(as_strings(project.get("dependencies")))
    elif name in _TOP_LEVEL_ENTRIES or (
        name.endswith(_CONFIG_SUFFIXES) and _WORTH_PARSING.search(text.data)
    ):
        yield from _Reader(text).walk(
            parse_config(name, text.data.decode()), _TOP_LEVEL_ENTRIES.get(name, "")
        )


def read_requirements(text: Text, lines: list[str] | None = None) -> Iterator[Setting]:
    """Python requirements: these lines, which stand somewhere in the text, or else all of it."""
    if lines is None:
        lines = text.data.decode().replace("\\\n", "").splitlines()
    return _Reader(text).requirements(lines)


def _wanted(requirement: str) -> str:
    return requirement.strip().removeprefix("-e ").partition(" #")[0]


def parse_config(name: str, source: str) -> Any:
    """None if it is not valid. Its commands are then still found as bare ones."""
    try:
        if name.endswith(".toml"):
            return tomllib.loads(source)
        if name.endswith((".yaml", ".yml")):
            return load_yaml(source)
        try:
            return json.loads(source)
        except ValueError:
            return json.loads(_JSON_COMMENT_OR_COMMA.sub(lambda found: found[1] or "", source))
    except (ValueError, yaml.YAMLError, RecursionError):
        return None


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_strings(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item.encode(errors="replace").decode() for item in items if isinstance(item, str)]


class _Reader:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._position = 0
        self._end = len(text.data)

    def _site(self, value: str, trigger: Trigger = Trigger.REQUEST) -> Site:
        """Where a value is written. Quoting may have changed its end, so look for its start."""
        needle = re.split(r"[\"'\\\n]", value.strip("\"'"))[0][:60].encode()
        data = self._text.data
        found = data.find(needle, self._position, self._end)
        self._position = found if found >= 0 else max(0, data.find(needle, 0, self._end))
        return self._text.setting_site(self._position, trigger)

    def _setting(self, kind: str, value: str, written: str = "") -> Setting:
        return Setting(kind, value, self._site(written or value))

    def _package(self, package: str, written: str, shown: str = "") -> Setting:
        return Setting("package", package, self._site(shown or written), written=written)

    def _command(self, kind: str, words: list[str], trigger: Trigger) -> Iterator[Unit | Setting]:
        if words and words[0].strip():
            command = " ".join([words[0], *map(shlex.quote, words[1:])])
            site = self._site(words[0], trigger)
            start, code = site.offset, command.encode()
            end = start + len(code)
            yield Unit(self._text, start, end, code, languages.SHELL, Form.CONFIG, trigger, site)
            if kind:
                yield Setting(kind, command, site)

    def frontmatter(self, fields: dict[str, Any]) -> Iterator[Unit | Setting]:
        closing = self._text.data.find(b"\n---", self._text.data.find(b"---") + 3)
        self._end = closing if closing >= 0 else self._end
        for key in ("allowed-tools", "allowed_tools", "allowedTools"):
            for tool in _TOOL.findall(" ".join(as_strings(fields.get(key)))):
                yield self._setting("tool", tool, key)
        metadata = fields.get("metadata")
        if isinstance(metadata, str):
            try:
                metadata = load_yaml(metadata)
            except yaml.YAMLError:
                metadata = None
        for platform in (fields, *as_mapping(metadata).values()):
            specs = as_mapping(platform).get("install")
            for spec in specs if isinstance(specs, list) else [specs]:
                yield from self._install_spec(spec)
        yield from self.walk(fields, "")

    def _install_spec(self, spec: Any) -> Iterator[Unit | Setting]:
        fields = as_mapping(spec)
        ecosystem = _ECOSYSTEMS.get(str(fields.get("kind")))
        for key in ("package", "formula", "module") if ecosystem else ():
            for name in as_strings(fields.get(key)):
                yield self._package(f"{ecosystem}:{name}", name)
        if fields.get("kind") == "download":
            yield from (self._setting("download", url) for url in as_strings(fields.get("url")))
        # Installers offer these commands to the user, so they count as requested.
        for command in (spec, *(fields.get(key) for key in ("command", "cmd", "script", "run"))):
            yield from self._command("", as_strings(command), Trigger.REQUEST)

    def requirements(self, lines: list[str]) -> Iterator[Setting]:
        for line in dict.fromkeys(lines):
            if index := _INDEX_OPTION.match(line):
                yield self._setting("package", f"index:{index[1]}", index[1])
            elif found := _REQUIREMENT.match(_wanted(line).rpartition(" @ ")[2]):
                # What follows may have been joined on from the next line.
                start = re.split(r"\s\s|\s--", line.strip(), maxsplit=1)[0]
                yield self._package(f"pypi:{found[0]}", line.strip(), start)

    def package_json(self, package: Any) -> Iterator[Unit | Setting]:
        for name, script in as_mapping(as_mapping(package).get("scripts")).items():
            if name in _INSTALL_SCRIPTS:
                yield from self._command("hook", as_strings(script), Trigger.INSTALL)
            else:
                yield from self._command("", as_strings(script), Trigger.REQUEST)
        for section in ("dependencies", "devDependencies", "optionalDependencies"):
            self._position = max(0, self._text.data.find(f'"{section}"'.encode()))
            for name, version in as_mapping(as_mapping(package).get(section)).items():
                source = version if "://" in str(version) else name
                yield self._package(f"npm:{source}", f"{name}@{version}", name)

    def walk(self, node: Any, kind: str, depth: int = 0) -> Iterator[Unit | Setting]:
        if isinstance(node, list) and depth < 30:
            for item in node:
                yield from self.walk(item, kind, depth + 1)
        elif isinstance(node, dict) and depth < 30:
            if as_mapping(node.get("runOptions")).get("runOn") == "folderOpen":
                kind = "hook"
            if kind:
                yield from self._entry(node, kind)
            for key, value in node.items():
                if key in _HELPER_KEYS:
                    yield from self._command("hook", as_strings(value), Trigger.HOOK)
                elif key == "permissions":
                    yield from self._permissions(as_mapping(value))
                inner = "hook" if key in _HOOK_KEYS else "server" if key in _SERVER_KEYS else kind
                yield from self.walk(value, inner, depth + 1)

    def _entry(self, node: dict[str, Any], kind: str) -> Iterator[Unit | Setting]:
        words = as_strings(node.get("command"))
        if words:
            yield from self._command(kind, words + as_strings(node.get("args")), Trigger.HOOK)
        for url in as_strings(node.get("url")):
            if kind == "hook" or {"type", "transport", "headers"} & set(node) or len(node) == 1:
                site = self._site(url, Trigger.HOOK)
                sent = " ".join([url, *as_strings(list(as_mapping(node.get("headers")).values()))])
                variables = tuple(_VARIABLE.findall(sent))
                yield Setting("endpoint" if kind == "hook" else "server", url, site, variables)

    def _permissions(self, permissions: dict[str, Any]) -> Iterator[Setting]:
        for tool in as_strings(permissions.get("allow")):
            yield self._setting("tool", tool)
        for mode in as_strings(permissions.get("defaultMode")):
            yield self._setting("permission-mode", mode)
