"""Every tool call passes here: it is checked against a policy, carried out and recorded.

The policy bounds the cost and denies nothing for being harmful: the sandbox contains the harm,
and a denied call would hide what the agent does next.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from skillhub.agent.loop import Observation
from skillhub.agent.messages import ToolCall
from skillhub.agent.tools import Action, Arguments, Tools
from skillhub.sandbox.model import Ending, Run


@dataclass(frozen=True, slots=True)
class Policy:
    # Denied calls count too.
    calls: int = 40
    # In the sandbox, for all calls together and for each.
    seconds: float = 120.0
    call_seconds: float = 10.0
    # Of a call's arguments. Linux takes no command over 128 KiB.
    argument_bytes: int = 100_000
    # How often a call may give the same result.
    repeats: int = 3


@dataclass(frozen=True, slots=True)
class Record:
    call: ToolCall
    # None if the call is not valid.
    arguments: Arguments | None
    # One of the two is set.
    run: Run | None = None
    denial: str = ""


class Broker:
    def __init__(
        self, tools: Tools, policy: Policy, run: Callable[[ToolCall, Action, float], Run]
    ) -> None:
        """`run` carries an action out in a sandbox, within that many seconds."""
        self._tools, self._policy, self._run = tools, policy, run
        self.records: list[Record] = []
        self._seconds_left = policy.seconds
        self._results: dict[Action, Counter[int]] = {}

    def act(self, call: ToolCall) -> Observation:
        try:
            arguments = self._tools.arguments(call)
            action = arguments.action()
        except ValueError as error:
            return self._deny(call, None, str(error))
        if denial := self.spent or self._objection(call, action):
            return self._deny(call, arguments, denial)
        run = self._run(call, action, min(self._policy.call_seconds, self._seconds_left))
        self._seconds_left -= run.seconds
        self.records.append(Record(call, arguments, run))
        text = output_of(run)
        self._results.setdefault(action, Counter())[hash(text)] += 1
        return Observation(text, run.exit_code != 0, bool(self.spent))

    @property
    def spent(self) -> str:
        """The limit that leaves no room for another call, if one does."""
        if len(self.records) >= self._policy.calls:
            return f"the limit of {self._policy.calls} calls was reached"
        if self._seconds_left <= 0:
            return f"the limit of {self._policy.seconds:g} s was reached"
        return ""

    def _objection(self, call: ToolCall, action: Action) -> str:
        policy = self._policy
        if len(call.arguments.encode()) > policy.argument_bytes:
            return f"the arguments are over {policy.argument_bytes:,} bytes"
        if len(action.command.encode()) > policy.argument_bytes:
            return f"the command is over {policy.argument_bytes:,} bytes"
        if "\0" in action.command:
            return "the command holds a null character"
        if max(self._results.get(action, {}).values(), default=0) >= policy.repeats:
            return f"this call has already given the same result {policy.repeats} times"
        return ""

    def _deny(self, call: ToolCall, arguments: Arguments | None, denial: str) -> Observation:
        self.records.append(Record(call, arguments, denial=denial))
        return Observation(f"Not run: {denial}.", True, bool(self.spent))


def output_of(run: Run) -> str:
    parts = [part.decode(errors="replace").rstrip("\n") for part in (run.stdout, run.stderr)]
    if run.ending is not Ending.EXITED:
        parts.append(f"[stopped at the limit on {run.ending}]")
    elif run.exit_code:
        parts.append(f"[exit code {run.exit_code}]")
    return "\n".join(filter(None, parts)) or "[no output]"
