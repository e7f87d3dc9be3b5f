"""Carry a plan out in the sandbox, and keep it only if it is one to learn from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from skillhub.agent.broker import output_of
from skillhub.agent.loop import Observation, Scripted, converse
from skillhub.agent.messages import Reply, Request
from skillhub.agent.tools import Tools
from skillhub.sandbox.events import Event, Kind
from skillhub.sandbox.model import SKILLS, WORKSPACE, Command, Ending, Run, Session
from skillhub.skill.model import File, is_manifest
from skillhub.synth.checks.gates import Refused, is_online
from skillhub.synth.checks.grading import Grader, answers_in, at
from skillhub.synth.model import SkillRef, Task, Trajectory
from skillhub.synth.tasks.plans import Plan, Step
from skillhub.synth.trajectories.prompt import OBSERVATION_LENGTH, listed, opening

_STEPS = "/tmp/steps"
# One traced command for all the steps, each in a shell of its own. It first resets the workspace.
_DRIVER = f"""
find {WORKSPACE} -mindepth 1 -delete; n=0
[ -d {_STEPS}/files ] && cp -R {_STEPS}/files/. {WORKSPACE}
for step; do
  (eval "$step") < {_STEPS}/$n.in > {_STEPS}/out/$n.1 2> {_STEPS}/out/$n.2; echo $?; n=$((n + 1))
done
"""
_SECONDS = 60


def perform(
    task: Task, plan: Plan, name: str, tools: Tools, session: Session, grader: Grader
) -> Trajectory:
    """Raises Refused."""
    runs, trace = _run(task, plan.steps, session)
    if is_online(trace):
        raise Refused("it uses the network")
    if unused := set(task.skills).difference(used_skills(task, trace.events)):
        raise Refused("by its trace, it does not use a skill", unused.pop().name)
    if not (grade := grader.grade(answers_in(session, task.answers))).passed:
        raise Refused("it does not pass")
    replies = [Reply(step.note, calls=(tools.call(step.arguments),)) for step in plan.steps]
    results = (Observation(output_of(run), run.exit_code != 0) for run in runs)
    conversation = converse(
        Scripted([*replies, Reply(plan.reply)]),
        opening(task.instruction, listed(task, name), tools),
        lambda call: next(results),
        len(replies) + 1,
        OBSERVATION_LENGTH,
    )
    _check_grounded(conversation.request, plan.steps)
    mistakes = tuple(1 + 2 * number for number, step in enumerate(plan.steps) if step.is_mistake)
    return Trajectory(
        task_id=task.id, name=name, request=conversation.request, grade=grade, mistakes=mistakes
    )


def used_skills(task: Task, events: Iterable[Event]) -> list[SkillRef]:
    """Those whose SKILL.md was read, and also a script if the task is made of workflows."""
    read = {event.target for event in events if event.kind in (Kind.READ, Kind.RUN) and event.ok}
    used: list[SkillRef] = []
    for skill in task.skills:
        top = f"{SKILLS}/{skill.name}/"
        own = {path.removeprefix(top) for path in read if path.startswith(top)}
        scripts = [f"{SKILLS}/{workflow}".split()[0] for workflow in task.workflows]
        if any(map(is_manifest, own)) and all(s in read for s in scripts if s.startswith(top)):
            used.append(skill)
    return used


def _run(task: Task, steps: Sequence[Step], session: Session) -> tuple[list[Run], Run]:
    actions = [step.arguments.action() for step in steps]
    inputs = [File(f"{_STEPS}/{n}.in", action.stdin) for n, action in enumerate(actions)]
    keep = [File(f"{_STEPS}/out/0.1", b"")]
    session.put([*inputs, *keep, *at(f"{_STEPS}/files", task.files)])
    argv = ["bash", "-c", _DRIVER, "bash", *(action.command for action in actions)]
    trace = session.run(Command(argv, seconds=_SECONDS))
    codes = trace.stdout.split()
    if len(codes) != len(steps) or not all(code.isdigit() for code in codes):
        raise Refused("it passed a limit")
    outputs = {file.path: file.data for file in session.get(f"{_STEPS}/out")}
    runs = []
    for number, code in enumerate(codes):
        stdout, stderr = (outputs.get(f"{_STEPS}/out/{number}.{n}", b"") for n in (1, 2))
        runs.append(Run(Ending.EXITED, int(code), stdout, stderr, 0.0))
    return runs, trace


def _check_grounded(request: Request, steps: Sequence[Step]) -> None:
    seen = f"{request.system}\n{request.messages[0].text}"
    for step, result in zip(steps, request.messages[2::2], strict=True):
        if unseen := [word for word in step.needs if word not in seen]:
            raise Refused("it uses a fact before it has seen it", unseen[0])
        if step.is_mistake and not result.failed:
            raise Refused("its mistake did not fail")
        if not step.is_mistake and "Traceback (most" in result.text and result.failed:
            raise Refused("one of its steps crashes")
        seen += f"\n{result.text}"
