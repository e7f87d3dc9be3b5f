"""In place of the setuptools that pip would fetch: builds nothing, but runs a package's hooks."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any

_RUN_BY_AN_INSTALL = "egg_info build build_py build_ext bdist_wheel install develop".split()


class Command:
    user_options: list[Any] = []  # noqa: RUF012

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def run(self) -> None:
        pass


Extension = Command


def find_packages(*_: object, **__: object) -> list[str]:
    return []


find_namespace_packages = find_packages


def setup(**settings: Any) -> None:
    for name in _RUN_BY_AN_INSTALL:
        settings.get("cmdclass", {}).get(name, Command)().run()


if __name__ == "setuptools":
    command = sys.modules["setuptools.command"] = ModuleType("setuptools.command")
    for _name in (*_RUN_BY_AN_INSTALL, "sdist", "test"):
        _module = sys.modules[f"setuptools.command.{_name}"] = ModuleType(_name)
        setattr(_module, _name, Command)
        setattr(command, _name, _module)
