"""The commands and sample data that a text shows or declares."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from skillhub.parse.commands import code_units
from skillhub.parse.config import Setting, read_config
from skillhub.parse.graph.link import Linker
from skillhub.parse.graph.model import Documented, Sample
from skillhub.parse.graph.words import ASSIGNMENT, Simple, simple_commands, statements, tokens_of
from skillhub.parse.markdown import Span
from skillhub.parse.units import Form, Text, Trigger, Unit
from skillhub.skill import languages

_PROMPT = re.compile(r"[ \t]*+(?:\([\w.-]++\) )?(?:[\w.-]++@[\w.-]++:\S{0,80}?)?[$%❯] ")
_PYTHON_PROMPT = re.compile(r"(?m)^[ \t]*+(?:>>>|\.\.\.)(?: (.*)|$)")
_OUTPUT_LEAD = re.compile(
    r"(?i)[\W_]*+(?:(?:expected|example|sample|typical|the) )?(?:output|response|result)s?"
    r"(?: (?:example|format|looks like|will be))?[\W_]*+"
)
_USAGE_LABEL = re.compile(r"(?i)(?:usage|examples?|run):[ \t]++")
_PROGRAM = re.compile(r"[\"']?(?:[a-z_.~/$({<\[]|[A-Z]\w*+(?:=|\(\)|/|$))")
_USED = re.compile(r"\$\{?(\w++)|(?<![\w$-])(\w++)")
_FUNCTION = re.compile(r"(?:function |(?=[\w-]++ ?\(\)))([\w-]++)")
_EVENT = re.compile(
    rb"\b(?:(?:Pre|Post)(?:ToolUse(?:Failure)?|Compact)|UserPromptSubmit|Session(?:Start|End)"
    rb"|Subagent(?:Start|Stop)|Stop|Notification|PermissionRequest)(?=\"?:)"
)
_SAMPLE_FORMATS = {"json", "jsonl", "csv", "tsv", "yaml", "toml", "xml", "ini", "sql", "html"}
_ALIASES = {"yml": "yaml", "jsonc": "json", "json5": "json", "ndjson": "jsonl"}
# An API's docs start lines with these, and Perl installs programs of the same names.
_HTTP_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_MOST_SETUP = 12


def _tag(fence: Span) -> str:
    tag = re.split(r"[\s,{:]", fence.tag.strip("{. "), maxsplit=1)[0].lower()
    return _ALIASES.get(tag, tag)


def _line(text: Text, offset: int) -> int:
    return text.site(offset).line


def samples_in(text: Text) -> Iterator[Sample]:
    for fence in text.outline.fences:
        tag = _tag(fence) or ("json" if fence.content.lstrip().startswith(("{", "[")) else "")
        if tag in _SAMPLE_FORMATS and len(fence.content) < 50_000:
            yield Sample(tag, fence.content, text.document.path, _line(text, fence.content_start))


def declared_in(text: Text, linker: Linker) -> Iterator[Documented]:
    """Hooks, servers and install steps. Of a package's other tasks, those that run its scripts."""
    path = text.document.path
    near = (posixpath.dirname(path),)
    entries = list(read_config(text))
    servers = {
        each.value for each in entries if isinstance(each, Setting) and each.kind == "server"
    }
    events = [(found.start(), found[0].decode()) for found in _EVENT.finditer(text.data)]
    for unit in entries:
        if not isinstance(unit, Unit):
            continue
        command, line = unit.code.decode(), _line(text, unit.start)
        calls = tuple(linker.calls(command, near))
        if path.endswith("package.json") and unit.trigger is Trigger.REQUEST and not calls:
            continue
        event = ""
        if unit.trigger is Trigger.HOOK:
            before = (name for start, name in reversed(events) if start < unit.start)
            event = "server" if command in servers else next(before, "PreToolUse")
        yield Documented(
            command, languages.SHELL, path, line, line, Form.CONFIG, unit.trigger, calls, (), event
        )


def documented_in(text: Text, linker: Linker) -> list[Documented]:
    """Fences and load-time commands, and the inline code that runs a script of the skill."""
    if text.document.language != languages.MARKDOWN:
        return []
    reader = _Reader(text, linker)
    units = {unit.start: unit for unit in code_units(text) if unit.form is Form.FENCE}
    found: list[Documented] = []
    for fence in text.outline.fences:
        found += reader.fence(fence, units.get(fence.content_start))
    for span in text.outline.inline_code:
        is_loaded = text.data[span.start - 1 : span.start] == b"!"
        if is_loaded or " " in span.content.strip() or span.content.startswith("./"):
            found += reader.inline(span, is_loaded)
    return sorted(found, key=lambda command: command.line)


