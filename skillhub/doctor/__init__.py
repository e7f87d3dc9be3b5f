"""Find out what works on this machine, by trying it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from skillhub.doctor import machine, sandboxing
from skillhub.doctor.model import Check, Choice, Status

# To add a check, add a function that yields it.
_EXAMS: tuple[Callable[[Choice], Iterable[Check]], ...] = (
    sandboxing.sandboxes,
    machine.git,
    machine.cache,
    machine.installers,
    machine.extras,
)


def examine(choice: Choice) -> list[Check]:
    checks: list[Check] = []
    for exam in _EXAMS:
        try:
            checks.extend(exam(choice))
        except Exception as error:  # One broken part must not hide the state of the others.
            detail = f"the check itself failed: {type(error).__name__}: {error}"
            checks.append(Check(exam.__name__, Status.FAILED, detail, "Report this as a bug."))
    return checks
