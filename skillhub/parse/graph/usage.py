"""What a script's comments and usage texts say of its command line."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from skillhub.parse.graph.link import Linker
from skillhub.parse.graph.model import Arity, Documented, Parameter
from skillhub.parse.units import Form
from skillhub.skill import languages

_SELF = (
    r"%\(prog\)s|\$\(basename [\"']?\$\{?0\}?[\"']?\)|\$\{?0(?:##\*/)?\}?"
    r"|\$\{?(?:SCRIPT_NAME|PROG)\}?|\{sys\.argv\[0\]\}"
)
# What may stand before a command on its line: a comment mark, a print call, a label, a runner.
_LEAD = (
    r"^[ \t#*/]*+(?:(?:echo|print|console\.\w++|die|sys\.exit)[ (]*+(?:-e |f)?)?(?P<quote>[\"'`]?)"
    r"(?:\\n)?[ \t]*+(?P<label>(?i:usage|examples?|run|用法)[:：] *+)?(?:\$ )?"
    r"(?P<runner>(?:(?:python3?|node|bash|sh|uv run|npx|tsx|bun(?: run)?) )*+)(?:[\w.{}$~-]*+/)*+"
)
_PART = re.compile(
    r"\[[^\[\]]{0,200}+\](?:\.\.\.)?|<[^<>]{0,80}+>(?:\.\.\.)?|\{[^{}]{0,200}+\}|[^\s\[<]++"
)
_GENERIC = {"options", "option", "flags", "args", "arguments", "..."}
_MOST_EXAMPLES = 40


def examples_in(code: str, path: str, linker: Linker) -> Iterator[Documented]:
    name = re.escape(posixpath.basename(path))
    pattern = (
        rf"(?m){_LEAD}(?:(?P<self>{_SELF})|{name})(?P<rest> (?:.{{0,300}}\\\n){{0,9}}.{{0,300}})"
    )
    for _, found in zip(range(_MOST_EXAMPLES), re.finditer(pattern, code), strict=False):
        rest = found["rest"].replace('\\"', "\0").replace("\\n", "\n")
        if found["quote"]:
            rest = rest.partition(found["quote"])[0]
        rest = re.sub(r"\\++\n[ \t#*]*+", " ", rest.replace("\0", '"'))
        # A description often follows, after a gap or a dash.
        rest = re.split(r"(?<=\S) {3}|\n| [#—–] | - \w|\"\"\"", rest)[0].strip()
        is_command = (
            found["label"] or found["runner"] or found["self"] or re.match(r"--\w|[<\[]", rest)
        )
        text = f"./{path} {rest}"
        calls = tuple(linker.calls(text)) if is_command and rest[:1] not in "&|;=" else ()
        if [call.script for call in calls] == [path]:
            line = code.count("\n", 0, found.start()) + 1
            last_line = line + found[0].count("\n")
            yield Documented(text, languages.SHELL, path, line, last_line, Form.SCRIPT, calls=calls)


def parameters_in(synopsis: str, line: int, is_optional: bool = False) -> list[Parameter]:
    """Of a text such as `<file> [count] --mode MODE [--all]`. Plain words are not parameters."""
    parameters = []
    words = _PART.findall(synopsis[:1000])
    while words:
        word = words.pop(0)
        name = word.removesuffix("...").strip("<>[]{}. ")
        if word.startswith("[-"):
            parameters += parameters_in(word.removesuffix("...")[1:-1], line, True)
        elif re.match(r"--?[A-Za-z]", word):
            spellings, _, value = word.partition("=")
            if not value and words and not words[0].startswith(("-", "[", "|")):
                value = words.pop(0)
            names = tuple(each for each in re.split("[|,/]", spellings) if each.startswith("-"))
            arity = Arity.ONE if value else Arity.NONE
            metavar, choices = value.strip("<>\"'"), _choices(value)
            parameters.append(
                Parameter(names, line, not is_optional, arity, choices=choices, metavar=metavar)
            )
        elif name and name.lower() not in _GENERIC and (word[0] in "<[{" or name.isupper()):
            is_required = word[0] != "[" and not is_optional
            arity = Arity.ONE if is_required else Arity.OPTIONAL
            if "..." in word:
                arity = Arity.SOME if is_required else Arity.ANY
            names = (name.lstrip("-") or "value",)
            parameters.append(Parameter(names, line, is_required, arity, choices=_choices(name)))
    return parameters


def _choices(written: str) -> tuple[str, ...]:
    choices = tuple(re.split(r" ?[|,] ?", written.strip("<>{}")))
    are_words = all(re.fullmatch(r"[\w.-]++", each) for each in choices)
    return choices if len(choices) > 1 and are_words and "url" not in choices else ()
