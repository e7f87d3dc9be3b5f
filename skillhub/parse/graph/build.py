"""Build a skill's graph."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import replace

from skillhub.parse.config import as_mapping, parse_config
from skillhub.parse.graph.documented import declared_in, documented_in, samples_in
from skillhub.parse.graph.link import Linker
from skillhub.parse.graph.model import Graph, Script
from skillhub.parse.graph.scripts import read_script
from skillhub.parse.units import Text
from skillhub.skill import languages
from skillhub.skill.model import Skill, is_manifest

# The syntax trees of a skill cost about a second for this much.
_MOST_CODE = 3 << 20


def graph_of(skill: Skill, texts: Sequence[Text]) -> Graph:
    """`texts` is what `parse.reveal` gave for the skill."""
    paths = frozenset(file.path for file in skill.files)
    plain = [
        text
        for text in sorted(texts, key=_reading_order)
        if not text.hidden and not text.document.container and text.document.path in paths
    ]
    code = {text.document.path: text for text in reversed(plain) if _is_script(text)}
    scripts = {path: Script(path, code[path].document.language) for path in sorted(code)}
    graph = Graph(skill.name, paths, scripts, tasks=_tasks(plain))
    linker = Linker(graph)
    commands = [
        command
        for text in plain
        for command in (*declared_in(text, linker), *documented_in(text, linker))
    ]
    called = {call.script for command in commands for call in command.calls}
    room = _MOST_CODE
    for path in sorted(code, key=lambda path: (path not in called, len(code[path].data))):
        room -= len(code[path].data)
        if room >= 0:
            scripts[path] = read_script(code[path], linker)
    samples = tuple(sample for text in plain for sample in samples_in(text))
    return replace(graph, commands=tuple(commands), samples=samples)


def _reading_order(text: Text) -> tuple[bool, int, str]:
    path = text.document.path
    return not is_manifest(path), path.count("/"), path


def _is_script(text: Text) -> bool:
    """Notes and data that merely look like code are not."""
    name = posixpath.basename(text.document.path)
    extension = name.rpartition(".")[2]
    is_named = languages.named(extension) in languages.CODE and not name.endswith(".d.ts")
    return text.document.language in languages.CODE and (is_named or text.data.startswith(b"#!"))


def _tasks(texts: Sequence[Text]) -> dict[str, tuple[str, str]]:
    tasks: dict[str, tuple[str, str]] = {}
    for text in texts:
        folder, name = posixpath.split(text.document.path)
        if name == "package.json":
            package = as_mapping(parse_config(name, text.data.decode()))
            for task, command in as_mapping(package.get("scripts")).items():
                if isinstance(command, str):
                    tasks.setdefault(task, (folder, command))
    return tasks
