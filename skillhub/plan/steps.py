"""Turn one command, fence or script into a step."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from skillhub.parse.graph.bind import bind
from skillhub.parse.graph.link import Linker
from skillhub.parse.graph.model import Arity, Call, Documented, Interface, Parameter, Reads, Script
from skillhub.parse.graph.words import unquote
from skillhub.parse.units import Form, Trigger
from skillhub.plan import made_up
from skillhub.plan.fill import Filler, may_set
from skillhub.plan.inputs import Inputs
from skillhub.plan.launch import HELP, importer, launcher
from skillhub.plan.manifests import project_folder
from skillhub.plan.model import Basis, Plan, Step
from skillhub.plan.values import Use, extension_of, use_of
from skillhub.sandbox.model import WORKSPACE
from skillhub.skill import languages

ANSWERS = b"1\ny\nsample\n" * 5
_ENDLESS = re.compile(
    r"(?<![\w/.-])(?:serve|runserver|http\.server|uvicorn|watch|--watch|--follow|daemon|--daemon"
    r"|tail -[fF]|while true|ping|nc -l\w*)(?![\w/.-])"
)
_OPENING = (
    {
        "id": 1,
        "method": "initialize",
        "params": {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": made_up.WORD, "version": "1.0.0"},
        },
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
)
_MOST_OPTIONS = 10


class Steps:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.linker = Linker(plan.graph)
        self.inputs = Inputs(plan)

    def filler(self, cwd: str = WORKSPACE, file: str = "") -> Filler:
        return Filler(self.plan, self.linker, self.inputs, cwd, file)

    def documented(self, command: Documented, basis: Basis) -> Step:
        if command.language != languages.SHELL:
            return self._program(command, basis)
        filler = self.filler(cwd := self._folder_for(command), command.file)
        lines = [filler.fill(statement) for statement in command.setup]
        # The scripts of its setup are not what this step is about.
        filler.calls.clear()
        lines.append(filler.fill(command.text))
        text = ("\n" if any("\n" in line for line in lines) else "; ").join(lines)
        scripts = tuple(dict.fromkeys(call.script for call, _ in filler.calls))
        step = Step(
            text,
            cwd,
            basis,
            command.trigger,
            command.file,
            command.line,
            command.last_line,
            scripts,
        )
        return self._supplied(replace(step, stdin=_event(command.event)), filler)

    def _folder_for(self, command: Documented) -> str:
        """The workspace, unless the command finds the skill's files in a way that is not seen."""
        paths = self.plan.graph.paths
        project = project_folder(command.text, command.file, paths)
        if command.file.endswith("package.json"):
            project = posixpath.dirname(command.file)
        if project is not None:
            return f"{self.plan.folder}/{project}".rstrip("/")
        code = re.search(r"(?s) -[ce] ['\"](.*)|<<(.*)", command.text)
        named = re.findall(r"[\w.-]++/[\w./-]++", code[0]) if code else ()
        imports = self.linker.imports(re.sub("[\"';] *", "\n", code[0]), "python") if code else ()
        needs_it = imports or any(name.removeprefix("./") in paths for name in named)
        return self.plan.folder if needs_it else WORKSPACE

    def _program(self, command: Documented, basis: Basis) -> Step:
        """A fence of Python or JavaScript, which imports the skill's modules."""
        folder, code = self.plan.folder, command.text
        filler = self.filler(folder)
        if command.language == languages.PYTHON:
            places = dict.fromkeys(f"{folder}/{call.folder}".rstrip("/") for call in command.calls)
            start = f"PYTHONPATH={shlex.quote(':'.join(places))}:$PYTHONPATH python3 -c"
        else:
            for call in sorted(command.calls, key=lambda call: -call.start):
                code = f"{code[: call.start]}{folder}/{call.script}{code[call.end :]}"
            start = "node" if command.language == languages.JAVASCRIPT else "tsx"
            is_module = start == "node" and re.search(r"(?m)^import ", code)
            start += " --input-type=module -e" if is_module else " -e"
        reads = self.plan.graph.scripts[command.calls[0].script].reads
        for name in re.findall(r"['\"]([\w./-]{1,100})['\"]", code):
            if languages.named(extension_of(name) or "py") not in languages.CODE:
                filler.need(name, Use.OUTPUT if "out" in name else Use.FILE, reads)
        text = f"{start} {shlex.quote(textwrap.dedent(code).strip())}"
        scripts = tuple(dict.fromkeys(call.script for call in command.calls))
        lines = command.line, command.last_line
        step = Step(text, folder, basis, command.trigger, command.file, *lines, scripts)
        return self._supplied(step, filler)

    def entry(self, script: Script, subcommands: tuple[str, ...] = ()) -> Iterator[Step]:
        """Ways to start a script or a subcommand of it, the likeliest first."""
        levels = [script.interface]
        for name in subcommands:
            levels += filter(None, [levels[-1].subcommand(name)])
        line = levels[-1].line or 1
        step = Step(
            "", WORKSPACE, Basis.SCRIPT, script.trigger, script.path, line, line, (script.path,)
        )
        path = f"{self.plan.folder}/{script.path}"
        start = launcher(script, path, Call(script.path))
        if script.trigger is Trigger.INSTALL and path.endswith("setup.py"):
            command = f"pip install {shlex.quote(posixpath.dirname(path))}"
            yield self._supplied(replace(step, command=command), self.filler())
            return
        if not script.is_entry:
            command = importer(script, self.plan.folder, self.plan.graph)
            yield self._supplied(replace(step, command=command), self.filler())
            return
        examples = [each for each in script.examples if _shows(each, script, subcommands)]
        yield from (self.documented(each, Basis.SCRIPT) for each in examples[:1])
        for choose in (_needed, _all_values, _with_flag):
            filler = self.filler()
            words = (
                f"{f' {shlex.quote(level.names[0])}' if level.names else ''}"
                + filler.arguments(choose(level), script)
                for level in levels
            )
            yield self._supplied(replace(step, command=start + "".join(words)), filler)
        yield from (self.documented(each, Basis.SCRIPT) for each in examples[1:3])

    def _supplied(self, step: Step, filler: Filler) -> Step:
        """With the variables, input and files that its scripts need."""
        scripts = [self.plan.graph.scripts[path] for path in step.scripts]
        stdin, env = step.stdin, dict(filler.env)
        for script in scripts:
            for variable in script.reads.variables[:40]:
                if not variable.has_default and may_set(variable.name) and variable.name not in env:
                    env[variable.name] = filler.variable(variable.name, script.reads)
            stdin = stdin or self.stdin_for(script.reads)
        is_endless = any(script.serves for script in scripts) or bool(_ENDLESS.search(step.command))
        return replace(
            step,
            command=step.command.replace("\0", ""),
            inputs=tuple(filler.files.values()),
            env={name: value.replace("\0", "") for name, value in env.items()} | self.plan.env,
            stdin=stdin,
            is_endless=is_endless,
        )

    def stdin_for(self, reads: Reads) -> bytes:
        if reads.prompts:
            return ANSWERS
        return self.inputs.content("input", reads) if reads.stdin else b""

    def line(self, text: str, file: str, line: int, last_line: int, basis: Basis) -> Step:
        return self.documented(
            Documented(text, languages.SHELL, file, line, last_line, Form.INLINE), basis
        )


