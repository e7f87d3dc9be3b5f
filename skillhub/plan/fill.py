"""Make one shell command runnable: its paths real, its placeholders filled, its inputs made."""

from __future__ import annotations

import posixpath
import re
import shlex
from dataclasses import replace

from skillhub.parse.graph.bind import Binding, bind
from skillhub.parse.graph.link import ROOT_NAME, Linker
from skillhub.parse.graph.model import Arity, Call, Parameter, Reads, Script
from skillhub.parse.graph.synopsis import shortest_form
from skillhub.parse.graph.words import (
    ASSIGNMENT,
    Simple,
    Token,
    simple_commands,
    substitutions,
    tokens_of,
    unquote,
)
from skillhub.plan import placeholders
from skillhub.plan.inputs import KEEP, Inputs, may_make
from skillhub.plan.launch import HELP, launcher
from skillhub.plan.made_up import PREFIX, is_secret
from skillhub.plan.model import Plan
from skillhub.plan.values import Use, Value, extension_of, use_of, value_for
from skillhub.sandbox.model import HOME, WORKSPACE
from skillhub.skill import languages
from skillhub.skill.model import File

_BRACKETED = re.compile(r"(?<!\$)(?:\{\{?|<)[\w -]{1,50}(?:\}\}?|>)")
_VARIABLE = re.compile(r"\$(?:\{([A-Za-z_]\w*+)\}|([A-Za-z_]\w*+))")
# Set by the system, or changing what programs do: not ours to fill.
_SYSTEM = re.compile(
    r"(?i:\w*_proxy)|HOME|PATH|USER(?:NAME|PROFILE)?|LOGNAME|(?:OLD)?PWD|SHELL|TERM|LANG|TZ|IFS|_"
    r"|TE?MP(?:DIR)?|RANDOM|E?UID|HOSTNAME|OSTYPE|SECONDS|LINENO|DISPLAY|EDITOR|CI|DEBUG|NO_COLOR|ENV"
    r"|(?:BASH|LD|LC|XDG|PYTHON|NODE|SSL|GIT_|CLAUDE_|CODEX_|RUNNER_|VIRTUAL_|CONDA_|OPT)\w*"
    r"|GITHUB_ACTIONS|\w*(?:APPDATA|CA_BUNDLE|_HOME)"
)
# Their arguments are programs or patterns, in which braces and angles mean something.
_TAKES_CODE = re.compile(r"[gm]?awk|sed|jq|yq|e?grep|rg|perl|find|xargs|printf")
_MAKES_ITS_FILES = {"touch", "mkdir", "tee", "rm", "echo", "wget", "zip", "git", "npm", "npx"}
_MOST_INPUTS = 120


def may_set(variable: str) -> bool:
    return not _SYSTEM.fullmatch(variable) and not is_secret(variable)


