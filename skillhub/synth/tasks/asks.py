"""The values that a task asks for, and how exact each must be."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from skillhub.catalog.search.words import GLUE
from skillhub.plan.values import words_of
from skillhub.synth.checks.check import matches
from skillhub.synth.tasks.wording import code, giveaways, phrases
from skillhub.synth.workflows.model import Case, Field, Readings, Value, Workflow

_MOST_DECIMALS, _AMONG = 4, 7


@dataclass(frozen=True, slots=True)
class Ask:
    field: Field
    # In the answer.
    key: str
    unit: str = ""

    @property
    def about(self) -> str:
        """Such as "the total cost for Atlas"."""
        parts = _telling(self.field)
        names = "".join(f' for "{part.partition("=")[2]}"' for part in parts if "=" in part)
        labels = [_words(p).removeprefix("by ") for p in parts if "=" not in p and p != "#"]
        words = list(dict.fromkeys(" ".join(labels).split()))
        unit = phrases("suffixes").get(words[-1], "") if words[1:] else ""
        words = [phrases("abbreviations").get(word, word) for word in words[: -1 if unit else None]]
        spelled = re.sub(
            r"\b(time|duration|wait|delay) minimum$", r"\1 in minutes", " ".join(words)
        )
        if parts[-1] == "#":
            return f"the number of {spelled or 'entries'}{names}"
        if self.is_natural or unit:
            return f"the {spelled}{names} {unit}".strip()
        kind = {"boolean": "verdict", "text": "label", "list": "list"}.get(
            self.field.type, "figure"
        )
        outer = f" of the {labels[-2]}" if labels[1:] else ""
        return f'the "{labels[-1]}" {kind}{outer}{names}'

    @property
    def is_natural(self) -> bool:
        """Whether its label reads as the name of a quantity."""
        words = _words(self.field.place[-1]).split() or [""]
        is_measure = words[-1] in phrases("measures").split() or words[-1] in phrases("suffixes")
        is_led = words[1:] and words[0] in phrases("qualifiers").split()
        return self.field.type != "boolean" and bool(is_measure or is_led)

    @property
    def is_number(self) -> bool:
        return self.field.type in ("integer", "number")

    @property
    def rule(self) -> dict[str, Any]:
        decimals = self.field.decimals
        if decimals > _MOST_DECIMALS:
            return {"relative": 0.001}
        return {"absolute": 0.6 * 10**-decimals} if decimals else {}

    @property
    def line(self) -> str:
        return f"- {code(self.key)}: {self.form}"

    @property
    def form(self) -> str:
        decimals = self.field.decimals
        if not self.is_number:
            forms = {"boolean": "true or false", "list": "a list of strings, in any order"}
            return forms.get(self.field.type, "a short label")
        unit = self.unit and phrases("units").get(self.unit.replace(" ", ""), f"in {self.unit}")
        exactness = f"to {decimals} decimal place{'s' * (decimals > 1)}" * bool(decimals)
        if decimals > _MOST_DECIMALS:
            exactness = "to at least 4 significant digits"
        return ", ".join(
            filter(None, ("a number" if decimals else "a whole number", unit, exactness))
        )

    def value(self, readings: Readings) -> Value:
        return readings[self.field.place].value

    def tells_apart(self, one: Readings, other: Readings) -> bool:
        if self.field.place not in one.keys() & other.keys():
            return True
        return not matches(self.value(one), self.value(other), self.rule)


def _words(part: str) -> str:
    return words_of(part.replace("%", " percent "))


def _telling(field: Field) -> list[str]:
    """The parts of its place that say which value it is."""
    *above, leaf = field.place
    is_short = len(_words(leaf).split()) < 3 and leaf.partition("_")[0] not in ("total", "overall")
    parts = above[len(above) - max(field.depth - 1, is_short) :] if above else []
    holders = phrases("holders").split()
    kept = [part for part in parts if part.lower() not in holders]
    # A holder's name stays if it alone tells the value from another.
    return [*(kept or (parts[-1:] if field.depth > 1 else [])), leaf]


def ask_for(workflow: Workflow, field: Field, case: Case) -> Ask:
    parts = [part.partition("=")[2] or part for part in _telling(field)]
    words = " ".join("count" if part == "#" else _words(part) for part in parts).split()
    key = "_".join(dict.fromkeys(words))
    if any(name.lower() in key for name in giveaways(workflow)):
        key = words[-1]
    return Ask(
        field, key if re.match(r"[a-z]", key) else f"value_{key}", case.readings[field.place].unit
    )


def is_worth_asking(field: Field) -> bool:
    """Not the interpreter's own memory, and nothing of an item that the input failed to name."""
    names = [part.partition("=")[2] for part in field.place if "=" in part]
    is_nameless = any(name.lower() in ("unknown", "none", "n/a", "unnamed") for name in names)
    return not (is_nameless or re.search(r"memory.*(?:bytes|usage)", field.place[-1]))


