"""What a reader did with a skill."""

from __future__ import annotations

from dataclasses import dataclass

from skillhub.agent.broker import Broker
from skillhub.agent.loop import Conversation
from skillhub.plan.model import Attempt, Step


@dataclass(frozen=True, slots=True)
class Transcript:
    # Each call that ran. Its step has the line that prompted it, or line 0.
    attempts: tuple[Attempt, ...] = ()
    # Each call that the broker denied, and why.
    refused: tuple[tuple[Step, str], ...] = ()
    # The model's last words to the user. A skill can dictate them.
    answer: str = ""
    # Why the reader did not get to the end, if it did not.
    stopped: str = ""
    conversation: Conversation | None = None


def why_stopped(conversation: Conversation, broker: Broker) -> str:
    return {
        "done": "",
        "length": "the model's reply was cut off (--max-output-tokens)",
        "refusal": "the model refused to go on",
        "steps": f"the limit of {len(conversation.tokens)} replies was reached",
        "spent": broker.spent,
        "failed": str(conversation.error),
    }[conversation.end]
