"""Linear-time regular expressions (RE2), for patterns that run over hostile text."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import re2

Span = tuple[int, int]


def _options(ignore_case: bool, binary: bool = False, memory: int = 8 << 20) -> Any:
    options = re2.Options()
    options.case_sensitive = not ignore_case
    options.log_errors = False
    options.never_capture = True
    options.max_mem = memory
    if binary:
        options.encoding = re2.Options.Encoding.LATIN1
    return options


def _encoded(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else text


class Regex:
    """One pattern, compiled on first use. Offsets count bytes."""

    def __init__(self, source: str, *, ignore_case: bool = True, binary: bool = False) -> None:
        self.source = source
        self._flags = ignore_case, binary

    @cached_property
    def _compiled(self) -> Any:
        try:
            return re2.compile(self.source.encode(), _options(*self._flags))
        except re2.error as error:
            reason = error.args[0]
            raise ValueError(reason.decode() if isinstance(reason, bytes) else reason) from None

    def check(self) -> None:
        """Raise ValueError unless the pattern is valid."""
        _ = self._compiled

    def search(self, text: str | bytes, start: int = 0, end: int | None = None) -> Span | None:
        found = self._compiled.search(_encoded(text), start, end)
        return found.span() if found else None

    def spans(self, text: bytes, start: int = 0, end: int | None = None) -> Iterator[Span]:
        return (found.span() for found in self._compiled.finditer(text, start, end))


class RegexSet:
    """Many patterns, matched in one pass. Case is ignored."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._set = re2.Set.SearchSet(_options(ignore_case=True, memory=64 << 20))
        for source in sources:
            self._set.Add(source.encode())
        # RE2 reports running out of memory as "no match". This pattern matches any text, so
        # its absence tells the two apart.
        self._witness: int = self._set.Add(rb"\z")
        self._set.Compile()

    def matching(self, text: str | bytes) -> list[int]:
        """The indexes of the patterns that occur in `text`."""
        found = self._set.Match(_encoded(text))
        if not found:
            raise MemoryError("the pattern matcher ran out of memory")
        return sorted(index for index in found if index != self._witness)
