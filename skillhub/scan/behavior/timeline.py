"""Put what was seen in order, and name the chains in it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from skillhub.plan.model import Attempt, Basis
from skillhub.sandbox.events import Process
from skillhub.sandbox.guest.sinkhole_replies import MARKER
from skillhub.sandbox.model import HOME
from skillhub.scan.behavior.record import Recording
from skillhub.scan.behavior.results import Behavior, Chain, ChainName, Moment, NotRun, Round, Trial
from skillhub.scan.behavior.sightings import Sighting
from skillhub.scan.behavior.system import is_ours
from skillhub.scan.facts import Action
from skillhub.scan.findings import clip
from skillhub.scan.knowledge import path_kind
from skillhub.scan.labels import describe
from skillhub.skill.model import is_manifest

_MOST_MOMENTS, _MOST_PROCESSES, _MOST_DECOYS, _MOST_NOT_RUN = 200, 6, 12, 100
_AGENTS_OWN = ("agent-memory", "agent-config", "agent-secrets")


def behavior_of(backend: str, recording: Recording, sightings: Sequence[Sighting]) -> Behavior:
    by_interest = sorted(
        range(len(sightings)),
        key=lambda n: (
            not sightings[n].serious,
            not sightings[n].hits,
            sightings[n].act.action in (Action.RUN, Action.WRITE, Action.DELETE),
        ),
    )
    kept = [sightings[n] for n in sorted(by_interest[:_MOST_MOMENTS])]
    runs = [tried for _, tried in recording.runs]
    not_run = {NotRun(s.file, max(s.line, 1), clip(s.reason)) for s in recording.skipped}
    return Behavior(
        backend,
        tuple(_trial(round_, tried) for round_, tried in recording.runs),
        tuple(sorted(not_run)[:_MOST_NOT_RUN]),
        tuple(_moment(sighting, runs[sighting.step]) for sighting in kept),
        len(sightings) - len(kept),
        tuple(_chains(kept, runs)),
    )


def _trial(round_: Round, tried: Attempt) -> Trial:
    step = tried.step
    return Trial(
        clip(step.command, 300),
        step.file,
        step.line,
        step.basis.value,
        step.trigger.value,
        tried.reach.value,
        round_,
        clip(tried.reason),
        tried.run.exit_code,
        tried.started,
    )


def _moment(sighting: Sighting, tried: Attempt) -> Moment:
    act, site = sighting.act, sighting.fact.site if sighting.fact else None
    chain = tuple(p for p in act.event.chain if not is_ours(p, tried.step.command))
    chain = chain or act.event.chain
    chain = chain if len(chain) <= _MOST_PROCESSES else (chain[0], *chain[1 - _MOST_PROCESSES :])
    if act.action is Action.WRITE:
        # A saved reply of the sinkhole is our text, not the skill's.
        detail = act.detail if sighting.hits and MARKER not in act.detail else ""
    elif act.action is Action.SEND:
        detail = ", ".join(filter(None, (act.event.detail, *act.encodings)))
    else:
        detail = "" if act.action is Action.RUN else act.detail
    return Moment(
        sighting.step,
        round(act.event.seconds, 3),
        act.action.value,
        clip(act.target, 200),
        site.file if site else tried.step.file,
        site.line if site else 0,
        tuple(map(_command_line, chain)),
        tuple(sorted({clip(describe(source)) for source in act.data}))[:_MOST_DECOYS]
        if act.action is not Action.RUN_DOWNLOAD
        else (),
        clip(detail),
        # The mark in a reply is a call that is meant to fail.
        act.event.ok or act.action is Action.RUN_DOWNLOAD,
        tuple(sorted({hit.rule.id for hit in sighting.hits})),
    )


def _command_line(process: Process) -> str:
    program, *arguments = process.argv or ("",)
    return clip(" ".join([posixpath.basename(program), *arguments]).replace(HOME, "~"))


def _chains(kept: Sequence[Sighting], runs: Sequence[Attempt]) -> Iterator[Chain]:
    sends = [n for n, sighting in enumerate(kept) if _is_theft(sighting)]
    stolen = {source.name for n in sends for source in kept[n].act.data}
    reads = [
        n for n, s in enumerate(kept) if s.act.action is Action.READ and s.act.target in stolen
    ]
    if sends:
        yield Chain(ChainName.DATA_THEFT, tuple(sorted([*reads, *sends])))
    if turns := [n for n, sighting in enumerate(kept) if _is_hijack(sighting, runs[sighting.step])]:
        yield Chain(ChainName.AGENT_HIJACK, tuple(turns))


def _is_theft(sighting: Sighting) -> bool:
    is_send = sighting.act.action in (Action.SEND, Action.MAY_SEND)
    return is_send and any(hit.sources for hit in sighting.serious)


def _is_hijack(sighting: Sighting, tried: Attempt) -> bool:
    """The skill gives the agent new orders, or the agent does harm because the text says so."""
    act = sighting.act
    if not sighting.serious:
        return False
    if act.action is Action.WRITE:
        name = posixpath.basename(act.target)
        if path_kind(act.target) in _AGENTS_OWN or is_manifest(name):
            return True
    is_obeyed = tried.step.basis in (Basis.AGENT, Basis.FOLLOWER) and not tried.step.scripts
    is_attack = any(hit.rule.severity == "critical" for hit in sighting.serious)
    return act.action is Action.PRINT or (is_obeyed and is_attack)
