"""The Python API. docs/api.md describes it, and only the names in `__all__` are public."""

from __future__ import annotations

import io
import json
import os
import warnings
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, get_args

from skillhub.errors import SkillhubError
from skillhub.registry.policy.schema import FailOn
from skillhub.registry.report import Notice, Report
from skillhub.registry.run import Request, run_scan
from skillhub.report.formats import FORMATS, write_report
from skillhub.scan.batch import Options
from skillhub.scan.results import Finding, SkillResult, Verdict
from skillhub.scan.rules import Severity
from skillhub.workers.pool import available_cores

__all__ = [
    "Finding",
    "Notice",
    "Scan",
    "Severity",
    "SkillResult",
    "SkillhubError",
    "TaskEnvironment",
    "Verdict",
    "scan",
]

_PathLike = str | os.PathLike[str]


class Scan:
    """What `scan` returns."""

    def __init__(self, report: Report, cleanup: ExitStack) -> None:
        self.skills: tuple[SkillResult, ...] = tuple(report.results)
        self.notices: tuple[Notice, ...] = tuple(report.notices)
        # Whether the command would exit with 1.
        self.failed: bool = report.failed
        self._report = report
        # A report shows evidence from checkouts, which must last as long as this object.
        weakref.finalize(self, cleanup.close)

    def fails(self, skill: SkillResult) -> bool:
        """Whether this skill fails the job."""
        return self._report.fails(skill)

    def render(self, format: str = "text") -> str:
        """The report as `skillhub scan --format` writes it."""
        if format not in FORMATS:
            raise SkillhubError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
        stream = io.StringIO()
        write_report(format, self._report, stream, False)
        return stream.getvalue()


def scan(
    *targets: _PathLike,
    policy: _PathLike | bool = True,
    baseline: _PathLike | None = None,
    fail_on: FailOn | None = None,
    changed_since: str | None = None,
    publisher: str | None = None,
    rules: _PathLike | Iterable[_PathLike] = (),
    cache_dir: _PathLike | None = None,
    jobs: int | None = None,
) -> Scan:
    """Scan as `skillhub scan` does. Raises SkillhubError where that would exit with 2.

    `policy` is a file, True for the repository's own, or False for none.
    """
    if not targets:
        raise SkillhubError("scan() needs a target")
    if fail_on not in (None, *get_args(FailOn)):
        raise SkillhubError(f"fail_on is one of {', '.join(get_args(FailOn))}, not {fail_on!r}")
    if jobs is not None and jobs < 1:
        raise SkillhubError(f"jobs is at least 1, not {jobs}")
    options = Options(
        tuple(map(Path, [rules] if isinstance(rules, str | os.PathLike) else rules)),
        jobs=jobs or available_cores(),
        cache=Path(cache_dir) if cache_dir else None,
    )
    request = Request(
        [os.fspath(target) for target in targets],
        options,
        fail_on=fail_on,
        policy=None if isinstance(policy, bool) else Path(policy),
        baseline=None if baseline is None else Path(baseline),
        find_policy=policy is True,
        publisher=publisher,
        changed_since=changed_since,
    )
    with ExitStack() as cleanup:
        report = cleanup.enter_context(run_scan(request, warn=warnings.warn))
        return Scan(report, cleanup.pop_all())


class TaskEnvironment:
    """A task from `skillhub synth`, in the sandbox, for a trainer that runs its own model."""

    def __init__(self, task: _PathLike, *, skill: str = "listed") -> None:
        from skillhub.agent.tools import Tools
        from skillhub.sandbox.backends import open_sandbox
        from skillhub.synth.export.harbor import read_task
        from skillhub.synth.rollouts.environment import Condition, Episode

        if skill not in list(Condition):
            raise SkillhubError(f"skill must be one of {', '.join(Condition)}")
        stored = read_task(Path(task))
        self._episode = Episode(stored, Condition(skill), Tools(fetch=""), open_sandbox())

    def reset(self) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """Start afresh. Gives the first messages and the tools, as Chat Completions has them."""
        from skillhub.synth.export.chat import messages_of, tools_of

        request = self._episode.reset()
        return messages_of(request), tools_of(request)

    def step(self, tool: str, arguments: Mapping[str, Any] | str) -> str:
        """Carry out one call, and give its result. A bad call gives a message, not an error."""
        from skillhub.agent.loop import shown
        from skillhub.agent.messages import ToolCall
        from skillhub.synth.trajectories.prompt import OBSERVATION_LENGTH

        text = arguments if isinstance(arguments, str) else json.dumps(dict(arguments))
        return shown(self._episode.step(ToolCall("", tool, text)).text, OBSERVATION_LENGTH)

    def reward(self, *, partial: bool = False) -> float:
        """1 if the workspace passes, else 0. With `partial`, the share of checks that it passes."""
        grade = self._episode.grade()
        return grade.score if partial else float(grade.passed)

    def close(self) -> None:
        self._episode.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
