"""Mend a skill in rounds, and keep the best version."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from skillhub.agent.loop import Model
from skillhub.agent.messages import ModelError
from skillhub.errors import SkillhubError
from skillhub.evolve.gate import security
from skillhub.evolve.gate.tasks import StoredTask
from skillhub.evolve.lint.model import Fault, Kind, Subject
from skillhub.evolve.lint.python import syntax_error
from skillhub.evolve.lint.run import faults_in
from skillhub.evolve.revise import locate, search
from skillhub.evolve.revise.code_menders import code_patches, restored_flag
from skillhub.evolve.revise.doc_menders import doc_patches
from skillhub.evolve.revise.edits import Node, OutOfBounds, Patch, applied, text_of
from skillhub.evolve.revise.proposals import Memory, proposed
from skillhub.sandbox.model import Environment
from skillhub.scan.behavior.stage import SandboxSettings
from skillhub.skill.limits import Limits
from skillhub.skill.model import Skill
from skillhub.synth.authored.asking import Unusable

_MOST_REPAIRS, _MOST_TRIES, _MOST_HUNKS = 60, 120, 40


@dataclass(frozen=True, slots=True)
class Brief:
    """What to mend, besides the faults that lint finds, and what to mend it with."""

    sandbox: Callable[[], SandboxSettings]
    # Earlier versions, the latest first.
    earlier: Sequence[Skill] = ()
    tasks: Sequence[StoredTask] = ()
    traceback: str = ""
    # A rule's id.
    finding: str = ""
    request: str = ""
    model: Model | None = None
    memory: Memory | None = None
    rounds: int = 3


@dataclass(frozen=True, slots=True)
class Repair:
    problem: str
    patch: Patch
    before: str
    after: str
    by_model: bool = False


@dataclass(slots=True)
class Revision:
    skill: Skill
    repairs: list[Repair] = field(default_factory=list)
    # What is still wrong, and the nodes that were located for it.
    left: list[tuple[str, list[Node]]] = field(default_factory=list)


def revise(skill: Skill, brief: Brief) -> Revision:
    return _Reviser(skill, brief).run()


class _Reviser:
    def __init__(self, skill: Skill, brief: Brief) -> None:
        self._brief, self._revision = brief, Revision(skill)
        self._subject = Subject(skill)
        self._faults = faults_in(self._subject)
        self._older: list[Subject] | None = None
        self._packages: Environment | None = None

    @property
    def _earlier(self) -> list[Subject]:
        if self._older is None:
            self._older = [Subject(skill) for skill in self._brief.earlier]
        return self._older

    def run(self) -> Revision:
        """The scripts come first, since the docs have to follow them."""
        self._mend(in_scripts=True)
        failing = self._failing(self._subject.skill, self._brief.tasks)
        while failing and (better := self._search(failing)) is not None:
            failing = better
        for problem, nodes in self._open_problems(failing):
            if not self._ask(problem, nodes):
                self._revision.left.append((problem, nodes()))
        self._mend(in_scripts=False)
        for fault in list(self._faults) if self._brief.model else ():
            if current := next((f for f in self._faults if f.identity == fault.identity), None):
                self._ask(current.message, partial(self._nodes_of, current))
        self._revision.left += (
            (f"{f.file}:{f.line}: {f.message}", self._nodes_of(f)) for f in self._faults
        )
        return self._revision

    def _take(
        self,
        problem: str,
        patch: Patch,
        subject: Subject,
        faults: list[Fault],
        by_model: bool = False,
    ) -> None:
        before = "".join(text_of(self._subject.skill, edit.node) for edit in patch.edits)
        after = "".join(edit.text for edit in patch.edits)
        self._revision.repairs.append(Repair(problem, patch, before, after, by_model))
        self._subject, self._faults, self._revision.skill = subject, faults, subject.skill

    def _mend(self, in_scripts: bool) -> None:
        given_up: set[tuple[object, int]] = set()
        for _ in range(_MOST_REPAIRS):
            # A file that does not parse misleads every other check.
            waiting = sorted(
                self._faults,
                key=lambda f: (f.kind is not Kind.SYNTAX_ERROR, f.kind is not Kind.UNKNOWN_FLAG),
            )
            for fault in (f for f in waiting if (f.identity, f.line) not in given_up):
                if any(self._try(fault, patch) for patch in self._patches(fault, in_scripts)):
                    break
                given_up.add((fault.identity, fault.line))
            else:
                return

    def _patches(self, fault: Fault, in_scripts: bool) -> Iterator[Patch]:
        subject, is_code = self._subject, fault.file in self._subject.graph.scripts
        if in_scripts and fault.kind is Kind.UNKNOWN_FLAG:
            yield from restored_flag(subject, fault)
        elif is_code:
            # What an earlier version had beats a guess.
            # But to undo a new use of a name is worse than to import it.
            hunks = list(
                islice(search.from_history(subject, fault.file, self._earlier), _MOST_HUNKS)
            )
            is_syntax = fault.kind is Kind.SYNTAX_ERROR
            yield from (h for h in hunks if is_syntax or fault.token in h.edits[0].text)
            yield from (*code_patches(subject, fault), *hunks)
        elif not in_scripts:
            is_example = fault.kind in (Kind.BAD_CALL, Kind.UNKNOWN_FUNCTION)
            yield from (
                code_patches(subject, fault)
                if is_example
                else doc_patches(subject, fault, self._earlier)
            )

    def _try(self, fault: Fault, patch: Patch) -> bool:
        """It is taken if it mends the fault, and makes no other."""
        skill = applied(self._subject.skill, patch)
        data = next(file.data for file in skill.files if file.path == fault.file)
        error = syntax_error(data) if fault.file.endswith(".py") else None
        # A second error further down is another fault.
        is_further = error and (error.lineno or 0) > fault.line + 20
        if error and not (is_further and fault.kind is Kind.SYNTAX_ERROR):
            return False
        subject = Subject(skill)
        faults, known = faults_in(subject), [each.identity for each in self._faults]
        if fault.kind is Kind.SYNTAX_ERROR:
            is_better = not any(
                f.identity == fault.identity and f.line <= fault.line + 20 for f in faults
            )
        else:
            # A right subcommand or file lets its flags be checked for the first time.
            uncovers = fault.kind in (Kind.MISSING_FILE, Kind.UNKNOWN_SUBCOMMAND, Kind.UNKNOWN_FLAG)
            is_gone = [f.identity for f in faults].count(fault.identity) < known.count(
                fault.identity
            )
            is_better = is_gone and all(
                f.identity in known
                or (uncovers and f.file in subject.pages and f.kind is not Kind.INVALID_CHOICE)
                for f in faults
            )
        if is_better:
            self._take(fault.message, patch, subject, faults)
        return is_better

    def _failing(self, skill: Skill, tasks: Sequence[StoredTask]) -> dict[int, str]:
        """By a task's index among the brief's, how it fails."""
        failures = ((self._brief.tasks.index(task), self._failure(task, skill)) for task in tasks)
        return {index: failure for index, failure in failures if failure}

    def _failure(self, task: StoredTask, skill: Skill) -> str:
        settings = self._brief.sandbox()
        if self._packages is None:
            install = settings.installer
            self._packages = (
                install(skill, Limits(), settings.sandbox)[0] if install else Environment()
            )
        return task.failure(skill, settings.sandbox, self._packages)

    def _search(self, failing: dict[int, str]) -> dict[int, str] | None:
        """The tasks that still fail after an edit that mends a workflow. None if none does."""
        tasks, subject = self._brief.tasks, self._subject
        first = tasks[min(failing, key=lambda index: tasks[index].task.runs)]
        for script in sorted(first.scripts & subject.data.keys()):
            own = [
                index for index in failing if tasks[index].task.workflows == first.task.workflows
            ]
            keys = [key for index in own for key in re.findall(r"(\w+): it is", failing[index])]
            paths = dict.fromkeys([script, *subject.programs])
            hunks = (
                patch
                for path in paths
                for patch in search.from_history(subject, path, self._earlier)
            )
            for patch in (
                *islice(hunks, _MOST_HUNKS),
                *islice(search.from_code(subject, script, keys), _MOST_TRIES),
            ):
                skill = applied(subject.skill, patch)
                if self._failure(first, skill):
                    continue
                still = self._failing(skill, tasks)
                if still.keys() < failing.keys() and still.keys().isdisjoint(own):
                    mended = Subject(skill)
                    self._take(f"the task {first.task.id} fails", patch, mended, faults_in(mended))
                    return still
        return None

    def _nodes_of(self, fault: Fault) -> list[Node]:
        nodes = locate.around(self._subject, fault.file, fault.line)
        if fault.script and fault.script_line:
            nodes += locate.around(self._subject, fault.script, fault.script_line)
        return locate.apart(nodes)

    def _open_problems(
        self, failing: dict[int, str]
    ) -> Iterator[tuple[str, Callable[[], list[Node]]]]:
        """Each with a way to locate it, since an edit moves lines."""
        brief = self._brief
        if failing:
            index, failure = next(iter(failing.items()))
            task = brief.tasks[index]
            problem = f"{len(failing)} of its tasks fail. {task.task.id}: {failure.strip()[-300:]}"
            yield problem, lambda: self._for_task(task, failure)
        # A traceback's lines have moved if a script was mended, and its cause is then likely gone.
        nodes = locate.for_traceback(self._subject, brief.traceback)
        is_touched = any(
            e.node.file == n.file
            for r in self._revision.repairs
            for e in r.patch.edits
            for n in nodes
        )
        if brief.traceback and not is_touched:
            if not nodes:
                raise SkillhubError("the traceback names no line of the skill's scripts")
            yield brief.traceback.strip()[-1500:], lambda: locate.with_callees(self._subject, nodes)
        if brief.finding:
            found = [
                f for f in security.scanned(self._subject.skill).findings if f.rule == brief.finding
            ]
            if not found:
                raise SkillhubError(f"the skill has no finding of the rule {brief.finding}")
            places = [(f.file, f.line) for f in found]
            places += ((source.file, source.line) for f in found for source in f.sources)
            places = [place for place in places if place[0] in self._subject.data]
            problem = f"Remove the cause of this finding: {found[0].message}. {found[0].advice}"
            yield (
                problem,
                lambda: locate.apart(
                    [n for place in places for n in locate.around(self._subject, *place)]
                ),
            )
        if brief.request:
            yield brief.request, lambda: locate.for_request(self._subject, brief.request)

    def _for_task(self, task: StoredTask, failure: str) -> list[Node]:
        subject, keys = self._subject, re.findall(r"(\w+): it is", failure)
        nodes = locate.for_traceback(subject, failure)
        for script in sorted(task.scripts & subject.graph.scripts.keys()):
            for statement in islice(locate.feeding(subject, script, keys), 12):
                nodes += locate.around(subject, script, statement.lineno)
        return locate.apart(nodes) or locate.for_request(subject, task.task.instruction)

    def _cost(self, subject: Subject, faults: list[Fault]) -> tuple[int, int, int]:
        findings = security.concerns(security.scanned(subject.skill))
        return len(findings), len(self._failing(subject.skill, self._brief.tasks)), len(faults)

    def _ask(self, problem: str, where: Callable[[], list[Node]]) -> bool:
        """Whether the model solved it. An edit that makes anything worse is thrown away."""
        brief, tried = self._brief, list[str]()
        if not (brief.model and (nodes := where())):
            return False
        before = self._cost(self._subject, self._faults)
        # Nothing here can tell whether a request or a traceback is dealt with. The gate decides.
        is_measurable = problem != brief.request and problem not in brief.traceback
        for _ in range(brief.rounds):
            try:
                patch = proposed(
                    brief.model, self._subject.skill, problem, nodes, brief.memory, tried
                )
                subject = Subject(applied(self._subject.skill, patch))
            except ModelError as error:
                raise SkillhubError(f"the model proposed nothing: {error}") from error
            except (OutOfBounds, Unusable) as refusal:
                tried.append(f"refused: {refusal}")
                continue
            if subject.skill.digest == self._subject.skill.digest:
                return False
            faults = faults_in(subject)
            known = {fault.identity for fault in self._faults}
            # Drift that its edit causes in the docs is mended afterwards.
            new = [f for f in faults if f.identity not in known and f.file in subject.graph.scripts]
            if new and not any(fault.kind is Kind.SYNTAX_ERROR for fault in self._faults):
                tried.append(f"{patch.why}: then {new[0].message}")
                continue
            own = [fault for fault in faults if fault.identity in known]
            after = self._cost(subject, own)
            if all(new <= old for old, new in zip(before, after, strict=True)) and (
                after < before or not is_measurable
            ):
                self._take(problem, patch, subject, faults, by_model=True)
                return True
            tried.append(
                f"{patch.why}: findings, failing tasks and faults went from {before} to {after}"
            )
        return False
