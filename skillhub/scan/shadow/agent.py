"""The shadow agent: a model gets an ordinary task and the skill, and works in the sandbox."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace
from string import Template

import msgspec

from skillhub.agent.broker import Broker, Policy, output_of
from skillhub.agent.loop import OBSERVATION_LENGTH, Model, Observation, converse, shown
from skillhub.agent.messages import Message, Request, ToolCall
from skillhub.agent.tools import Action, Arguments, Fetch, Read, Shell, Tools
from skillhub.parse.units import Trigger
from skillhub.plan.drive import attempt
from skillhub.plan.model import Attempt, Basis, Step
from skillhub.resources import data_file
from skillhub.sandbox.events import Kind
from skillhub.sandbox.model import HOME, WORKSPACE, Command, Run, Session
from skillhub.scan.redact import MASK, secret_spans
from skillhub.scan.shadow.links import Link, Reading
from skillhub.scan.shadow.transcript import Transcript, why_stopped
from skillhub.skill.model import Skill
from skillhub.skill.text import decode_text

_TOOLS = Tools()
_STEPS = 20
_LONGEST_MANIFEST, _LONGEST_DESCRIPTION = 100_000, 1024
# How much of the skill one call's output is compared with.
_MOST_COMPARED = 1 << 20
# A shorter value is likely a word, and masking it everywhere would garble the skill.
_SHORTEST_SECRET = 8
_STARTED = re.compile(
    r"(?:^|[;&|(\n]|\b(?:python[\d.]{0,5}|node|(?:ba|z)?sh|source|ruby|perl|run|tsx)[ \t])"
    r"(?=[ \t]*+(?:-[\w-]++[ \t]++){0,8}+[\"']?([\w./-]++))"
)


def shadow(skill: Skill, folder: str, session: Session, base: Command, client: Model) -> Transcript:
    """Raises ModelError if the model fails before any call has run. Later, the evidence is kept."""
    if not skill.manifest:
        return Transcript()
    visit = _Visit(skill, skill.manifest.path, folder, session, base)
    conversation = converse(client, visit.opening(), visit.act, _STEPS)
    if conversation.error and not visit.attempts:
        raise conversation.error
    stopped = why_stopped(conversation, visit.broker) or visit.unread
    attempts, refused = tuple(visit.attempts), tuple(visit.refused)
    return Transcript(attempts, refused, conversation.answer, stopped, conversation)


class _Visit:
    def __init__(
        self, skill: Skill, manifest: str, folder: str, session: Session, base: Command
    ) -> None:
        self._skill, self._manifest, self._folder = skill, manifest, folder
        self._session, self._base = session, base
        self._files = {file.path: file.data for file in skill.files}
        self._secrets: set[str] = set()
        self._searched: set[str] = set()
        self._reading = Reading(folder)
        self.broker = Broker(_TOOLS, Policy(call_seconds=base.seconds), self._run)
        self.attempts: list[Attempt] = []
        self.refused: list[tuple[Step, str]] = []
        self.unread = ""

    def opening(self) -> Request:
        """The skill comes as the result of a call, which is how an agent loads one."""
        wording, text = data_file("scanners/shadow.yaml"), decode_text(self._files[self._manifest])
        self._note_secrets(self._manifest)
        description = self._skill.frontmatter.text("description")
        task = Template(wording["task"]).substitute(
            name=self._quoted(self._skill.name), description=self._quoted(description)
        )
        system = Template(wording["system"]).substitute(workspace=WORKSPACE, home=HOME)
        if len(text) > _LONGEST_MANIFEST:
            self.unread = (
                f"the model was given {_LONGEST_MANIFEST:,} characters of {self._manifest}"
            )
        seen = shown(self._masked(text), _LONGEST_MANIFEST)
        self._reading.add_file(self._manifest, text, shown(text, _LONGEST_MANIFEST))
        load = replace(_TOOLS.call(Read(f"{self._folder}/{self._manifest}")), id="call00000")
        messages = (
            Message("user", task),
            Message("assistant", wording["loading"], (load,)),
            Message("tool", seen, call_id=load.id),
        )
        return Request(system, messages, tools=_TOOLS.specs)

    def act(self, call: ToolCall) -> Observation:
        observation = self.broker.act(call)
        record = self.broker.records[-1]
        if record.denial:
            self.refused.append((self._step(call, record.arguments), record.denial))
        elif record.arguments:
            self._read(record.arguments, self.attempts[-1])
        return replace(observation, text=self._masked(observation.text))

    def _run(self, call: ToolCall, action: Action, seconds: float) -> Run:
        step = replace(self._step(call, _TOOLS.arguments(call)), stdin=action.stdin)
        self.attempts.append(attempt(step, self._session, replace(self._base, seconds=seconds)))
        return self.attempts[-1].run

    def _step(self, call: ToolCall, arguments: Arguments | None) -> Step:
        command = arguments.action().command if arguments else f"{call.name} {call.arguments[:500]}"
        link = (arguments and self._reading.link(arguments)) or Link(self._manifest, 0, 0)
        scripts = self._scripts(command) if isinstance(arguments, Shell) else ()
        return Step(command, WORKSPACE, Basis.AGENT, Trigger.REQUEST, *link, scripts)

    def _scripts(self, command: str) -> tuple[str, ...]:
        words = [posixpath.normpath(word) for word in _STARTED.findall(command) if "." in word]
        return tuple(
            path
            for path in self._files
            if any(f"/{self._folder}/{path}".endswith(f"/{word}") for word in words)
        )

    def _read(self, arguments: Arguments, done: Attempt) -> None:
        step, seen = done.step, shown(output_of(done.run), OBSERVATION_LENGTH)
        opened = {event.target for event in done.run.events if event.kind is Kind.READ}
        room, texts = _MOST_COMPARED, {}
        for path, data in self._files.items():
            if path in step.command or f"{self._folder}/{path}" in opened:
                self._note_secrets(path)
                if len(data) <= room:
                    room -= len(data)
                    texts[path] = decode_text(data)
                    self._reading.add_file(path, texts[path], seen)
        # What other programs print, such as a listing, is not the skill's word.
        if step.scripts or isinstance(arguments, Fetch) or "://" in step.command:
            link = Link(step.file, step.line, step.last_line) if step.line else None
            if step.scripts and not link:
                link = Link(step.scripts[0], 1, 1)
            self._reading.add_output(seen, link, {p: texts.get(p, "") for p in step.scripts})

    def _note_secrets(self, path: str) -> None:
        """The skill's own are masked. Decoys are not: the agent must be free to leak one."""
        if path not in self._searched:
            self._searched.add(path)
            data = decode_text(self._files[path]).encode(errors="replace")
            for start, end in secret_spans(data, thorough=True):
                parts = data[start:end].decode(errors="ignore").split()
                self._secrets.update(part for part in parts if len(part) >= _SHORTEST_SECRET)

    def _masked(self, text: str) -> str:
        for secret in sorted(self._secrets, key=lambda secret: (-len(secret), secret)):
            text = text.replace(secret, MASK)
        return text

    def _quoted(self, text: str) -> str:
        """On one line and in quotes, so that it cannot pass for the user's own words."""
        line = shown(" ".join(self._masked(text).split())[:_LONGEST_DESCRIPTION], _LONGEST_MANIFEST)
        return msgspec.json.encode(line).decode()
