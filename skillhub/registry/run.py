"""One run of the scan, from the targets to the report."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skillhub.registry.report import Report
from skillhub.scan.batch import Options, scan_batch
from skillhub.scan.results import Verdict

if TYPE_CHECKING:
    from skillhub.scan.judge.run import Judge


@dataclass(frozen=True, slots=True)
class Request:
    """What the caller asks for. The policy decides whatever is left unset."""

    targets: Sequence[str]
    options: Options = Options()  # noqa: RUF009
    fail_on: str | None = None
    policy: Path | None = None
    baseline: Path | None = None
    judge: Judge | None = None


@contextmanager
def run_scan(
    request: Request,
    progress: Callable[[int, int], None] = lambda done, total: None,
    warn: Callable[[str], None] = lambda message: None,
) -> Iterator[Report]:
    """The report's `parts` can be read until the block ends."""
    options, fail_on = request.options, request.fail_on or Verdict.INCOMPLETE
    with ExitStack() as cleanup:
        batch = scan_batch(request.targets, options, cleanup, progress, warn)
        judge = request.judge
        yield Report(
            judge.run(batch, options) if judge else [item.result for item in batch],
            fail_on=None if fail_on == "never" else Verdict(fail_on),
            usage=judge.client.usage if judge else None,
            rule_folders=options.rule_folders,
            parts={item.result.path: item.parts for item in batch},
        )
