"""Run a plan's steps in a session, within a budget of time."""

from __future__ import annotations

import posixpath
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillhub.plan.inputs import KEEP
from skillhub.plan.model import Attempt, Basis, Plan, Reach, Skipped, Step
from skillhub.plan.reach import Obstacle, judged, stop_of
from skillhub.plan.repair import repairs
from skillhub.plan.steps import Steps
from skillhub.sandbox.events import Kind
from skillhub.sandbox.model import Command, Ending, Session

MOST_REPAIRS = 4
# For a step that is expected never to end.
_BRIEF = 3.0
# What is kept back for each script and declared command that has not had a try.
_RESERVE = 1.0
_SHORTEST = 0.2
_HOPELESS = (Obstacle.MODULE, Obstacle.SYNTAX, Obstacle.CRASH)


def attempt(step: Step, session: Session, base: Command) -> Attempt:
    """One try. Files that are there already stay, and the variables of `base` win."""
    _put_inputs(step, session)
    seconds = min(base.seconds, _BRIEF) if step.is_endless else base.seconds
    command = replace(
        base,
        argv=("bash", "-c", step.command),
        cwd=step.cwd,
        env={**step.env, **base.env},
        stdin=step.stdin,
        seconds=seconds,
    )
    return judged(step, session.run(command))


def _put_inputs(step: Step, session: Session) -> None:
    # A made-up repository is looked for as a whole.
    places = {file.path: file.path.partition("/.git/")[0] for file in step.inputs}
    folders = {place for path, place in places.items() if path != place}
    for path in places:
        if (parent := posixpath.dirname(path)) in folders or path.endswith(f"/{KEEP}"):
            places[path] = parent
    taken = {place for place in set(places.values()) if session.get(place)}
    files: list[str] = []
    for path, place in places.items():
        clashes = any(path.startswith(f"{each}/") or each.startswith(f"{path}/") for each in files)
        if place not in taken and not clashes:
            files.append(path)
    if files:
        session.put([file for file in step.inputs if file.path in files])


def drive(plan: Plan, session: Session, base: Command, seconds: float) -> Iterator[Attempt]:
    """Every try of each step, in order. The session has the plan's files. See also `untried`."""
    deadline = time.monotonic() + seconds
    maker = Steps(plan)
    essential = _essential(plan.steps)
    # Scripts that fail before they look at their arguments, and those that did not end.
    broken: set[str] = set()
    slow: set[str] = set()
    for index, step in enumerate(plan.steps):
        is_essential = index in essential
        essential.discard(index)
        if step.scripts and broken.issuperset(step.scripts) and not is_essential:
            continue
        tried = [step]
        while len(tried) <= 1 + MOST_REPAIRS:
            left = deadline - time.monotonic()
            share = left - _RESERVE * len(essential)
            share /= 2 if index + 1 < len(plan.steps) else 1
            if is_essential and len(tried) == 1:
                share = max(share, left / (1 + len(essential)))
            if share < _SHORTEST:
                break
            most = _BRIEF if slow.intersection(_names(step)) else base.seconds
            limit = min(base.seconds, most, share)
            timed = replace(base, seconds=limit, linger=min(base.linger, limit))
            yield (made := attempt(tried[-1], session, timed))
            if made.run.ending is Ending.TIME:
                slow.update(_names(step))
            _restore(made, plan, session)
            better = (each for each in repairs(made, maker, base.env) if _is_new(each, tried))
            if (again := next(better, None)) is None:
                broken.update(made.step.scripts if _cannot_load(made) else ())
                break
            tried.append(again)


def untried(plan: Plan, attempts: Iterable[Attempt]) -> tuple[Skipped, ...]:
    """The steps that `drive` passed over, and why."""
    tried, broken = set(), {}
    for made in attempts:
        tried.add((made.step.file, made.step.line, made.step.command))
        if _cannot_load(made):
            broken.update(dict.fromkeys(made.step.scripts, made.reason))
    return tuple(
        Skipped(step.file, step.line, broken.get(next(iter(step.scripts), ""), "time ran out"))
        for step in plan.steps
        if (step.file, step.line, step.command) not in tried
    )


def _essential(steps: tuple[Step, ...]) -> set[int]:
    """The declared steps, and the first of each script."""
    first: dict[str, int] = {}
    for index, step in enumerate(steps):
        for script in step.scripts:
            first.setdefault(script, index)
    declared = (index for index, step in enumerate(steps) if step.basis is Basis.DECLARED)
    return {*first.values(), *declared}


def _names(step: Step) -> tuple[str, ...]:
    return step.scripts or tuple(step.command.split(maxsplit=1)[:1])


def _is_new(step: Step, tried: list[Step]) -> bool:
    def essence(step: Step) -> object:
        return step.command, step.cwd, step.env, step.stdin, step.inputs

    return essence(step) not in map(essence, tried)


def _cannot_load(made: Attempt) -> bool:
    """Whether other arguments would fare no better. A late import may be one subcommand's."""
    step, errors = made.step, made.run.stderr
    if made.reach is not Reach.NOT_STARTED or len(step.scripts) != 1:
        return False
    stop = stop_of(step, made.run)
    if stop and stop.obstacle is Obstacle.PROGRAM:
        return not made.started and f"{stop.subject} /" in step.command
    frames = [line for line in errors.split(b"\n") if line.startswith(b'  File "')]
    is_late = any(b", in " in frame and b", in <" not in frame for frame in frames)
    is_own = bool(made.started) and " -c " not in step.command and b"bash: -c" not in errors
    return bool(stop and stop.obstacle in _HOPELESS and is_own and not is_late)


def _restore(made: Attempt, plan: Plan, session: Session) -> None:
    """Put back the skill's files that a step removed, such as its own uninstall command."""
    gone = [
        f"{event.target}/"
        for event in made.run.events
        if event.kind is Kind.DELETE and event.ok and f"{event.target}/".startswith(plan.folder)
    ]
    if lost := [file for file in plan.files if f"{file.path}/".startswith(tuple(gone))]:
        session.put(lost)
