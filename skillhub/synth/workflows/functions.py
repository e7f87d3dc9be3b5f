"""The functions of a skill's Python files that its docs call with plain values."""

from __future__ import annotations

import ast
import json
import posixpath
from collections.abc import Iterator

from skillhub.parse.graph.model import Graph, Parameter
from skillhub.skill import languages
from skillhub.skill.model import Skill
from skillhub.synth.inputs.documents import leaves
from skillhub.synth.inputs.hints import parsed
from skillhub.synth.workflows.model import Argument, Invocation, Role, Workflow


def documented_functions(
    skill: Skill, graph: Graph, folder: str
) -> Iterator[tuple[Workflow, Invocation]]:
    files, seen = {file.path: file.data for file in skill.files}, set()
    for command in (each for each in graph.commands if each.language == languages.PYTHON):
        example = parsed(command.text)
        calls = [n for n in ast.walk(example) if isinstance(n, ast.Call)] if example else []
        for script in dict.fromkeys(call.script for call in command.calls):
            module = parsed(files[script])
            if not (module and posixpath.basename(script).removesuffix(".py").isidentifier()):
                continue
            defined = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
            for call in calls:
                name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
                is_new = name in defined and (script, name) not in seen
                if is_new and (arguments := _arguments(call, defined[name])):
                    seen.add((script, name))
                    summaries = (ast.get_docstring(defined[name]) or "",)
                    workflow = Workflow(folder, script, "python3", (), name, summaries)
                    yield workflow, Invocation(arguments)


def _arguments(call: ast.Call, function: ast.FunctionDef) -> tuple[Argument, ...]:
    names = [each.arg for each in function.args.args]
    given = [*zip(names, call.args, strict=False), *((k.arg, k.value) for k in call.keywords)]
    arguments = []
    for name, node in given:
        try:
            value = ast.literal_eval(node)
            text = value if isinstance(value, str) else json.dumps(value)
        except (ValueError, TypeError, RecursionError):
            return ()
        # JSON spells these otherwise than Python does.
        if not name or any(isinstance(leaf, bool | None) for _, leaf in leaves(value)):
            return ()
        role = Role.TEXT if isinstance(value, str) else Role.NUMBER
        arguments.append(Argument(Parameter((name,), required=True), role, (text,)))
    return tuple(arguments)
