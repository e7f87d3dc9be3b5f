"""One run of a program: its words, split into options and operands."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from skillhub.parse.units import Site
from skillhub.scan.flow.effects import Effects
from skillhub.scan.flow.values import UNKNOWN, Value


@dataclass(slots=True)
class Invocation:
    effects: Effects
    program: str
    words: list[Value]
    stdin: Value
    site: Site

    def split(self, valued: Collection[str] = ()) -> tuple[list[tuple[str, Value]], list[Value]]:
        """Options with their values, and operands. `valued` lists the options that take one."""
        options: list[tuple[str, Value]] = []
        operands = []
        words = iter(self.words)
        for word in words:
            text = word.text
            if not text.startswith("-") or text == "-":
                operands.append(word)
            elif text.startswith("--") or text in valued:
                name, equals, rest = text.partition("=")
                given = Value(rest, word.sources) if equals else UNKNOWN
                options.append(
                    (name, next(words, UNKNOWN) if not equals and name in valued else given)
                )
            else:  # Letters can be bundled, and the last can have its value attached.
                for position, letter in enumerate(text[1:40], 2):
                    if f"-{letter}" in valued:
                        attached = Value(text[position:], word.sources)
                        options.append(
                            (f"-{letter}", attached if attached.text else next(words, UNKNOWN))
                        )
                        break
                    options.append((f"-{letter}", UNKNOWN))
        return options, operands

    def flags(self) -> set[str]:
        return {name for name, _ in self.split()[0]}

    def operands(self) -> list[Value]:
        return [word for word in self.words if not word.text.startswith("-")]

    def read(self, path: Value) -> Value:
        return (
            self.stdin if path.text in ("-", "/dev/stdin") else self.effects.read(path, self.site)
        )