def choose(
    workflow: Workflow, cases: Sequence[Case], rng: Random, most: int, numbers_only: bool = False
) -> list[Ask]:
    """The first changes with the input, and is hard to guess. One changes with a wrong setting.

    Empty if no values will do.
    """
    # Names such as "the" show that the script took the input for something that it is not.
    if any(part.partition("=")[2] in GLUE for field in workflow.fields for part in field.place):
        return []
    shared = [f for f in workflow.fields if all(f.place in case.readings for case in cases)]
    shared = list(filter(is_worth_asking, shared))
    asks = {(ask := ask_for(workflow, field, cases[0])).key: ask for field in reversed(shared)}
    usable = [
        ask
        for ask in reversed(asks.values())
        if all(case.readings[ask.field.place].unit == ask.unit for case in cases)
        and len(ask.key) < 45
        and (ask.is_number or not numbers_only)
    ]
    natural = [ask for ask in usable if ask.is_natural]
    usable = [*natural, *(ask for ask in usable if ask not in natural)][: max(3, len(natural))]
    usable = usable[:_AMONG]
    # The best come first more often than not.
    ranks = {ask: rank + 4 * rng.random() for rank, ask in enumerate(usable)}
    usable.sort(key=ranks.__getitem__)
    group = next((g for g in workflow.groups if any(c is cases[0] for c in g)), cases)
    leading = [
        ask
        for ask in usable
        if ask.field.variety >= 0.3
        and (ask.is_number or not any(other.is_number for other in usable))
        and any(ask.value(case.readings) for case in cases)
        and any(ask.tells_apart(cases[0].readings, other.readings) for other in group)
    ]
    slipped = [(case.readings, case.slipped) for case in cases if case.slipped is not None]
    sensitive = [a for a in usable if not slipped or any(a.tells_apart(*pair) for pair in slipped)]
    if not (leading and sensitive):
        return []
    first = next((ask for ask in leading if ask in sensitive), leading[0])
    needed = [first] if first in sensitive else [first, sensitive[0]]
    return list(dict.fromkeys([*needed, *usable]))[: max(most, len(needed))]


def answer_of(asks: Sequence[Ask], readings: Readings | None) -> dict[str, Value]:
    """Without what the readings lack."""
    readings = readings or {}
    return {ask.key: ask.value(readings) for ask in asks if ask.field.place in readings}


def expression(ask: Ask, workflow: Workflow, output: str) -> str:
    """For solve.sh: the value, from the variable that holds a run's output."""
    place = ask.field.place
    if workflow.layout == "json":
        is_whole = place == ("result",) and ask.field.type == "list"
        return f"in_json({', '.join([output, *map(ascii, () if is_whole else place)])})"
    if workflow.layout == "csv":
        text = f"str(in_csv({', '.join([output, *map(ascii, place)])}))"
    else:
        text = (
            f"{output}.strip()" if workflow.layout == "line" else f"labeled({output}, {place[0]!a})"
        )
    return f"number({text})" if ask.is_number else text
