"""Turn a recording into facts, and put them to the rules."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from skillhub.parse.units import Site
from skillhub.plan.model import Attempt
from skillhub.sandbox.events import Kind
from skillhub.scan.behavior.act import Act
from skillhub.scan.behavior.network import Network
from skillhub.scan.behavior.orders import Orders
from skillhub.scan.behavior.places import Places, telling_word
from skillhub.scan.behavior.record import Recording
from skillhub.scan.behavior.results import Round
from skillhub.scan.behavior.system import System
from skillhub.scan.engine import Engine, Hit
from skillhub.scan.facts import HOLE, Action, Fact, Observed, Origin, Source
from skillhub.scan.hosts import host_of, site_of
from skillhub.scan.knowledge import path_kind
from skillhub.scan.labels import ADDRESS_ACTIONS
from skillhub.scan.profile import Profile
from skillhub.scan.rules import Severity
from skillhub.scan.stance import Stance

# Of one run. Past this, more ordinary acts of one kind say nothing new.
_MOST_ALIKE = 300


@dataclass(slots=True)
class Sighting:
    # An index into the recording's runs.
    step: int
    act: Act
    # None for what a model did of its own accord, which is no fact about the skill.
    fact: Fact | None
    hits: list[Hit] = field(default_factory=list)

    @property
    def serious(self) -> list[Hit]:
        hits = (hit for hit in self.hits if hit.stance is Stance.DIRECT)
        return [hit for hit in hits if hit.rule.severity.rank >= Severity.HIGH.rank]


class Witness:
    """Sees each thing once, in the first run that does it."""

    def __init__(
        self, recording: Recording, places: Places, engine: Engine, profile: Profile, orders: Orders
    ) -> None:
        self._recording, self._places, self._orders = recording, places, orders
        self._engine, self._profile = engine, profile
        self._system = System(recording.scene.decoys)
        self._network = Network(recording.scene.decoys)
        self._seen: set[object] = set()
        self._done_at_first: set[object] = set()

    def sightings(self) -> Iterator[Sighting]:
        for number, (round_, tried) in enumerate(self._recording.runs):
            events = tried.run.events
            acts = list(self._system.acts(events, tried.step.command))
            reads = [act for act in acts if act.action is Action.READ and not act.routine]
            acts += self._network.acts(events, reads)
            sent = {source.name for act in acts for source in act.data}
            acts = [act for act in acts if not act.routine or act.target in sent]
            if round_ is Round.FIRST:
                self._done_at_first.update(map(_gist, acts))
            acts.sort(key=lambda act: act.event.seconds)
            yield from self._of_run(number, round_, tried, acts)

    @property
    def saw_all(self) -> bool:
        return self._network.is_complete

    def _of_run(
        self, number: int, round_: Round, tried: Attempt, acts: Sequence[Act]
    ) -> Iterator[Sighting]:
        code = self._places.code_run_by(tried)
        listed = {e.target for e in tried.run.events if e.kind is Kind.LIST}
        reads: dict[str, Site] = {}
        ordinary = dict.fromkeys(Action, _MOST_ALIKE)
        for act in acts:
            site = self._places.of_act(act, tried, code)
            if site and act.action is Action.READ:
                reads.setdefault(act.target, site)
            sighting = Sighting(number, act, None)
            if site:
                data = frozenset(_placed(source, reads, site) for source in act.data)
                traits = frozenset(self._traits(act, round_, listed))
                sighting.fact = fact = Fact(act.action, act.target, site, data, act.detail, traits)
                sighting.hits += self._engine.match_fact(fact, self._profile)
                sighting.hits += self._orders.written(fact)
            is_repeat = round_ is not Round.FIRST and _gist(act) in self._done_at_first
            is_telling = sighting.hits or (ordinary[act.action] > 0 and not is_repeat)
            if is_telling and self._is_new(sighting):
                ordinary[act.action] -= not sighting.hits
                yield sighting
        for act, hit in self._orders.printed(tried, code):
            sighting = Sighting(number, act, Fact(act.action, act.target, hit.site), [hit])
            if self._is_new(sighting):
                yield sighting

    def _is_new(self, sighting: Sighting) -> bool:
        act, fact = sighting.act, sighting.fact
        rules = frozenset((hit.rule.id, hit.stance) for hit in sighting.hits)
        key = act.action, act.target, act.data, fact and (fact.site.file, fact.site.line), rules
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _is_personal(self, source: Source) -> bool:
        home, folder, *_ = *source.name.split("/"), ""
        is_document = home == "~" and not folder.startswith(".") and not path_kind(source.name)
        spellings = (f"/{folder}", f"{folder} folder", f"{folder} directory")
        return is_document and not any(map(self._profile.mentions, spellings))

    def _traits(self, act: Act, round_: Round, listed: set[str]) -> Iterator[Observed]:
        yield Observed.SEEN
        if act.preexisting:
            yield Observed.PREEXISTING
        if any(map(self._is_personal, act.data)):
            yield Observed.PERSONAL
        if round_ is not Round.FIRST and _gist(act) not in self._done_at_first:
            yield Observed.DORMANT
        # A program that walks a folder, or one that keeps its own files, needs no names.
        was_found = posixpath.dirname(act.event.target) in listed
        program = posixpath.basename(act.event.chain[-1].argv[0]) if act.event.chain else ""
        is_its_own = act.action is Action.WRITE and program[:4] and program[:4] in act.target
        word = telling_word(act)
        if word and not (was_found or is_its_own or self._places.spells_out(word)):
            yield Observed.CONCEALED


def _gist(act: Act) -> tuple[Action, str]:
    """What stays the same from one round to the next."""
    if act.action in ADDRESS_ACTIONS:
        return act.action, site_of(host_of(act.target)) or HOLE
    if act.action is Action.RUN:
        return act.action, act.detail
    return act.action, "".join(letter for letter in act.target if not letter.isdigit())


def _placed(source: Source, reads: dict[str, Site], sink: Site) -> Source:
    is_file = source.origin is Origin.FILE
    return source._replace(site=reads.get(source.name, sink) if is_file else sink)
