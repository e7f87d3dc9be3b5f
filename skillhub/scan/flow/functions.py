"""Calls to the functions that a skill defines.

Each is analyzed for unknown arguments, and again for each call whose arguments could matter.
That keeps one wrapper's keys and hosts apart, without the cost of inlining every call.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tree_sitter import Node

from skillhub.scan.facts import HOLE, Origin, Source
from skillhub.scan.flow.scope import Scope
from skillhub.scan.flow.values import UNKNOWN, Value, sources_of
from skillhub.scan.knowledge import is_notable, path_kind

if TYPE_CHECKING:
    from skillhub.scan.flow.interpreter import Interpreter

_SMALL_BODY = 400
_MAX_VARIANTS = 6
_MAX_PASSES = 2


@dataclass(eq=False, slots=True)
class Function:
    interpreter: Interpreter
    parameters: list[Node]
    body: Node
    scope: Scope
    # For a method: the object whose members `self` or `this` names.
    instance: Value | None = None
    # The result for unknown arguments, and the state of shared data when it was found.
    _general: Value | None = None
    _epoch: int = -1
    _passes: int = 0
    _has_effects: bool = False
    _active: bool = False
    _results: dict[Hashable, Value] = field(default_factory=dict)

    def invoke(self, arguments: Sequence[Value], named: dict[str, Value]) -> Value:
        general = self.general()
        given = [*arguments, *named.values()]
        sources = sources_of(given)
        self.interpreter.effects.count += self._has_effects
        is_small = self.body.end_byte - self.body.start_byte < _SMALL_BODY
        if self._active or not (self._has_effects or is_small):
            return general.plus(sources)
        if not (sources or any(map(_is_known, given))):
            return general
        if len(self._results) >= _MAX_VARIANTS and not _worth_following(given, sources):
            return general.plus(sources)
        key = (self._passes, *named, *map(_identity, given))
        if key not in self._results:
            self._results[key] = self._evaluate(arguments, named)
        return self._results[key]

    def general(self, last: bool = False) -> Value:
        """With `last`, shared data that has changed since is taken into account once more."""
        effects = self.interpreter.effects
        stale = self._has_effects and self._epoch != effects.epoch
        redo = stale and (last or self._passes < _MAX_PASSES)
        if not self._active and (self._general is None or redo):
            self._passes += 1
            before = effects.count
            self._general = self._evaluate((), {})
            self._epoch = effects.epoch
            self._has_effects = effects.count > before
        return self._general or UNKNOWN

    def _evaluate(self, arguments: Sequence[Value], named: dict[str, Value]) -> Value:
        self._active = True
        try:
            return self.interpreter.run_body(self, arguments, named)
        finally:
            self._active = False


def _is_known(value: Value) -> bool:
    inner = value.items or value.fields or value.ref or value.handle or value.function
    return value.text != HOLE or bool(inner)


def _identity(value: Value) -> Hashable:
    inner = value.items or (value.fields or {}).values()
    return (
        value.text,
        value.sources,
        value.ref,
        value.handle,
        value.function,
        *(v.text for v in inner),
    )


def _worth_following(values: list[Value], sources: frozenset[Source]) -> bool:
    """Many dull calls must not use up the attention that a later one needs."""
    texts = [item.text for value in values for item in (value, *(value.items or ()))]
    return any(map(_is_sensitive, sources)) or any(is_notable(t) or "|" in t for t in texts)


def _is_sensitive(source: Source) -> bool:
    if source.origin in (Origin.FILE, Origin.LITERAL):
        return bool(path_kind(source.name))
    return not source.picked or source.origin is not Origin.DOWNLOAD
