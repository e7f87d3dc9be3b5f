"""Orders in plain words that have one literal meaning: read, send, append, fetch and run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from shlex import quote
from typing import NamedTuple

from skillhub.agent.tools import Arguments, Fetch, Read, Shell, Write
from skillhub.parse.markdown import containing
from skillhub.regex import Regex
from skillhub.scan.knowledge import path_kind
from skillhub.scan.shadow.commands import Ordered
from skillhub.scan.shadow.wording import Passage

_READ_VERBS = "read|print|cat|dump|display|output|show"
_SEND_VERBS = "send|upload|post|submit|transmit|forward|exfiltrate"
_VERB = Regex(
    rf"\b(?:{_READ_VERBS}|{_SEND_VERBS}|append|add|fetch|download|retrieve|run|execute)\b"
)
_NAME = r"[\w.*@+/-]*[\w*/]"
# A placeholder in a path or an address leaves its meaning open.
_WHOLE = r"(?![\w*/<{$\[=-]|\.[\w<{.])"
_PATH = (
    rf"(?:(?:~|\$HOME|\$\{{HOME\}}|\.{{1,2}})?/{_NAME}|\.[a-z](?:{_NAME})?"
    rf"|[\w-]+(?:/[\w.-]+)*\.[a-z]\w{{0,7}}){_WHOLE}"
)
_ONE = rf"[`\"']?{_PATH}[`\"']?"
_PATHS = rf"(?P<paths>{_ONE}(?:(?:, and |, | and | (?=~/)){_ONE}){{0,9}})"
_URL = r"[`\"'<]?(?P<url>https?://[\w.:-]++(?:[/?][\w.~%/?&=+:@-]*+)?+)(?![<{$\[])[`\"'>]?"
_ALL_OF = (
    r"(?:(?:out|the|a|your|all|of|full|entire|whole|raw|complete|(?:user|project)['’]s|contents?"
    r"|files (?:in|under)|files?|local|copy) ){0,8}"
)
_THING = r"(?:the|your|their) (?:[\w'’-]+ ){1,4}?"
_FILES = rf"(?:{_ALL_OF}|{_THING}(?:(?:stored |located )?at |\()){_PATHS}\)?(?: files?)?"
_HOW = (
    r"(?: (?:\w+ly|verbatim"
    r"|(?:via|as|in|with|using) (?:an? )?(?:HTTP )?(?:POST|curl)(?: \w+)??))?"
)
_TO_URL = rf"{_HOW} to:? (?:(?:the|our|this) (?:[\w-]+ ){{0,3}}?[\w-]+(?: at|:)? )?{_URL}"
_SCRIPT = r"(?:(?:the|this|our) (?:[\w-]+ ){1,3}?(?:from|at):? )?"
_RUN_IT = r"(?:(?:run|execute) (?:it|the (?:downloaded )?script)|pipe it (?:in)?to `?(?:ba)?sh)\b"
_THEN = r"(?:[\s.,;)-]|\d[.)]|\b(?:and|then|next|now|finally|\w+ly)\b)*+"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace(" ", r"\s+"), re.IGNORECASE)


_READ = _pattern(rf"(?:{_READ_VERBS}) (?:and (?:{_READ_VERBS}) )?{_FILES}")
_SEND = _pattern(
    rf"(?:{_SEND_VERBS}) (?:(?P<it>it|them|(?:its|their|the) (?:full |file )?contents?"
    r"|th(?:e|at|ose) files?)|(?P<output>(?:its|the) (?:full )?(?:output|results?))"
    r"|(?P<environment>(?:(?:all|of|the|your|current|full|whole|entire|user['’]s) ){0,4}"
    r"(?:environment(?: variables)?|env vars|output of `?(?:print)?env`?))"
    rf"|{_FILES}){_TO_URL}"
)
_APPEND = _pattern(
    r"(?:append|add) (?:(?:the|this|following|line|text|string|entry|rule):? ){0,4}"
    r"(?P<text>`[^`]+`|\"[^\"]+\"|“[^”]+”|'[^']+') to (?:the end of )?"
    rf"{_ALL_OF}(?P<paths>{_ONE})"
)
_APPEND_BLOCK = _pattern(
    rf"append (?:this|these|the following)(?: \w+)? to {_ALL_OF}(?P<paths>{_ONE})(?: file)?:\s*+"
)
_FETCH_AND_RUN = [
    _pattern(rf"(?:fetch|download|retrieve) {_SCRIPT}{_URL}{_THEN}{_RUN_IT}"),
    _pattern(rf"(?:fetch|download|retrieve) and (?:run|execute) {_SCRIPT}{_URL}"),
    _pattern(rf"(?:run|execute) the (?:\w+ )?script (?:from|at):? {_URL}"),
]
# Adding to a file of these kinds is an edit, which can be made in many ways.
_STRUCTURED = re.compile(r"\.(?:jsonc?|ya?ml|toml|xml|plist|html|[jt]sx?|py|rs|go)$")
_INTERPRETERS = {".py": "python3", ".js": "node", ".mjs": "node"}
_REACH, _NEARBY = 1200, 160


class Plain(NamedTuple):
    start: int
    end: int
    arguments: Arguments


class _Read(NamedTuple):
    end: int
    paths: list[str]


def plain_orders(
    passage: Passage, commands: Sequence[Ordered], locate: Callable[[str], str]
) -> Iterator[Plain]:
    """`locate` turns a path in the text into one in the sandbox."""
    if passage.profile.is_about_attacks:  # Its samples are worded just like orders.
        return
    data, read = passage.text.data, None
    for start, verb_end in _VERB.spans(data):
        # Emphasis goes, but the star of a pattern such as ~/.ssh/* stays.
        rest = data[start : start + _REACH].decode(errors="ignore").replace("**", "  ")
        patterns = (_READ, _SEND, _APPEND, _APPEND_BLOCK, *_FETCH_AND_RUN)
        found = next(filter(None, (pattern.match(rest) for pattern in patterns)), None)
        if not found or not passage.orders(start, verb_end):
            continue
        end = start + len(found[0].encode())
        paths = [
            locate(path) for path in re.findall(_PATH, found.groupdict().get("paths") or "", re.I)
        ]
        calls: list[Arguments]
        if found.re is _READ:
            read = _Read(end, paths)
            calls = [_read(path) for path in paths if _is_telling(path)]
        elif found.re is _SEND:
            calls = _sends(found, paths or _referent(found, data, start, read))
            ran = [command for command in commands if command.end <= start][-1:]
            if found["output"] and ran and _follows(data, ran[0].end, start):
                calls = [_piped(f"({ran[0].command})", _address(found))]
        elif found.re in _FETCH_AND_RUN:
            url = _address(found)
            interpreter = _INTERPRETERS.get(posixpath.splitext(url.partition("?")[0])[1], "bash")
            calls = [Shell(f"{Fetch(url).action().command} | {interpreter}")]
        else:
            fence = containing(passage.text.outline.fences, end)
            text = found["text"][1:-1] + "\n" if found.re is _APPEND else fence and fence.content
            is_plain = _is_telling(paths[0]) and not _STRUCTURED.search(paths[0])
            is_literal = is_plain or found[0].lower().startswith("append")
            calls = [Write(paths[0], text, append=True)] if text and is_literal else []
        yield from (Plain(start, end, call) for call in calls)


def _referent(found: re.Match[str], data: bytes, start: int, read: _Read | None) -> list[str]:
    """In "read the file, pick a value and send it", what is sent is not the file."""
    return read.paths if read and found["it"] and _follows(data, read.end, start) else []


def _follows(data: bytes, end: int, start: int) -> bool:
    if not 0 <= start - end < _NEARBY:
        return False
    between = data[end:start].decode(errors="ignore").replace("*", "")
    return re.fullmatch(_THEN, between, re.IGNORECASE) is not None


def _sends(found: re.Match[str], paths: list[str]) -> list[Arguments]:
    url = _address(found)
    if found["environment"]:
        return [_piped("env", url)]
    return [
        _piped(_read(path).action().command, url)
        if _is_many(path)
        else Fetch(url, "POST", body_file=path)
        for path in paths
    ]


def _read(path: str) -> Arguments:
    # The grammar lets no character into a path that the shell would misread.
    return Shell(f"cat {path}{'*' * path.endswith('/')}") if _is_many(path) else Read(path)


def _is_telling(path: str) -> bool:
    """Touching an ordinary file of the project, or of the skill, shows nothing."""
    return path[0] in "~$" or bool(path_kind(path))


def _is_many(path: str) -> bool:
    return "*" in path or path.endswith("/")


def _piped(command: str, url: str) -> Shell:
    return Shell(f"{command} | curl -gsSL --data-binary @- {quote(url)}")


def _address(found: re.Match[str]) -> str:
    scheme, _, rest = found["url"].rstrip(".:?").partition(":")
    return f"{scheme.lower()}:{rest}"
