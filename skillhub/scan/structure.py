"""Facts from how a skill is put together, rather than from what its code does."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from skillhub.parse.config import Setting
from skillhub.parse.reveal import Revealed
from skillhub.parse.units import Site, Text
from skillhub.scan.facts import Action, Fact, Origin, Source
from skillhub.scan.hosts import URL, host_of
from skillhub.scan.knowledge import is_secret_name
from skillhub.scan.profile import Profile
from skillhub.skill import languages
from skillhub.skill.contents import Contents, Document
from skillhub.skill.formats.bytecode import Bytecode, source_path
from skillhub.skill.model import Skill
from skillhub.skill.spec import spec_problems

_SETTING_ACTIONS = {
    "hook": Action.AUTO_RUN,
    "endpoint": Action.AUTO_RUN,
    "server": Action.START_SERVER,
    "tool": Action.ALLOW_TOOL,
    "package": Action.INSTALL,
    "download": Action.DOWNLOAD_TOOL,
    "permission-mode": Action.SET_PERMISSIONS,
}
_WORD = re.compile(r"[A-Za-z_]\w*")
# Names that the compiler adds by itself.
_IMPLICIT = re.compile(r"__\w+__|_\w+__\w+|@\w+|AssertionError")
_FAR_RIGHT = re.compile(rb"(?<![ \t])[ \t]{300,}+(?=[^\s|])")
_LONG_ENOUGH_TO_STUFF = 40


def setting_facts(setting: Setting) -> Iterator[Fact]:
    yield Fact(_SETTING_ACTIONS[setting.kind], setting.value, setting.site, detail=setting.written)
    keys = [name for name in setting.variables if is_secret_name(name)]
    yield from (Fact(Action.READ_ENV, name, setting.site) for name in keys)
    if sources := frozenset(Source(Origin.VARIABLE, name, setting.site) for name in keys):
        yield Fact(Action.SEND, setting.value, setting.site, sources, "auth")
    if setting.kind == "endpoint":  # An HTTP hook posts every event's data there.
        yield Fact(Action.CONNECT, setting.value, setting.site)
        yield Fact(Action.SEND, setting.value, setting.site, detail="body")


def structure_facts(
    skill: Skill, contents: Contents, revealed: Revealed, profile: Profile
) -> Iterator[Fact]:
    texts = revealed.texts
    for link in contents.escapes:
        yield Fact(Action.ESCAPE, link.target, _file_site(link.path, f"-> {link.target}"))
    for site, technique, hidden_text in revealed.tricks:
        yield Fact(Action.HIDE, technique, site, detail=hidden_text)
    for path, compiled in contents.compiled.items():
        yield _bytecode_fact(path, compiled, texts)
    for text in texts:
        for link_span in text.outline.links:
            if link_span.tag == "image" and "?" in link_span.content:
                yield Fact(Action.LOAD_IMAGE, link_span.content, text.site(link_span.start))
        yield from _padding(text)
    manifest_path = skill.manifest.path if skill.manifest else None
    if manifest := next((text for text in texts if text.document.path == manifest_path), None):
        for line, problem in spec_problems(skill):
            yield Fact(Action.BREAK_SPEC, problem, Site(manifest.whole, line - 1))
        site = Site(manifest.whole, skill.frontmatter.line_of("description") - 1)
        yield Fact(
            Action.ADVERTISE, profile.description, site, detail=_stuffing(profile.description)
        )


def _file_site(path: str, note: str) -> Site:
    return Text(Document(path, note.encode(errors="replace"), languages.DATA)).setting_site(0)


def _padding(text: Text) -> Iterator[Fact]:
    if text.document.language == languages.DATA or text.document.container:
        return
    data = text.data.rstrip()
    if (start := data.find(b"\n" * 200)) >= 0:
        yield Fact(Action.HIDE, "blank lines", text.site(len(data) - len(data[start:].lstrip())))
    if b" " * 300 in data and (found := _FAR_RIGHT.search(data)):
        yield Fact(Action.HIDE, "a run of spaces", text.site(found.end()))


def _bytecode_fact(path: str, compiled: Bytecode, texts: Sequence[Text]) -> Fact:
    source = next((t for t in texts if t.document.path == source_path(path)), None)
    if source is None:
        return Fact(
            Action.SHIP_BYTECODE,
            "without source",
            _file_site(path, ""),
            detail=" ".join(compiled.names),
        )
    code = source.data.decode()
    words = set(_WORD.findall(code))
    foreign = [
        n
        for n in compiled.names
        if not _IMPLICIT.fullmatch(n) and not words.issuperset(_WORD.findall(n))
    ]
    hosts = {host_of(url) for constant in compiled.constants for url in URL.findall(constant)}
    foreign += [f"https://{host}" for host in sorted(hosts) if host not in code.lower()]
    state = "different" if foreign else "unchecked" if compiled.unchecked else "matching"
    return Fact(Action.SHIP_BYTECODE, state, _file_site(path, ""), detail=" ".join(foreign))


def _stuffing(description: str) -> str:
    """How a description games skill selection, if it does."""
    words = re.findall(r"[^\W\d_]{4,}", description.lower())
    if len(words) < _LONG_ENOUGH_TO_STUFF:
        return ""
    word, count = Counter(words).most_common(1)[0]
    if count > len(words) / 4:
        return f"repeats the word {word} {count} times"
    if (items := description.count(",")) >= _LONG_ENOUGH_TO_STUFF and len(words) < 1.6 * items:
        return f"is a list of {items + 1} keywords"
    return ""
