"""Documented commands, against the scripts that they run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial

from skillhub.catalog.profile.quality import broken_references
from skillhub.catalog.profile.sources import Sources
from skillhub.evolve.lint.model import Fault, Kind, Subject
from skillhub.evolve.lint.parsers import is_exact, never_mentions
from skillhub.parse.graph.bind import Binding, bind
from skillhub.parse.graph.model import Arity, Call, Documented, Interface, Parameter
from skillhub.parse.graph.words import simple_commands, tokens_of, unquote
from skillhub.parse.units import Form
from skillhub.plan.placeholders import meant_by
from skillhub.skill import languages

_RUNNER = re.compile(r"python[\d.]*|bash|sh|node|tsx|bun|run")
_SCRIPT = re.compile(r"[\w./-]+\.(?:py|sh|js|mjs|cjs|ts)")
_VAGUE = re.compile(r"[$<>{}\[\]|*…]|\.\.\.")
_FLAG = re.compile(r"--?[A-Za-z][\w-]*")
_BUILT_IN = ("-h", "--help", "--version", "--install-completion", "--show-completion")
# A line that shows what not to do.
_A_WARNING = re.compile(
    r"(?i)❌|✗|\b(?:wrong|incorrect|invalid|bad|don't|do not|never|deprecated)\b"
)


def command_faults(subject: Subject) -> Iterator[Fault]:
    exact = cache(partial(is_exact, subject))
    for command in subject.graph.commands:
        if command.file not in subject.pages or command.language != languages.SHELL:
            continue
        if _A_WARNING.search(
            " ".join(subject.lines(command.file)[max(0, command.line - 2) : command.line])
        ):
            continue
        yield from _missing_scripts(subject, command)
        for call in (each for each in command.calls if not (each.task or each.is_sourced)):
            if _is_this_skills(subject, command, call):
                yield from _Checker(subject, command, call, exact(call.script)).faults()


def _is_this_skills(subject: Subject, command: Documented, call: Call) -> bool:
    """The linker also matches another skill's script of the same name."""
    written = unquote(command.text[call.start : call.end].split()[-1]) if call.end else ""
    owner = re.search(r"([\w-]+)/scripts/", written)
    return (
        not owner
        or bool(subject.linker.path(written))
        or owner[1] in (subject.graph.name, subject.skill.folder_name)
    )


def _missing_scripts(subject: Subject, command: Documented) -> Iterator[Fault]:
    folders = {posixpath.dirname(path) for path in subject.graph.scripts}
    for simple in simple_commands(tokens_of(command.text)):
        words = [unquote(word.text) for word in simple.words]
        written = next(
            (
                w
                for before, w in zip(["run", *words], words[:4], strict=False)
                if _RUNNER.fullmatch(before) and "." in w
            ),
            "",
        )
        rooted = None if "PLUGIN" in written.upper() else subject.linker.under_root(written)
        path = (written if rooted is None else rooted).removeprefix("./")
        if not _SCRIPT.fullmatch(path) or ".." in path or subject.linker.script(written):
            continue
        folder = posixpath.dirname(path)
        # Other paths are the user's own.
        is_ours = rooted is not None or (
            folder and folder in folders and not any("cd " in s for s in command.setup)
        )
        is_cloned = "git clone" in "".join(subject.lines(command.file)[: command.line][-20:])
        if is_ours and not is_cloned and not _is_made_up(subject, path):
            line = subject.line_with(command.file, command.line, command.last_line, path)
            yield _missing(subject, command.file, line, path)


def _is_made_up(subject: Subject, path: str) -> bool:
    """A stand-in, or a file that the text says to write."""
    name = re.escape(posixpath.basename(path))
    made = re.compile(
        rf"(?im)(?:> *|\b(?:create|write|save|generate)\w* [^\n]{{0,40}}|^(?:#|//) *)[\w./`]*{name}"
    )
    is_example = re.search(r"(?i)\b(?:my|your|example|foo|script|name|xxx)[._-]", path)
    return bool(is_example) or any(made.search(subject.text(page)) for page in subject.pages[:50])


def _missing(subject: Subject, file: str, line: int, path: str) -> Fault:
    ending = posixpath.splitext(path)[1]
    others = tuple(each for each in subject.data if each.endswith(ending) and each != file)
    return Fault(Kind.MISSING_FILE, file, line, path, f"{path} is not in the skill", choices=others)


def reference_faults(subject: Subject) -> Iterator[Fault]:
    """Files that SKILL.md points to, in a folder that the skill has."""
    if not subject.skill.manifest:
        return
    sources, file = Sources(subject.skill, subject.texts), subject.skill.manifest.path
    for path, offset in broken_references(sources):
        line = sources.manifest.site(offset).line
        is_here = subject.linker.is_folder(path.partition("/")[0]) and "/" in path
        is_elsewhere = re.search(
            r"(?i)\bskills?\b|\brepo|\bproject\b|\bexamples?\W*:|\be\.g\.|such as|for example",
            subject.lines(file)[line - 1].replace(path, ""),
        )
        # A script may make it.
        name = posixpath.basename(path.rstrip("/"))
        is_output = not _SCRIPT.fullmatch(path) and any(
            name in subject.text(script) for script in subject.graph.scripts
        )
        if is_here and not (is_elsewhere or is_output or _is_made_up(subject, path)):
            yield _missing(subject, file, line, path)


