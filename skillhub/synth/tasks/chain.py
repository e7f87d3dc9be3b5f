"""Tasks in which one workflow's result decides what another is run on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from skillhub.plan.values import words_of
from skillhub.synth.inputs.documents import format_of, keys_in, load, typed
from skillhub.synth.model import Trait
from skillhub.synth.tasks import describe
from skillhub.synth.tasks.asks import Ask, answer_of, ask_for, choose, expression
from skillhub.synth.tasks.draft import (
    Answer,
    Draft,
    Stock,
    portable,
    run_call,
    values_draft,
    wanted,
)
from skillhub.synth.tasks.plans import Plan
from skillhub.synth.tasks.several import Series, series
from skillhub.synth.tasks.wording import goal_of, label_of, say
from skillhub.synth.workflows.model import Argument, Case, Role
from skillhub.synth.workflows.runner import Runner

_SHARED_KEYS = 0.7
_MARK = "987654321"


def select(first: Stock, second: Stock) -> Draft | None:
    """The first picks one of several items, and the second is run on that one."""
    rng, goals = first.rng, (goal_of(first.workflow), goal_of(second.workflow))
    if not all(goals) or goals[0] == goals[1]:
        return None
    count = rng.choice((2, 3))
    if not (each := series(first, count, 1, distinct=True)) or not (later := second.take(count)):
        return None
    ask, is_highest = each.asks[0], rng.random() < 0.7
    pick, word = (max, "highest") if is_highest else (min, "lowest")
    scores = [float(str(ask.value(case.readings))) for case in each.cases]
    best = scores.index(pick(scores))
    asks = [
        a
        for a in choose(second.workflow, [later[best]], rng, 2)
        if a.key not in (ask.key, "choice")
    ]
    if not asks:
        return None
    each = replace(each, asks=[ask])
    then = Series.of(second, later, asks, each.names, "details")
    chosen = then.cases[best]
    head = {"choice": each.names[best], ask.key: ask.value(each.cases[best].readings)}
    values = [
        {"key": "choice", "value": head["choice"], "is_name": True},
        wanted(ask, head[ask.key]),
    ]
    answer = Answer.drawn(rng, values + [wanted(a, a.value(chosen.readings)) for a in asks])
    keys = ["- `choice`: the name of that one", *(a.line for a in (ask, *asks))]
    paragraphs = [
        f"{each.introduction} First, for each of them, {goals[0]}.",
        *each.paragraphs,
        f"Take the one where {ask.about} is {word}. For that one only, {goals[1]}.",
        *then.paragraphs,
        f"From this second step I need {describe.about(asks)}. "
        + describe.deliver(answer, keys, rng),
    ]
    commands = (
        f"    {name!r}: lambda: {run_call(second.workflow, case.invocation)},"
        for name, case in zip(then.names, then.cases, strict=True)
    )
    lines = [
        *each.lines,
        f"choice = {pick.__name__}(found, key=lambda name: found[name][{ask.key!r}])",
        *("output = {", *commands, "}[choice]()"),
        "answer = {'choice': choice, **found[choice]}",
        *(f"answer[{a.key!r}] = {expression(a, second.workflow, 'output')}" for a in asks),
    ]

    def solve(plan: Plan) -> None:
        each.solve(plan)
        plan.learn(second.workflow, chosen.invocation)
        plan.look(chosen.invocation, then.folder if chosen.invocation.files else "")
        plan.run(second.workflow, chosen, asks, f"The {word} is {head['choice']}, so that's next.")
        answer.finish(plan, rng)

    wrong = {
        "a sibling's answer": head | answer_of(asks, then.cases[best - 1].readings),
        "a wrong option": None
        if chosen.slipped is None
        else head | answer_of(asks, chosen.slipped),
    }
    unused = {path: data for case in then.cases for path, data in case.invocation.files.items()}
    cases = [*each.cases, chosen]
    return values_draft(
        [first, second],
        paragraphs,
        cases,
        answer,
        lines,
        solve,
        wrong,
        Trait.SELECT,
        extra_files=unused,
    )


def pipe(first: Stock, second: Stock, runner: Callable[[], Runner]) -> Draft | None:
    """The second takes the first one's output as its file, or one of its values as a setting."""
    workflow, rng = second.workflow, first.rng
    source, target = (
        next((c for g in s.workflow.groups for c in g), None) for s in (first, second)
    )
    goals = goal_of(first.workflow), goal_of(workflow)
    if not (source and target and all(goals)):
        return None
    path, link = _file_link(first, source, target), _number_link(first, source, target)
    if not (path or link) or not (cases := first.take(1)):
        return None
    [source], other = cases, first.sibling(cases)
    if link and not all(link[0].field.place in case.readings for case in (source, other)):
        return None
    if path:
        handed = f"intermediate.{format_of(path)}"
        base = target.invocation.moved({path: handed})
        fed = [replace(base, files={handed: case.output.encode()}) for case in (source, other)]
        told = f"Then, with its whole output as the input, {goals[1]}."
    elif link:
        own = {name: f"details/{name}" for name in target.invocation.inputs}
        base = target.invocation.moved(own)
        numbers = (str(link[0].value(case.readings)) for case in (source, other))
        fed = [base.with_argument(replace(link[1], values=(number,))) for number in numbers]
        label = label_of(link[1].parameter)
        told = f'Then {goals[1]}, with {link[0].about} from the first step as "{label}".'
        told += f" {describe.inputs(base, rng)}".rstrip()
    final, sibling = runner().confirm(workflow, fed)
    if not (final and sibling):
        return None
    final = replace(final, slipped=sibling.readings)
    asks = choose(replace(workflow, groups=((final, sibling),)), [final], rng, 3)
    if not asks:
        return None
    answer = Answer.drawn(rng, [wanted(ask, ask.value(final.readings)) for ask in asks])
    paragraphs = [
        f"This has two steps. First, {goals[0]}. {describe.inputs(source.invocation, rng)}".strip(),
        describe.settings(source.invocation, rng),
        told,
        describe.settings(base if path or not link else base.without(link[1].name), rng),
        f"{say('wanted', rng, wanted=describe.about(asks))} "
        + describe.deliver(answer, [ask.line for ask in asks], rng),
    ]
    lines = [f"first = {run_call(first.workflow, source.invocation)}"]
    if path:
        lines += [f"Path({handed!r}).write_text(first)", f"output = {run_call(workflow, base)}"]
    elif link:
        command = portable(workflow, base.with_argument(replace(link[1], values=(_MARK,))))
        lines += [
            f"value = {expression(link[0], first.workflow, 'first')}",
            f"output = run({command!a}.replace({_MARK!r}, str(value)), {workflow.source!a})",
        ]
    lines.append("answer = {}")
    lines += (f"answer[{a.key!r}] = {expression(a, workflow, 'output')}" for a in asks)

    def solve(plan: Plan) -> None:
        plan.learn(first.workflow, source.invocation)
        plan.look(source.invocation)
        plan.run(
            first.workflow,
            source,
            [link[0]] if link and not path else (),
            to=handed if path else "",
        )
        plan.learn(workflow, final.invocation)
        plan.run(workflow, final, asks, "Now the second step.")
        answer.finish(plan, rng)

    given = replace(final, invocation=replace(final.invocation, files={})) if path else final
    wrong = {"a sibling's answer": answer_of(asks, sibling.readings)}
    return values_draft(
        [first, second], paragraphs, [source, given], answer, lines, solve, wrong, Trait.PIPE
    )


