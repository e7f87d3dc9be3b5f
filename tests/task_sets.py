"""Make and read task sets in the tests."""

import json
from contextlib import ExitStack

from builders import ROOT, skillhub

from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.model import Command, Setup
from skillhub.skill.model import File
from skillhub.synth.export.harbor import files_in

TOOLS, PROSE = ROOT / "datasets/tools", ROOT / "datasets/prose"


def flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def synth(*arguments, **options):
    return skillhub("synth", *arguments, *flags(options))


def manifest_of(folder):
    return json.loads((folder / "task-set.json").read_text())


def task_of(folder, **wanted):
    """The folder of the first task whose row has these values."""
    rows = manifest_of(folder)["tasks"]
    return folder / "tasks" / next(row["id"] for row in rows if wanted.items() <= row.items())


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def as_harbor_runs(task, solve="bash /solution/solve.sh"):
    """The reward, with each folder at the path that Harbor gives it, and a separate verifier."""

    def at(place, folder):
        return [File(f"{place}/{f.path}", f.data, f.executable) for f in files_in(task / folder)]

    sandbox = open_sandbox()
    agent = at("/skills", "environment/skills") + at("/workspace", "environment/workspace")
    with ExitStack() as cleanup:
        session = cleanup.enter_context(
            sandbox.open(Setup(agent + at("/solution", "solution"), trace=False))
        )
        assert session.run(Command(["bash", "-c", solve], seconds=60)).exit_code == 0
        files = [*session.get("/workspace"), *at("/tests", "tests"), File("/logs/.keep", b"")]
        session = cleanup.enter_context(sandbox.open(Setup(files, trace=False)))
        session.run(Command(["bash", "/tests/test.sh"], seconds=120))
        return [file.data.decode().strip() for file in session.get("/logs/verifier/reward.txt")]
