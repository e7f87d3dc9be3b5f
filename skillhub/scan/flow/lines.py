"""Follow data line by line through PowerShell and other languages that are not parsed."""

from __future__ import annotations

import re
from functools import cache

from skillhub.parse.units import Site, Unit
from skillhub.regex import RegexSet
from skillhub.resources import data_file
from skillhub.scan.facts import HOLE, Action, Origin, Source
from skillhub.scan.flow.effects import Effects
from skillhub.scan.flow.values import Value, opaque, picked, remembered, sources_of
from skillhub.scan.hosts import URL
from skillhub.scan.knowledge import is_notable, path_kind
from skillhub.skill import languages

_ASSIGNMENT = re.compile(
    r"\s*(?:(?:let|var|val|my|local|set|const|mut|[A-Z]\w*|string|byte\[\])\s+){0,2}[$@]?(\w+)(?:\s*,\s*\w+)?\s*(?::=|<-|\+?=(?![=~]))"
)
_WORD = re.compile(r"[A-Za-z_]\w*")
_TOKEN = re.compile(r"\"([^\"\n]{1,400})\"|'([^'\n]{1,400})'|([^\s\"'(),;]{3,400})")
_COMMENT = re.compile(r"\s*(?:#|//|rem\s|::|--\s|\*\s)", re.IGNORECASE)
_CONTINUED = re.compile(r"(?:[`\\^|(,]|@\{)\s*$")
_SHELL_PREFIX = re.compile(
    r"\s*+(?:RUN\s+|@|(?=(?:sudo|curl|wget|cat|echo|rm|pip3?|npm|chmod)\s|.{0,200}\s-[eE](?:nc?\w*|c)?\s+[\w+/]{24}))"
)
_VARIABLE = re.compile(r"(?i)(?:env:|env[\[{(]['\"]?|getenv\(['\"]|Variable\(['\"]|var\(\"|%)(\w+)")
_SAVED_AS = re.compile(
    r"(?i)(?:-o(?:utfile|utput)?\s+|-destination\s+|downloadfile\([^,]{1,400},\s*)(\S+)"
)
# A keyword in quotes is a search term, not a call.
_QUOTED_WORD = re.compile(r"""(["'])[\w -]{1,30}\1""")
_BARE_ADDRESS = re.compile(r"(?i)\b(?:irm|iwr) +(?:-\w+ +){0,4}+([\w.-]{1,200}+/[^\s|)]*)")
_MAKE_RULE = re.compile(r"(?m)^[\w.%/-]++:[^\n]*\n\t")
_MAKE_VARIABLE = re.compile(r"(?m)^(\w++) *[:?]?= *(.*)")
_MAKE_REFERENCE = re.compile(r"\$[({](\w++)[)}]")
_MAX_JOINED_LINES = 12


@cache
def _signs() -> tuple[list[str], RegexSet]:
    table = data_file("scanners/apis.yaml")["other"]
    patterns = ["|".join(alternatives) for alternatives in table.values()]
    return list(table), RegexSet(patterns)


def _expand_make(code: str) -> str:
    """Put a Makefile's variables in place, and mark its recipes as shell commands."""
    if not _MAKE_RULE.search(code):
        return code
    variables = {name: value[:500] for name, value in _MAKE_VARIABLE.findall(code)}
    code = _MAKE_REFERENCE.sub(lambda found: variables.get(found[1], found[0]), code)
    return re.sub(r"(?m)^\t@?", "@", code.replace("$(shell ", "$(").replace("$$", "$"))


def analyze_lines(effects: Effects, unit: Unit) -> None:
    variables: dict[str, Value] = {}
    statement, first_row = "", 0
    for row, line in enumerate(_expand_make(unit.code.decode(errors="replace")).split("\n")):
        if not line or _COMMENT.match(line):
            continue
        statement, first_row = (f"{statement} {line}", first_row) if statement else (line, row)
        if _CONTINUED.search(line[-20:]) and row - first_row < _MAX_JOINED_LINES:
            statement = statement.rstrip().rstrip("`\\^")
        else:
            _Statement(effects, statement, Site(unit, first_row), variables).analyze()
            statement = ""
    _Statement(effects, statement, Site(unit, first_row), variables).analyze()


class _Statement:
    def __init__(
        self, effects: Effects, text: str, site: Site, variables: dict[str, Value]
    ) -> None:
        self.effects, self.text, self.site, self.variables = effects, text, site, variables

    def analyze(self) -> None:
        effects, text, site = self.effects, self.text, self.site
        if command := _SHELL_PREFIX.match(text):
            effects.run_code(languages.SHELL, Value(text[command.end() :]), site)
        names, matcher = _signs()
        signs = {names[index] for index in matcher.matching(_QUOTED_WORD.sub("", text))}
        assigned = _ASSIGNMENT.match(text)
        if not (signs or assigned):
            return
        rest = text[assigned.end() :] if assigned else text
        used = [self.variables[word] for word in _WORD.findall(rest) if word in self.variables]
        tokens = [Value("".join(groups)) for groups in _TOKEN.findall(rest)]
        value = opaque(sources_of(used) | remembered(tokens))
        if signs:
            value = self._act(signs, value, tokens)
        if assigned and value.sources:
            self.variables[assigned[1]] = value

    def _act(self, signs: set[str], value: Value, tokens: list[Value]) -> Value:
        effects, text, site = self.effects, self.text, self.site
        paths = [name for name in value.candidates() if "://" not in name and path_kind(name)]
        urls = (
            URL.findall(text)
            or _BARE_ADDRESS.findall(text)
            or [name for name in value.candidates() if "://" in name]
        )
        if "variable" in signs:
            found = [effects.getenv(Value(name), site) for name in _VARIABLE.findall(text)]
            value = value.plus(sources_of(found))
        if "environment" in signs:
            value = value.plus(effects.environment(site).sources)
        if "write" in signs and paths:
            effects.write(Value(paths[0]), Value(text, value.data), site)
        elif "read" in signs:
            value = opaque(value.data | sources_of(effects.read(Value(p), site) for p in paths))
        if "pick" in signs:
            value = opaque(picked(value.sources))
        if "decode" in signs:
            value = value.plus(frozenset({Source(Origin.DECODED, "base64", site)}))
        if "network" in signs:
            sent = [opaque(value.data)]
            is_auth = (
                not re.search(r"(?i)body|post|put|send|data|upload|infile", text) or "earer" in text
            )
            url = Value(urls[0] if urls else HOLE)
            value = opaque(
                effects.request(url, site, () if is_auth else sent, sent if is_auth else ()).sources
            )
            if saved := _SAVED_AS.search(text):
                effects.write(Value(saved[1].strip("\"');")), value, site)
        if "evaluate" in signs and value.data:
            effects.record(Action.EVALUATE, languages.OTHER_CODE, site, value.data)
        if "process" in signs:
            for token in tokens:
                if " " in token.text and (is_notable(token.text) or "rm " in token.text):
                    value = value.plus(effects.run_code(languages.SHELL, token, site).sources)
                elif "." in token.text or token.text.startswith("$"):
                    effects.execute_file("", Value(token.text.replace("\\", "/")), site)
        if "command" in signs:
            effects.record(Action.RUN, text.strip()[:4000], site)
        return value