def _file_link(first: Stock, source: Case, target: Case) -> str:
    """The input of `target` that the output of `source` has the keys of, if any."""
    if len(target.invocation.files) != 1:
        return ""
    [(path, data)] = target.invocation.files.items()
    kind = format_of(path)
    made = load(kind, source.output.encode()) if first.workflow.layout == kind else None
    needed = keys_in(load(kind, data))
    return path if made and len(needed & keys_in(made)) >= _SHARED_KEYS * len(needed) > 1 else ""


def _number_link(first: Stock, source: Case, target: Case) -> tuple[Ask, Argument] | None:
    """A result and a setting of the same name and about the same size."""
    for argument in (each for each in target.invocation.settings if each.role is Role.NUMBER):
        given = typed(" ".join(argument.values))
        for field in (each for each in first.workflow.fields if each.place in source.readings):
            ask = ask_for(first.workflow, field, source)
            value, name = ask.value(source.readings), words_of(argument.name)
            if isinstance(given, str) or not isinstance(value, int | float) or not ask.is_number:
                continue
            fits = isinstance(value, int) or argument.parameter.type != "int"
            is_alike = field.depth == 1 and words_of(field.place[-1]) == name and given
            if is_alike and fits and "relative" not in ask.rule and 0.05 < value / given < 20:
                return ask, argument
    return None
