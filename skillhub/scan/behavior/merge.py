"""Join what was seen of a skill, and of its plugin, to its static result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from skillhub.scan.batch import Scanned
from skillhub.scan.behavior.examine import Examined
from skillhub.scan.behavior.results import Behavior, Runtime
from skillhub.scan.results import Capability, Finding, SkillResult
from skillhub.skill.model import Gap, GapReason
from skillhub.workers.pool import Failure

Item = TypeVar("Item", Finding, Capability)


def with_parts(scanned: Scanned, outcomes: Sequence[Examined | Failure], backend: str) -> Scanned:
    static = scanned.result
    result = replace(static, findings=(), capabilities=(), sandbox=Behavior(backend))
    prefixes = [part.prefix for part in scanned.parts]
    for prefix, outcome in zip(prefixes, outcomes, strict=True):
        findings = [f for f in static.findings if _owner(f.file, prefixes) == prefix]
        capabilities = [
            c
            for c in static.capabilities
            if _owner(c.evidence[0].file if c.evidence else "", prefixes) == prefix
        ]
        own = SkillResult(
            "",
            "",
            "",
            findings=tuple(_moved(finding, prefix, "") for finding in findings),
            capabilities=tuple(_moved(capability, prefix, "") for capability in capabilities),
        )
        if isinstance(outcome, Failure):
            gap = Gap("", GapReason.NOT_TRACED, f"it was not run: {outcome.message}")
            own = own.adding(gaps=[gap])
        else:
            own = outcome.applied_to(own)
        result = _joined(result, own, prefix)
    if result.update and result.verdict is not static.verdict:
        # The earlier version was not run, so the two verdicts do not compare.
        result = replace(result, update=replace(result.update, old_verdict=None))
    return replace(scanned, result=with_every_status(result))


def with_every_status(result: SkillResult) -> SkillResult:
    """No run speaks for what another stage has added."""

    def filled(items: tuple[Item, ...]) -> tuple[Item, ...]:
        return tuple(replace(i, runtime=i.runtime or Runtime.NOT_EXERCISED) for i in items)

    return replace(
        result, findings=filled(result.findings), capabilities=filled(result.capabilities)
    )


def _owner(file: str, prefixes: Sequence[str]) -> str:
    return max((prefix for prefix in prefixes if file.startswith(prefix)), key=len, default="")


def _moved(item: Item, old: str, new: str) -> Item:
    def path(file: str) -> str:
        return new + file.removeprefix(old)

    if isinstance(item, Capability):
        return replace(item, evidence=tuple(replace(e, file=path(e.file)) for e in item.evidence))
    sources = tuple(replace(source, file=path(source.file)) for source in item.sources)
    return replace(item, file=path(item.file), sources=sources)


def _joined(result: SkillResult, part: SkillResult, prefix: str) -> SkillResult:
    known = {(capability.kind, capability.target) for capability in result.capabilities}
    added = (_moved(c, "", prefix) for c in part.capabilities if (c.kind, c.target) not in known)
    result = replace(result, capabilities=(*result.capabilities, *added))
    if result.sandbox and part.sandbox:
        result = replace(result, sandbox=_followed_by(result.sandbox, part.sandbox, prefix))
    return result.adding(
        (_moved(finding, "", prefix) for finding in part.findings),
        (replace(gap, file=prefix + gap.file if gap.file else "") for gap in part.gaps),
    )


def _followed_by(first: Behavior, second: Behavior, prefix: str) -> Behavior:
    steps, moments = len(first.steps), len(first.timeline)
    timeline = (replace(m, step=m.step + steps, file=prefix + m.file) for m in second.timeline)
    chains = (replace(c, events=tuple(n + moments for n in c.events)) for c in second.chains)
    trials = (
        replace(step, file=prefix + step.file, scripts=tuple(prefix + s for s in step.scripts))
        for step in second.steps
    )
    return Behavior(
        first.backend,
        (*first.steps, *trials),
        (*first.not_run, *(replace(item, file=prefix + item.file) for item in second.not_run)),
        (*first.timeline, *timeline),
        first.omitted + second.omitted,
        (*first.chains, *chains),
    )
