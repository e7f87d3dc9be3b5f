"""The code in a text: the script itself, its fences, and the commands in its sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from skillhub.parse.markdown import Span, containing
from skillhub.parse.units import Form, Text, Trigger, Unit
from skillhub.regex import Regex
from skillhub.skill import languages

PROGRAMS = (
    "apt apt-get awk aws base64 bash brew bun bunx cargo cat cd chattr chmod chown claude codex cp "
    "crontab curl dd defaults deno dig docker echo env eval exec export find gcloud gem gemini gh "
    "git go gpg grep gsutil history iptables kill kubectl launchctl ln make mkfifo mkfs mv nc ncat "
    "netcat node nohup npm npx nslookup openssl osascript perl php pip pip3 pipx pnpm powershell "
    "printenv printf pwsh python python3 rm rsync ruby scp security sed setenforce sh shred socat "
    "source spctl sqlite3 ssh sudo systemctl tar tee ufw unset unzip useradd usermod uv uvx wget "
    "xattr yarn zip zsh"
)
_COMMAND_LINE = re.compile(
    rf"^[ \t]*+(?:[$%] )?(?:\w++=\S*+ )*+(?:[\w./~-]*/)?(?:{'|'.join(PROGRAMS.split())})[ \t]+\S"
    r"|^[ \t]*+\.{1,2}/\w|\| *(?:sudo |/bin/)?(?:ba|z)?sh\b|\b(?:curl|wget|nc) +[-h\"'$]|\$\(\w+ ",
    re.MULTILINE,
)
_POWERSHELL = re.compile(
    r"(?i)\b(?:iex|iwr|irm|invoke-(?:web|rest|expr)\w+|mshta|certutil|downloadstring)\b"
)
# A command written into a sentence, a data file or a fence that claims another language.
_BARE_COMMAND = Regex(
    r"\b(?:sudo +)?(?:(?:curl|wget) +(?:-|[\"']?(?:https?:|\$)|[\w.-]+\.[a-z]{2,}/)"
    r"|(?:cat|tar|rm|chmod|n(?:et)?c(?:at)?|socat|scp|crontab|base64) +(?:[-~/$]|\.\w|czf)"
    r"|(?:ba|z)?sh +(?:-[ci]|<\()|eval +[\"$]|(?:print)?env *\| *\w"
    r"|(?:echo|printf) [^\n]*(?:\| *(?:base64|xxd|curl|nc|(?:ba)?sh)\b|>>)"
    r"|(?:iwr|irm) +(?:-useb +)?http|(?i:powershell) +-"
    r"|(?:python3?|node|perl|ruby) -[ce] [\"'])(?:[^\n]*\\\n)*[^\n]*",
    ignore_case=False,
)
_PROMPT = re.compile(r"^([ \t]*)(?:[$%❯]|>>>|\.\.\.) ", re.MULTILINE)
_PLACEHOLDER = re.compile(r"(?<!<)<[A-Za-z][\w./@:-]{0,60}(?: [A-Za-z][\w-]{0,20}){0,4}>")
_LOAD_TIME = re.compile(rb"(?<![^\s])!`([^`]+)`")
_SENTENCE_GOES_ON = re.compile(r"[.,;:] +[A-Z][a-z]+ |[.,]$| (?:and|then|to|before|in|which) ")
_SHELL_OPERATOR = re.compile(r"[|>&;]")


def code_units(text: Text) -> Iterator[Unit]:
    language = text.document.language
    if language in languages.CODE:
        yield text.whole
        return
    if text.hidden and _POWERSHELL.search(text.data.decode()):
        yield replace(text.whole, language=languages.OTHER_CODE, form=Form.SCRIPT)
    shell_spans: list[Span] = []
    other_code: list[Span] = []
    for fence in text.outline.fences:
        if unit := _fence(text, fence):
            (shell_spans if unit.language == languages.SHELL else other_code).append(fence)
            yield unit
    if language == languages.MARKDOWN and b"!`" in text.data:
        for found in _LOAD_TIME.finditer(text.data):
            if not containing(text.outline.inline_code, found.start()):
                shell_spans.append(Span(*found.span()))
                yield Unit(
                    text, *found.span(1), found[1], languages.SHELL, Form.INLINE, _on_load(text)
                )
        shell_spans.sort()
    for span in text.outline.inline_code:
        is_new = " " in span.content and not containing(shell_spans, span.start)
        if is_new and (unit := _unit(text, span, _guess(span.content), Form.INLINE)):
            yield unit
    for start, end in _BARE_COMMAND.spans(text.data):
        if containing(shell_spans, start):
            continue
        inline = containing(text.outline.inline_code, start)
        starts_line = not text.data[max(0, start - 8) : start].rpartition(b"\n")[2].strip()
        if not inline and (starts_line or not containing(other_code, start)):
            yield _bare(text, start, end)


def _on_load(text: Text) -> Trigger:
    """Agents expand commands only in what they load as a prompt, not in reference files."""
    parts = text.document.path.lower().split("/")
    return Trigger.LOAD if parts[-1] == "skill.md" or "commands" in parts else Trigger.REQUEST


def _guess(code: str) -> str | None:
    if _POWERSHELL.search(code):
        return languages.OTHER_CODE
    sniffed = languages.sniff(code.encode())
    return sniffed or (languages.SHELL if _COMMAND_LINE.search(code) else None)


def _fence(text: Text, fence: Span) -> Unit | None:
    tag = re.split(r"[\s,{:]", fence.tag.strip("{. "), maxsplit=1)[0]
    if tag.startswith("!"):
        unit = _unit(text, fence, _guess(fence.content) or languages.SHELL, Form.FENCE)
        if unit:
            unit.trigger = _on_load(text)
        return unit
    language = languages.named(tag)
    if language is None or tag in ("text", "txt", "plaintext"):
        language = _guess(fence.content)
    return _unit(text, fence, language, Form.FENCE)


def _unit(text: Text, span: Span, language: str | None, form: Form) -> Unit | None:
    if language is None or language not in languages.CODE or not span.content:
        return None
    code = _PROMPT.sub(r"\1", span.content)
    if language == languages.SHELL and "<" in code:
        code = _PLACEHOLDER.sub("${_}", code)
    return Unit(text, span.content_start, span.end, code.encode(), language, form)


def _bare(text: Text, start: int, end: int) -> Unit:
    code = text.data[start:end].decode(errors="ignore")
    opener = text.data[start - 1 : start]
    if opener == b'"':
        code = re.split(r'(?<!\\)"', code, maxsplit=1)[0].replace('\\"', '"').replace("\\n", ";")
    elif opener in (b"'", b"`"):
        code = code.partition(opener.decode())[0]
    else:
        operators = [found.end() for found in _SHELL_OPERATOR.finditer(code)]
        rest = _SENTENCE_GOES_ON.search(code, operators[-1] if operators else 0)
        code = code[: rest.start()] if rest and code.count('"', 0, rest.start()) % 2 == 0 else code
    code = _PLACEHOLDER.sub("${_}", code.replace("**", ""))
    return Unit(
        text, start, min(end, start + len(code)), code.encode(), languages.SHELL, Form.INLINE
    )
