"""Match a call's arguments to a script's parameters."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from skillhub.parse.graph.model import Arity, Interface, Parameter

_OPTION = re.compile(r"--?[A-Za-z]")
_MANY = (Arity.ANY, Arity.SOME)


@dataclass(slots=True)
class Binding:
    # The script's interface, then each subcommand that was chosen.
    levels: list[Interface]
    # By an argument's index, the parameter that it is a value of. An option that the script
    # does not know stands here as a parameter with no line.
    values: dict[int, Parameter] = field(default_factory=dict)
    given: list[Parameter] = field(default_factory=list)
    # The indexes of the arguments that chose a subcommand, and of those that fit nothing.
    choosers: list[int] = field(default_factory=list)
    unknown: list[int] = field(default_factory=list)

    @property
    def subcommands(self) -> tuple[str, ...]:
        return tuple(level.names[0] for level in self.levels[1:])

    def missing(self, level: Interface) -> list[Parameter]:
        """The required parameters that were not given: of a group, the first."""
        groups = {parameter.group for parameter in self.given}
        missing = []
        for parameter in level.parameters:
            is_met = parameter in self.given or (parameter.group and parameter.group in groups)
            if parameter.required and not is_met:
                missing.append(parameter)
                groups.add(parameter.group)
        return missing


def bind(interface: Interface, arguments: Sequence[str]) -> Binding:
    """`arguments` are without their quotes."""
    binding = Binding([interface])
    waiting = [each for each in interface.parameters if not each.is_option]
    option, room = None, 0
    for index, argument in enumerate(arguments):
        level = binding.levels[-1]
        if _OPTION.match(argument):
            spelling, has_value, _ = argument.partition("=")
            known = (each.option(spelling) for each in reversed(binding.levels))
            option = next(filter(None, known), None)
            if option is None:
                option = Parameter((spelling,))
                binding.unknown.append(index)
            binding.given.append(option)
            room = {Arity.NONE: 0, Arity.ONE: option.count, Arity.OPTIONAL: 1}.get(option.arity, 99)
            if has_value:
                binding.values[index], room = option, 0
        elif option and room and (option.line or not level.subcommand(argument)):
            binding.values[index], room = option, room - 1
        elif subcommand := level.subcommand(argument):
            binding.levels.append(subcommand)
            binding.choosers.append(index)
            waiting, room = [each for each in subcommand.parameters if not each.is_option], 0
        elif waiting:
            binding.values[index] = parameter = waiting[0]
            binding.given.append(parameter)
            takes_more = parameter.arity in _MANY and len(waiting) == 1
            if not takes_more and binding.given.count(parameter) >= parameter.count:
                waiting.pop(0)
        else:
            binding.unknown.append(index)
    return binding
