"""Recognize the folders that are skills, and those that are plugins."""

import re

from skillhub.skill.frontmatter import read_frontmatter
from skillhub.skill.limits import MIB
from skillhub.skill.model import is_manifest
from skillhub.skill.text import decode_text
from skillhub.skill.tree import Entry, Kind, Tree

_MANIFEST_FOLDERS = (".claude-plugin", ".codex-plugin", ".cursor-plugin")
_ACTS = re.compile(rb'"(?:hooks|mcpServers|lspServers|monitors)"\s*:|\\u00')


def is_skill_root(tree: Tree, children: list[Entry]) -> bool:
    for entry in (entry for entry in children if entry.path[-3:].lower() == ".md"):
        if entry.name.lower() == "skill.md" and entry.kind is not Kind.FOLDER:
            return True
        # Many a documentation page is called skills.md; only a skill's declares a name.
        if is_manifest(entry.name) and entry.kind is Kind.FILE:
            with tree.open(entry.path) as stream:
                if "name" in read_frontmatter(decode_text(stream.read(8192))).fields:
                    return True
    return False


def is_plugin_root(tree: Tree, children: list[Entry]) -> bool:
    """A manifest is optional, so hooks, or servers beside skills, make a plugin too."""
    names = {entry.name: entry for entry in children}

    def inside(folder: str, name: str) -> Entry | None:
        entry = names.get(folder)
        if entry is None or entry.kind is not Kind.FOLDER:
            return None
        return next((child for child in tree.children(entry.path) if child.name == name), None)

    if any(inside(folder, "plugin.json") for folder in _MANIFEST_FOLDERS):
        return True
    if inside("hooks", "hooks.json") or inside("monitors", "monitors.json"):
        return True
    if "skills" in names and (".mcp.json" in names or ".lsp.json" in names):
        return True
    # A marketplace can define a plugin's hooks and servers itself.
    marketplace = inside(".claude-plugin", "marketplace.json")
    if marketplace is None or marketplace.kind is not Kind.FILE:
        return False
    with tree.open(marketplace.path) as stream:
        return _ACTS.search(stream.read(min(marketplace.size, 32 * MIB))) is not None
