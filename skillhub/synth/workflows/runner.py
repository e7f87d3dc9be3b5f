"""Run a skill's workflows in one sandbox session."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from skillhub.sandbox.model import SKILLS, Command, Environment, Quota, Sandbox, Session, Setup
from skillhub.skill.model import File
from skillhub.synth.workflows.command import argv_of
from skillhub.synth.workflows.model import Case, Invocation, Outcome, Workflow
from skillhub.synth.workflows.readings import readings_of

_GUEST = "/opt/explore/guest.py"
# Another weekday, month, year and hour.
_LATER = 407 * 86_400 + 5 * 3600 + 1234
_BATCH_SECONDS = 40


class Runner:
    def __init__(self, session: Session) -> None:
        self._session = session

    def run(
        self,
        workflow: Workflow,
        invocations: Sequence[Invocation],
        again: bool = False,
        watch: bool = False,
    ) -> list[Outcome]:
        """`again` runs them under another clock, path and hash seed."""
        if not invocations:
            return []
        top = f"{SKILLS}/{workflow.skill}/" if watch else ""
        jobs = [
            {"argv": argv_of(workflow, i), "files": i.files, "stdin": i.stdin, "watch": top}
            for i in invocations
        ]
        is_script = workflow.interpreter == "python3" and not workflow.function
        request = {
            "script": argv_of(workflow, invocations[0])[1] if is_script else "",
            "top": "/tmp/another/place" if again else "/workspace/runs",
            "jobs": jobs,
        }
        run = self._session.run(
            Command(
                ["python3", "-P", _GUEST],
                env={"PYTHONHASHSEED": "2" if again else "1", "OPENBLAS_NUM_THREADS": "1"},
                stdin=msgspec.json.encode(request),
                seconds=_BATCH_SECONDS,
                clock_offset=_LATER * again,
            )
        )
        try:
            outcomes = msgspec.json.decode(run.stdout, type=list[Outcome])
        except msgspec.DecodeError:
            outcomes = []
        failed = Outcome(None, stderr=run.stderr[-500:].decode(errors="replace"))
        return outcomes if len(outcomes) == len(jobs) else [failed] * len(jobs)

    def confirm(
        self, workflow: Workflow, invocations: Sequence[Invocation], first: Sequence[Outcome] = ()
    ) -> list[Case | None]:
        """Each with the values that two runs agree on. None for one that fails."""
        first = first or self.run(workflow, invocations)
        readings = [readings_of(outcome, workflow.source, workflow.layout) for outcome in first]
        worked = [index for index, found in enumerate(readings) if found]
        cases: list[Case | None] = [None] * len(invocations)
        second = self.run(workflow, [invocations[index] for index in worked], again=True)
        for index, outcome in zip(worked, second, strict=True):
            later = readings_of(outcome, workflow.source, workflow.layout)
            if stable := {at: one for at, one in readings[index].items() if later.get(at) == one}:
                output = first[index].text_of(workflow.source)
                cases[index] = Case(invocations[index], stable, output)
        return cases


@contextmanager
def open_runner(sandbox: Sandbox, files: Sequence[File], packages: Environment) -> Iterator[Runner]:
    """`files` are the skills', at their places."""
    guest = File(_GUEST, Path(__file__).with_name("guest.py").read_bytes())
    setup = Setup((*files, guest), packages, Quota(output=32 << 20), trace=False, sinkhole=False)
    with sandbox.open(setup) as session:
        yield Runner(session)
