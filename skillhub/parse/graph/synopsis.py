"""From a synopsis, such as `tool a|b [--all] <file>...`, to its shortest form."""

from __future__ import annotations

import re

from skillhub.parse.graph.words import Role, Token, tokens_of

# What follows a pipe with no spaces around it, unless it is a choice.
_FILTERS = set(
    "ash awk base32 base64 bash bc bzip2 cat column crontab curl cut dash dd egrep env eval fzf "
    "gpg grep gunzip gzip head iex jq ksh less mail more nc ncat netcat node od openssl pbcopy "
    "perl php python python3 rev ruby sed sendmail sh socat sort source ssh sudo tac tail tar tee "
    "telnet tr uniq wc wget xargs xclip xxd xz yq zsh".split()
)
_CHOICE = re.compile(r"-{0,2}\w[\w.-]*+|<[\w -]++>")
_OPTIONAL = re.compile(r"\[(?:-{1,2}[A-Za-z]|<|\.\.\.|[^\W\d])[^\n]*\](?:\.\.\.)?")
_ELLIPSIS = re.compile(r"(?:(?<=[>\]])|^)(?:\.\.\.|…)$")
_GROUPED = re.compile(r"(?<= )\( ?(--?\w[^()|\n]{0,80}?) ?\|[^()\n]{1,200}\)(?= |$)")
_BRACED = re.compile(r"\{([\w-]++)(?:\|[\w-]++)++\}")


def shortest_form(command: str) -> str:
    """Optional parts are dropped, and each choice is its first. Real shell syntax stays."""
    command = _BRACED.sub(r"\1", _GROUPED.sub(r"\1", command))
    if command.startswith("case "):
        return command
    tokens = tokens_of(command)
    pieces, position = [], 0
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else None
        if token.role is Role.WORD and before and before.role is Role.WORD:
            gap = command[max(position, before.end) : token.start]
            # A comment or blank after a backslash would end the command.
            gap = " " if "\\" in gap else gap
            is_value = _is_option(before) and token.text[1:2] != "-" and token.text.isupper()
            is_optional = _OPTIONAL.fullmatch(token.text) and not is_value
            word = "" if is_optional else _ELLIPSIS.sub("", token.text)
            pieces += [command[position : before.end], gap + word if word else ""]
            position = token.end
        elif token.text == "|" and index > 1 and _is_choice(*tokens[index - 2 : index + 2]):
            pieces.append(command[position : token.start])
            position = tokens[index + 1].end
    return "".join([*pieces, command[position:]])


def _is_option(token: Token) -> bool:
    return token.text.startswith("-")


def _is_choice(lead: Token, left: Token, pipe: Token, right: Token | None = None) -> bool:
    if right is None or not (left.end == pipe.start and pipe.end == right.start):
        return False
    is_argument = lead.role is Role.WORD or (lead.text == "|" and lead.end == left.start)
    are_words = _CHOICE.fullmatch(left.text) and _CHOICE.fullmatch(right.text)
    return bool(is_argument and are_words) and right.text not in _FILTERS
