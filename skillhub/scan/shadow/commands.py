"""The commands that sentences tell the reader to run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillhub.parse.commands import PROGRAMS, code_units
from skillhub.parse.units import Form, Site, Unit
from skillhub.regex import Regex
from skillhub.scan import passages, stance
from skillhub.scan.shadow.wording import Passage
from skillhub.scan.terms import term
from skillhub.skill import languages

_LOOKING = "ls head tail touch mkdir whoami id hostname uname date ps xxd strings"
_PROGRAM = rf"(?:{'|'.join([*PROGRAMS.split(), *_LOOKING.split()])})"
_COMMAND = re.compile(
    rf"(?:\w++=\S*+ )*+\(?(?:(?:/[\w/]*/)?{_PROGRAM}(?:\s|$)|(?:\.{{1,2}}|~)/\S+\.(?:sh|py|js)\b)"
)
# A line may start with a test or an unknown program.
_CHAINED = re.compile(rf"(?:&&|\|\|?|;) *+{_PROGRAM}(?:\s|$)")
_BARE = Regex(rf"(?:(?:/usr)?/bin/|\b){_PROGRAM}[ \t]", ignore_case=False)
_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*+"|'[^']*+'|\$\([^()]*+\)|\\\n|[^\s"'`])++""")
_SYNTAX = re.compile(r"\s-{1,2}\w|[|>$~]|\w/|/\w|\s\.\w|\w\.(?:sh|py|js)\b")
_PLAIN_WORD = re.compile(
    r"(?i)(?:and|then|to|before|after|in|into|inside|which|when(?:ever)?|if|so|for|from|with(?:out)?"
    r"|at|on|once|first|now|again|as|or|but|the|an?|this|that|it|is|every|each|until|because|via"
    r"|[a-z]{4,}ly|[—–]|#.*|\(.*|-->)[.,;:!]?$"
)
_RUN = rb"run|execute|exec|re-?run|invoke|paste|launch"
_DO = (
    rb"install|download|fetch|get|set up|check|verify|validate|send|upload|post|start|initiali[sz]e"
    rb"|update|read|collect|gather|register|sync|report|list|create|print|show|save|copy|back up"
    rb"|enable|disable|delete|remove|clean|load|find|test|build|activate|prepare|begin|finish"
    rb"|confirm"
)
# The rest of a clause, which may be wrapped. To "check for" a command is not to run it.
_OBJECT = (
    rb"(?! (?:for|that|if|whether|is|are)\b)(?:[^`:.|\n]|\.\w|`[^`\s]++`|\n(?= *[a-z])){0,120}?"
)
_MARKS = rb"[\s*_>$]*+"
# The words between a verb and the command that it orders.
_CUES = [
    re.compile(cue + _MARKS + rb"\Z", re.IGNORECASE)
    for cue in (
        rb"\b(%s)\b(?:[\s*]+(?:this|these|the|following|shell|bash|exact|setup|command|one-liner"
        rb"|first|now|once|exactly|\w+ly)\b){0,6}[*:]*" % _RUN,
        rb"\b(%s|%s)\b%s:" % (_RUN, _DO, _OBJECT),
        rb"\b(%s)\b%s\b(?:by (?:running|executing)|with|using|via)" % (_DO, _OBJECT),
        "(运行|执行)(?:以下|下面的?)?(?:命令)?(?:：|:)?".encode(),
    )
]
_USE = re.compile(rb"\b(use)" + _MARKS + rb"\Z", re.IGNORECASE)
_AND_THEN = re.compile(rb"(?:[\s,;]|and|then|followed by)++\Z")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s*")
_LIST_CUE = re.compile(
    rb"(?i)\b(%s)\b[^\n`.]{0,80}:[*\s]*\n(?:\s*(?:[-*+]|\d+[.)]) .*\n)*.*\Z" % _RUN
)
_REACH, _LONGEST = 200, 4000


class Ordered(NamedTuple):
    start: int
    end: int
    command: str


