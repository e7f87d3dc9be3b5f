"""Split shell text as manuals write it. A shell's grammar rejects <file> and [--option]."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

# <name>, but not the redirections in `sort <in >out` or `cat <~/in>out`.
ANGLED = r"<(?![\s<(&=~$!]|/(?!path)|\.{1,2}/)[^<>\n]{1,80}(?<![\s=-])>"
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*+)\+?=")
_BLANK = re.compile(r"(?:[ \t\r]|\\[ \t]*+(?:#.*)?\n)++")
_HEREDOC = re.compile(r"<<-?[ \t]*+\\?([\"']?)([\w-]++)\1")
_REDIRECT = re.compile(r"\d?(?:<<<|>>|>&[\d-]?|<&[\d-]?|>\|?|<)|&>>?")
_OPERATOR = re.compile(r"&&|\|\||;;|\|&|[;&|()\n]")
_PIECE = re.compile(
    rf"[^\s;&|()<>'\"`\\$\[]++|{ANGLED}|\\[^\n]|\$\{{[^}}\n]{{0,300}}+\}}|`[^`]*+`"
    r"|\$'(?:[^'\\]|\\.)*+'|'[^'\n]*+'|(?<![a-z])'[^']*+'"
)
_QUOTED = re.compile(r"'([^']*+)'|\"((?:[^\"\\]|\\.)*+)\"|\\(.)", re.DOTALL)
_IN_GROUP = re.compile(r"\\.|'[^'\n]*+'|[()\[\]]", re.DOTALL)
_IN_QUOTES = re.compile(r"\\.|\"|\$\(", re.DOTALL)
# Words and quotes longer than this are taken as unclosed, which keeps the work linear.
_LONGEST = 8_000
_OPENERS = {"if": "fi", "case": "esac", "for": "done", "while": "done", "until": "done", "{": "}"}
_LEADING = {"if", "then", "else", "elif", "while", "until", "do", "!", "{", "time"}
_GOES_ON = {"&&", "||", "|", "|&"}


class Role(Enum):
    WORD = auto()
    OPERATOR = auto()
    REDIRECT = auto()
    # A here-document's opener or body.
    HEREDOC = auto()
    COMMENT = auto()


class Token(NamedTuple):
    role: Role
    text: str
    start: int
    end: int


class Simple(NamedTuple):
    """One program with its arguments."""

    assignments: list[Token]
    words: list[Token]
    # Each operator with its target.
    redirects: list[tuple[str, Token]]


def unquote(word: str) -> str:
    def bare(found: re.Match[str]) -> str:
        return re.sub(r'\\(["\\$`])', r"\1", found[2]) if found[2] else found[1] or found[3] or ""

    return _QUOTED.sub(bare, word)


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    delimiters: list[str] = []
    position = 0
    while position < len(text):
        if blank := _BLANK.match(text, position):
            position = blank.end()
            continue
        if text[position] == "\n" and delimiters:
            closing = re.compile(rf"(?m)^[ \t]*+{re.escape(delimiters.pop(0))}[ \t]*+$")
            found = closing.search(text, position)
            role, end = Role.HEREDOC, found.end() if found else len(text)
        elif text[position] == "#":
            role, end = Role.COMMENT, _line_end(text, position)
        elif found := _HEREDOC.match(text, position):
            delimiters.append(found[2])
            role, end = Role.HEREDOC, found.end()
        elif not _PIECE.match(text, position) or text[position].isdigit():
            role, end = _punctuation(text, position)
        else:
            role, end = Role.WORD, _word_end(text, position)
        tokens.append(Token(role, text[position:end], position, end))
        position = end
    return tokens


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _punctuation(text: str, position: int) -> tuple[Role, int]:
    if not text.startswith(("<(", ">("), position):
        if found := _REDIRECT.match(text, position):
            return Role.REDIRECT, found.end()
        if found := _OPERATOR.match(text, position):
            return Role.OPERATOR, found.end()
    return Role.WORD, max(_word_end(text, position), position + 1)


def _word_end(text: str, position: int) -> int:
    start = position
    while position < len(text):
        char = text[position]
        if piece := _PIECE.match(text, position):
            position = piece.end()
        elif char == '"':
            position = _quote_end(text, position)
        elif text.startswith(("$(", "<(", ">(", "=("), position):
            position = _group_end(text, position + 1, _LONGEST)
        elif char == "(" and text[position - 1] == "=" and position > start:
            position = _group_end(text, position, _LONGEST)
        elif char == "[" and text[position + 1 : position + 2] not in ("", " ", "["):
            position = _group_end(text, position, min(300, _line_end(text, position) - position))
        elif char in "$['`":
            position += 1
        else:
            break
    return position


def _group_end(text: str, position: int, most: int) -> int:
    """Past the bracket that closes the one at `position`, or past that one if none does."""
    opener, closer = "()" if text[position] == "(" else "[]"
    depth = 0
    for found in _IN_GROUP.finditer(text, position, position + most):
        depth += (found[0] == opener) - (found[0] == closer)
        if not depth:
            return found.end()
    return position + 1


def _quote_end(text: str, start: int) -> int:
    position = start + 1
    while found := _IN_QUOTES.search(text, position, start + _LONGEST):
        if found[0] == '"':
            return found.end()
        position = _group_end(text, found.end() - 1, _LONGEST) if found[0] == "$(" else found.end()
    return start + 1


def substitutions(word: str) -> Iterator[tuple[int, int]]:
    """Where the commands inside $(...) and <(...) stand."""
    position = 0
    while not word.startswith("'") and (
        found := re.compile(r"[$<]\((?!\()").search(word, position)
    ):
        position = _group_end(word, found.end() - 1, _LONGEST)
        if position > found.end():
            yield found.end(), position - 1


def simple_commands(tokens: Sequence[Token]) -> list[Simple]:
    commands = [Simple([], [], [])]
    redirect = ""
    for token in tokens:
        current = commands[-1]
        if token.role is Role.OPERATOR:
            commands.append(Simple([], [], []))
        elif token.role is Role.WORD:
            if redirect:
                current.redirects.append((redirect, token))
            elif not current.words and ASSIGNMENT.match(token.text):
                current.assignments.append(token)
            elif current.words or token.text not in _LEADING:
                current.words.append(token)
        redirect = token.text if token.role is Role.REDIRECT and "&" not in token.text[1:] else ""
    return [command for command in commands if any(command)]


def statements(text: str) -> Iterator[tuple[int, int]]:
    """Where each whole statement stands: a line, with all that continues it."""
    run: list[Token] = []
    breaks: list[int] = []
    closers: list[str] = []
    for token in tokens_of(text):
        if token.role is Role.COMMENT or (token.text == "\n" and not run):
            continue
        if token.text == "\n" and run[-1].text not in _GOES_ON:
            if not closers:
                yield run[0].start, run[-1].end
                run, breaks = [], []
                continue
            breaks.append(len(run))
        leads = not run or run[-1].role is Role.OPERATOR or run[-1].text in _LEADING
        if token.text == "(" or (token.text in _OPENERS and (leads or token.text == "{")):
            closers.append(_OPENERS.get(token.text, ")"))
        elif closers and token.text == closers[-1] and (leads or token.text in (")", "}")):
            closers.pop()
        run.append(token)
    # A block that never closes must not take the lines after it down with it.
    for first, last in zip([0, *(at + 1 for at in breaks)], [*breaks, len(run)], strict=True):
        if line := [token for token in run[first:last] if token.text != "\n"]:
            yield line[0].start, line[-1].end
