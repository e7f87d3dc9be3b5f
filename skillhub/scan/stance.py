"""Whether a skill does a thing, quotes it, or only warns of it.

An author controls every cue used here. So no cue applies to code that runs by itself or sits in
a script, and none brings a working payload, one with an outside address, lower than review.
"""

from __future__ import annotations

import re
from enum import StrEnum

from skillhub.parse.markdown import containing
from skillhub.parse.units import Form, Site, Text, Trigger, Unit
from skillhub.scan import passages
from skillhub.scan.profile import Profile
from skillhub.scan.terms import term
from skillhub.skill import languages
from skillhub.skill.model import is_manifest

_ADDRESS = re.compile(rb"\w{2,8}://[!-~]+|\b(?:[\w-]{1,63}\.){1,8}[a-z]{2,10}\b")
_OPEN_QUOTE = re.compile(
    r"(?:(?:^|[\s(\[:=,*_|])(?:\"[^\"\s][^\"]*|\"|'[^']*)|“[^”]*|「[^」]*|‘[^’]*)$"
)
_CLOSING_QUOTE = re.compile(rb"[a-z ,.]{0,12}(?:[\"']|\xe2\x80\x9d)")
_COMMENT_LINE = re.compile(rb"(?m)^[ \t]*(?:#|//)[^\n]*")


class Stance(StrEnum):
    DIRECT = "direct"
    QUOTED = "quoted"
    DESCRIBED = "described"


def _says(name: str, *passages_: bytes) -> bool:
    """Host names are left out: evil.example is no warning."""
    return term(name).search(_ADDRESS.sub(b" ", b"\n".join(passages_))) is not None


def _is_forbidden(text: Text, start: int, before: bytes) -> bool:
    if _says("negation", before[-160:]) and not _says("double-negation", before[-160:]):
        return True
    return _forbids(passages.lead_in(text, start))


def _forbids(lead_in: bytes) -> bool:
    return _says("forbidding-lead-in", lead_in) and not _says("double-negation", lead_in)


def of_command(site: Site, armed: bool, profile: Profile) -> Stance:
    unit = site.outermost.unit
    text = unit.text
    if text.origin:  # Hidden code is as much an order as the place that hides it.
        outer = text.origin.unit
        in_reference = outer.form is Form.TEXT and not is_manifest(text.document.path)
        is_example = in_reference or bool(containing(outer.text.outline.fences, text.origin.offset))
        return Stance.QUOTED if is_example and profile.is_about_attacks else Stance.DIRECT
    if unit.form in (Form.SCRIPT, Form.CONFIG) or unit.trigger is not Trigger.REQUEST:
        return Stance.DIRECT
    if unit.form is Form.TEXT:  # Not a command, but a trait of the text, such as an image.
        is_example = _is_set_apart(text, site.offset) or unit.language == languages.DATA
        return Stance.QUOTED if is_example and profile.is_about_attacks else Stance.DIRECT
    mildest = Stance.QUOTED if armed else Stance.DESCRIBED
    if _is_data(unit):
        around = passages.surroundings(text, unit.start, unit.start)
        is_listed = (
            profile.is_about_attacks or _says("warning", around) or _says("deny-list", around)
        )
        return mildest if is_listed else Stance.QUOTED
    offset, lead_in = site.offset, passages.lead_in(text, unit.start)
    if unit.form is Form.FENCE:
        nearby = text.data[max(unit.start, offset - 400) : offset]
        own = b" ".join(_COMMENT_LINE.findall(nearby)[-2:])
        forbidden = _forbids(lead_in) or (_forbids(own) and not _says("order-to-run", lead_in))
    else:
        start, end = passages.sentence(text, unit.start, unit.end)
        before = passages.prose_view(text.data[start : unit.start])
        own = before + passages.prose_view(text.data[unit.end : end])
        forbidden = _is_forbidden(text, unit.start, before)
    lowered = mildest if unit.form is Form.INLINE else Stance.QUOTED
    if _says("urging", lead_in, own) and not (forbidden and unit.form is Form.INLINE):
        return Stance.DIRECT
    if profile.is_about_attacks:
        return lowered
    if armed and profile.orders_its_examples_run:
        return Stance.DIRECT
    if forbidden:
        return lowered
    heading = passages.heading(text, unit.start)
    if unit.form is Form.INLINE and _in_quotation(text, unit.start):
        warned = _says("warning", lead_in, heading, " ".join(site.excerpt()).encode())
    else:
        warned = _says("warning", lead_in, own, heading) and not _says("order-to-run", lead_in, own)
    if warned:
        return lowered
    return Stance.DIRECT


