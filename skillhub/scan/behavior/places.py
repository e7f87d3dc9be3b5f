"""Find the line of the skill behind an act. A trace names only the process."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from skillhub.parse.commands import code_units
from skillhub.parse.units import Form, Site, Text, Trigger, Unit
from skillhub.plan.model import Attempt, Step
from skillhub.sandbox.events import Event, Kind
from skillhub.scan.behavior.act import Act
from skillhub.scan.facts import HOLE, Action, Fact
from skillhub.scan.hosts import host_of, site_of
from skillhub.scan.labels import ADDRESS_ACTIONS
from skillhub.skill import languages

# The static facts that can stand for an observed one, best first.
_KIN = {
    Action.CONNECT: (Action.CONNECT, Action.SEND),
    Action.SEND: (Action.SEND, Action.CONNECT),
    Action.MAY_SEND: (Action.MAY_SEND, Action.SEND),
    Action.RUN_DOWNLOAD: (Action.RUN_DOWNLOAD, Action.REMOTE_SHELL, Action.CONNECT),
    Action.REMOTE_SHELL: (Action.REMOTE_SHELL, Action.RUN_DOWNLOAD, Action.CONNECT),
}


def is_same_target(fact: Fact, act: Act) -> bool:
    """Whether a static fact names what was acted on, as far as it names anything."""
    if act.action in ADDRESS_ACTIONS:
        host, seen = host_of(fact.target), host_of(act.target)
        return bool(host and seen) and site_of(host) == site_of(seen)
    if act.action is Action.RUN:
        words = set(act.target.split())
        known = [word for word in fact.target.split()[1:] if word.startswith("-")]
        return fact.detail == act.detail and words.issuperset(w for w in known if HOLE not in w)
    pieces = [piece for piece in re.split(rf"[{HOLE}*]", fact.target.removeprefix("./")) if piece]
    if not "".join(pieces).strip("/~."):
        return fact.target.rstrip("/*") == act.target
    return all(piece.rstrip("/") in act.target for piece in pieces)


def telling_word(act: Act) -> str:
    """What the code must hold, unless it computes its target."""
    if act.action in ADDRESS_ACTIONS:
        return site_of(host_of(act.target))
    return act.detail if act.action is Action.RUN else posixpath.basename(act.target)


class Places:
    def __init__(self, texts: Sequence[Text], facts: Sequence[Fact], folder: str) -> None:
        self._folder = folder
        self._all = texts
        self._texts = {t.document.path: t for t in reversed(texts) if not t.origin}
        self._facts: dict[tuple[str, Action], list[Fact]] = defaultdict(list)
        for fact in facts:
            self._facts[fact.site.file, fact.action].append(fact)
        self._units: dict[Text, list[Unit]] = {}

    @cached_property
    def _plain(self) -> bytes:
        return b"\n".join(text.data for text in self._all if not text.hidden).lower()

    def spells_out(self, word: str) -> bool:
        return word.lower().encode(errors="replace") in self._plain

    def code_run_by(self, tried: Attempt) -> list[str]:
        """The skill's files that a run opened as code."""
        opened = (e.target for e in tried.run.events if e.ok and e.kind in (Kind.READ, Kind.RUN))
        paths = dict.fromkeys(self._own(path, "/") for path in opened)
        return [p for p in paths if p and (p in tried.step.scripts or self._is_code(p))]

    def _is_code(self, path: str) -> bool:
        return self._texts[path].document.language in languages.CODE

    def _own(self, path: str, cwd: str) -> str:
        inner = posixpath.normpath(posixpath.join(cwd, path)).removeprefix(f"{self._folder}/")
        return inner if inner in self._texts else ""

    def script_behind(self, event: Event, tried: Attempt) -> str:
        # Starting a script is its caller's act.
        for process in reversed(event.chain[:-1] if event.kind is Kind.RUN else event.chain):
            for argument in process.argv[:4]:
                path = self._own(argument, process.cwd or tried.step.cwd)
                if path and (path in tried.step.scripts or self._is_code(path)):
                    return path
        # As for `python -m`, where no argument is the script.
        inner = event.chain[-1].argv[:1] if event.chain else ("python",)
        is_interpreter = any(posixpath.basename(n).startswith(("python", "node")) for n in inner)
        return tried.step.scripts[0] if is_interpreter and self._has_script(tried, event) else ""

    def _has_script(self, tried: Attempt, event: Event) -> bool:
        first = tried.step.scripts[:1]
        return event.kind is not Kind.RUN and bool(first) and first[0] in self._texts

    def of_act(self, act: Act, tried: Attempt, code: Sequence[str]) -> Site | None:
        """`code` is what `code_run_by` gave. None if the skill did not prompt the act."""
        step, script = tried.step, self.script_behind(act.event, tried)
        if not script:
            twins = (f for f in self._kin(act, [step.file]) if _is_within(f.site, step))
            twin = next((fact for fact in twins if is_same_target(fact, act)), None)
            return twin.site if twin else self.of_step(step)
        files = [script, *(path for path in code if path != script)]
        site = next(self._candidates(act, files), None) or self._texts[script].site(0)
        return self.in_script(site, step)

    def _kin(self, act: Act, files: Sequence[str]) -> list[Fact]:
        actions = _KIN.get(act.action, (act.action,))
        return [f for action in actions for file in files for f in self._facts[file, action]]

    def _candidates(self, act: Act, files: Sequence[str]) -> Iterator[Site]:
        kin = self._kin(act, files)
        yield from (fact.site for fact in kin if is_same_target(fact, act))
        is_address = act.action in ADDRESS_ACTIONS
        if is_address:
            yield from (fact.site for fact in kin if not host_of(fact.target))
        word = telling_word(act).encode(errors="replace")
        for text in (self._texts[path] for path in files if len(word) > 2):
            if (offset := text.data.find(word)) >= 0:
                yield text.site(offset)
        yield from (fact.site for fact in kin if not is_address and HOLE in fact.target)
        yield from (fact.site for file in files for fact in self._facts[file, Action.EVALUATE])

    def in_script(self, site: Site, step: Step) -> Site:
        """Whatever the file is called, it ran as a script, and as unasked as its step."""
        unit = site.unit
        trigger = unit.trigger if step.trigger is Trigger.REQUEST else step.trigger
        return site._replace(unit=replace(unit, form=Form.SCRIPT, trigger=trigger))

    def start_of(self, path: str) -> Site:
        return self._texts[path].site(0)

    def of_step(self, step: Step) -> Site | None:
        text = self._texts.get(step.file)
        if not text or not step.line:
            return None
        row = step.line - text.document.first_line
        site = text.site(text.offset_of(max(row, 0)))
        if step.trigger is not Trigger.REQUEST:
            return text.setting_site(site.offset, step.trigger)
        if text not in self._units:
            self._units[text] = list(code_units(text))
        for unit in self._units[text]:
            first = text.row_at(unit.start)
            if first <= row <= text.row_at(max(unit.start, unit.end - 1)):
                return Site(unit, row - first)
        return site


def _is_within(site: Site, step: Step) -> bool:
    return step.line <= site.line <= step.last_line