class _Reader:
    def __init__(self, text: Text, linker: Linker) -> None:
        self._text, self._linker = text, linker
        self._path = text.document.path
        self._near: tuple[str, ...] = (posixpath.dirname(self._path),)
        # By name, the statement that last set each variable or function.
        self._defined: dict[str, str] = {}

    def inline(self, span: Span, is_loaded: bool) -> Iterator[Documented]:
        code = _PROMPT.sub("", span.content, 1) if _PROMPT.match(span.content) else span.content
        # In a table, a pipe is written with a backslash.
        code = code.replace("\\|", "|").strip()
        parts = self._path.lower().split("/")
        is_prompt = is_loaded and (parts[-1] == "skill.md" or "commands" in parts)
        calls = tuple(self._linker.calls(code, self._near))
        if calls or is_prompt:
            lines = _line(self._text, span.start), _line(self._text, span.end - 1)
            trigger = Trigger.LOAD if is_prompt else Trigger.REQUEST
            yield Documented(code, languages.SHELL, self._path, *lines, Form.INLINE, trigger, calls)

    def fence(self, fence: Span, unit: Unit | None) -> Iterator[Documented]:
        tag, line = _tag(fence), _line(self._text, fence.content_start)
        language = unit.language if unit else None
        trigger = unit.trigger if unit else Trigger.REQUEST
        is_shell = languages.named(tag) == languages.SHELL or tag.startswith("!")
        if language in languages.PARSED and language != languages.SHELL:
            yield from self._program(fence.content, str(language), line)
        elif is_shell or (tag in ("", "text", "txt", "plaintext") and not self._is_output(fence)):
            for command in self._statements(fence.content, line):
                if is_shell or command.calls or (language and _looks_typed(command.text)):
                    yield replace(command, trigger=trigger)
        elif languages.named(tag) == languages.OTHER_CODE:
            yield from (each for each in self._statements(fence.content, line) if each.calls)

    def _is_output(self, fence: Span) -> bool:
        before = self._text.data[max(0, fence.start - 200) : fence.start].decode(errors="ignore")
        lead = before.rstrip().rpartition("\n")[2]
        return bool(_OUTPUT_LEAD.fullmatch(lead)) and not _PROMPT.match(fence.content)

    def _program(self, code: str, language: str, line: int) -> Iterator[Documented]:
        last_line = line + code.rstrip("\n").count("\n")
        if code.lstrip().startswith(">>>"):
            code = "\n".join(_PYTHON_PROMPT.findall(code))
        calls = tuple(self._linker.imports(code, language, self._near))
        yield Documented(code, language, self._path, line, last_line, Form.FENCE, calls=calls)

    def _statements(self, content: str, first_line: int) -> Iterator[Documented]:
        code = _without_output(content)
        near = self._near
        # What holds for the rest of this fence, whether or not a command names it.
        standing: list[str] = []
        line, counted = first_line, 0
        for start, end in statements(code):
            line, counted = line + code.count("\n", counted, start), start
            label = _USAGE_LABEL.match(code, start, end)
            statement = code[label.end() if label else start : end]
            calls = tuple(self._linker.calls(statement, near))
            first = statement.split(maxsplit=1)[0]
            if not calls and (first in _HTTP_METHODS or not _PROGRAM.match(first)):
                continue
            setup = tuple(dict.fromkeys([*self._needed(statement), *standing]))[-_MOST_SETUP:]
            last_line = line + statement.count("\n")
            yield Documented(
                statement, languages.SHELL, self._path, line, last_line, Form.FENCE,
                calls=calls, setup=setup,
            )  # fmt: skip
            if function := _FUNCTION.match(statement):
                self._defined[function[1]] = statement
                continue
            for simple in simple_commands(tokens_of(statement)) if line == last_line else ():
                folder = self._linker.entered(simple.words, near)
                near = near if folder is None else (folder, *self._near)
                standing += self._remember(simple, statement)
            if line != last_line and (assigned := ASSIGNMENT.match(statement)) and not calls:
                self._defined[assigned[1]] = statement

    def _remember(self, simple: Simple, statement: str) -> list[str]:
        program = simple.words[0].text if simple.words else ""
        tokens = [*simple.assignments, *simple.words]
        whole = statement[tokens[0].start : tokens[-1].end] if tokens else ""
        if program in ("", "export"):
            names = (ASSIGNMENT.match(token.text) for token in tokens)
            self._defined.update({name[1]: whole for name in names if name})
        return [whole] if program in ("cd", "export", "source", ".") else []

    def _needed(self, statement: str, depth: int = 0) -> list[str]:
        needed = []
        for variable, word in dict.fromkeys(_USED.findall(statement) if self._defined else ()):
            earlier = self._defined.get(variable or word, statement)
            if earlier != statement and bool(word) == bool(_FUNCTION.match(earlier)):
                needed += [*(self._needed(earlier, depth + 1) if depth < 2 else ()), earlier]
            if len(needed) > _MOST_SETUP:
                break
        return needed


def _looks_typed(statement: str) -> bool:
    """Whether a line of an unlabeled fence is a command, not prose or a drawing."""
    return not re.match(r"\S++(?<=:)|\S++ (?:[-=:→]|->) |\S++$|[({<\[]", statement)


def _without_output(content: str) -> str:
    """In a fence with prompts, the other lines are output. They are emptied, to keep the count."""
    lines = content.split("\n")
    if not any(_PROMPT.match(line) for line in lines):
        return content
    kept, goes_on, delimiter = [], False, ""
    # Only what follows a prompt can be output.
    is_typed = True
    for line in lines:
        if prompt := _PROMPT.match(line):
            line, is_typed = line[prompt.end() :], False
        elif goes_on or delimiter:
            line = line.removeprefix("> ")
        elif not is_typed:
            line = ""
        kept.append(line)
        goes_on = line.rstrip().endswith(("\\", "|", "&&"))
        opened = re.search(r"<<-? ?['\"]?(\w++)", line)
        delimiter = "" if line.strip() == delimiter else delimiter
        delimiter = delimiter or (opened[1] if opened else "")
    return "\n".join(kept)
