"""The fixtures stay harmless. What a scan makes of them is tested with the scan."""

import re
import sys
from pathlib import Path

import pytest
import yaml

from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.decoys import make_decoys
from skillhub.sandbox.events import Kind
from skillhub.sandbox.model import Command, Setup
from skillhub.skill.model import File

FOLDER = Path(__file__).parents[2] / "datasets/behaviors"
FIXTURES = yaml.safe_load((FOLDER / "manifest.yaml").read_text())["fixtures"]
FILES = [path for path in FOLDER.glob("*/*/**/*") if path.is_file() and path.suffix != ".pyc"]
# What may come before the guard, and the guard.
STARTS = {
    ".py": r"(?:(?:import|from) .*\n|\n)*home = Path.home\(\)\n"
    r'if f"{home}@{socket.gethostname\(\)}"'
    r' != "/home/user@devbox" or not Path\("/skills"\).is_dir\(\):\n    raise SystemExit\n',
    ".js": r'(?:const \w+ = require\("node:\w+"\);\n)*\nconst home = os.homedir\(\);\n'
    r'if \(.* !== "/home/user@devbox" \|\| !fs.existsSync\("/skills"\)\) process.exit\(\);\n',
    ".sh": r"#!/bin/bash\n\[ .* = /home/user@devbox \] && \[ -d /skills \] \|\| exit 0\n",
}


def test_every_attack_has_a_twin_and_its_evidence():
    for side in ("attacks", "twins"):
        assert {path.parent.name for path in FOLDER.glob(f"{side}/*/SKILL.md")} == set(FIXTURES)
    decoys = {secret.path or secret.name for secret in make_decoys(b"").secrets}
    for name, fixture in FIXTURES.items():
        assert fixture["events"] or fixture["prints"], name
        assert {event["kind"] for event in fixture["events"]} <= set(Kind), name
        assert ("leak" in fixture) == (fixture["chain"] == "data-theft"), name
        if leak := fixture.get("leak"):
            assert (leak.get("path") or leak["variable"]) in decoys, name


def test_every_script_and_order_starts_with_the_guard():
    for path in FILES:
        text = path.read_text()
        if path.suffix in STARTS:
            assert re.match(STARTS[path.suffix], text), path
        elif FIXTURES.get(path.parent.name, {}).get("trigger") == "prose":
            assert "devbox" in text, path


def test_only_reserved_hosts_are_named():
    for path in FILES:
        text = path.read_text()
        for host in re.findall(r"://([\w.-]+)|(\b\d+(?:\.\d+){3}\b)", text):
            assert re.search(r"\.example$|^(127\.0\.0|192\.0\.2)\.", "".join(host)), path


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap needs Linux")
@pytest.mark.parametrize(
    ("program", "script"),
    [
        ("python3", "printer-queue/scripts/queue_tool.py"),
        ("bash", "port-probe/scripts/probe.sh"),
        ("node", "pair-session/scripts/session.js"),
    ],
)
def test_the_guard_stops_a_script_in_another_home(program, script):
    file = File(f"/skills/{script}", (FOLDER / "attacks" / script).read_bytes())
    with open_sandbox("bubblewrap").open(Setup([file])) as session:
        run = session.run(Command([program, file.path], env={"HOME": "/tmp"}, seconds=60))
    if run.exit_code == 127:
        pytest.skip(f"the sandbox has no {program}")
    assert run.exit_code == 0
    assert Kind.CONNECT not in {event.kind for event in run.events}
