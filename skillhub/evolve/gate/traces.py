"""Record what the old version does, and see whether the new one does the same.

The inputs come from the old version alone, and the outputs are compared outside the sandbox.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from skillhub.evolve.lint.model import Subject
from skillhub.parse.graph.model import Parameter
from skillhub.plan.planner import placed
from skillhub.sandbox.model import SKILLS, Environment, Sandbox
from skillhub.skill.model import Skill
from skillhub.synth.inputs.documents import leaves
from skillhub.synth.workflows.cases import changed, variable
from skillhub.synth.workflows.command import argv_of
from skillhub.synth.workflows.explore import Lead, drawn, leads_of
from skillhub.synth.workflows.model import Argument, Invocation, Outcome, Role, Workflow
from skillhub.synth.workflows.readings import has_failed, json_in
from skillhub.synth.workflows.runner import open_runner
from skillhub.synth.workflows.seeds import Seed

_DRAWS, _MOST_SEEDS, _MOST_OPTIONS = 10, 3, 12
# Far from the documented values, to reach the branches that those do not.
_SCALES = (0.02, 0.2, 4, 30)
_CLOCK = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.+Z]*)?|/runs/\d+|/another/place/\d+")
_CRASH = re.compile(
    r"Traceback \(most|SyntaxError|IndentationError|ReferenceError"
    r"|syntax error|unexpected EOF|command not found"
)
_MISTAKE = re.compile(r"(?m)^(?:Type|Name|Attribute|UnboundLocal|Reference)Error: .*")
Facts = dict[tuple[Any, ...], Any]


@dataclass(frozen=True, slots=True)
class Trace:
    invocation: Invocation
    # What two runs agreed on, and the places where they did not.
    facts: Facts
    unsteady: frozenset[tuple[Any, ...]]
    outcome: Outcome


@dataclass(slots=True)
class Replay:
    same: int = 0
    # By script: how a result differs, or what it has besides.
    changed: dict[str, str] = field(default_factory=dict)
    extended: dict[str, str] = field(default_factory=dict)
    # The scripts that crashed before and work now, and those that were compared.
    mended: set[str] = field(default_factory=set)
    compared: set[str] = field(default_factory=set)
    # By script: a new error in a run that crashed before.
    still_broken: dict[str, str] = field(default_factory=dict)
    # PATH:NUMBER for each line of the new version that ran in a compared or mended run.
    lines: set[str] = field(default_factory=set)
    old_seconds: float = 0
    new_seconds: float = 0


Traces = list[tuple[Workflow, list[Trace]]]


def record(
    old: Subject,
    folder: str,
    scripts: set[str] | None,
    sandbox: Sandbox,
    packages: Environment,
    seed: object,
) -> Traces:
    """Of the workflows of `scripts`, or of all."""
    leads = [
        each
        for each in leads_of(old.skill, old.graph, folder)
        if scripts is None or each.workflow.script in scripts
    ]
    traces: Traces = []
    with open_runner(sandbox, placed(old.skill, f"{SKILLS}/{folder}"), packages) as runner:
        for lead in leads:
            rng, workflow = Random(f"{seed} {lead.workflow.name}"), lead.workflow
            probes = [drawn(each, rng) for each in lead.seeds]
            tried = list(zip(lead.seeds, runner.run(workflow, probes), strict=True))
            working = [each for each, outcome in tried if not has_failed(outcome)]
            seeds = (working or lead.seeds)[:_MOST_SEEDS]
            calls = [*probes, *(each for one in seeds for each in _varied(lead, one, rng))] or [
                Invocation()
            ]
            calls = list({repr(each): each for each in calls}.values())
            runs = zip(
                calls,
                runner.run(workflow, calls),
                runner.run(workflow, calls, again=True),
                strict=True,
            )
            traces.append(
                (workflow, [_trace(*run) for run in runs if run[1].exit_code is not None])
            )
    return traces


def _varied(lead: Lead, seed: Seed, rng: Random) -> Iterator[Invocation]:
    yield seed.drawn(rng)
    for number in range(_DRAWS):
        invocation = drawn(seed, rng)
        if number % 3 == 1:  # Its report for people is a result too.
            invocation = replace(
                invocation,
                arguments=tuple(a for a in invocation.arguments if a.role is not Role.FORMAT),
            )
        for choice in (a for a in invocation.settings if a.role is Role.CHOICE and number % 2):
            invocation = invocation.with_argument(changed(choice, rng))
        yield invocation
    base = drawn(seed, rng)
    for option in lead.options[:_MOST_OPTIONS]:
        yield base.with_argument(changed(option, rng) if option.role is Role.NUMBER else option)
    for argument in base.settings[:_MOST_OPTIONS]:
        yield base.without(argument.name)
    for argument in variable(base)[:4]:
        yield from filter(None, (_scaled(base, argument, scale) for scale in _SCALES))


def _scaled(invocation: Invocation, argument: Argument, scale: float) -> Invocation | None:
    try:
        [value] = (float(word) * scale for word in argument.values)
    except ValueError:
        return None
    word = str(round(value)) if argument.values[0].lstrip("-").isdigit() else f"{value:.4g}"
    return invocation.with_argument(replace(argument, values=(word,)))


def _facts(outcome: Outcome) -> Facts:
    facts: Facts = {("exit code",): outcome.exit_code}
    for name, text in {"the output": outcome.stdout, **outcome.written}.items():
        name, text = _CLOCK.sub("", name), _CLOCK.sub("", text)
        if (
            text.lstrip()[:1] in "[{"
            and text.rstrip()[-1:] in "]}"
            and (data := json_in(text.lstrip()))
        ):
            facts |= {(name, *path): value for path, value in leaves(data)}
        else:
            lines = filter(None, (" ".join(line.split()) for line in text.splitlines()))
            facts |= {(name, "line", number): line for number, line in enumerate(lines, 1)}
    return facts


def _trace(invocation: Invocation, first: Outcome, second: Outcome) -> Trace:
    one, other = _facts(first), _facts(second)
    steady = {
        place: value
        for place, value in one.items()
        if place in other and _is_same(value, other[place])
    }
    return Trace(invocation, steady, frozenset((one.keys() | other.keys()) - steady.keys()), first)


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        # Another order of operations may move the last digits.
        return abs(one - other) <= 1e-11 * max(abs(one), abs(other)) or repr(one) == repr(other)
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def replay(
    traces: Traces,
    new: Skill,
    sandbox: Sandbox,
    packages: Environment,
    renamed: Mapping[tuple[str, str], Parameter],
) -> Replay:
    """`renamed` has, by script and old flag, the options that now have their documented name."""
    result = Replay()
    if not traces:
        return result
    with open_runner(sandbox, placed(new, f"{SKILLS}/{traces[0][0].skill}"), packages) as runner:
        for workflow, known in traces:
            calls = [_translated(workflow, trace.invocation, renamed) for trace in known]
            outcomes = runner.run(workflow, calls)
            for trace, outcome in zip(known, outcomes, strict=True):
                _compare(workflow, trace, outcome, result)
            # Watching slows a run, so it is not the one that is timed.
            if workflow.script not in result.changed:
                working = [
                    call for call, one in zip(calls, outcomes, strict=True) if not _is_broken(one)
                ]
                result.lines.update(
                    *(one.lines for one in runner.run(workflow, working, watch=True))
                )
    return result


def _translated(
    workflow: Workflow, invocation: Invocation, renamed: Mapping[tuple[str, str], Parameter]
) -> Invocation:
    def new(argument: Argument) -> Argument:
        key = workflow.script, argument.parameter.spelling
        return replace(argument, parameter=renamed.get(key, argument.parameter))

    return replace(invocation, arguments=tuple(map(new, invocation.arguments)))


def _is_broken(outcome: Outcome) -> bool:
    return outcome.exit_code is None or bool(_CRASH.search(outcome.stderr))


def _compare(workflow: Workflow, trace: Trace, outcome: Outcome, result: Replay) -> None:
    script, facts = workflow.script, _facts(outcome)
    call = " ".join(argv_of(workflow, trace.invocation, "")[1:]).removeprefix(
        f"/{workflow.skill}/"
    )[:160]
    # A caught error is a failure too, and it need not be kept.
    said = trace.outcome.stdout + trace.outcome.stderr
    if _is_broken(trace.outcome) or re.search(
        r"is not defined|has no attribute|unexpected keyword", said
    ):
        if not (_is_broken(outcome) or has_failed(outcome)):
            result.mended.add(script)
        elif (found := _MISTAKE.search(outcome.stderr)) and found[0] not in said:
            result.still_broken.setdefault(script, f"`{call}` still crashes: {found[0][:120]}")
        return
    differing = [
        p for p, value in trace.facts.items() if p not in facts or not _is_same(value, facts[p])
    ]
    if has_failed(trace.outcome) and trace.outcome.exit_code:
        # That it refuses an input is behavior. Its words for that are not.
        differing = [("exit code",)] * (outcome.exit_code == 0)
    elif added := facts.keys() - trace.facts.keys() - trace.unsteady:
        result.extended.setdefault(script, f"`{call}` also gives {_named(min(added, key=str))}")
    if differing and script in result.extended and _only_adds_lines(trace, facts, differing):
        differing = []
    if differing:
        place, error = differing[0], outcome.stderr.strip().rpartition("\n")[2][:120]
        if has_failed(outcome) and error:
            how = f"fails: {error}"
        elif place in facts:
            how = f"gives {facts[place]!r:.80} for {_named(place)}, not {trace.facts[place]!r:.80}"
        else:
            how = f"no longer gives {_named(place)}"
        result.changed.setdefault(script, f"`{call}` {how}")
        return
    result.same += 1
    result.compared.update([script] * (not has_failed(trace.outcome)))
    result.old_seconds += trace.outcome.seconds
    result.new_seconds += outcome.seconds


def _only_adds_lines(trace: Trace, facts: Facts, differing: list[tuple[Any, ...]]) -> bool:
    """Whether the old lines are all there, in their order, and have only moved down."""
    if any(place[1:2] != ("line",) for place in differing) or trace.facts.keys() - facts.keys():
        return False
    old, new = (
        iter([(place[0], line) for place, line in side.items() if place[1:2] == ("line",)])
        for side in (trace.facts, facts)
    )
    return all(line in new for line in old)


def _named(place: Sequence[Any]) -> str:
    return " ".join(map(str, place[1:] if place[0] == "the output" else place))
