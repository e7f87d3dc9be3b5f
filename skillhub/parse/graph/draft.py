"""An interface while it is being read."""

from __future__ import annotations

from dataclasses import dataclass, field

from skillhub.parse.graph.model import Interface, Parameter

_DEEPEST = 4
_MOST_PARTS = 200


@dataclass(eq=False)
class Draft:
    parser: str
    line: int
    names: tuple[str, ...] = ()
    help: str = ""
    parameters: list[Parameter] = field(default_factory=list)
    subcommands: list[Draft] = field(default_factory=list)

    def add(self, parameter: Parameter) -> None:
        is_new = all(parameter.names != each.names for each in self.parameters)
        if is_new and all(parameter.names) and len(self.parameters) < _MOST_PARTS:
            self.parameters.append(parameter)

    def subcommand(self, names: tuple[str, ...], line: int, help: str = "") -> Draft:
        known = next((each for each in self.subcommands if each.names[0] == names[0]), None)
        draft = known or Draft(self.parser, line, names, help)
        if not known and len(self.subcommands) < _MOST_PARTS:
            self.subcommands.append(draft)
        return draft

    def finished(self, depth: int = 0, seen: set[Draft] | None = None) -> Interface:
        seen = set() if seen is None else seen
        below = [each for each in self.subcommands if each not in seen and depth < _DEEPEST]
        seen.update(below)
        subcommands = tuple(each.finished(depth + 1, seen) for each in below)
        return Interface(
            self.names, self.line, self.parser, self.help, tuple(self.parameters), subcommands
        )
