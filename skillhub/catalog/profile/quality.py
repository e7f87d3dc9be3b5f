"""How well a skill is made: its frontmatter, its description, its references and its size."""

from __future__ import annotations

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from skillhub.catalog.profile.model import Aspect, Claim
from skillhub.catalog.profile.sources import Sources
from skillhub.catalog.search.words import UNSPACED
from skillhub.parse.markdown import containing
from skillhub.regex import Regex
from skillhub.skill.links import leaves_root
from skillhub.skill.spec import spec_problems

# What each problem of a kind takes off the score, and the most that the kind can.
_COSTS = {
    "specification": (10, 30),
    "description": (20, 40),
    "broken-reference": (10, 30),
    "size": (10, 10),
    "instructions": (40, 40),
}
# The specification's advice.
_MOST_LINES, _MOST_TOKENS = 500, 5000
_FEWEST_DESCRIPTION_TOKENS, _FEWEST_BODY_TOKENS, _MOST_BROKEN = 12, 15, 20
_BYTES_PER_TOKEN = 4
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SAYS_WHEN = re.compile(
    r"(?i)\bwhen(?:ever)?\b|\btrigger(?:s|ed)?\b|\bactivates?\b"
    r"|\b(?:use[ds]?|invoke[ds]?|run|load|apply|useful|ideal|best|perfect|suitable)"
    r"(?: (?:this|it|only|proactively|skill|tool)){0,3}"
    r" (?:for|to|if|before|after|during|on|while)\b"
    r"|\bif (?:the |a )?(?:user|you)\b|\buse cases?\b"
    r"|\b(?:cuando|quando|wenn|lorsque|quand|когда)\b"
    r"|当.{1,80}时|适用|用于|触发|使用场景|时使用|場合|とき|時に|때|경우"
)
_OWN_FOLDERS = "scripts|references?|assets|templates|examples|resources|rules"
_PATH = Regex(rf"[\w.${{}}<>/~-]*\b(?:{_OWN_FOLDERS})/[\w./-]*\.[a-z][a-z0-9]{{0,4}}\b[*{{<]?")
_OWN_PATH = re.compile(
    rf"(?i)(?:\./|[$<{{]{{1,2}}(?:\w*skill[\w-]*|base_?dir)[>}}]{{0,2}}/)?"
    rf"((?:{_OWN_FOLDERS})/[\w./-]+)"
)
_MADE_UP = re.compile(r"(?i)\b(?:foo|bar|xxx|your|my|example|name|path|file|filename)[._/-]|\.\.\.")
_NOT_SHIPPED = re.compile(
    rb"(?i)\b(?:creat|sav|writ|generat|output|add|produc|stor)(?:e|es|ed|ing|s|ten)?\b"
    rb"|\be\.g\.|\bexamples?\b[:*]|\bif\b.{0,40}\b(?:exists?|present)|> ?$|-o $"
)


def tokens_in(text: str) -> int:
    """An estimate: tokenizers differ by a fifth or so."""
    unspaced = 0 if text.isascii() else len(_UNSPACED.findall(text))
    other_bytes = len(text.encode(errors="replace")) - 3 * unspaced
    return unspaced + math.ceil(other_bytes / _BYTES_PER_TOKEN)


def description_of(sources: Sources) -> str:
    frontmatter = sources.skill.frontmatter
    return f"{frontmatter.text('description')} {frontmatter.text('when_to_use')}".strip()


def quality_claims(sources: Sources, load_tokens: int) -> list[Claim]:
    """Only problems are claimed."""
    manifest = sources.manifest
    problems = [
        ("specification", message, manifest.offset_of(line - 1))
        for line, message in spec_problems(sources.skill)
    ]
    at_description = sources.key_offset("description")
    problems += [("description", fault, at_description) for fault in _description_faults(sources)]
    problems += [("broken-reference", *broken) for broken in broken_references(sources)]
    claims = [
        sources.claim(Aspect.QUALITY, kind, value, manifest, offset)
        for kind, value, offset in problems
    ]
    lines = manifest.data.count(b"\n")
    if lines > _MOST_LINES or load_tokens > _MOST_TOKENS:
        size = f"{lines:,} lines and about {load_tokens:,} tokens"
        advice = f"the specification advises under {_MOST_LINES} and {_MOST_TOKENS:,}"
        claims.append(sources.lack(Aspect.QUALITY, "size", f"{size}; {advice}"))
    elif load_tokens < _FEWEST_BODY_TOKENS:
        claims.append(sources.lack(Aspect.QUALITY, "instructions", "there are next to none"))
    return claims


def score_of(claims: list[Claim]) -> int:
    counts = Counter(claim.kind for claim in claims)
    return max(
        0, 100 - sum(min(n * _COSTS[kind][0], _COSTS[kind][1]) for kind, n in counts.items())
    )


def _description_faults(sources: Sources) -> Iterator[str]:
    description = description_of(sources)[:4000]
    if tokens_in(description) < _FEWEST_DESCRIPTION_TOKENS:
        yield "it is too short to choose the skill by"
    if not (_SAYS_WHEN.search(description) or sources.skill.frontmatter.text("when_to_use")):
        yield "it does not say when to use the skill"


def broken_references(sources: Sources) -> list[tuple[str, int]]:
    skill = sources.skill
    paths = {item.path for item in skill.files} | {link.path for link in skill.links}
    paths |= {gap.file for gap in skill.gaps}
    linked = tuple(f"{link.path}/" for link in skill.links)
    # A path may also be written from a subfolder, or name a folder.
    known = {
        "/".join(parts[start:end])
        for parts in (path.split("/")[:12] for path in paths)
        for end in range(1, len(parts) + 1)
        for start in range(end)
    }
    broken: dict[str, int] = {}
    for written, offset in _references(sources):
        path = posixpath.normpath(written)
        is_there = path in known or path in paths or path == "." or path.startswith(linked)
        if not (is_there or leaves_root(path) or _MADE_UP.search(path)):
            broken.setdefault(path, offset)
            if len(broken) == _MOST_BROKEN:
                break
    return list(broken.items())


def _references(sources: Sources) -> Iterator[tuple[str, int]]:
    """Links, and paths in the folders that skills have. Other paths are the reader's own files."""
    manifest = sources.manifest
    for link in manifest.outline.links:
        path = unquote(re.split(r"[#?]", link.content, maxsplit=1)[0])
        if re.fullmatch(r"[\w./ -]{1,200}\.\w{1,5}", path) and not path.startswith("www."):
            yield path, link.start
    for start, end in _PATH.spans(manifest.data, sources.body_start):
        found = _OWN_PATH.fullmatch(manifest.data[start:end].decode(errors="ignore"))
        before = manifest.data[max(0, start - 80) : start].rpartition(b"\n")[2]
        if not found or _NOT_SHIPPED.search(before) or containing(manifest.outline.links, start):
            continue
        fence = containing(manifest.outline.fences, start)
        if not fence or (found[1].startswith("scripts/") and fence.tag in ("", "bash", "sh")):
            yield found[1], start
