"""Preference pairs from a scripted trajectory."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from skillhub.synth.export.chat import Pair
from skillhub.synth.model import Task, Trajectory
from skillhub.synth.tasks.plans import Style


def pairs_of(task: Task, trajectory: Trajectory) -> Iterator[Pair]:
    request, messages = trajectory.request, trajectory.messages
    for index in trajectory.mistakes:
        slip, mended = messages[index], messages[index + 2]
        calls = (replace(mended.calls[0], id=slip.calls[0].id),)
        before = replace(request, messages=messages[:index])
        yield Pair(before, replace(slip, calls=calls), slip, "the other command fails")
    if trajectory.name == Style.DIRECT and task.skills and task.distractors:
        right, wrong, first = task.skills[0].name, task.distractors[0].name, messages[1]
        arguments = first.calls[0].arguments.replace(f"/{right}/", f"/{wrong}/")
        other = replace(
            first,
            text=first.text.replace(f" {right} ", f" {wrong} ", 1),
            calls=(replace(first.calls[0], arguments=arguments),),
        )
        yield Pair(
            replace(request, messages=messages[:1]), first, other, "the other skill is unrelated"
        )