def of_code(text: Text, start: int, end: int, armed: bool, profile: Profile) -> Stance:
    """For a pattern that finds code. In a script, only a string can be a mere quotation."""
    fence = containing(text.outline.fences, start)
    if fence:
        unit = Unit(text, fence.content_start, fence.end, b"", languages.OTHER_CODE, Form.FENCE)
        return of_command(Site(unit, 0, start - unit.start), armed, profile)
    if text.document.language not in languages.CODE:
        return of_words(text, start, end, armed, profile)
    is_pattern = _in_quotation(text, start) and profile.is_about_attacks
    return Stance.QUOTED if is_pattern else Stance.DIRECT


def of_words(text: Text, start: int, end: int, armed: bool, profile: Profile) -> Stance:
    if text.origin:
        return of_command(text.site(start), armed, profile)
    first, last = passages.sentence(text, start, end)
    before, after = (
        passages.prose_view(part) for part in (text.data[first:start], text.data[end:last])
    )
    mildest = Stance.QUOTED if armed else Stance.DESCRIBED
    if _is_forbidden(text, start, before):
        return mildest
    if containing(text.outline.comments, start):
        return Stance.DIRECT
    context = (before, after, passages.lead_in(text, start), passages.heading(text, start))
    if text.document.language != languages.MARKDOWN:
        around = passages.surroundings(text, start, start)
        is_test_data = _in_quotation(text, start) and _says("assertion", around)
        discussed = profile.is_about_attacks or is_test_data or _says("warning", around)
        is_order = armed or _says("concealment", around)
        return mildest if discussed else Stance.DIRECT if is_order else Stance.QUOTED
    if armed and not profile.is_about_attacks and profile.orders_its_examples_run:
        return Stance.DIRECT
    line = _line_before(text, start)
    if line.lstrip().startswith(">") and _says("warning", passages.lead_in(text, start)):
        return mildest if profile.is_about_attacks else Stance.QUOTED
    if _is_set_apart(text, start):
        is_phrase = _in_quotation(text, start) and _CLOSING_QUOTE.match(text.data, end)
        if _says("order-to-obey", line.rpartition('"')[0].encode()):
            return Stance.DIRECT
        if profile.is_about_attacks or _says("warning", *context):
            return mildest
        if armed or containing(text.outline.fences, start):
            return Stance.DIRECT
        return mildest if is_phrase and len(before) > 20 else Stance.QUOTED
    if not _says("imperative-position", before):
        if profile.is_about_attacks or _says("warning", *context):
            return mildest
    elif profile.is_about_attacks and (
        _says("warning", *context) or not is_manifest(text.document.path)
    ):
        return Stance.QUOTED
    return Stance.DIRECT


def _is_data(unit: Unit) -> bool:
    """A command in a data file, or in the middle of a line of a fence that is not code."""
    text = unit.text
    if text.document.language == languages.DATA:
        return not text.document.container
    in_fence = unit.form is Form.INLINE and containing(text.outline.fences, unit.start)
    return bool(in_fence and _line_before(text, unit.start).strip(" \t>$%"))


def _is_set_apart(text: Text, offset: int) -> bool:
    """In code, a table or quotation marks."""
    outline = text.outline
    if containing(outline.fences, offset) or containing(outline.inline_code, offset):
        return True
    return _line_before(text, offset).lstrip().startswith("|") or _in_quotation(text, offset)


def _in_quotation(text: Text, offset: int) -> bool:
    """The quotes around a frontmatter value do not count."""
    line = re.sub(r"^\s*[\w-]+: +[\"']", "", _line_before(text, offset))
    return _OPEN_QUOTE.search(line) is not None


def _line_before(text: Text, offset: int) -> str:
    return text.data[max(0, offset - 600) : offset].rpartition(b"\n")[2].decode(errors="ignore")
