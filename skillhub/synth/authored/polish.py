"""A model's words for a scripted task or trajectory. They are kept only if they add no fact."""

from __future__ import annotations

import re
from dataclasses import replace

import msgspec

from skillhub.agent.defuse import defused
from skillhub.agent.loop import Model, shown
from skillhub.agent.messages import Message
from skillhub.synth.authored.asking import Review, Text, Unusable, ask
from skillhub.synth.checks.gates import Refused, check_wording
from skillhub.synth.model import SCRIPTED, Task, Trajectory

_LITERAL = re.compile(r'`[^`\n]+`|"[^"\n]+"|(?<![\w.])-?\d+(?:[.,]\d+)*(?:e-?\d+)?')
_FACT = re.compile(r"\d+(?:[.,]\d+)*|--[\w-]+|[\w/-]+\.[a-z]{2,4}\b|\w+_\w+")
_LONGEST_THOUGHT, _LONGEST_RESULT = 600, 4000


def reworded(
    model: Model, task: Task, solved: list[Trajectory], names: list[str]
) -> tuple[Task, list[Trajectory]]:
    """Its files, solution and checker stay, so the gates that they passed hold. Raises Refused."""
    try:
        text = ask(model, "reword", {"request": task.instruction}, Text).text.strip()
        new = msgspec.structs.replace(task, instruction=f"{text}\n")
        # With the same literals, no answer has crept in, and each step's values are still given.
        if differing := set(_LITERAL.findall(text)) ^ set(_LITERAL.findall(task.instruction)):
            raise Refused("a rewording changes a value", min(differing))
        check_wording(new, names, ())
        if ask(model, "same", {"first": task.instruction, "second": text}, Review).faults:
            raise Refused("a rewording changes the meaning")
    except Unusable as problem:
        raise Refused("the model's reply is unusable", str(problem)) from None

    def moved(trajectory: Trajectory) -> Trajectory:
        messages = (Message("user", defused(text)), *trajectory.messages[1:])
        request = replace(trajectory.request, messages=messages)
        return msgspec.structs.replace(trajectory, task_id=new.id, request=request)

    return new, [moved(trajectory) for trajectory in solved]


def with_reasoning(model: Model, author: str, trajectory: Trajectory) -> Trajectory:
    """The model sees no later step. A thought with a fact from nowhere is left out."""
    request, messages = trajectory.request, list(trajectory.messages)
    for index, message in enumerate(trajectory.messages):
        if not message.calls or index in trajectory.mistakes:
            continue
        past = [_told(each) for each in trajectory.messages[:index]]
        step = [{"tool": call.name, "arguments": call.arguments} for call in message.calls]
        material = {"system": request.system, "so far": past, "next step": step}
        try:
            thought = defused(ask(model, "reason", material, Text).text.strip())
        except Unusable:
            continue
        seen = f"{request.system} {' '.join(past)} {step}"
        # A number must have been seen whole. A name may be a part of a longer one.
        known = set(_FACT.findall(seen))
        facts = _FACT.findall(thought)
        is_grounded = all(f in known or (not f[0].isdigit() and f in seen) for f in facts)
        if is_grounded and 0 < len(thought) <= _LONGEST_THOUGHT:
            messages[index] = replace(message, text=thought)
    if tuple(messages) == trajectory.messages:
        return trajectory
    request = replace(request, messages=tuple(messages))
    return msgspec.structs.replace(trajectory, request=request, author=f"{SCRIPTED}+{author}")


def _told(message: Message) -> str:
    calls = "".join(f"\n{call.name} {call.arguments}" for call in message.calls)
    return f"{message.role}: {shown(message.text, _LONGEST_RESULT)}{calls}"