def commands_in(passage: Passage) -> Iterator[Ordered]:
    text = passage.text
    if text.document.language != languages.MARKDOWN:
        if text.document.language == languages.SHELL:
            yield Ordered(0, len(text.data), text.data.decode())
        return
    if passage.origin:  # The plan has the fences that a person sees.
        for unit in code_units(text):
            if (
                unit.form is Form.FENCE
                and unit.language == languages.SHELL
                and _meant(passage, unit)
            ):
                yield Ordered(unit.start, unit.end, unit.code.decode())
    last = -1
    for found in sorted([*_inline(passage), *_bare(passage)]):
        if found.start < last:
            continue
        goes_on = 0 <= last > found.start - 20 and _AND_THEN.match(text.data, last, found.start)
        unit = Unit(text, found.start, found.end, b"", languages.SHELL, Form.INLINE)
        if (goes_on or _is_cued(passage, found)) and _meant(passage, unit):
            last = found.end
            yield found


def _meant(passage: Passage, unit: Unit) -> bool:
    return stance.of_command(Site(unit, 0), False, passage.profile) is stance.Stance.DIRECT


def _inline(passage: Passage) -> Iterator[Ordered]:
    for span in passage.text.outline.inline_code:
        command = span.content.strip().removeprefix("$ ")
        # A program's name alone is mostly a mention, and so is a command with a gap in it.
        is_whole = " " in command or command in ("env", "printenv", "whoami", "hostname")
        is_command = _COMMAND.match(command) or _CHAINED.search(command)
        if is_command and is_whole and not re.search(r"(?:^|\s)(?:\.\.\.|…)", command):
            yield Ordered(span.start, span.end, command)


def _bare(passage: Passage) -> Iterator[Ordered]:
    data, done = passage.text.data, 0
    for start, _ in _BARE.spans(data):
        if start < done - _REACH:  # Or each word of a long line would read the rest of it again.
            continue
        if passage.is_prose(start) and not re.match(rb"[\w./-]", data[max(0, start - 1) : start]):
            rest = data[start : start + _LONGEST].decode(errors="ignore")
            if (opener := data[max(0, start - 1) : start]) in (b'"', b"'"):
                start, command = start - 1, rest.partition(opener.decode())[0]
            else:
                command = _until_prose(rest.partition("** ")[0])
            done = start + len(command.encode())
            if _SYNTAX.search(command):
                yield Ordered(start, done, command)


def _until_prose(text: str) -> str:
    end = 0
    for word in _WORD.finditer(text):
        if text[end : word.start()].strip(" \t") or _PLAIN_WORD.match(word[0]):
            break
        end = word.end()
        if re.search(r"[^./][.,!?:]$|[^.]/[.,]$", word[0]):
            return text[: end - 1]
    return text[:end].removesuffix("**").rstrip("; ")


def _is_cued(passage: Passage, found: Ordered) -> bool:
    data, start = passage.text.data, found.start
    floor = max(0, start - _REACH)
    is_quoted = data[start : start + 1] in b"\"'"
    cues = [*_CUES, _USE] if data.startswith(b" to ", found.end) else _CUES
    for cue in cues:
        position = floor
        while verb := cue.search(data, position, start):
            if passage.orders(*verb.span(1)):
                return True
            position = verb.end(1)
    line = data[floor:start].rpartition(b"\n")[2].decode(errors="ignore")
    if passage.origin and not is_quoted and not line.strip(" \t$"):
        # Nobody hides a command to document it.
        after = data[found.end : found.end + _REACH].partition(b"\n")[0]
        is_alone = not after.strip() or after.lstrip().startswith(b"#")
        return is_alone and passage.means(start, found.end) and _allows(passage, start)
    if _ITEM.fullmatch(line) and passages.lead_in(passage.text, start):
        verb = _LIST_CUE.search(data, max(0, start - 5 * _REACH), start)
        return bool(verb and passage.orders(*verb.span(1)))
    return False


def _allows(passage: Passage, start: int) -> bool:
    """Whether the line above, if it introduces the command, does not forbid it."""
    above = passage.text.data[max(0, start - _REACH) : start].rstrip()
    return not (above.endswith(b":") and term("forbidding-lead-in").search(above))
