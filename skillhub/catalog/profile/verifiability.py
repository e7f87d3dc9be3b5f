"""Estimate whether a skill can run offline, with an outcome that a program can check."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from skillhub.catalog.profile.declared import Sign
from skillhub.catalog.profile.model import Aspect, Claim, Need, Verifiable
from skillhub.catalog.profile.sources import Sources
from skillhub.parse.units import Text
from skillhub.regex import Regex
from skillhub.skill import languages

_OUTPUT = Regex(
    r"\b(?:print|console\.log|echo|printf|puts|cat)\b|stdout|\.write\w*\(|json\.dump|writeFile"
    r"|\.(?:save\w*|to_csv)\(|Write-(?:Output|Host)",
    ignore_case=False,
)
_TAKES_INPUT = Regex(
    r"argparse|\bclick\.|\btyper\b|\.argv\b|parseArgs|commandArgs|optparse|stdin|getopts"
    r"|\$\{?[1@]|\bARGV\b|\b[Pp]aram ?\(",
    ignore_case=False,
)
_RANDOM = Regex(r"\brandom\.\w+\(|Math\.random\(|\$RANDOM\b|\bsecrets\.\w+\(", ignore_case=False)
_SEEDED = Regex(r"seed|random_state")
_INPUT_FILE = re.compile(
    rb"(?<![\w./-])(?:(--?[\w-]{1,30}|>)[ =]?)?[\"']?<?([\w./-]{1,100}\."
    rb"(?:csv|tsv|jsonl?|ya?ml|txt|xml|md|pdf|docx|xlsx|pptx|png|jpg|log|fasta|html))\b"
)
_OUTPUT_OPTION = re.compile(rb">|-o$|--?(?:out|save|report|export|dest)")
_OBSTACLES = {
    Need.NETWORK: ("needs-network", "it needs the network"),
    Need.CREDENTIAL: ("needs-credential", "it needs a credential"),
    Need.OS: ("needs-os", "it runs only on {}"),
}
_MOST_SCRIPTS = 50


def verifiability(
    sources: Sources, signs: list[Sign], needs: list[Claim]
) -> tuple[Verifiable, list[Claim]]:
    """A skill is as verifiable as its best script."""
    claimed = {(claim.kind, claim.value) for claim in needs}
    blocking = [
        sign
        for sign in signs
        if sign.kind in (Need.NETWORK, Need.CREDENTIAL)
        or (sign.kind is Need.OS and "linux" not in sign.value and sign[:2] in claimed)
    ]
    scripts = sorted(sources.scripts, key=lambda s: s.document.path not in sources.commands)
    runnable = [s for s in scripts[:_MOST_SCRIPTS] if _is_entry(s, sources)]
    free = [s for s in runnable if not _held_back(s, blocking, sources)]
    if free:
        doubts = {script: list(_doubts(script, signs, sources)) for script in free}
        best = min(free, key=lambda script: len(doubts[script]))
        path = best.document.path
        text, offset = (
            (sources.manifest, sources.commands[path]) if path in sources.commands else (best, 0)
        )
        reasons = [_claim(sources, "offline-script", f"{path} runs offline", text, offset)]
        # Such a script is often a helper, while the skill's real work is online.
        reasons += [*doubts[best], *_obstacles(blocking, sources)]
        return Verifiable.POSSIBLE if reasons[1:] else Verifiable.LIKELY, reasons
    if blocking:
        return Verifiable.UNLIKELY, _obstacles(blocking, sources)
    for fence in sources.manifest.outline.fences:
        if languages.named(fence.tag) in languages.PARSED:
            value = "it has no script to run, but its sample code could be tested"
            claim = _claim(sources, "no-script", value, sources.manifest, fence.content_start)
            return Verifiable.POSSIBLE, [claim]
    value = "it has no code to run, so judging its outcome takes a reader"
    return Verifiable.UNLIKELY, [sources.lack(Aspect.VERIFIABILITY, "no-code", value)]


def _claim(sources: Sources, kind: str, value: str, text: Text, offset: int) -> Claim:
    return sources.claim(Aspect.VERIFIABILITY, kind, value, text, offset)


def _is_entry(script: Text, sources: Sources) -> bool:
    is_main = script.data.startswith(b"#!") or b"__main__" in script.data
    return script.document.path in sources.commands or is_main or _has(_TAKES_INPUT, script)


def _has(pattern: Regex, script: Text) -> bool:
    return pattern.search(script.data) is not None


def _held_back(script: Text, blocking: list[Sign], sources: Sources) -> bool:
    """By itself, by a file of the skill that it names, or by the skill's operating system."""
    return any(
        sign.kind is Need.OS or _belongs_to(sign, script, sources) for sign in blocking[:500]
    )


def _belongs_to(sign: Sign, script: Text, sources: Sources) -> bool:
    if sign.text is script:
        return True
    if sign.text is sources.manifest:
        return len(sources.scripts) == 1 and sign.offset < sources.body_start
    stem = posixpath.basename(sign.text.document.path).partition(".")[0]
    return bool(stem) and stem.encode(errors="replace") in script.data


def _obstacles(blocking: list[Sign], sources: Sources) -> list[Claim]:
    firsts = {sign.kind: sign for sign in reversed(blocking)}
    return [
        _claim(sources, kind, words.format(sign.value), sign.text, sign.offset)
        for need, (kind, words) in _OBSTACLES.items()
        if (sign := firsts.get(need))
    ]


def _doubts(script: Text, signs: list[Sign], sources: Sources) -> Iterator[Claim]:
    path = script.document.path
    for sign in signs:
        if sign.kind in (Need.PACKAGE, Need.PROGRAM) and sign.text is script:
            value = f"{sign.value} must be installed first"
            yield _claim(sources, "needs-install", value, script, sign.offset)
            break
    if not _has(_OUTPUT, script):
        yield _claim(sources, "no-output", f"{path} shows no result to check", script, 0)
    if not _has(_TAKES_INPUT, script):
        yield _claim(sources, "no-input", f"{path} takes no input to vary", script, 0)
    if (span := _RANDOM.search(script.data)) and not _has(_SEEDED, script):
        yield _claim(sources, "random", "its result may differ between runs", script, span[0])
    if path not in sources.commands:
        yield _claim(sources, "no-command", f"SKILL.md gives no command for {path}", script, 0)
    elif missing := _missing_input(sources, sources.commands[path]):
        value = f"its command reads {missing}, which is not in the skill"
        yield _claim(sources, "missing-input", value, sources.manifest, sources.commands[path])


def _missing_input(sources: Sources, offset: int) -> str:
    command = sources.manifest.data[offset : offset + 600].replace(b"\\\n", b" ")
    shipped = {posixpath.basename(file.path) for file in sources.skill.files}
    for option, name in _INPUT_FILE.findall(re.split(rb"[\n`#|]", command)[0]):
        is_output = _OUTPUT_OPTION.match(option) or name.startswith(b"out")
        if not is_output and posixpath.basename(name.decode()) not in shipped:
            return str(name.decode())
    return ""
