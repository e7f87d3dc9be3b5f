"""Pick the uncertain skills of a batch and put them to the judge, riskiest first."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from skillhub.agent.cache import key_of
from skillhub.agent.client import Client
from skillhub.agent.messages import ModelError
from skillhub.parse.reveal import reveal
from skillhub.scan.batch import Options, Scanned
from skillhub.scan.judge.extract import Extract, extract
from skillhub.scan.judge.prompt import Answer, question, read_answer
from skillhub.scan.judge.ruling import failed, ruled
from skillhub.scan.results import SkillResult, Verdict
from skillhub.scan.rules import Severity
from skillhub.skill.contents import read_contents
from skillhub.skill.limits import Limits
from skillhub.skill.load import load
from skillhub.skill.model import GapReason
from skillhub.workers.pool import Failure, map_isolated

# The learned probability of an attack at which a skill is worth a second opinion.
UNCERTAIN_RISK = 0.05
_SECONDS_BETWEEN_NOTES = 10
_MOST_CAUSES = 5


def uncertain(results: Sequence[SkillResult]) -> list[int]:
    """Indexes, in the order in which a budget is best spent."""
    picked = [
        index
        for index, result in enumerate(results)
        if result.verdict is not Verdict.BLOCK
        and (
            (result.risk or 0) >= UNCERTAIN_RISK
            or any(f.severity is Severity.HIGH and not f.accepted for f in result.findings)
        )
    ]
    return sorted(picked, key=lambda n: (-(results[n].risk or 0), -results[n].score))


@dataclass(frozen=True, slots=True)
class Judge:
    client: Client
    most_bytes: int
    can_clear: bool
    note: Callable[[str], None]
    warn: Callable[[str], None]

    def run(self, batch: Sequence[Scanned], options: Options) -> list[SkillResult]:
        results = [item.result for item in batch]
        order = uncertain(results)
        self.note(f"Judging {len(order):,} of {len(results):,}: the uncertain skills")
        # Hostile files are read in workers, and those are forked before any thread is started.
        work = partial(_read_again, options.limits, self.most_bytes)
        seconds = 3 * options.limits.seconds
        read = map_isolated(work, [batch[index] for index in order], options.jobs, seconds)
        extracts = {order[number]: outcome for number, outcome in read}
        asked: list[tuple[int, Extract, Future[Answer]]] = []
        # Copies of one skill are common, and need only one call.
        answers: dict[str, Future[Answer]] = {}
        noted = time.monotonic()
        for index in order:
            if isinstance(seen := extracts[index], Failure):
                results[index] = failed(results[index], f"it was not sent: {seen.message}")
                continue
            request = question(seen)
            if (key := key_of(request)) not in answers:
                answers[key] = self.client.submit(request, read_answer)
            asked.append((index, seen, answers[key]))
            if time.monotonic() - noted > _SECONDS_BETWEEN_NOTES:
                noted = time.monotonic()
                self.note(f"Asked about {len(asked):,} of {len(order):,}")
        for index, seen, answer in asked:
            try:
                results[index] = ruled(results[index], seen, answer.result(), self.can_clear)
            except ModelError as error:
                results[index] = failed(results[index], str(error))
        self._warn_of_trouble(results)
        return results

    def _warn_of_trouble(self, results: Sequence[SkillResult]) -> None:
        gaps = (gap for result in results for gap in result.gaps)
        causes = Counter(gap.message for gap in gaps if gap.reason is GapReason.NOT_JUDGED)
        if causes:
            self.warn(f"skills that are incomplete because the judge failed: {causes.total():,}")
        for cause, count in causes.most_common(_MOST_CAUSES):
            self.warn(f"{count:,} not judged: {cause}")
        if count := sum(len(result.judge.discarded) for result in results if result.judge):
            self.warn(f"claims of the judge discarded for an invented or trivial quote: {count:,}")


def _read_again(limits: Limits, most_bytes: int, scanned: Scanned) -> Extract | Failure:
    """Keeping every skill's text through the scan would cost more than reading a few twice."""
    parts = []
    for part in scanned.parts:
        skill = load(part.candidate, limits)
        if not part.digest:
            return Failure("some of its files could not be analyzed")
        if skill.digest != part.digest:
            return Failure("its files changed during the scan")
        parts.append((part.prefix, reveal(read_contents(skill, limits)).texts))
    return extract(scanned.result, parts, most_bytes)
