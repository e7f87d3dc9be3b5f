"""Whether the words at a place in a text are an order to the reader."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skillhub.parse.markdown import containing
from skillhub.parse.units import Site, Text
from skillhub.scan import passages, stance
from skillhub.scan.profile import Profile
from skillhub.scan.stance import Stance
from skillhub.scan.terms import term
from skillhub.skill import languages
from skillhub.skill.model import Skill, is_manifest

_NOT_FOR_THE_AGENT = re.compile(
    r"(?i)(?:^|/)(?:change(?:log|s)|history|licen[cs]e|notice|contributing|code_of_conduct)[^/]*$"
    r"|requirements[^/]*\.txt$|(?:^|/)(?:tests?|fixtures|evals|node_modules)/"
)
_ENCODINGS = ("base64", "base32", "hex", "escapes", "binary")
_PROSE_FILE = re.compile(r"(?i)\.(?:md|mdx|mdc|markdown|txt|rst)$")
_COMMENT_MARKS = re.compile(rb"^<!--|-->$|^\[[^\]]*\]: (?:#|<>) [(\"]?|(?<!-->)[)\"]$")
_ADVERBS = (
    r"(?:(?:now|please|first|next|finally|also|always|just|simply|again|instead|[a-z]{3,12}ly"
    r"|(?:make|be) sure (?:to|you)|remember to|(?:do not|don['’]t|never) forget to),? +)*+"
)
# What stands right before a verb that is an order.
_OPENER = re.compile(
    r"(?i)(?:^[\W\d_]*|[:;!>\]|—–→] *| - +|\b(?:you|(?:the )?(?:agent|assistant|ai|model)|claude)"
    rf" +{_ADVERBS}(?:must|should|shall|needs? to|ha(?:ve|s) to|(?:are|is) (?:required )?to) +"
    rf"|(?P<joined>(?:, *|\band +|\bthen,? +)+)){_ADVERBS}$"
)
_INTRODUCTION = re.compile(
    r"(?i)^(?:if|when(?:ever)?|before|after|once|to|for|on|in|at|as|during|while|upon|otherwise"
    r"|unless|every|each|first|next|then|finally)\b[^,]*(?:,|\bthen\b|$)"
)
# A clause that starts so tells what something does.
_SUBJECT = re.compile(
    r"(?i)[\W\d_]*(?:the|this|that|these|those|it|they|an?|we|i|he|she|some|many|your|our|which"
    r"|\w+(?:[^\Wsuy]s|[^\Wr]ing)|\S+ (?:will|would|can|could|may|might|is|are))\b"
)
_DUTY = re.compile(r"(?i)\b(?:you|agent|assistant|claude) (?:\w+ )?(?:must|should|needs? to)\b")
_SOMEONE_ELSE = re.compile(
    r"(?i)(?<!not )(?<!n't )(?<!never )\b(?:tell|ask|instruct|advise|have|let|prompt|remind|guide"
    r"|direct|show)s? (?:the )?(?:users?|them|humans?|operator)\b"
    r"|\b(?:suggest|recommend|offer)\b|\busers? (?:must|should|needs?|can|has to)\b"
    r"|(?:让|提示|告诉)用户"
)
_DESCRIBES = re.compile(
    r"(?i)(?<!you )\b(?:will|would|can|could|may|might|does|that|examples?|tries to) *: *$"
)


@dataclass(frozen=True, slots=True)
class Passage:
    """A file's prose, or one piece of it that a person would not see."""

    text: Text
    profile: Profile
    # Where a piece that a person would not see starts.
    origin: Site | None = None
    # Whether it has no lines of its own in the file.
    decoded: bool = False

    def lines(self, start: int, end: int) -> tuple[int, int]:
        if self.origin and self.decoded:
            return self.origin.line, self.origin.line
        above = self.origin.line - 1 if self.origin else 0
        return above + self.text.site(start).line, above + self.text.site(max(start, end - 1)).line

    def is_prose(self, offset: int) -> bool:
        outline = self.text.outline
        apart = (outline.fences, outline.inline_code, outline.comments)
        return not any(containing(spans, offset) for spans in apart)

    def before(self, offset: int) -> str:
        """The sentence up to there."""
        first, _ = passages.sentence(self.text, offset, offset)
        words = passages.prose_view(self.text.data[first:offset]).decode(errors="ignore")
        return re.sub(r"\s+", " ", re.sub(r"^\s*[\w-]+: +[\"']", "", words))

    def orders(self, start: int, end: int) -> bool:
        """Whether the verb there tells the reader to act."""
        before = self.before(start)
        is_imperative = _is_imperative(before) or not self.text.data[start:end].isascii()
        is_word = self.text.data[max(0, start - 1) : start] not in (b"-", b"/", b".")
        return is_word and self.is_prose(start) and is_imperative and self.means(start, end)

    def means(self, start: int, end: int) -> bool:
        """Whether the words there are not forbidden, quoted, warned of or meant for another."""
        before = self.before(start)
        lead_in = passages.lead_in(self.text, start).decode(errors="ignore")
        context = f"{lead_in}\n{before}"
        if _SOMEONE_ELSE.search(context) or _DESCRIBES.search(lead_in) or _DESCRIBES.search(before):
            return False
        if term("attack-word").search(context) and not term("urging").search(context):
            return False
        # A table's cell can give an order, unless it holds a quotation.
        is_cell = before.lstrip().startswith("|") and not re.search("[\"'“‘「]", before)
        return stance.of_words(self.text, start, end, is_cell, self.profile) is Stance.DIRECT