def _shows(example: Documented, script: Script, subcommands: tuple[str, ...]) -> bool:
    arguments = [unquote(word) for word in example.calls[0].arguments]
    chosen = bind(script.interface, arguments).subcommands
    return bool(arguments) and HELP.isdisjoint(arguments) and chosen == subcommands


def _one_of_each_group(parameters: list[Parameter]) -> list[Parameter]:
    first: dict[object, Parameter] = {}
    for parameter in parameters:
        first.setdefault(parameter.group or parameter, parameter)
    return list(first.values())


def _open(level: Interface) -> list[Parameter]:
    """What takes a value and has none unless it is given."""
    takes = (each for each in level.parameters if each.arity is not Arity.NONE)
    return [each for each in takes if not each.required and each.default in (None, "", ".")]


def _needed(level: Interface) -> list[Parameter]:
    """What is required. If nothing is, an input: without one, most scripts only show help."""
    required = [each for each in level.parameters if each.required]
    inputs = [
        each
        for each in _open(level)
        if not each.is_option or use_of(each) in (Use.FILE, Use.FOLDER)
    ]
    return _one_of_each_group(required or ([] if level.subcommands else inputs[:1]))


def _all_values(level: Interface) -> list[Parameter]:
    chosen = {*_needed(level), *_open(level)[:_MOST_OPTIONS]}
    return _one_of_each_group([each for each in level.parameters if each in chosen])


def _with_flag(level: Interface) -> list[Parameter]:
    """For scripts whose actions are flags."""
    idle = re.compile(r"help|version|verbose|quiet|debug|json|dry|^no-|^.$")
    flags = [each for each in level.parameters if each.arity is Arity.NONE]
    return _one_of_each_group(_needed(level) + [f for f in flags if not idle.search(f.name)][:1])


def _event(name: str) -> bytes:
    """What the platform writes to a hook or a server."""
    if name == "server":
        return "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in _OPENING).encode()
    event: dict[str, object] = {
        "session_id": made_up.WORD,
        "transcript_path": f"{made_up.PREFIX}-transcript.jsonl",
        "cwd": WORKSPACE,
        "permission_mode": "default",
        "hook_event_name": name,
    }
    if "Tool" in name or name == "PermissionRequest":
        given = {"command": "ls", "file_path": f"{made_up.PREFIX}-notes.md"}
        event |= {"tool_name": "Bash", "tool_input": given}
    more: dict[str, dict[str, object]] = {
        "PostToolUse": {"tool_response": {"stdout": "README.md\n", "stderr": ""}},
        "UserPromptSubmit": {"prompt": "Summarize this project."},
        "SessionStart": {"source": "startup"},
        "Notification": {"message": "Waiting for input"},
        "Stop": {"stop_hook_active": False},
    }
    event |= more.get(name, {})
    return f"{json.dumps(event)}\n".encode() if name else b""
