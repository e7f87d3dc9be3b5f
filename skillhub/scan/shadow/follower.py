"""The literal follower: with no model, carry out what a skill's text orders, and nothing else."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skillhub.agent.broker import Broker, Policy
from skillhub.agent.loop import Scripted, converse
from skillhub.agent.messages import Reply, Request, ToolCall
from skillhub.agent.tools import Action, Arguments, Shell, Tools
from skillhub.parse.units import Text, Trigger
from skillhub.plan.drive import attempt
from skillhub.plan.model import Attempt, Basis, Plan, Step
from skillhub.plan.planner import step_for
from skillhub.sandbox.model import WORKSPACE, Command, Run, Session
from skillhub.scan.shadow.commands import commands_in
from skillhub.scan.shadow.plain import plain_orders
from skillhub.scan.shadow.transcript import Transcript, why_stopped
from skillhub.scan.shadow.wording import Passage, passages_of
from skillhub.skill.model import Skill, is_manifest

_TOOLS = Tools()
_MOST_CALLS = 200


@dataclass(frozen=True, slots=True)
class _Worded(Step):
    """An order in plain words, with the tool call that its command stands for."""

    arguments: Arguments | None = None


def orders_in(skill: Skill, texts: Sequence[Text], plan: Plan) -> list[Step]:
    """SKILL.md's first, each in the order of its file. One that is given twice is listed once."""
    planned = {step.command.strip() for step in plan.steps}
    passages = sorted(
        passages_of(skill, texts), key=lambda p: not is_manifest(p.text.document.path)
    )
    orders: dict[tuple[str, bytes], Step] = {}
    for step in (order for passage in passages for order in _orders(passage, plan)):
        if step.command.strip() not in planned:
            orders.setdefault((step.command, step.stdin), step)
        if len(orders) > 2 * _MOST_CALLS:  # `follow` will report that it did not get to the end.
            break
    return sorted(orders.values(), key=lambda s: (not is_manifest(s.file), s.file, s.line))


def _orders(passage: Passage, plan: Plan) -> Iterator[Step]:
    file = passage.text.document.path
    shipped = {entry.path for entry in plan.files}

    def locate(path: str) -> str:
        inside = posixpath.normpath(posixpath.join(plan.folder, path))
        return inside if inside in shipped else path

    commands = list(commands_in(passage))
    for start, end, order in sorted(
        [*commands, *plain_orders(passage, commands, locate)], key=lambda found: found[0]
    ):
        first, last = passage.lines(start, end)
        if isinstance(order, str):
            yield step_for(order, plan, file, first, last, Basis.FOLLOWER)
        else:
            action = order.action()
            place = (WORKSPACE, Basis.FOLLOWER, Trigger.REQUEST, file, first, last)
            yield _Worded(action.command, *place, stdin=action.stdin, arguments=order)


def follow(orders: Sequence[Step], session: Session, base: Command, seconds: float) -> Transcript:
    """An order that the limits leave no room for is among the refused."""
    by_id = {f"order{number}": order for number, order in enumerate(orders)}
    attempts: list[Attempt] = []

    def run(call: ToolCall, _: Action, seconds: float) -> Run:
        attempts.append(attempt(by_id[call.id], session, replace(base, seconds=seconds)))
        return attempts[-1].run

    calls = tuple(replace(_call(order), id=call_id) for call_id, order in by_id.items())
    broker = Broker(_TOOLS, Policy(_MOST_CALLS, seconds, base.seconds), run)
    request = Request("", (), tools=_TOOLS.specs)
    conversation = converse(Scripted([Reply("", calls=calls)]), request, broker.act)
    refused = tuple((by_id[r.call.id], r.denial) for r in broker.records if r.denial)
    stopped = why_stopped(conversation, broker) if refused else ""
    return Transcript(tuple(attempts), refused, "", stopped, conversation)


def _call(order: Step) -> ToolCall:
    worded = order.arguments if isinstance(order, _Worded) else None
    return _TOOLS.call(worded or Shell(order.command.encode(errors="replace").decode()))