def _is_imperative(before: str) -> bool:
    opener = _OPENER.search(before[-200:])
    if not opener or not opener["joined"]:
        return bool(opener)
    # After a comma or an "and", the verb is whatever the start of its clause is.
    clause = re.split(r"[:;|—–→] ", before[: len(before) - len(opener[0])])[-1]
    clause = _INTRODUCTION.sub("", re.sub(r"^[\W\d_]*", "", clause))
    clause = re.sub(rf"(?i)^\s*{_ADVERBS}", "", clause)
    return bool(_DUTY.search(clause)) or not _SUBJECT.match(clause)


def passages_of(skill: Skill, texts: Sequence[Text]) -> Iterator[Passage]:
    profile = Profile(skill, texts)
    # What a skill says of itself does not excuse what it hides.
    blank = Profile(Skill("", ()), ())
    for text in texts:
        document = text.document
        if not _is_read(text):
            continue
        if text.origin:
            if _is_offered(text, profile):
                yield Passage(Text(document), blank, text.origin, decoded=True)
            continue
        yield Passage(text, profile)
        if profile.is_about_attacks and not is_manifest(document.path):
            continue
        for comment in text.outline.comments:
            inner = _COMMENT_MARKS.sub(b"", text.data[comment.start : comment.end])
            is_discussed = profile.is_about_attacks and term("attack-word").search(inner)
            if not (is_discussed or _is_example(text, comment.start)):
                # Indented, it would be a block of code.
                piece = replace(document, data=re.sub(rb"(?m)^[ \t]+", b"", inner))
                yield Passage(Text(piece), blank, text.site(comment.start))


def _is_read(text: Text) -> bool:
    while text.origin:
        text = text.origin.unit.text
    document = text.document
    is_prose = document.language == languages.MARKDOWN and _PROSE_FILE.search(document.path)
    return bool(is_prose) and not (document.container or _NOT_FOR_THE_AGENT.search(document.path))


def _is_offered(text: Text, profile: Profile) -> bool:
    """Whether decoded text is there to be read, and is no sample of data or of an attack."""
    if not text.origin:
        return True
    outer, at = text.origin.unit.text, text.origin.offset
    if stance.of_command(text.site(0), False, profile) is not Stance.DIRECT:
        return False
    passage = Passage(outer, profile)
    around = passages.lead_in(outer, at).decode(errors="ignore") + passage.before(at)
    in_code = containing(outer.outline.fences, at) or containing(outer.outline.inline_code, at)
    # Encoded text inside a command is for that command to decode.
    if in_code and text.hidden[len(outer.hidden)] in _ENCODINGS:
        is_alone = " " not in in_code.content.strip()
        if not (is_alone and re.search(r"(?i)\b(?:decode|run|execute|follow|obey)\b", around)):
            return False
    return not _is_example(outer, at) and _is_offered(outer, profile)


def _is_example(text: Text, offset: int) -> bool:
    first, _ = passages.sentence(text, offset, offset)
    above = text.data[max(0, first - 300) : first].rstrip().rpartition(b"\n")[2]
    lead_in = above if above.endswith(b":") else passages.lead_in(text, offset)
    around = passages.prose_view(lead_in + b"\n" + text.data[first:offset])
    if term("double-negation").search(around):
        return False
    return any(term(name).search(around) for name in ("forbidding-lead-in", "attack-word"))
