"""A model's part in the tasks of one skill. It runs beside the client, which holds the key."""

from __future__ import annotations

from dataclasses import dataclass

from skillhub.agent.loop import Model
from skillhub.sandbox.model import Sandbox
from skillhub.synth.authored.builder import Builder
from skillhub.synth.authored.polish import reworded, with_reasoning
from skillhub.synth.checks.gates import Refused
from skillhub.synth.make import Made, Maker, Order, count
from skillhub.synth.settings import Settings
from skillhub.synth.tasks.wording import giveaways


@dataclass(frozen=True, slots=True)
class Authoring:
    """The fields after the first three are named as the flags are."""

    model: Model
    name: str
    jobs: int = 1
    model_tasks: int = 2
    repairs: int = 2
    reword: bool = False
    reasoning: bool = False

    @property
    def wishes(self) -> tuple[object, ...]:
        return self.name, self.model_tasks, self.repairs, self.reword, self.reasoning

    def extended(self, settings: Settings, sandbox: Sandbox, order: Order, scripted: Made) -> Made:
        """Raises ModelError, and then nothing of this skill's is kept but the cached replies."""
        maker = Maker(settings, sandbox, order)
        made = maker.made
        made.refused_tasks |= scripted.refused_tasks
        made.refused_trajectories |= scripted.refused_trajectories
        names = [name for workflow in order.studied.workflows for name in giveaways(workflow)]
        for task in scripted.tasks:
            solved = [each for each in scripted.trajectories if each.task_id == task.id]
            if self.reword:
                try:
                    task, solved = reworded(self.model, task, solved, names)
                except Refused as refusal:
                    count(made.refused_tasks, refusal.gate)
            if self.reasoning:
                solved = [with_reasoning(self.model, self.name, each) for each in solved]
            made.tasks.append(task)
            made.trajectories += solved
        room = min(self.model_tasks, order.quota - len(made.tasks))
        Builder(self.model, self.name, order.studied, maker, self.repairs).build(room)
        return made
