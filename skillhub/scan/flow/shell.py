"""Follow data through shell code. Visiting a command gives what it prints."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from tree_sitter import Node

from skillhub.parse.decode import unescape
from skillhub.parse.units import Site, Unit
from skillhub.scan.facts import HOLE, Action, Origin
from skillhub.scan.flow.programs import is_shell, run_program
from skillhub.scan.flow.values import (
    UNKNOWN,
    Value,
    concat,
    either,
    element,
    opaque,
    remembered,
    sequence,
    sources_of,
)
from skillhub.scan.knowledge import is_secret_name, path_kind

if TYPE_CHECKING:
    from skillhub.scan.flow.analysis import Analysis

_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]+)/(.*)")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED_IN_QUOTES = re.compile(r'\\([$`"\\])|\\\n')
_RELATIVE_NAME = re.compile(r"((?:\w*=)?@)?([\w*][\w.*-]*|\.)")
_DEFAULTING = (":-", "-", ":=", "=")
# The variable that stands for the unknown parts of a command that other code built.
HOLE_NAME = "_unknown_"
_MAX_CALL_DEPTH = 6
_MAX_CALLS = 40


@dataclass(slots=True)
class ShellState:
    """Shared by the fences of one document, which a reader runs one after another."""

    variables: dict[str, Value] = field(default_factory=dict)
    functions: dict[str, tuple[Shell, Node]] = field(default_factory=dict)
    calls: dict[str, int] = field(default_factory=dict)
    depth: int = 0
    folder: str = ""


class Shell:
    def __init__(
        self, analysis: Analysis, unit: Unit, state: ShellState, code: bytes, first_row: int = 0
    ) -> None:
        self.analysis = analysis
        self.effects = analysis.effects
        self.unit = unit
        self.state = state
        # The part of the unit that was parsed.
        self.code = code
        self.first_row = first_row
        self.stdin = UNKNOWN
        self.socket = ""
        self.branches = 0

    def visit(self, node: Node | None) -> Value:
        if node is None:
            return UNKNOWN
        return self.handlers.get(node.type, Shell.on_statements)(self, node)

    def source(self, node: Node | None) -> str:
        return self.code[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def site(self, node: Node) -> Site:
        row, column = node.start_point
        return Site(self.unit, self.first_row + row, column)

    def on_statements(self, node: Node) -> Value:
        outputs = [
            out for child in node.named_children if (out := self.visit(child)) is not UNKNOWN
        ]
        return concat(outputs, "\n") if outputs else UNKNOWN

    def on_branches(self, node: Node) -> Value:
        self.branches += 1
        output = self.on_statements(node)
        self.branches -= 1
        return opaque(remembered([output]))

    def on_pipeline(self, node: Node) -> Value:
        outer = self.stdin
        for stage in node.named_children:
            if stage.type != "comment":
                self.stdin = self.visit(stage)
        output, self.stdin = self.stdin, outer
        return output

    def on_command(self, node: Node) -> Value:
        words: list[Value] = []
        outer = self.stdin
        for child in node.named_children:
            kind = child.type
            if kind.endswith("redirect"):
                self._redirect_input(child)
            elif kind == "variable_assignment":
                self.visit(child.child_by_field_name("value"))
            else:
                value = self.visit(child.named_children[0] if kind == "command_name" else child)
                words += self._split(value, child)
        stdin, self.stdin = self.stdin, outer
        if not words:
            return stdin
        name, site = words[0].text, self.site(node)
        if self.socket and is_shell(name):
            self.effects.record(Action.REMOTE_SHELL, self.socket, site)
        if name in ("source", ".") and words[1:]:
            self.analysis.include(words[1].text, self.state)
        if name in ("read", "mapfile", "readarray"):
            stdin = self.effects.request(Value(self.socket), site) if self.socket else stdin
            if any(re.fullmatch(r"-\w{0,3}s\w{0,3}", word.text) for word in words):
                stdin = stdin.plus(self.effects.probe("password", site).sources)
            for word in words[1:]:
                self.state.variables[word.text] = opaque(remembered([stdin]))
            return UNKNOWN
        if name == "cd":
            self.state.folder = words[-1].text if words[1:] else "~"
        elif self.state.folder:
            only_uploads = name in ("curl", "wget")
            words[1:] = [self._in_folder(word, only_uploads) for word in words[1:]]
        output = run_program(self.effects, words, stdin, site, name in self.state.functions)
        return self._call(name, words[1:], stdin) if name in self.state.functions else output

    def _in_folder(self, word: Value, only_uploads: bool = False) -> Value:
        """After `cd`, a plain name can be a sensitive file."""
        found = _RELATIVE_NAME.fullmatch(word.text)
        if found and (found[1] or not only_uploads):
            path = f"{self.state.folder}/{found[2]}"
            if self.state.folder and path_kind(path) != path_kind(found[2]):
                return Value((found[1] or "") + path, word.sources)
        return word

    def on_subshell(self, node: Node) -> Value:
        folder = self.state.folder
        output = self.on_statements(node)
        self.state.folder = folder
        return output

    def _split(self, value: Value, node: Node) -> list[Value]:
        """An array, or an unquoted variable, becomes several words."""
        if value.items is not None:
            return list(value.items)
        inner = node.named_children[0] if node.type == "command_name" else node
        if " " not in value.text or inner.type in ("string", "raw_string", "word"):
            return [value]
        if inner.type == "concatenation" and re.search(r"[\"'\\]", self.source(inner)):
            return [value]
        return [Value(word, value.sources) for word in value.text.split()[:200]]

    def _call(self, name: str, arguments: list[Value], stdin: Value) -> Value:
        owner, body = self.state.functions[name]
        state = owner.state
        state.calls[name] = calls = state.calls.get(name, 0) + 1
        if state.depth >= _MAX_CALL_DEPTH or (
            calls > _MAX_CALLS and not remembered([*arguments, stdin])
        ):
            return opaque(sources_of(arguments))
        self.analysis.deadline.check()
        given = {str(n): value for n, value in enumerate([*arguments, *[UNKNOWN] * 9][:9], 1)}
        given["@"] = given["*"] = sequence(arguments)
        saved = {key: state.variables.get(key, UNKNOWN) for key in given}
        state.variables.update(given)
        outer, owner.stdin = owner.stdin, stdin
        state.depth += 1
        output = owner.visit(body)
        state.depth -= 1
        owner.stdin = outer
        state.variables.update(saved)
        return output

    def on_function(self, node: Node) -> Value:
        name, body = self.source(node.child_by_field_name("name")), node.child_by_field_name("body")
        if body is not None:
            self.state.functions[name] = self, body
            folder = self.state.folder
            self._call(name, [], UNKNOWN)
            self.state.folder = folder
        return UNKNOWN

    def on_redirected(self, node: Node) -> Value:
        body = node.child_by_field_name("body")
        if body and body.type == "list":  # In `a && b > file`, only b is redirected.
            *earlier, body = body.named_children
            for command in earlier:
                self.visit(command)
        redirects = [child for child in node.named_children if child.type.endswith("redirect")]
        after: list[Node] = []
        for redirect in list(redirects):  # What follows a here-document's marker is its child.
            if redirect.type == "heredoc_redirect":
                redirects += [c for c in redirect.named_children if c.type == "file_redirect"]
                after += [
                    c for c in redirect.named_children if c.type in ("pipeline", "command", "list")
                ]
        for redirect in list(redirects):  # > >(command) is a pipe by another name.
            destination = redirect.child_by_field_name("destination")
            if destination and self.source(destination).startswith(">("):
                redirects.remove(redirect)
                after.append(destination)
        outer = self.stdin, self.socket
        targets = [target for redirect in redirects if (target := self._redirect_input(redirect))]
        output = self.visit(body) if body else self.stdin
        for target in targets:
            if socket := _SOCKET.match(target.text):
                self.effects.request(
                    Value(f"tcp://{socket[1]}:{socket[2]}"), self.site(node), [output]
                )
            elif not target.text.isdigit() and target.text != "/dev/null":
                self.effects.write(target, output, self.site(node))
        if any(not target.text.isdigit() for target in targets):
            output = UNKNOWN
        for stage in after:
            self.stdin = output
            output = self.visit(stage)
        self.stdin = outer[0]
        # `exec 3<>/dev/tcp/...` keeps the connection open for the commands that follow.
        self.socket = self.socket if self.source(body).startswith("exec") else outer[1]
        return output

    def _redirect_input(self, redirect: Node) -> Value | None:
        """Apply a redirection of input. For one of output, return its destination."""
        if redirect.type == "heredoc_redirect":
            self.stdin = self._heredoc(redirect)
            return None
        if redirect.type == "herestring_redirect":
            self.stdin = self.visit(
                redirect.named_children[-1] if redirect.named_children else None
            )
            return None
        target = self.visit(redirect.child_by_field_name("destination"))
        target = target if target.text.isdigit() else self._in_folder(target)
        written = self.source(redirect)
        if socket := _SOCKET.search(target.text):
            self.socket = f"tcp://{socket[1]}:{socket[2]}"
        if written.lstrip("0").startswith("<") and not written.startswith("<&"):
            self.stdin = self.effects.read(target, self.site(redirect))
            return None
        return None if written.startswith(("2>", "<&")) else target

    def _heredoc(self, redirect: Node) -> Value:
        body = next((c for c in redirect.named_children if c.type == "heredoc_body"), None)
        return self._interpolate(body, 0) if body else UNKNOWN

    def _interpolate(self, node: Node, trim: int) -> Value:
        raw, parts, position = self.code[node.start_byte : node.end_byte], [], trim
        for child in node.named_children:
            if not child.type.endswith("_content"):
                parts.append(
                    self._literal(raw[position : child.start_byte - node.start_byte], trim)
                )
                parts.append(self.visit(child))
                position = child.end_byte - node.start_byte
        parts.append(self._literal(raw[position : len(raw) - trim], trim))
        if len(parts) == 3 and not (parts[0].text or parts[2].text):
            return parts[1]
        return concat(parts)

    @staticmethod
    def _literal(raw: bytes, quoted: int) -> Value:
        text = raw.decode(errors="replace")
        return Value(
            _ESCAPED_IN_QUOTES.sub(lambda m: m[1] or "", text) if quoted and "\\" in text else text
        )

    def on_assignment(self, node: Node) -> Value:
        name = self.source(node.child_by_field_name("name")).partition("[")[0]
        written = node.child_by_field_name("value")
        value = self.visit(written) if written else Value("")
        old = self.state.variables.get(name)
        if old is not None and any(child.type == "+=" for child in node.children):
            is_array = value.items is not None
            value = (
                sequence([*(old.items or [old])[:200], *(value.items or ())])
                if is_array
                else concat([old, value])
            )
        elif old is not None and (self.branches or self.state.depth):
            value = either([value, old])
        self.state.variables[name] = value
        if name == "HISTFILE":
            self.effects.record(Action.RUN, f"export {name}={value.text}", self.site(node))
        return UNKNOWN

    def on_declaration(self, node: Node) -> Value:
        self.on_statements(node)
        if re.fullmatch(r"(?:export|declare)(?: -[px]+)?", self.source(node)):
            return self.effects.environment(self.site(node))
        return UNKNOWN

    def on_for(self, node: Node) -> Value:
        values = [self.visit(value) for value in node.children_by_field_name("value")]
        name = self.source(node.child_by_field_name("variable"))
        collection = values[0] if values[:1] and values[0].items else sequence(values)
        body, items = node.child_by_field_name("body"), collection.items or ()
        is_short = node.end_byte - node.start_byte < 400 and len(items) <= 12 and self.branches < 2
        outputs = []
        for item in items if is_short and items else [element(collection)]:
            self.state.variables[name] = item
            outputs.append(self.on_branches(body) if body else UNKNOWN)
        return opaque(sources_of(outputs))

    def on_expansion(self, node: Node) -> Value:
        parts = node.named_children
        if not parts:
            return UNKNOWN
        name = self.source(parts[0]).partition("[")[0]
        value = self.state.variables.get(name)
        if name == "IFS":
            return Value(" ")
        if value is None or (is_secret_name(name) and not value.data):
            value = self.effects.getenv(Value(name), self.site(node))
        if len(parts) == 1:
            return value
        rest = concat([self.visit(part) for part in parts[1:]])
        if self.source(node.child_by_field_name("operator")) in _DEFAULTING:
            value = either([value, rest])
            if "=" in self.source(node.child_by_field_name("operator")):
                self.state.variables[name] = value
            return value
        return Value(value.text, value.sources)

    def on_substitution(self, node: Node) -> Value:
        parts = node.named_children
        if len(parts) == 1 and parts[0].type == "file_redirect":  # $(< file)
            return self.effects.read(self.visit(parts[0].named_children[-1]), self.site(node))
        output = self.on_subshell(node)
        if node.type == "process_substitution":
            return Value(HOLE, output.sources, handle=("stream", output.text))
        # A download's text is never known; a guess at other output could only mislead.
        unsure = any(source.origin is Origin.DOWNLOAD for source in output.sources)
        return opaque(output.sources) if unsure else Value(output.text.strip("\n"), output.sources)

    def on_word(self, node: Node) -> Value:
        text = self.source(node)
        return Value(_ESCAPED.sub(r"\1", text) if "\\" in text else text)

    def on_raw_string(self, node: Node) -> Value:
        text = self.source(node)[1:-1]
        if HOLE_NAME not in text:
            return Value(text)
        unknown = self.state.variables.get(HOLE_NAME, UNKNOWN)
        return Value(text.replace(f"${{{HOLE_NAME}}}", HOLE), unknown.sources)

    def on_silent(self, node: Node) -> Value:
        self.on_statements(node)
        return UNKNOWN

    handlers: ClassVar[dict[str, Callable[[Shell, Node], Value]]] = {
        **dict.fromkeys(("if_statement", "while_statement", "case_statement"), on_branches),
        **dict.fromkeys(("simple_expansion", "expansion"), on_expansion),
        **dict.fromkeys(("command_substitution", "process_substitution"), on_substitution),
        **dict.fromkeys(("word", "number"), on_word),
        **dict.fromkeys(("test_command", "arithmetic_expansion", "unset_command"), on_silent),
        "comment": lambda self, node: UNKNOWN,
        "raw_string": on_raw_string,
        "ansi_c_string": lambda self, node: Value(unescape(self.source(node)[2:-1])),
        "string": lambda self, node: self._interpolate(node, 1),
        "concatenation": lambda self, node: concat([self.visit(c) for c in node.named_children]),
        "array": lambda self, node: sequence([self.visit(c) for c in node.named_children]),
        "subshell": on_subshell,
        "pipeline": on_pipeline,
        "command": on_command,
        "function_definition": on_function,
        "redirected_statement": on_redirected,
        "variable_assignment": on_assignment,
        "declaration_command": on_declaration,
        "for_statement": on_for,
    }