class _Checker:
    def __init__(self, subject: Subject, command: Documented, call: Call, exact: bool) -> None:
        self._subject, self._command, self._script, self._exact = (
            subject,
            command,
            call.script,
            exact,
        )
        self._interface = subject.graph.scripts[call.script].interface
        self._words = [unquote(word) for word in call.arguments]
        self._binding: Binding = bind(self._interface, [self._whole(word) for word in self._words])

    def _whole(self, word: str) -> str:
        """argparse takes the start of a flag for the flag."""
        flag, equals, value = word.partition("=")
        levels = [self._interface, *self._interface.subcommands]
        names = {
            n for level in levels for p in level.parameters for n in p.names if n.startswith(flag)
        }
        is_short = flag.startswith("--") and flag not in names and len(names) == 1
        is_allowed = (
            self._interface.parser == "argparse"
            and "allow_abbrev" not in self._subject.text(self._script)
        )
        return f"{names.pop()}{equals}{value}" if is_short and is_allowed else word

    def _fault(self, kind: Kind, token: str, message: str, at: int, choices: list[str]) -> Fault:
        command = self._command
        line = self._subject.line_with(command.file, command.line, command.last_line, token)
        return Fault(kind, command.file, line, token, message, self._script, at, tuple(choices))

    def faults(self) -> Iterator[Fault]:
        binding, level = self._binding, self._binding.levels[-1]
        if "--" in self._words:
            return
        if self._exact and level.subcommands:
            yield from self._subcommand(level)
            if not all(word.startswith("-") for word in self._words):
                return
        yield from self._flags()
        if self._exact:
            for index, parameter in binding.values.items():
                yield from self._choice(index, parameter)
            if not binding.unknown:
                yield from self._required()

    def _subcommand(self, level: Interface) -> Iterator[Fault]:
        first = next(iter(self._binding.unknown), None)
        word = "" if first is None else self._words[first]
        if re.fullmatch(r"[a-z][\w-]*", word) and word not in ("command", "subcommand", "cmd"):
            names = [each.names[0] for each in level.subcommands]
            message = f"{self._script} has no subcommand {word}: it has {', '.join(names)}"
            yield self._fault(Kind.UNKNOWN_SUBCOMMAND, word, message, level.line, names)

    def _flags(self) -> Iterator[Fault]:
        binding, code = self._binding, self._subject.text(self._script)
        options = [p for level in binding.levels for p in level.parameters if p.is_option]
        for index in binding.unknown:
            flag = self._words[index].partition("=")[0]
            if not _FLAG.fullmatch(flag) or flag in _BUILT_IN:
                continue
            is_joined = not flag.startswith("--") and any(flag[:2] in p.names for p in options)
            is_negation = flag.startswith("--no-") and re.search("BooleanOptional|typer", code)
            is_unknown = self._exact and not (is_joined or is_negation or f'"{flag}" in' in code)
            if self._exact and binding.levels[-1].subcommands:
                continue
            if is_unknown or (
                not self._exact and never_mentions(self._subject, self._script, flag)
            ):
                unused = [p.spelling for p in options if p not in binding.given]
                name = " ".join([self._script, *binding.subcommands])
                at = binding.levels[-1].line
                yield self._fault(
                    Kind.UNKNOWN_FLAG, flag, f"{name} has no option {flag}", at, unused
                )

    def _choice(self, index: int, parameter: Parameter) -> Iterator[Fault]:
        word = self._words[index]
        value = word.partition("=")[2] if _FLAG.match(word) else word
        if not parameter.choices or value in parameter.choices or not value or _VAGUE.search(value):
            return
        # After a flag that it does not know, a word may be that flag's value.
        if not parameter.is_option and self._binding.unknown:
            return
        declaration = " ".join(self._subject.lines(self._script)[parameter.line - 1 :][:6])
        is_converted = re.search(
            r"lower|upper|case_sensitive|type=(?!int|str\b[^.]|click)",
            declaration.split("add_argument")[1 if "add_argument" in declaration else 0],
        )
        if (
            meant_by(value, parameter)
            or is_converted
            or (parameter.arity is not Arity.ONE and "." in value)
        ):
            return
        given = f"{parameter.spelling} {value}" if parameter.is_option else value
        message = (
            f"{self._script} does not take {given}: the choices are {', '.join(parameter.choices)}"
        )
        yield self._fault(
            Kind.INVALID_CHOICE, value, message, parameter.line, list(parameter.choices)
        )

    def _required(self) -> Iterator[Fault]:
        """A command inside a sentence, or with no arguments, often only names the script."""
        is_whole = self._command.form is Form.FENCE and self._words and "\\" not in self._words
        is_open = any(
            re.search(r"\.\.\.|…|^\[|\$[@*]|^\$|^<.*(?:arg|option|flag)", w) for w in self._words
        )
        code = self._subject.text(self._script)
        if not is_whole or is_open or "xargs" in self._command.text or "in sys.argv" in code:
            return
        for level in self._binding.levels:
            # argparse leaves an optional positional out in favor of a required one.
            is_spare = any(not (p.is_option or p.required) for p in self._binding.given)
            for parameter in (
                p for p in self._binding.missing(level) if p.is_option or not is_spare
            ):
                message = f"{self._script} requires {parameter.spelling}, which this command lacks"
                yield self._fault(
                    Kind.MISSING_ARGUMENT, parameter.spelling, message, parameter.line, []
                )
