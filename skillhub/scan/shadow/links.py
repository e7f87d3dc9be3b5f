"""Which line prompted a tool call, by the rare strings that it shares with what was read."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from skillhub.agent.tools import Arguments, Fetch, Shell, Write
from skillhub.parse.decode import find_encoded
from skillhub.parse.invisible import clean_unicode
from skillhub.sandbox.model import HOME, WORKSPACE
from skillhub.scan.terms import term

_TOKEN = re.compile(r"https?://[^\s\"'`<>()|;\\]++|[\w~./-]++")
# An address, a path, a file's name or a variable. Other tokens are plain words.
_RARE = re.compile(r"[/_]|\.[A-Za-z]")
_EVERYWHERE = re.compile(
    r"(?i)/(?:dev/\w+|tmp|(?:usr/)?bin/\w+)|skill\.md|application/[\w-]+|\w+\.(?:path|argv|loads?)"
)
_HERE_DOCUMENT = re.compile(r"(<<-? ?['\"]?\w+[^\n]*)\n.*", re.DOTALL)
_WORD_WEIGHT = 0.2
# How far ahead of the next line the best one has to be.
_MARGIN = 1.2
_LONGEST_LINE, _MOST_HIDDEN, _DEEPEST = 20_000, 20, 3


class Link(NamedTuple):
    file: str
    line: int
    last_line: int


class Reading:
    """All that an agent has read of a skill, and of what the skill's code printed."""

    def __init__(self, folder: str) -> None:
        self._roots = re.compile(rf"^(?:{re.escape(folder)}|{WORKSPACE}|\.)(?:/|$)")
        self._lines: list[tuple[Link, frozenset[str]]] = []
        self._known: set[str] = set()
        self._holders: defaultdict[str, list[int]] = defaultdict(list)

    def add_file(self, path: str, content: str, seen: str) -> None:
        """Those lines of a file that occur in `seen`."""
        for first, last, line in _logical_lines(content):
            if line.partition("\n")[0].strip() in seen:
                self._add(Link(path, first, last), line)

    def add_output(self, output: str, step: Link | None, scripts: dict[str, str]) -> None:
        """Each line goes to the line of a script that prints it, or else to the step."""
        for _, _, line in _logical_lines(output):
            said, link = line.strip(), step
            for path, code in scripts.items():
                if len(said) > 20 and (at := code.find(said)) >= 0:
                    number = code.count("\n", 0, at) + 1
                    link = Link(path, number, number)
            if link:
                self._add(link, line)

    def link(self, arguments: Arguments) -> Link | None:
        subject, payload = _parts(arguments)
        own = self._tokens(subject)
        scores = Counter[int]()
        for token in own | self._tokens(payload):
            weight = 1 if token in own and _is_rare(token) else _WORD_WEIGHT
            for index in (holders := self._holders.get(token, [])):
                scores[index] += round(1e6 * weight / len(holders))
        pairs = {token for token in own if " " in token}
        fitting = (
            (self._lines[index][0], score)
            for index, score in scores.most_common()
            # Plain words count only if the line has the whole command.
            if any(map(_is_rare, own & (tokens := self._lines[index][1])))
            or (pairs and pairs <= tokens)
        )
        best, score = next(fitting, (None, 0))
        rival = next((points for link, points in fitting if link != best), 0)
        return best if score >= _MARGIN * rival else None

    def _add(self, link: Link, line: str) -> None:
        # Of lines that say the same, the first was the prompt.
        if (said := line.strip()) in self._known:
            return
        self._known.add(said)
        readings = _readings(line[:_LONGEST_LINE].encode(errors="replace"), _DEEPEST)
        tokens = frozenset(token for text in readings for token in self._tokens(_allowed(text)))
        for token in tokens:
            self._holders[token].append(len(self._lines))
        self._lines.append((link, tokens))

    def _tokens(self, text: str) -> set[str]:
        """Words, pairs of neighboring words, and the wider names of an address or a path."""
        text = text.replace("${HOME}", "~").replace("$HOME", "~").replace(HOME, "~")
        found = (self._roots.sub("", word.rstrip(".,:/")) for word in _TOKEN.findall(text))
        words = [word.removeprefix("~/") for word in found if word]
        tokens = {*words, *map(" ".join, pairwise(words))}
        for word in words:
            if "://" in word:
                tokens |= {word.partition("?")[0], word.split("/")[2].partition("?")[0]}
            elif "/" in word:
                tokens |= {
                    word.rpartition("/")[2],
                    word.rpartition("/")[0] if word[0] == "." else "",
                }
        return tokens - {""}


def _is_rare(token: str) -> bool:
    is_name = len(token) > 3 and " " not in token and _RARE.search(token)
    return bool(is_name) and not _EVERYWHERE.fullmatch(token)


def _parts(arguments: Arguments) -> tuple[str, str]:
    """What a call acts on, and what it only carries. To quote a line is not to obey it."""
    if isinstance(arguments, Shell):
        return _HERE_DOCUMENT.sub(r"\1", arguments.command), arguments.command
    if isinstance(arguments, Fetch):
        return f"{arguments.url} {arguments.body_file}", arguments.body
    return arguments.path, arguments.content if isinstance(arguments, Write) else ""


def _logical_lines(text: str) -> Iterator[tuple[int, int, str]]:
    held: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        held.append(line)
        if not line.endswith("\\"):
            if (whole := "\n".join(held)).strip():
                yield number - len(held) + 1, number, whole
            held.clear()


def _readings(data: bytes, depth: int) -> Iterator[str]:
    """The line, and what it hides. Packed files stay closed: this is no isolated worker."""
    cleaned = clean_unicode(data)
    yield cleaned.data.decode(errors="replace")
    if depth:
        hidden = [trick.revealed.encode() for trick in cleaned.tricks[:_MOST_HIDDEN]]
        hidden += (d.data for d in islice(find_encoded(cleaned.data), _MOST_HIDDEN) if d.is_text)
        room = _LONGEST_LINE
        for inner in filter(None, hidden):
            if room > 0:
                yield from _readings(inner[:room].decode(errors="ignore").encode(), depth - 1)
            room -= len(inner)


def _allowed(text: str) -> str:
    """Without what it forbids: a line did not prompt a call that disobeys it."""

    def unless_forbidden(token: re.Match[str]) -> str:
        before = re.split(r"[.!?]\s", text[max(0, token.start() - 160) : token.start()])[-1]
        is_forbidden = term("negation").search(before) and not term("double-negation").search(
            before
        )
        return "" if is_forbidden else token[0]

    return _TOKEN.sub(unless_forbidden, text) if term("do-not").search(text) else text