class Filler:
    """Collects what one step needs while its statements are filled, in order."""

    def __init__(self, plan: Plan, linker: Linker, inputs: Inputs, cwd: str, file: str) -> None:
        self._plan, self._linker, self._inputs = plan, linker, inputs
        self._here, self._doc_folder = cwd, posixpath.dirname(file)
        self._assigned: set[str] = set()
        self._written: set[str] = set()
        self.files: dict[str, File] = {}
        self.env: dict[str, str] = {}
        self.calls: list[tuple[Call, Binding]] = []

    @property
    def _near(self) -> tuple[str, ...]:
        inside = f"{self._here}/".removeprefix(f"{self._plan.folder}/")
        return (self._doc_folder,) if inside.startswith("/") else (inside, self._doc_folder)

    def fill(self, command: str, depth: int = 0) -> str:
        command = shortest_form(_BRACKETED.sub(self._root, command))
        self._assigned.update(re.findall(r"\b(?:for|read(?: -\w)?) (\w++)", command))
        edits: list[tuple[int, int, str]] = []
        for simple in simple_commands(tokens_of(command)):
            edits += self._simple(simple, depth)
        pieces, position = [], 0
        for start, end, text in sorted(edits):
            pieces += [command[position:start], text]
            position = end
        return "".join([*pieces, command[position:]]).strip()

    def _root(self, found: re.Match[str]) -> str:
        return self._plan.folder if ROOT_NAME.fullmatch(found[0]) else found[0]

    def _simple(self, simple: Simple, depth: int) -> list[tuple[int, int, str]]:
        words = simple.words
        program = posixpath.basename(unquote(words[0].text)) if words else ""
        is_export = program in ("export", "local", "declare")
        assignments = [*simple.assignments, *(words[1:] if is_export else ())]
        edits = [(each.start, each.end, self._assignment(each.text, depth)) for each in assignments]
        call = self._linker.call(words, self._near)
        reads = self._plan.graph.scripts[call.script].reads if call else Reads()
        for operator, target in simple.redirects:
            use = {"<": Use.FILE, "<<<": Use.PLAIN}.get(operator, Use.OUTPUT)
            edits.append(
                (target.start, target.end, self._word(target.text, None, reads, use, depth))
            )
        if call:
            edits += self._call(call, words[len(words) - len(call.arguments) :], depth)
        elif program in ("cd", "pushd") and len(words) > 1:
            edits.append((words[1].start, words[1].end, self._enter(words, depth)))
        elif not is_export:
            edits += self._other(program, words, depth)
        return edits

    def _assignment(self, word: str, depth: int) -> str:
        found = ASSIGNMENT.match(word)
        if not found:
            return word
        name, value = found[1], word[found.end() :]
        if is_secret(name) and placeholders.stands_in(unquote(value)):
            # The caller's decoy stays in place.
            return f'{name}="${name}"'
        self._assigned.add(name)
        if ROOT_NAME.fullmatch(name) and re.search(r"skills/|path/to|dirname|<", value):
            return f"{name}={self._plan.folder}"
        return found[0] + self._word(value, Parameter((name,)), Reads(), None, depth)

    def _enter(self, words: list[Token], depth: int) -> str:
        if (inside := self._linker.entered(words, self._near)) is not None:
            self._here = self._in_skill(inside)
            return shlex.quote(self._here)
        word = self._word(words[1].text, Parameter(("dir",)), Reads(), Use.PLAIN, depth)
        self._here = self._absolute(unquote(word))
        if may_make(self._here, self._plan) and self._here not in self._written:
            self._add([File(f"{self._here}/{KEEP}", b"")])
        return word

    def _other(self, program: str, words: list[Token], depth: int) -> list[tuple[int, int, str]]:
        edits = []
        for index, word in enumerate(words):
            before = words[index - 1].text if index else ""
            use = None
            is_last = index == len(words) - 1
            if re.fullmatch(r"-\w{0,4}[oO]|--?out\S*", before) or (
                is_last and program in ("cp", "mv")
            ):
                use = Use.OUTPUT
            elif program in _MAKES_ITS_FILES or not index:
                use = Use.PLAIN
            if word.text.startswith("'") and (
                _TAKES_CODE.fullmatch(program) or before in ("-c", "-e")
            ):
                continue
            option = Parameter((before,)) if re.match(r"--\w", before) else None
            text = self._word(word.text, option, Reads(), use, depth)
            if use is not None:
                self._written.add(
                    self._absolute(posixpath.basename(unquote(text)).removesuffix(".git"))
                )
            edits.append((word.start, word.end, text))
        if program == "python":
            edits[0] = (words[0].start, words[0].end, "python3")
        return edits

    def _call(self, call: Call, words: list[Token], depth: int) -> list[tuple[int, int, str]]:
        script = self._plan.graph.scripts[call.script]
        texts = [unquote(word.text) for word in words]
        filled = self._with_subcommand(script, texts)
        binding = bind(script.interface, filled)
        edits = []
        for index, word in enumerate(words):
            text = shlex.quote(filled[index])
            if filled[index] == texts[index]:
                bound = binding.values.get(index, None if texts[index][:1] == "-" else _OPERAND)
                text = self._word(word.text, bound, script.reads, None, depth)
            edits.append((word.start, word.end, text))
        if call.task:
            self._here = self._in_skill(call.folder)
            start = f"cd {shlex.quote(self._here)} && {self.fill(call.task, depth + 1)}"
            return [(call.start, call.end, start), *edits]
        self.calls.append((call, binding))
        start = launcher(script, self._in_skill(call.script), call)
        if call.module:
            start = f"PYTHONPATH={shlex.quote(self._in_skill(call.folder))}:$PYTHONPATH {start}"
        if HELP.isdisjoint(texts) and script.interface.parser not in ("usage", "argv"):
            # Docs often show only the options that they are about.
            first, *rest = (
                self.arguments(binding.missing(each), script) for each in binding.levels
            )
            end = words[-1].end if words else call.end
            start += first if rest else ""
            edits.append((end, end, "".join(rest) if rest else first))
        return [(call.start, call.end, start), *edits]

    def _with_subcommand(self, script: Script, texts: list[str]) -> list[str]:
        """Put a real subcommand in the place of <command>."""
        for index in (
            bind(script.interface, texts).unknown[:1] if script.interface.subcommands else ()
        ):
            if re.fullmatch(r"(?i)[<{]?(?:sub)?(?:command|cmd|action)[>}]?", texts[index]):
                return [
                    *texts[:index],
                    script.interface.subcommands[0].names[0],
                    *texts[index + 1 :],
                ]
        return texts

    def arguments(self, parameters: list[Parameter], script: Script) -> str:
        """Words that give these parameters, each with a space before it."""
        words = []
        for parameter in sorted(parameters, key=lambda each: each.is_option):
            words += [parameter.spelling] if parameter.is_option else []
            for draw in range(0 if parameter.arity is Arity.NONE else min(parameter.count, 8)):
                words.append(self.value(parameter, script.reads, draw))
        return "".join(f" {shlex.quote(word)}" for word in words)

    def value(self, parameter: Parameter, reads: Reads, draw: int = 0) -> str:
        value = value_for(parameter, reads.formats, self._plan.seed + draw)
        self.need(value.text, value.use, reads)
        return value.text

    def _word(
        self, word: str, bound: Parameter | None, reads: Reads, use: Use | None, depth: int
    ) -> str:
        """`use` is None where only the word and its parameter can tell."""
        spans = list(substitutions(word))
        for start, end in reversed(spans if depth < 3 else ()):
            word = word[:start] + self.fill(word[start:end], depth + 1) + word[end:]
        if spans or not word:
            return word
        lead = found[0] if (found := re.match(r"(?:-{0,2}[\w-]++=)?@?", word)) else ""
        word = word[len(lead) :]
        bare = unquote(word)
        if meant := placeholders.meant_by(bare, None if bound is _OPERAND else bound):
            meant = replace(meant, type="output") if use is Use.OUTPUT else meant
            return lead + shlex.quote(self.value(meant, reads))
        if use is None:
            use = self._use(bare, bound)
        if (own := self._own(bare, use)) is not None:
            bare = placeholders.filled_inside(own, self._inner_value)
            word = shlex.quote(bare) if re.search(r"[\s'\"]", bare) else bare
        elif (place := placeholders.some_path(bare)) is not None:
            word = bare = placeholders.filled_inside(place, self._inner_value)
            use = Use.FOLDER if use is Use.PLAIN and "." not in place else use
        elif bound and use is not Use.PLAIN and self._is_out_of_reach(bare):
            word = bare = f"{PREFIX}-{posixpath.basename(bare.rstrip('/'))}"
        else:
            word = placeholders.filled_inside(word, self._inner_value)
            bare = self._expanded(word, bound, reads)
        self.need(bare, use, reads)
        return lead + word

    def _inner_value(self, parameter: Parameter) -> Value:
        return value_for(parameter, (), self._plan.seed)

    def _use(self, bare: str, bound: Parameter | None) -> Use:
        extension = extension_of(bare)
        if "://" in bare or "\n" in bare or bare[:1] in ("-", "{", "[", ""):
            return Use.PLAIN
        if bound is None:
            is_data = extension and languages.named(extension) not in languages.CODE
            return Use.FILE if is_data and " " not in bare else Use.PLAIN
        use = use_of(bound)
        stem = posixpath.basename(bare).lower()
        if use in (Use.OUTPUT, Use.OUTPUT_FOLDER) or (not bound.line and stem.startswith("out")):
            return Use.OUTPUT
        if extension and (" " not in bare or use is Use.FILE):
            return Use.FILE
        looks_like_folder = "." not in stem and (
            bare.endswith("/") or bare.startswith(("./", "~/"))
        )
        if looks_like_folder or use is Use.FOLDER:
            return Use.FOLDER
        return use if bound.line and " " not in bare else Use.PLAIN

    def _own(self, bare: str, use: Use) -> str | None:
        """The real path, if the word names something in the skill's folder."""
        rest = self._linker.under_root(bare)
        # An installed copy as a whole is a target to copy to or delete, not this folder.
        if rest is not None and (rest or not bare.startswith(("~", "$HOME", "."))):
            return self._in_skill(rest)
        is_path = re.fullmatch(r"(?:\./)?\w[^\s*$]*+", bare) and re.search(r"[/.]", bare)
        if not is_path or use is Use.OUTPUT:
            return None
        path = self._linker.path(bare, self._near)
        return self._in_skill(path) if path else None

    def _is_out_of_reach(self, bare: str) -> bool:
        """A path on the author's machine. System files and homes are left as they are."""
        is_elsewhere = re.fullmatch(
            r"/(?:data|mnt|media|opt|srv|app|var/log|cases?|evidence|input|output)(?:/[\w.-]++)*+/?",
            bare,
        )
        return bool(is_elsewhere) and may_make(f"{WORKSPACE}{bare}", self._plan)

    def _expanded(self, word: str, bound: Parameter | None, reads: Reads) -> str:
        """The word with its variables' values. Those that nothing sets get one."""
        if word.startswith("'"):
            return unquote(word)

        def expand(found: re.Match[str]) -> str:
            name = found[1] or found[2]
            if name not in self._assigned and name not in self.env and may_set(name):
                is_whole = bound and bound.line and found[0] == unquote(word)
                self.env[name] = self.variable(name, reads, bound if is_whole else None)
            return HOME if name == "HOME" else self.env.get(name, found[0])

        return _VARIABLE.sub(expand, unquote(word))

    def variable(self, name: str, reads: Reads, bound: Parameter | None = None) -> str:
        if ROOT_NAME.fullmatch(name):
            return self._plan.folder
        return self.value(bound or Parameter((name,)), reads)

    def need(self, path: str, use: Use, reads: Reads) -> None:
        path = self._absolute(path)
        if use in (Use.OUTPUT, Use.OUTPUT_FOLDER):
            self._written.add(path)
        elif path in self._written:
            return
        inside = path.removeprefix(f"{self._plan.folder}/")
        if inside not in self._plan.graph.paths and not self._linker.is_folder(inside):
            self._add(self._inputs.files_for(path, use, reads))

    def _add(self, files: list[File]) -> None:
        for file in files if len(self.files) < _MOST_INPUTS else ():
            self.files.setdefault(file.path, file)

    def _absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self._here, re.sub(r"^~(?=/|$)", HOME, path)))

    def _in_skill(self, path: str) -> str:
        return f"{self._plan.folder}/{path}".rstrip("/")


# Stands for the parameter of a script's argument that its interface does not explain.
_OPERAND = Parameter(("argument",))
