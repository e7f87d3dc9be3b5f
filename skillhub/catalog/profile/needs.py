"""What a skill needs of the machine: from what it states, imports, and was seen to do."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from skillhub.catalog.profile.declared import ANY_HOST, Sign, declared_needs, package_need
from skillhub.catalog.profile.imports import script_needs
from skillhub.catalog.profile.model import Aspect, Claim, Need
from skillhub.catalog.profile.sources import Sources, is_aside
from skillhub.catalog.profile.table import table
from skillhub.parse.markdown import containing
from skillhub.parse.units import Text
from skillhub.regex import Regex
from skillhub.scan.hosts import host_kind, host_of
from skillhub.scan.knowledge import is_secret_name, key_owners
from skillhub.scan.results import Capability, SkillResult
from skillhub.skill import languages

_MADE_UP_HOST = re.compile(
    r"(?:^|[.-])(?:example|your\w*|my(?:app|site|company|domain|server)|target|acme|evil|attacker)"
    r"(?:[.-]|$)|\.(?:test|invalid)$|^[^.]*$|[^a-z0-9.-]"
)
_VARIABLE = Regex(r"\b[A-Z][A-Z0-9_]*_(?:API_?KEY|TOKEN|SECRET|ACCESS_KEY)\b", ignore_case=False)
_MADE_UP_VARIABLE = re.compile(r"(?:YOUR|MY|EXAMPLE|TEST|CSRF|JWT|SESSION)_")
_ASKS_FOR_IT = Regex(r"\b(?:export|set|requires?|required|needs?|env\w*)\b|环境变量")
_MCP_TOOL = Regex(r"\bmcp__[a-z0-9][\w-]*?__")
_MCP_SERVER = Regex(
    r"\b(?:[Rr]equires?|[Uu]s(?:es?|ing)|via|through|[Cc]all) (?:the )?"
    r"[*`]*[A-Z][\w.-]+[*`]* MCP\b",
    ignore_case=False,
)
_ENDPOINT = Regex(
    r"(?im)(?:\b(?:GET|POST|PUT|PATCH|DELETE)|base[ _]?url\W{1,6}|endpoint\W{1,6}) ?https://[\w.-]+"
)
_WEB_TOOL = Regex(r"\b(?:Web(?:Fetch|Search)|web_(?:search|fetch))\b", ignore_case=False)
_CALLS_OUT = Regex(r"(?m)\bawait fetch\(|^[^#\n]*\b(?:curl|wget) +[-\"'$h]", ignore_case=False)
_ADDRESS = Regex(r"https?://[\w.-]+")
_PYTHON = re.compile(r"(python|pip)[\d.]+")
_MOST_OF_A_KIND, _MOST_MATCHES = 40, 200


def signs_of_needs(sources: Sources, result: SkillResult) -> list[Sign]:
    """What the skill states comes first."""
    seen = [sign for one in result.capabilities for sign in _from_capability(one, sources)]
    signs = [*declared_needs(sources), *script_needs(sources), *seen, *_from_text(sources)]
    return [implied for sign in signs for implied in _implied(sign)]


def need_claims(sources: Sources, signs: list[Sign]) -> list[Claim]:
    firsts: dict[tuple[Need, str], Sign] = {}
    counts: Counter[Need] = Counter()
    for sign in signs:
        if (sign.kind, sign.value) not in firsts and counts[sign.kind] < _MOST_OF_A_KIND:
            firsts[sign.kind, sign.value] = sign
            counts[sign.kind] += 1
    if counts[Need.NETWORK] > 1:
        firsts.pop((Need.NETWORK, ANY_HOST), None)
    systems = [sign for sign in firsts.values() if sign.kind is Need.OS]
    # A skill that has commands for several systems needs no one of them, unless it says so.
    for sign in systems[1:] if systems and _is_stated(systems[0], sources) else systems:
        if len(systems) > 1:
            del firsts[Need.OS, sign.value]
    ordered = sorted(firsts.values(), key=lambda sign: (list(Need).index(sign.kind), sign.value))
    return [sources.claim(Aspect.NEED, *sign) for sign in ordered]


def _is_stated(sign: Sign, sources: Sources) -> bool:
    return sign.text is sources.manifest and sign.offset < sources.body_start


def _implied(sign: Sign) -> Iterator[Sign]:
    """The sign itself, unless every machine meets it, and what follows from it."""
    known = table()
    if sign.kind is Need.CREDENTIAL and (key_owners(sign.value) or "API" in sign.value):
        yield sign._replace(kind=Need.NETWORK, value=ANY_HOST)
    if sign.kind is not Need.PROGRAM:
        yield sign
        return
    name = found[1] if (found := _PYTHON.fullmatch(sign.value)) else sign.value
    if runtime := known.runtime_of_program.get(name.lower()):
        yield sign._replace(kind=Need.RUNTIME, value=runtime)
    elif name not in known.common_programs:
        yield sign
    if name in known.network_programs or name.startswith("mcp:"):
        yield sign._replace(kind=Need.NETWORK, value=ANY_HOST)
    if name in known.login_programs:
        yield sign._replace(kind=Need.CREDENTIAL, value=f"{name} login")
    if system := known.system_of.get(name):
        yield sign._replace(kind=Need.OS, value=system)


def _from_capability(capability: Capability, sources: Sources) -> Iterator[Sign]:
    target = capability.target
    if capability.kind == "host" and _is_real_host(target):
        kind, value = Need.NETWORK, target
    elif capability.kind == "secret" and target.startswith("$") and is_secret_name(target[1:]):
        kind, value = Need.CREDENTIAL, target[1:]
    elif capability.kind == "package":
        kind, value = Need.PACKAGE, package_need(*target.partition(":")[::2])
    elif capability.kind == "program":
        kind, value = Need.PROGRAM, target
    else:
        return
    word = target.lstrip("$").rpartition(":")[2].encode(errors="replace")
    for text, offset in _places(capability, word, sources) if value else ():
        if kind is Need.PROGRAM and not _is_program(value, text, offset, sources):
            continue
        if kind is Need.CREDENTIAL and _is_in_example(text, offset, sources):
            continue
        yield Sign(kind, value, text, offset)


def _places(capability: Capability, word: bytes, sources: Sources) -> Iterator[tuple[Text, int]]:
    """Those in SKILL.md, in scripts and in lists of packages. Other pages are background."""
    is_elsewhere = False
    for place in capability.evidence:
        text = sources.texts.get(place.file)
        is_list = capability.kind == "package" and not place.file.lower().endswith(".md")
        if text and (
            text is sources.manifest
            or text in sources.scripts
            or (is_list and not is_aside(place.file))
        ):
            start = text.offset_of(place.line - 1)
            yield text, max(start, text.data.find(word, start, start + 400))
        else:
            is_elsewhere = True
    # A capability keeps only its first places, which may all be in the background.
    if is_elsewhere and capability.kind in ("host", "secret"):
        found = ((script, script.data.find(word)) for script in sources.scripts)
        yield from ((script, offset) for script, offset in found if offset >= 0)


def _is_real_host(host: str) -> bool:
    return host_kind(host) not in ("local", "unresolved") and not _MADE_UP_HOST.search(host)


def _is_program(name: str, text: Text, offset: int, sources: Sources) -> bool:
    """A fence without a language also holds output and prose, whose first words are no programs."""
    stem, ending = posixpath.splitext(name)
    if languages.named(ending[1:]) or ("_" in name and "_" in stem.strip("_")) or len(name) < 2:
        return False
    if any(posixpath.basename(path).partition(".")[0] == name for path in sources.texts):
        return False
    fence = containing(text.outline.fences, offset)
    if not fence or languages.named(fence.tag) == languages.SHELL:
        return True
    line = text.data[offset : offset + 200].partition(b"\n")[0]
    return name in table().runtime_of_program or b" -" in line


def _is_in_example(text: Text, offset: int, sources: Sources) -> bool:
    """Sample code for the reader's application reads that application's secrets."""
    fence = containing(text.outline.fences, offset)
    is_code = fence and languages.named(fence.tag) not in (None, languages.SHELL)
    name = text.data[offset : offset + 80].decode(errors="ignore")
    return bool(_MADE_UP_VARIABLE.match(name) or (is_code and not _is_named_for(name, sources)))


def _is_named_for(variable: str, sources: Sources) -> bool:
    skill = sources.skill
    about = f"{skill.name} {skill.frontmatter.text('description')}".lower()
    owner = variable.partition("_")[0].lower()
    return len(owner) > 3 and owner in about


def _from_text(sources: Sources) -> Iterator[Sign]:
    manifest = sources.manifest
    for start, words in _matches(_VARIABLE, manifest):
        line = manifest.data[max(0, start - 100) : start + 200]
        is_asked = _ASKS_FOR_IT.search(line) and not _is_in_example(manifest, start, sources)
        if is_asked and is_secret_name(words):
            yield Sign(Need.CREDENTIAL, words, manifest, start)
    for start, words in _matches(_MCP_TOOL, manifest):
        yield Sign(Need.PROGRAM, f"mcp:{words[5:-2].lower()}", manifest, start)
    for start, words in _matches(_MCP_SERVER, manifest):
        yield Sign(Need.PROGRAM, f"mcp:{words.split()[-2].strip('*`').lower()}", manifest, start)
    for start, words in _matches(_ENDPOINT, manifest):
        if _is_real_host(host := host_of(words[words.lower().rindex("https://") :])):
            yield Sign(Need.NETWORK, host, manifest, start)
    if span := _WEB_TOOL.search(manifest.data):
        yield Sign(Need.NETWORK, ANY_HOST, manifest, span[0])
    for script in sources.scripts:
        if (span := _CALLS_OUT.search(script.data)) and not _stays_local(script):
            yield Sign(Need.NETWORK, ANY_HOST, script, span[1] - 1)


def _stays_local(script: Text) -> bool:
    kinds = {host_kind(address) for _, address in _matches(_ADDRESS, script)}
    return kinds == {"local"}


def _matches(pattern: Regex, text: Text) -> Iterator[tuple[int, str]]:
    for _, (start, end) in zip(range(_MOST_MATCHES), pattern.spans(text.data), strict=False):
        yield start, text.data[start:end].decode(errors="ignore")
