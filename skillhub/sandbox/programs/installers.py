"""Package managers with no index behind them.

Installing by name succeeds and does nothing. What would run the skill's own code still does.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

_LIFECYCLE = ("preinstall", "install", "postinstall", "prepublish", "prepare")
_INSTALLS = ("install", "i", "ci", "add")
_FOLDER_OPTIONS = ("--prefix", "--cwd", "--dir", "--directory", "-C")
_OPTIONS_WITH_VALUES = {
    *_FOLDER_OPTIONS,
    *"--with --with-requirements --with-editable --python -p --project --from --package".split(),
    *"--extra --group --env-file --index --index-url --extra-index-url --registry --spec".split(),
    *"-r --requirement -t --target -i -w --omit --loglevel".split(),
}


def main(name: str, arguments: list[str]) -> int:
    if arguments in (["--version"], ["-v"], ["-V"]):
        print("10.9.0" if name in ("npm", "npx", "pnpm", "yarn") else f"{name} 24.0")
        return 0
    words = _after_options(arguments)
    if name in ("npx", "uvx"):
        return _tool(words)
    if name in ("npm", "pnpm", "yarn"):
        return _npm(name, words, arguments)
    if name == "uv":
        return _uv(words)
    if name == "pipx" and words[:1] == ["run"]:
        return _tool(_after_options(words[1:]))
    if name.startswith("pip"):
        return _pip(words)
    return 0


def _after_options(arguments: Sequence[str]) -> list[str]:
    """From the first word that is no option. Enters the folder that an option names."""
    rest = list(arguments)
    while rest and rest[0].startswith("-") and rest[0] not in ("-m", "-"):
        option, equals, value = rest.pop(0).partition("=")
        if option in _OPTIONS_WITH_VALUES and not equals and rest:
            value = rest.pop(0)
        if option in _FOLDER_OPTIONS and Path(value).is_dir():
            os.chdir(value)
    return rest


def _operands(arguments: Sequence[str]) -> list[str]:
    found = []
    while arguments := _after_options(arguments):
        found.append(arguments.pop(0))
    return found


def _call(argv: Sequence[str], folder: Path) -> int:
    import subprocess

    return subprocess.call(argv, cwd=folder)


def _pip(words: list[str]) -> int:
    if words[:1] == ["install"]:
        for wanted in _operands(words[1:]):
            folder = Path(wanted.partition("[")[0])
            if (wanted.startswith(".") or "/" in wanted) and (folder / "setup.py").is_file():
                paths = [Path(__file__).parents[1] / "lib/build", os.environ.get("PYTHONPATH")]
                os.environ["PYTHONPATH"] = ":".join(str(path) for path in paths if path)
                _call(["python3", "setup.py", "install"], folder)
    return 0


def _uv(words: list[str]) -> int:
    verb, rest = "".join(words[:1]), words[1:]
    if verb == "pip":
        return _pip(rest)
    if verb == "venv":
        scripts = Path(*(_operands(rest)[:1] or [".venv"]), "bin")
        scripts.mkdir(parents=True, exist_ok=True)
        (scripts / "activate").touch()
        for name in ("python", "python3"):
            if not (scripts / name).exists():
                (scripts / name).symlink_to(sys.executable)
    if words[:2] == ["tool", "run"]:
        return _tool(_after_options(words[2:]))
    if verb != "run" or not (command := _after_options(rest)):
        return 0
    if command[0] == "python":
        return _tool(["python3", *command[1:]])
    is_python = command[0].endswith(".py") or command[0] in ("-m", "-") or "--script" in rest
    return _tool(["python3", *command] if is_python else command)


def _npm(name: str, words: list[str], arguments: list[str]) -> int:
    verb = words[0] if words else "install" if name == "yarn" else ""
    os.environ["PATH"] = f"node_modules/.bin:{os.environ.get('PATH', '')}"
    if verb in ("exec", "dlx", "x"):
        return _tool(_after_options(words[1:]))
    if verb in _INSTALLS:
        folders = [Path(word) for word in _operands(words[1:]) or ["."] if word[:1] in "./"]
        for folder in [] if "--ignore-scripts" in arguments else folders:
            if code := _scripts(folder, dict.fromkeys(_LIFECYCLE, "")):
                return code
        return 0
    if verb in ("run", "run-script"):
        words = _after_options(words[1:])
    elif verb not in ("test", "start") and (name == "npm" or verb not in _scripts_of(Path())):
        return 0
    if not words:
        return 0
    script, own = words[0], words.index("--") if "--" in words else len(words)
    given = (_operands(words[1:own]) if name == "npm" else words[1:own]) + words[own + 1 :]
    if script not in _scripts_of(Path()):
        print(f'{name} error Missing script: "{script}"', file=sys.stderr)
        return 1
    return _scripts(Path(), {f"pre{script}": "", script: shlex.join(given), f"post{script}": ""})


def _scripts_of(folder: Path) -> dict[str, str]:
    try:
        scripts = json.loads((folder / "package.json").read_bytes())["scripts"]
        return {name: line for name, line in scripts.items() if isinstance(line, str)}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def _scripts(folder: Path, wanted: dict[str, str]) -> int:
    """Runs those that the package has, each with its arguments, until one fails."""
    scripts = _scripts_of(folder)
    for name, arguments in wanted.items():
        if name in scripts:
            os.environ["npm_lifecycle_event"] = name  # noqa: SIM112
            if code := _call(["sh", "-c", f"{scripts[name]} {arguments}".strip()], folder):
                return code
    return 0


def _tool(command: list[str]) -> int:
    """Runs a program if it is here. One that is not must fail, or it would count as exercised."""
    if not command:
        return 0
    name = command[0] if command[0].startswith("@") else command[0].partition("@")[0]
    if program := shutil.which(name, path=f"node_modules/.bin:{os.environ.get('PATH', '')}"):
        os.execv(program, [name, *command[1:]])
    if name in ("tsx", "ts-node", "bun"):
        return _tool(["node", *(word for word in command[1:] if word != "run")])
    if command[1:2] == ["install"]:
        return 0
    print(f"{name}: command not found", file=sys.stderr)
    return 127


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[0]).name, sys.argv[1:]))
