"""Tasks that take one run."""

from __future__ import annotations

import posixpath

from skillhub.synth.model import Files, Trait
from skillhub.synth.tasks import describe
from skillhub.synth.tasks.asks import answer_of, choose, expression
from skillhub.synth.tasks.draft import Answer, Draft, Stock, placed, run_call, values_draft, wanted
from skillhub.synth.tasks.plans import Plan
from skillhub.synth.tasks.wording import code, say

_DATES = ("2024-09-30", "2024-12-18", "2025-01-07", "2025-02-21", "2025-04-03", "2025-05-26")


def plain(stock: Stock) -> Draft | None:
    return _one_run(stock, False)


def find(stock: Stock) -> Draft | None:
    """Its input lies among older copies."""
    return _one_run(stock, True)


def _one_run(stock: Stock, is_hidden: bool) -> Draft | None:
    workflow, rng = stock.workflow, stock.rng
    if is_hidden and not any(len(c.invocation.files) == 1 for g in workflow.groups for c in g):
        return None
    if not (cases := stock.take(1)) or not (
        asks := choose(workflow, cases, rng, rng.randint(2, 4))
    ):
        return None
    [case], other, folder = cases, stock.sibling(cases), ""
    where, older = describe.inputs(case.invocation, rng), Files()
    if is_hidden:
        folder, [path] = say("input_folders", rng), case.invocation.files
        stem, extension = posixpath.splitext(path)
        dates, shelves = sorted(rng.sample(_DATES, 3)), rng.sample(("team", "shared", "misc"), 3)
        *earlier, newest = (
            f"{folder}/{s}/{stem}_{d}{extension}" for s, d in zip(shelves, dates, strict=True)
        )
        copies = (other, stock.sibling([case, other]))
        older = {p: c.invocation.files[path] for p, c in zip(earlier, copies, strict=True)}
        where = say("latest", rng, noun=describe.nouns(case.invocation)[0], path=code(f"{folder}/"))
        case = placed(case, {path: newest})
    answer = Answer.drawn(rng, [wanted(ask, ask.value(case.readings)) for ask in asks])
    paragraphs = [
        f"{describe.request(workflow, rng)} {where}".strip(),
        describe.settings(case.invocation, rng),
        f"{say('wanted', rng, wanted=describe.about(asks))} "
        + describe.deliver(answer, [ask.line for ask in asks], rng),
    ]
    lines = [f"output = {run_call(workflow, case.invocation)}", "answer = {"]
    lines += [*(f"    {ask.key!r}: {expression(ask, workflow, 'output')}," for ask in asks), "}"]

    def solve(plan: Plan) -> None:
        plan.learn(workflow, case.invocation)
        plan.look(case.invocation, folder)
        plan.run(workflow, case, asks)
        answer.finish(plan, rng)

    wrong = {
        "a sibling's answer": answer_of(asks, other.readings),
        "a wrong option": None if case.slipped is None else answer_of(asks, case.slipped),
    }
    traits = [Trait.FIND] * is_hidden
    return values_draft(
        [stock], paragraphs, [case], answer, lines, solve, wrong, *traits, extra_files=older
    )
