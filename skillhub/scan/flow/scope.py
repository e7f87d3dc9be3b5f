"""The variables of a module, function or object."""

from __future__ import annotations

from skillhub.scan.flow.values import Value


class Scope:
    __slots__ = ("names", "outer_names", "parent", "returned")

    def __init__(self, parent: Scope | None = None) -> None:
        self.parent = parent
        self.names: dict[str, Value] = {}
        # Names declared global or nonlocal.
        self.outer_names: set[str] = set()
        self.returned: list[Value] = []

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope
