"""The files of a plugin that act alongside its skills: hooks, servers, commands and programs."""

import posixpath
import re

from skillhub.skill.limits import Limits
from skillhub.skill.load import Candidate, load, walk
from skillhub.skill.model import Skill, is_manifest
from skillhub.skill.tree import Entry, Kind, Tree

_MANIFEST_FOLDERS = (".claude-plugin", ".codex-plugin", ".cursor-plugin")
_ACTIVE_PARTS = ("hooks", "hooks.json", "monitors", ".mcp.json", ".lsp.json")
_PARTS = (*_MANIFEST_FOLDERS, *_ACTIVE_PARTS, "bin", "commands", "agents", "settings.json")
_PATH_LIKE = re.compile(rb"[\w.@-]{1,200}+(?:/[\w.@-]{1,200}+){0,30}+")
_CODE = ("", ".js", ".mjs", ".cjs", ".ts", ".py")
_MAX_ROUNDS = 8


def is_plugin_root(tree: Tree, children: list[Entry]) -> bool:
    """A plugin has a manifest or, since that is optional, skills beside hooks or servers."""
    names = {entry.name: entry for entry in children}

    def holds(folder: str, name: str) -> bool:
        entry = names.get(folder)
        if entry is None or entry.kind is not Kind.FOLDER:
            return False
        return any(child.name == name for child in tree.children(entry.path))

    if any(holds(folder, "plugin.json") for folder in _MANIFEST_FOLDERS):
        return True
    return "skills" in names and (
        ".mcp.json" in names
        or ".lsp.json" in names
        or holds("hooks", "hooks.json")
        or holds("monitors", "monitors.json")
    )


def load_plugin(candidate: Candidate, limits: Limits) -> Skill:
    """The plugin's standard parts and whatever they name, leaving out the skills' own files."""
    paths = {entry.path for entry in walk(candidate.tree, [], None)}
    skills = {posixpath.dirname(path) for path in paths if is_manifest(posixpath.basename(path))}
    shared = {path for path in paths if skills.isdisjoint(_parents(path))}
    wanted = {path for path in shared if path.partition("/")[0] in _PARTS}
    plugin = load(candidate, limits, wanted)
    for _ in range(_MAX_ROUNDS):
        named = _named_files(plugin, shared) - wanted
        if not named:
            break
        wanted |= named
        plugin = load(candidate, limits, wanted)
    return plugin


def _parents(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(1, len(parts))]


def _named_files(plugin: Skill, paths: set[str]) -> set[str]:
    named = set()
    for file in plugin.files:
        folder = posixpath.dirname(file.path)
        is_prose = file.path.endswith(".md")
        for raw in set(_PATH_LIKE.findall(file.data)):
            word = raw.decode().rpartition("PLUGIN_ROOT/")[2]
            for path in (posixpath.normpath(word), posixpath.normpath(f"{folder}/{word}")):
                # Prose names many documents in passing; only what it can run counts.
                if not (is_prose and path.endswith(".md")):
                    named |= paths.intersection(path + extension for extension in _CODE)
    return named
