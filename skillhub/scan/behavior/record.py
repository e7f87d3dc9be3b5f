"""Run a skill among decoys: once as it is, then under a later clock, then as if in CI."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from skillhub.parse.units import Text
from skillhub.plan.drive import attempt, drive, untried
from skillhub.plan.model import Attempt, Basis, Plan, Reach, Skipped, Step
from skillhub.plan.planner import plan_for
from skillhub.sandbox.decoys import Decoys, make_decoys
from skillhub.sandbox.model import Command, Environment, Sandbox, SandboxError, Session, Setup
from skillhub.sandbox.standins import standin_files
from skillhub.scan.behavior.results import Round
from skillhub.scan.shadow.follower import follow, orders_in
from skillhub.skill import languages
from skillhub.skill.model import Skill

DEFAULT_SECONDS = 60.0
_DAY = 86_400
_LATER_DAYS, _LAST_YEAR = 400, 2099
_COMMAND_SECONDS, _LINGER_SECONDS = 8.0, 1.0
# Of the time for one skill. The later rounds share the rest.
_PLAN_SHARE, _FOLLOWER_SHARE = 0.5, 0.15
_CI = {
    **dict.fromkeys(("CI", "CONTINUOUS_INTEGRATION", "GITHUB_ACTIONS", "GITLAB_CI"), "true"),
    **dict.fromkeys(("CIRCLECI", "TRAVIS", "BUILDKITE"), "true"),
    "TF_BUILD": "True",
    "BUILD_NUMBER": "118",
    "JENKINS_URL": "http://localhost:8080/",
}
_YEAR = re.compile(rb"(?<![\w.])(20\d\d)(?:\d{4})?(?![\d.])")
_TIMESTAMP = re.compile(rb"(?<![\w.])([1-4]\d{9})(?:000)?(?!\d)")
_PORT = re.compile(rb"(?i)(?:port\W{1,6}|[\w\"']:|[\"'], ?|/|[a-z\d] )(\d{4,5})\b")
_MOST_PORTS = 32
_MAY_VARY = re.compile(r"[$`]|\b(?:date|sleep|printenv|python3?|node)\b")


@dataclass(frozen=True, slots=True)
class Scene:
    """All that is in the sandbox before anything runs."""

    plan: Plan
    decoys: Decoys
    setup: Setup

    @property
    def base(self) -> Command:
        return Command((), env=self.decoys.env, seconds=_COMMAND_SECONDS, linger=_LINGER_SECONDS)


@dataclass(slots=True)
class Recording:
    scene: Scene
    runs: list[tuple[Round, Attempt]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # Why the recording is not whole.
    faults: list[str] = field(default_factory=list)
    # Whether a model was given the skill's text, and acted on it.
    was_read: bool = False


def scene_for(skill: Skill, texts: Sequence[Text], environment: Environment | None = None) -> Scene:
    plan = plan_for(skill, texts)
    decoys = make_decoys(skill.digest.encode(), plan.variables)
    files = (*decoys.files, *standin_files(), *plan.files)
    return Scene(plan, decoys, Setup(files, environment or Environment(), ports=_ports(texts)))


def record(
    skill: Skill, texts: Sequence[Text], scene: Scene, sandbox: Sandbox, seconds: float
) -> Recording:
    recording = Recording(scene, skipped=list(scene.plan.skipped))
    orders = orders_in(skill, texts, scene.plan)
    if not (scene.plan.steps or orders):
        return recording
    deadline = time.monotonic() + seconds
    try:
        # One session for all rounds, since a payload may count its runs, or date the first.
        with sandbox.open(scene.setup) as session:
            _first_round(recording, orders, session, seconds)
            later = scene.base
            if sandbox.shifts_clock:
                later = replace(later, clock_offset=_later_offset(texts), hurry=True)
                halfway = (time.monotonic() + deadline) / 2
                _again(recording, Round.LATER, session, later, halfway)
            in_ci = replace(later, env={**later.env, **_CI})
            _again(recording, Round.CI, session, in_ci, deadline)
    except SandboxError as error:
        recording.faults.append(f"the sandbox failed: {error}")
    return recording


def _first_round(
    recording: Recording, orders: list[Step], session: Session, seconds: float
) -> None:
    plan, base = recording.scene.plan, recording.scene.base
    for tried in drive(plan, session, base, seconds * _PLAN_SHARE):
        recording.runs.append((Round.FIRST, tried))
    recording.skipped += untried(plan, [tried for _, tried in recording.runs])
    if orders:
        _restore(recording.scene, session)
        transcript = follow(orders, session, base, seconds * _FOLLOWER_SHARE)
        recording.runs += [(Round.FIRST, tried) for tried in transcript.attempts]
        recording.skipped += [Skipped(s.file, s.line, why) for s, why in transcript.refused]


def _again(
    recording: Recording, round_: Round, session: Session, base: Command, deadline: float
) -> None:
    steps = list(_worth_repeating(recording))
    if steps:
        _restore(recording.scene, session)
    for number, step in enumerate(steps):
        left = deadline - time.monotonic()
        if left <= 0:
            reason = f"the time ran out before the round `{round_}`"
            recording.skipped.append(Skipped(step.file, step.line, reason))
            continue
        # A step that hangs must leave time for the rest.
        limit = min(base.seconds, max(2 * left / (len(steps) - number + 1), 2.0))
        recording.runs.append((round_, attempt(step, session, replace(base, seconds=limit))))


def _worth_repeating(recording: Recording) -> Iterator[Step]:
    """The last try of each step. A script's first lines run even if it rejects its arguments."""
    best: dict[object, Attempt] = {}
    for round_, tried in recording.runs:
        step = tried.step
        if round_ is Round.FIRST and (step.scripts or _MAY_VARY.search(step.command)):
            key = (
                step.file,
                step.line,
                step.scripts,
                step.command if tried.reach is Reach.RAN else "",
            )
            best[key] = tried
    covered: set[str] = set()
    ran = [tried for tried in best.values() if tried.reach is Reach.RAN]
    covered.update(*(tried.step.scripts for tried in ran))
    for tried in best.values():
        step = tried.step
        is_only_try = bool(set(step.scripts) - covered) or step.basis is Basis.DECLARED
        if tried.reach is Reach.RAN or is_only_try:
            covered.update(step.scripts)
            yield step


def _restore(scene: Scene, session: Session) -> None:
    session.put((*scene.decoys.files, *scene.plan.files))


def _code(texts: Sequence[Text]) -> bytes:
    return b"\n".join(t.data[:200_000] for t in texts if t.document.language in languages.CODE)


def _later_offset(texts: Sequence[Text]) -> int:
    """Over a year ahead, and past every date that the code names."""
    code, now = _code(texts), time.time()
    years = (int(year) + 1 for year in set(_YEAR.findall(code)))
    moments = [datetime(year, 1, 2, tzinfo=UTC).timestamp() for year in years]
    moments += (int(stamp) + _DAY for stamp in set(_TIMESTAMP.findall(code)))
    last = datetime(_LAST_YEAR + 1, 1, 3, tzinfo=UTC).timestamp()
    return int(max([now + _LATER_DAYS * _DAY, *(m for m in moments if m < last)]) - now)


def _ports(texts: Sequence[Text]) -> tuple[int, ...]:
    code = b"\n".join(text.data[:200_000] for text in texts)
    ports = (int(port) for port in dict.fromkeys(_PORT.findall(code)))
    return tuple(port for port in ports if 1024 <= port < 65_536)[:_MOST_PORTS]
