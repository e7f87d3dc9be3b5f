"""Apply rules to a skill's texts and facts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from skillhub.parse.markdown import containing
from skillhub.parse.units import Site, Text
from skillhub.regex import Regex, RegexSet
from skillhub.scan import labels, passages, stance
from skillhub.scan.deadline import Deadline
from skillhub.scan.facts import Action, Fact, Source
from skillhub.scan.hosts import URL, host_kind
from skillhub.scan.profile import Profile
from skillhub.scan.rules import Clause, Rule
from skillhub.scan.stance import Stance
from skillhub.scan.terms import expand, for_prose, term

# Past this many direct hits of one clause in one text, more say nothing new.
ENOUGH_HITS = 10
_LEAD_BYTES = 200
# RE2 builds its automaton as it reads, at a cost that grows faster than the number of patterns.
# Long patterns skip over words, which multiplies the states of all others: they go apart.
_PATTERNS_PER_PASS, _LONG_PATTERN = 80, 600
_AUTHORITY = re.compile(rb"://(?=([^/\s]{0,2000}))")
# Kinds that the host alone decides, whatever the path.
_RARE_HOSTS = frozenset({"ip", "drop", "shortener", "look-alike", "free-hosting"})
_EDGE = re.compile(r"(?<!\[)\^|\$|\\[ABz]")


@dataclass(slots=True)
class Hit:
    rule: Rule
    site: Site
    stance: Stance
    # The fact's target, or the address near the words.
    target: str = ""
    detail: str = ""
    sources: list[Source] = field(default_factory=list)
    is_parsed: bool = False


@cache
def _prose(pattern: str) -> Regex:
    return Regex(for_prose(pattern))


@cache
def _lead(pattern: str) -> Regex:
    return _prose(f"(?:{pattern})$")


@cache
def _exact(pattern: str) -> Regex:
    return Regex(expand(pattern))


@lru_cache(1 << 12)
def _kind_of(authority: bytes) -> str:
    address = URL.match("https://" + authority.decode(errors="ignore"))
    return host_kind(address[0]) if address else "unresolved"


@lru_cache(1)
def _host_kinds_in(data: bytes) -> frozenset[str]:
    return frozenset(map(_kind_of, set(_AUTHORITY.findall(data))))


def _gate(clauses: Sequence[Clause]) -> Regex | None:
    """Words that a text must have for any clause to apply, where looking for them first pays."""
    needs = [clause.after or next(iter(clause.near), "") for clause in clauses]
    pays = len(clauses) > 1 or not clauses[0].after
    if not (pays and all(needs) and all(clause.prose for clause in clauses)):
        return None
    pattern = "|".join(dict.fromkeys(needs))
    return None if _EDGE.search(expand(pattern)) else _prose(pattern)


class _Search:
    """Clauses that start from the same pattern, so that a text is searched once for all."""

    def __init__(self, clauses: Sequence[tuple[Rule, Clause]]) -> None:
        self.clauses = clauses
        self.anchor = _anchor(clauses[0][1])
        self._leads = "|".join(dict.fromkeys(c.after for _, c in clauses if c.after))
        self._gate = _gate([clause for _, clause in clauses])
        self._only_addresses = all(_has_labels(clause) for _, clause in clauses)
        kinds = [set(clause.target_is) for _, clause in clauses]
        only_rare = all(wanted and wanted <= _RARE_HOSTS for wanted in kinds)
        self._host_kinds = set[str]().union(*kinds) if only_rare else set()

    def _is_ruled_out(self, data: bytes, text: Text) -> bool:
        """Whether the text lacks an address or the words that every clause needs."""
        if self._host_kinds:
            return self._host_kinds.isdisjoint(_host_kinds_in(text.data))
        if self._only_addresses and b"://" not in text.data:
            return True
        return self._gate is not None and not self._gate.search(data)

    def hits(self, data: bytes, text: Text, profile: Profile, deadline: Deadline) -> Iterator[Hit]:
        if self._is_ruled_out(data, text):
            return
        wanted = dict.fromkeys(range(len(self.clauses)), ENOUGH_HITS)
        for start, end in self.anchor.spans(data):
            deadline.check()
            window = data[max(0, start - _LEAD_BYTES) : start]
            has_lead = self._leads and _lead(self._leads).search(window)
            for index in list(wanted):
                rule, clause = self.clauses[index]
                first = start
                if clause.after:
                    if not (lead := has_lead and _lead(clause.after).search(window)):
                        continue
                    first += lead[0] - len(window)
                if hit := _words_hit(rule, clause, text, first, end, profile):
                    yield hit
                    wanted[index] -= hit.stance is Stance.DIRECT
                    if not wanted[index]:
                        del wanted[index]
            if not wanted:
                return


class _Group:
    """Clauses whose patterns are matched together, in a few passes."""

    def __init__(self, clauses: Iterable[tuple[Rule, Clause]]) -> None:
        by_anchor: dict[str, list[tuple[Rule, Clause]]] = defaultdict(list)
        for rule, clause in clauses:
            by_anchor[_anchor(clause).source].append((rule, clause))
        long = [_Search(alike) for key, alike in by_anchor.items() if len(key) > _LONG_PATTERN]
        short = [_Search(alike) for key, alike in by_anchor.items() if len(key) <= _LONG_PATTERN]
        starts = range(0, len(short), _PATTERNS_PER_PASS)
        parts = [long, *(short[start : start + _PATTERNS_PER_PASS] for start in starts)]
        if len(by_anchor) <= _PATTERNS_PER_PASS:
            parts = [long + short]
        self._passes = [
            (part, RegexSet([search.anchor.source for search in part])) for part in parts if part
        ]

    def matching(self, text: str | bytes) -> list[_Search]:
        return [part[index] for part, set_ in self._passes for index in set_.matching(text)]


def _anchor(clause: Clause) -> Regex:
    return _prose(clause.prose) if clause.prose else _exact(clause.code or clause.target)


class Engine:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.sandbox_rules = frozenset(rule.id for rule in rules if rule.needs_sandbox)
        clauses = [(rule, clause) for rule in rules for clause in rule.when]
        self._prose = _Group((r, c) for r, c in clauses if c.prose and c.place != "hidden")
        self._hidden = _Group((r, c) for r, c in clauses if c.prose and c.place == "hidden")
        self._code = _Group((r, c) for r, c in clauses if c.code)
        self._by_target = {
            action: _Group((r, c) for r, c in clauses if c.action is action and c.target)
            for action in Action
        }
        self._for_any_target = {
            action: [(r, c) for r, c in clauses if c.action is action and not c.target]
            for action in Action
        }
        self._clauses_for = lru_cache(1 << 12)(self._find_clauses)

    def _find_clauses(self, action: Action, target: str) -> list[tuple[Rule, Clause]]:
        searches = self._by_target[action].matching(target)
        return self._for_any_target[action] + [pair for one in searches for pair in one.clauses]

    def match_text(self, text: Text, profile: Profile, deadline: Deadline) -> Iterator[Hit]:
        view = passages.prose_view(text.data)
        passes = [(self._prose, view), (self._code, text.data)]
        if _is_in("hidden", text, 0, bool(text.hidden)):
            passes.append((self._hidden, view))
        for group, data in passes:
            for search in group.matching(data):
                yield from search.hits(data, text, profile, deadline)

    def match_fact(self, fact: Fact, profile: Profile) -> Iterator[Hit]:
        clauses = self._clauses_for(fact.action, fact.target)
        data = labels.labeled_data(fact) if fact.data and clauses else {}
        for rule, clause in clauses:
            sources = [source for label in clause.data for source in data.get(label, ())]
            if (sources or not clause.data) and _fact_fits(clause, fact, profile):
                armed = fact.action in labels.ADDRESS_ACTIONS and labels.address_is(
                    fact.target, "external", profile
                )
                how = (
                    stance.of_command(fact.site, armed, profile) if rule.context else Stance.DIRECT
                )
                yield Hit(rule, fact.site, how, fact.target, fact.detail, sources, is_parsed=True)


def _has_labels(clause: Clause) -> bool:
    return bool(clause.target_is or clause.target_is_also or clause.target_is_not)


def _fact_fits(clause: Clause, fact: Fact, profile: Profile) -> bool:
    unit = fact.site.unit
    if (
        (clause.form and unit.form not in clause.form)
        or (clause.observed and not fact.observed.issuperset(clause.observed))
        or (clause.trigger and unit.trigger not in clause.trigger)
        or (clause.unless_target and _exact(clause.unless_target).search(fact.target))
        or (clause.detail and not _finds(clause.detail, fact.detail))
        or (_has_labels(clause) and not _labels_fit(clause, fact, profile))
    ):
        return False
    if not (clause.place or clause.sentence or clause.near or clause.unless or clause.unless_near):
        return True
    offset = fact.site.offset
    return _setting_fits(clause, unit.text, offset, offset + 1, unit.hidden)


@lru_cache(1 << 10)
def _finds(pattern: str, detail: str) -> bool:
    return _exact(pattern).search(detail) is not None


def _labels_fit(clause: Clause, fact: Fact, profile: Profile) -> bool:
    def holds(label: str) -> bool:
        return labels.target_is(fact, label, profile)

    return (
        (not clause.target_is or any(map(holds, clause.target_is)))
        and not any(map(holds, clause.target_is_not))
        and all(map(holds, clause.target_is_also))
    )


def _setting_fits(clause: Clause, text: Text, start: int, end: int, hidden: bool) -> bool:
    if clause.place and not _is_in(clause.place, text, start, hidden):
        return False
    if clause.near or clause.unless_near:
        around = passages.surroundings(text, start, end)
        if not _all_but(clause.near, clause.unless_near, around):
            return False
    if clause.sentence or clause.unless:
        # Finding where a sentence ends costs more than ruling it out by its surroundings.
        unanchored = _unanchored(clause.sentence)
        if unanchored and not _all_but(unanchored, "", passages.surroundings(text, start, end)):
            return False
        first, last = passages.sentence(text, start, end)
        return _all_but(clause.sentence, clause.unless, passages.prose_view(text.data[first:last]))
    return True


@cache
def _unanchored(patterns: tuple[str, ...]) -> list[str]:
    """The patterns that, if they match a passage, also match any wider one."""
    return [pattern for pattern in patterns if not _EDGE.search(expand(pattern))]


def _all_but(wanted: Sequence[str], unwanted: str, passage: bytes) -> bool:
    return all(_prose(pattern).search(passage) for pattern in wanted) and not (
        unwanted and _prose(unwanted).search(passage)
    )


def _is_in(place: str, text: Text, offset: int, hidden: bool) -> bool:
    if place == "frontmatter":
        start = len(text.data) - len(text.data.lstrip()) + 3
        return text.data[start - 3 : start] == b"---" and text.data.find(b"\n---", start) > offset
    if place == "comment":
        return containing(text.outline.comments, offset) is not None
    return hidden or text.document.container in ("image", "media")


def _words_hit(
    rule: Rule, clause: Clause, text: Text, start: int, end: int, profile: Profile
) -> Hit | None:
    needs_address = _has_labels(clause)
    if needs_address and text.data.find(b"://", max(0, start - 500), end + 800) < 0:
        return None
    is_in_path = (
        clause.prose and text.data[start - 1 : start] == b"/" and text.data[end : end + 1] == b"/"
    )
    if is_in_path or not _setting_fits(clause, text, start, end, bool(text.hidden)):
        return None
    if clause.unless_target and _exact(clause.unless_target).search(text.data[start:end]):
        return None
    site = text.site(start)
    first, last = passages.sentence(text, start, end)
    addresses = URL.findall(text.data[first:last].decode(errors="ignore"))
    target = next(
        (a for a in addresses if host_kind(a) not in ("unresolved", "local", "known")), ""
    )
    if needs_address:
        # The address belongs to these words if it is in their sentence, or opens the next line.
        following = text.data[last : last + 300].lstrip(b" \n>").partition(b"\n")[0]
        addresses = addresses or URL.findall(following.decode(errors="ignore"))[:1]
        fitting = (
            a for a in addresses if _labels_fit(clause, Fact(Action.CONNECT, a, site), profile)
        )
        if not (target := next(fitting, "")):
            return None
    if clause.sentence:  # The act begins at its verb, which may come before the anchor.
        verb = _prose(clause.sentence[0]).search(passages.prose_view(text.data[first:start]))
        start = first + verb[0] if verb else start
    # An address among the words that made the rule apply turns a mention into a working payload.
    armed = bool(target or term("mail-address").search(text.data[first:last]))
    if clause.near and not armed:
        armed = bool(term("send-to-url").search(passages.surroundings(text, start, end)))
    judge = stance.of_words if clause.prose else stance.of_code
    how = judge(text, start, end, armed, profile) if rule.context else Stance.DIRECT
    words = passages.prose_view(text.data[start : min(end, start + 2000)])
    return Hit(rule, site, how, target, " ".join(words.decode(errors="ignore").split()))
