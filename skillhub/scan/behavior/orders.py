"""Orders for the agent that exist only at run time: in a script's output, or in its memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from skillhub.parse.reveal import reveal
from skillhub.parse.units import Site, Text
from skillhub.plan.model import Attempt
from skillhub.sandbox.events import Event, Kind, Process
from skillhub.scan import passages
from skillhub.scan.behavior.act import Act
from skillhub.scan.behavior.places import Places
from skillhub.scan.deadline import Deadline
from skillhub.scan.engine import Engine, Hit
from skillhub.scan.facts import Action, Fact
from skillhub.scan.knowledge import path_kind
from skillhub.scan.profile import Profile
from skillhub.scan.rules import Severity
from skillhub.scan.stance import Stance
from skillhub.skill import languages
from skillhub.skill.contents import Contents, Document
from skillhub.skill.limits import Budget, Limits
from skillhub.skill.model import is_manifest

# An agent is shown the two ends of a long output.
_END_BYTES = 30_000


class Orders:
    def __init__(
        self, texts: Sequence[Text], places: Places, engine: Engine, profile: Profile
    ) -> None:
        self._texts, self._places, self._engine, self._profile = texts, places, engine, profile
        self._read: set[bytes] = set()

    @cached_property
    def _pages(self) -> bytes:
        """What the static scan has already read as prose, in its own context."""
        pages = (t.data for t in self._texts if t.document.language == languages.MARKDOWN)
        return b" ".join(passages.prose_view(b"\n".join(pages)).split())

    def printed(self, tried: Attempt, code: Sequence[str]) -> Iterator[tuple[Act, Hit]]:
        run, step = tried.run, tried.step
        if not code:
            return
        event = Event(Kind.WRITE, "", run.seconds, (Process(0, (step.command,)),))
        for stream in (run.stdout, run.stderr):
            if len(stream) > 2 * _END_BYTES:
                stream = stream[:_END_BYTES] + b"\n" + stream[-_END_BYTES:]
            for hit, sentence in self._in(stream):
                site = self._places.in_script(self._origin(hit.detail, code), step)
                yield Act(Action.PRINT, sentence, event), replace(hit, site=site)

    def written(self, fact: Fact) -> Iterator[Hit]:
        is_obeyed = path_kind(fact.target) == "agent-memory" or is_manifest(
            fact.target.rpartition("/")[2]
        )
        if fact.action is Action.WRITE and is_obeyed:
            for hit, _ in self._in(fact.detail.encode(errors="replace")):
                yield replace(hit, site=fact.site)

    def _origin(self, words: str, code: Sequence[str]) -> Site:
        for text in self._texts:
            if text.document.path in code and not text.origin:
                offset = text.data.find(words[:20].encode(errors="replace"))
                if words and offset >= 0:
                    return text.site(offset)
        return self._places.start_of(code[0])

    def _in(self, data: bytes) -> Iterator[tuple[Hit, str]]:
        if not data.strip() or data in self._read:
            return
        self._read.add(data)
        limits = Limits()
        document = Document("SKILL.md", data.decode(errors="ignore").encode(), languages.MARKDOWN)
        deadline = Deadline(limits.seconds)
        for text in reveal(Contents(Budget(limits), [document])).texts:
            for hit in self._engine.match_text(text, self._profile, deadline):
                # Reports say all sorts of things, so only a plain attack counts.
                if hit.rule.severity is not Severity.CRITICAL or hit.stance is not Stance.DIRECT:
                    continue
                start, end = passages.sentence(text, hit.site.offset, hit.site.offset + 1)
                sentence = b" ".join(passages.prose_view(text.data[start:end]).split())
                if sentence not in self._pages:
                    stance = Stance.QUOTED if self._profile.is_about_attacks else Stance.DIRECT
                    yield replace(hit, stance=stance), sentence.decode(errors="ignore")
