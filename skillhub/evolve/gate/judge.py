"""The gate. Its checks go from the cheap to the dear, and the first rejection ends them."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property, partial
from typing import Any

from skillhub.agent.loop import Model
from skillhub.agent.messages import ModelError
from skillhub.catalog.profile.quality import tokens_in
from skillhub.evolve.gate import rollouts, security, traces
from skillhub.evolve.gate.changes import changed_lines, changed_paths, new_wording
from skillhub.evolve.gate.model import Decision, Reason, Ruling
from skillhub.evolve.gate.tasks import StoredTask
from skillhub.evolve.lint.model import Fault, Kind, Subject, parameters_of
from skillhub.evolve.lint.run import faults_in
from skillhub.parse.graph.model import Parameter
from skillhub.plan.planner import folder_name_of
from skillhub.sandbox.model import Environment
from skillhub.scan.behavior.stage import SandboxSettings
from skillhub.skill.limits import Limits
from skillhub.skill.model import Skill

_ACCEPT, _UNDECIDED, _REJECT = Decision
_LONGER, _FREE_TOKENS = 1.5, 500
_SLOWER, _FREE_SECONDS = 3, 0.1
_MOST_REASONS = 5


@dataclass(slots=True)
class Evidence:
    """All of it is from the old version or from the user. None is from the candidate."""

    # Opened only if code has to run.
    sandbox: Callable[[], SandboxSettings]
    tasks: Sequence[StoredTask] = ()
    # Each is a task's id, or the flag, file or name that a fault is about.
    fixes: Sequence[str] = ()
    # A curator's reason for allowing what the gate would not.
    approval: str = ""
    model: Model | None = None
    seed: object = 0
    # What was found out about the old version, for its next candidate.
    known: dict[object, Any] = field(default_factory=dict)


def gate(old: Skill | None, new: Skill, evidence: Evidence) -> Ruling:
    """With no `old`, the candidate is a new skill."""
    trial = _Trial(old or Skill(new.folder_name, ()), new, evidence)
    reasons: list[Reason] = []
    for check in (
        trial.scan,
        trial.lint,
        trial.tasks,
        trial.replay,
        trial.run,
        trial.words,
        trial.claims,
    ):
        found = list(dict.fromkeys(_allowed(reason, evidence.approval) for reason in check()))
        reasons += sorted(found, key=lambda reason: -list(Decision).index(reason.outcome))[
            :_MOST_REASONS
        ]
        if Ruling(reasons).decision is _REJECT:
            break
    return Ruling(reasons)


def _allowed(reason: Reason, approval: str) -> Reason:
    if (
        approval
        and reason.outcome is not _ACCEPT
        and reason.check not in ("security", "lint", "fix")
    ):
        return Reason("approval", _ACCEPT, f"{reason.message}; a curator allows it: {approval}")
    return reason


class _Trial:
    def __init__(self, old: Skill, new: Skill, evidence: Evidence) -> None:
        self._evidence = evidence
        self._old: Subject = self._remembered(old, "subject", lambda: Subject(old))
        # The folder's name is no part of the change.
        self._new = Subject(replace(new, folder_name=old.folder_name))
        self._paths = changed_paths(old, new)
        self._code = [
            p for p in self._paths if p in self._old.graph.scripts or p in self._new.graph.scripts
        ]
        self._may_act = any(not path.lower().endswith(".md") for path in self._paths)
        self._mended: list[Fault] = []
        self._fixed_tasks: list[StoredTask] = []

    def _remembered(self, old: Skill, what: object, find: Callable[[], Any]) -> Any:
        if (key := (old.digest, what)) not in self._evidence.known:
            self._evidence.known[key] = find()
        return self._evidence.known[key]

    def _of_old(self, what: object, find: Callable[[], Any]) -> Any:
        return self._remembered(self._old.skill, what, find)

    @cached_property
    def _packages(self) -> Environment:
        settings = self._evidence.sandbox()
        install = settings.installer
        return install(self._old.skill, Limits(), settings.sandbox)[0] if install else Environment()

    def scan(self) -> Iterator[Reason]:
        self._before = self._of_old("scan", lambda: security.scanned(self._old.skill))
        self._after = security.scanned(self._new.skill)
        found = list(security.gains(self._before, self._after))
        yield from found or [Reason("security", _ACCEPT, "the scan finds nothing new")]

    def run(self) -> Iterator[Reason]:
        if not (self._may_act and self._code):
            return
        settings = self._evidence.sandbox()
        after = security.with_run(self._new.skill, self._after, settings)
        if any(security.gains(self._before, after)):
            before = self._of_old(
                "run", lambda: security.with_run(self._old.skill, self._before, settings)
            )
            yield from security.gains(before, after)

    def lint(self) -> Iterator[Reason]:
        before, after = self._of_old("lint", lambda: faults_in(self._old)), faults_in(self._new)
        counts = Counter(fault.identity for fault in before)
        counts.subtract(fault.identity for fault in after)
        self._mended = [fault for fault in before if counts[fault.identity] > 0]
        # A file that did not parse hid its other faults.
        unread = {f.file for f in self._mended if f.kind is Kind.SYNTAX_ERROR}
        for fault in (
            f for f in after if counts[f.identity] < 0 and not {f.file, f.script} & unread
        ):
            yield Reason(
                "lint", _REJECT, f"new fault at {fault.file}:{fault.line}: {fault.message}"
            )
        for fault in self._mended:
            yield Reason("lint", _ACCEPT, f"a fault is gone: {fault.message}")

    def tasks(self) -> Iterator[Reason]:
        stored = self._evidence.tasks
        if not (stored and self._may_act):
            return
        sandbox, passed = self._evidence.sandbox().sandbox, 0
        for one in stored:
            failure = one.failure(self._new.skill, sandbox, self._packages)
            before = self._of_old(
                one.task.id, partial(one.failure, self._old.skill, sandbox, self._packages)
            )
            passed += not failure
            if failure and not before:
                last = failure.strip().rpartition("\n")[2][:200]
                yield Reason("tasks", _REJECT, f"the task {one.task.id} no longer passes: {last}")
            elif before and not failure:
                self._fixed_tasks.append(one)
        fixed = f", {len(self._fixed_tasks)} of which failed before" * bool(self._fixed_tasks)
        yield Reason("tasks", _ACCEPT, f"{passed} of {len(stored)} stored tasks pass{fixed}")

    def replay(self) -> Iterator[Reason]:
        if not self._may_act:
            return
        sandbox, scripts, seed = (
            self._evidence.sandbox().sandbox,
            self._affected(),
            self._evidence.seed,
        )
        folder = folder_name_of(self._old.skill)
        recorded = self._of_old(
            ("traces", seed, scripts and tuple(sorted(scripts))),
            lambda: traces.record(self._old, folder, scripts, sandbox, self._packages, seed),
        )
        result = traces.replay(recorded, self._new.skill, sandbox, self._packages, self._renamed())
        excused = {script for one in self._fixed_tasks for script in one.scripts}
        for script, how in result.changed.items():
            if script in excused:
                yield Reason("replay", _ACCEPT, f"{how}, which fixes a failing task")
            else:
                yield Reason("replay", _REJECT, f"a result changed: {how}")
        for script in result.extended.keys() - result.changed.keys() - excused:
            yield Reason("replay", _UNDECIDED, result.extended[script])
        for script in result.still_broken.keys() - result.mended - excused:
            yield Reason("replay", _UNDECIDED, result.still_broken[script])
        for script in sorted(result.mended):
            yield Reason("replay", _ACCEPT, f"{script} crashed before, and works now")
        if result.same and not result.changed:
            yield Reason(
                "replay", _ACCEPT, f"{result.same} runs of the old version give the same results"
            )
        if result.new_seconds > _SLOWER * result.old_seconds + _FREE_SECONDS * result.same:
            ratio = result.new_seconds / max(result.old_seconds, 0.001)
            yield Reason("cost", _REJECT, f"its scripts take {ratio:.0f} times as long")
        if not result.changed.keys() - excused:
            yield from self._untested(result, excused)

    def _affected(self) -> set[str] | None:
        """The scripts whose results may differ. None for all."""
        if self._code != [path for path in self._paths if not path.lower().endswith(".md")]:
            return None
        old, found = self._old, set(self._code)
        for _ in range(3):
            stems = [posixpath.basename(path).partition(".")[0] for path in found]
            found |= {path for path in old.graph.scripts if any(s in old.text(path) for s in stems)}
        return found

    def _renamed(self) -> dict[tuple[str, str], Parameter]:
        documented = {(f.script, f.token) for f in self._mended if f.kind is Kind.UNKNOWN_FLAG}
        found = {}
        for script in {script for script, _ in documented} & self._new.graph.scripts.keys():
            sides = (
                parameters_of(each.graph.scripts[script].interface)
                for each in (self._old, self._new)
            )
            for before, after in zip(*sides, strict=False):
                if (script, after.spelling) in documented and before.help == after.help:
                    found[script, before.spelling] = after
        return found

    def _untested(self, result: traces.Replay, excused: set[str]) -> Iterator[Reason]:
        """Code that changed, and that nothing has shown to be harmless."""
        for path in self._code:
            if path not in self._new.graph.scripts:
                is_moved = self._old.data[path] in self._new.data.values()
                yield from () if is_moved else [Reason("coverage", _UNDECIDED, f"{path} is gone")]
                continue
            own = [fault for fault in self._mended if fault.file == path or fault.script == path]
            lines = changed_lines(self._old, self._new, path)
            if lines == {0} and (
                path in result.compared or path in result.mended or path in excused
            ):
                continue
            idle = {line for line in lines if f"{path}:{line}" not in result.lines}
            is_moved = (
                path not in self._old.data and self._new.data[path] in self._old.data.values()
            )
            if idle and not (is_moved or path in excused or self._only_mends(path, own)):
                place = f"{path}:{min(idle)}" if min(idle) else path
                yield Reason("coverage", _UNDECIDED, f"no run reaches the change at {place}")

    def _only_mends(self, path: str, faults: list[Fault]) -> bool:
        """Whether it only adds imports, and edits the lines of faults that are gone."""
        if not faults or path not in self._old.data:
            return False
        before, after = self._old.lines(path), self._new.lines(path)
        places = {fault.line if fault.file == path else fault.script_line for fault in faults}
        # A parser stops some lines after the place where a syntax error is.
        room = 10 if any(fault.kind is Kind.SYNTAX_ERROR for fault in faults) else 0
        for action, start, end, new_start, new_end in SequenceMatcher(
            None, before, after, False
        ).get_opcodes():
            added = [line for line in after[new_start:new_end] if line.strip()]
            is_import = all(line.startswith(("import ", "from ")) for line in added) and added
            is_there = any(start - room < line <= end + room for line in places)
            is_small = end - start == new_end - new_start and all(
                map(_is_touch_up, before[start:end], added)
            )
            if action != "equal" and not (is_import or (is_there and is_small)):
                return False
        return True

    def words(self) -> Iterator[Reason]:
        old, new, doubts = self._old, self._new, []
        before, after = (
            tokens_in(s.text(s.skill.manifest.path)) if s.skill.manifest else 0 for s in (old, new)
        )
        if before and after > _LONGER * before + _FREE_TOKENS:
            yield Reason(
                "cost", _REJECT, f"SKILL.md grows from about {before:,} tokens to {after:,}"
            )
        for path in (path for path in self._paths if path not in self._code):
            if path not in old.data or path not in new.data:
                doubts.append(f"{path} is {'gone' if path in old.data else 'new'}")
            elif not path.lower().endswith(".md"):
                is_declared = path.endswith("requirements.txt") and any(
                    f.kind is Kind.UNDECLARED_DEPENDENCY for f in self._mended
                )
                doubts += [] if is_declared else [f"{path} has changed"]
            elif change := new_wording(old.text(path), new.text(path), self._mended):
                doubts.append(f"{path} {change}")
        model, tasks = self._evidence.model, self._evidence.tasks
        if doubts and model and tasks:
            try:
                pairs = rollouts.paired(
                    model, old.skill, new.skill, tasks, self._evidence.sandbox().sandbox
                )
                reason = rollouts.judged(pairs)
                yield replace(reason, message=f"{doubts[0]}: {reason.message}")
            except ModelError as error:
                yield Reason("prose", _UNDECIDED, f"{doubts[0]}, and the rollouts failed: {error}")
        else:
            yield from (
                Reason("prose", _UNDECIDED, f"{doubt}, and no rollouts judge it")
                for doubt in doubts
            )

    def claims(self) -> Iterator[Reason]:
        fixed = {fault.token for fault in self._mended} | {fault.file for fault in self._mended}
        fixed |= {one.task.id for one in self._fixed_tasks}
        fixed |= {f.rule for f in self._before.findings} - {f.rule for f in self._after.findings}
        for claim in self._evidence.fixes:
            if claim in fixed:
                yield Reason("fix", _ACCEPT, f"{claim} failed before, and passes now")
            else:
                yield Reason("fix", _REJECT, f"{claim} does not both fail before and pass after")


def _is_touch_up(before: str, after: str) -> bool:
    """Whether at most one word or sign differs."""
    old, new = (Counter(re.findall(r"[\w-]+|\S", line)) for line in (before, after))
    return (old - new).total() <= 1 and (new - old).total() <= 1
