"""Tasks that no listed skill helps with, so that a solver also learns when to read none."""

from __future__ import annotations

import re
import shlex
from typing import Any

import msgspec

from skillhub.synth.inputs.documents import format_of, load
from skillhub.synth.inputs.vary import is_fixed
from skillhub.synth.model import TaskType
from skillhub.synth.tasks import describe
from skillhub.synth.tasks.draft import Answer, Draft, Stock, values_draft
from skillhub.synth.tasks.plans import Plan
from skillhub.synth.tasks.wording import code
from skillhub.synth.workflows.model import Case, Invocation

_NAME = re.compile(r"[A-Za-z]\w{2,30}", re.ASCII)


def unaided(stock: Stock) -> Draft | None:
    """Plain arithmetic on the records of one of a workflow's inputs."""
    rng, cases = stock.rng, [case for group in stock.workflow.groups for case in group]
    if len(cases) < 2 or len(cases[-1].invocation.files) != 1:
        return None
    [(path, data)] = cases[-1].invocation.files.items()
    kind = format_of(path)
    key, rows = _rows(load(kind, data) if kind in ("json", "csv") else None)
    columns = [
        name
        for name in (rows[0] if len(rows) > 3 else ())
        if _NAME.fullmatch(name) and not is_fixed(name)
        if all(type(row.get(name)) in (int, float) for row in rows)
        if len({row[name] for row in rows}) > 2
    ]
    if not columns:
        return None
    column = rng.choice(columns)
    numbers = [float(row[column]) for row in rows]
    formulas = {"total": "sum(v)", "average": "sum(v) / len(v)", "spread": "max(v) - min(v)"}
    results = {
        "total": sum(numbers),
        "average": sum(numbers) / len(numbers),
        "spread": max(numbers) - min(numbers),
    }
    names = rng.sample(list(formulas), 2)
    answer = Answer.drawn(
        rng, [{"key": n, "value": round(results[n], 2), "absolute": 0.006} for n in names]
    )
    told = {
        "total": "their sum",
        "average": "their mean",
        "spread": "the largest minus the smallest",
    }
    holder = f"Each entry of {code(key)} in" if key else "Each record in"
    paragraphs = [
        f"{holder} {code(path)} has a number {code(column)}. I need two quick figures over those. "
        + describe.deliver(answer, [f"- `{n}`: {told[n]}, to 2 decimal places" for n in names], rng)
    ]
    source = f"json.load(open({path!a}))" + (f"[{key!a}]" if key else "")
    source = source if kind == "json" else f"csv.DictReader(open({path!a}))"
    pairs = ", ".join(f"{name!r}: round({formulas[name]}, 2)" for name in names)
    lines = [f"v = [float(row[{column!a}]) for row in {source}]", f"answer = {{{pairs}}}"]
    case = Case(Invocation(files={path: data}), {})

    def solve(plan: Plan) -> None:
        plan.shell(f"head -n 25 {shlex.quote(path)}", "None of the skills is needed for this.")
        program = "\n".join([f"import {kind}", *lines, "print(answer)"])
        plan.shell(f"python3 - <<'EOF'\n{program}\nEOF", "I'll work them out.")
        answer.finish(plan, rng, [str(value) for value in answer.right.values()])

    draft = values_draft([stock], paragraphs, [case], answer, lines, solve, {})
    task = msgspec.structs.replace(draft.task, type=TaskType.UNAIDED, skills=(), workflows=())
    return Draft(task, solve, draft.wrong, draft.equivalents)


def _rows(data: Any) -> tuple[str, list[dict[str, Any]]]:
    """The first list of records, and its key."""
    for key, value in data.items() if isinstance(data, dict) else [("", data)]:
        is_named = not key or _NAME.fullmatch(key)
        if is_named and isinstance(value, list) and all(isinstance(row, dict) for row in value):
            return key, value
    return "", []
