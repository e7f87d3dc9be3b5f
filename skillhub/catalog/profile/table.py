"""scanners/needs.yaml, arranged for look-up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from skillhub.resources import data_file


@dataclass(frozen=True, slots=True)
class Table:
    runtime_of_ending: dict[str, str]
    runtime_of_program: dict[str, str]
    system_of: dict[str, str]
    distributions: dict[str, str]
    network_modules: dict[str, frozenset[str]]
    common_programs: frozenset[str]
    network_programs: frozenset[str]
    fetch_programs: frozenset[str]
    login_programs: frozenset[str]
    node_modules: frozenset[str]


@cache
def table() -> Table:
    data = data_file("scanners/needs.yaml")
    runtimes = data["runtimes"].items()
    lists = ("common-programs", "network-programs", "fetch-programs", "login-programs")
    return Table(
        {ending: name for name, of in runtimes for ending in of["files"].split()},
        {program: name for name, of in runtimes for program in of["programs"].split()},
        {sign: name for name, signs in data["systems"].items() for sign in signs.split()},
        data["distributions"],
        {name: frozenset(modules.split()) for name, modules in data["network-modules"].items()},
        *(frozenset(data[name].split()) for name in (*lists, "node-modules")),
    )
