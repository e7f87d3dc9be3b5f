"""Variables, and the functions that a skill defines."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tree_sitter import Node

from skillhub.scan.flow.values import Value

if TYPE_CHECKING:
    from skillhub.scan.flow.interpreter import Interpreter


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


@dataclass(eq=False, slots=True)
class Function:
    interpreter: Interpreter
    parameters: list[Node]
    body: Node
    scope: Scope
    # For a method: the object whose members `self` or `this` names.
    instance: Value | None = None
    # The result for unknown arguments, and the state of shared variables when it was found.
    general: Value | None = None
    epoch: int = -1
    passes: int = 0
    has_effects: bool = False
    active: bool = False
    results: dict[Hashable, Value] = field(default_factory=dict)
