"""One skill with a script for each obstacle, run in the real sandbox."""

import sys

import pytest
from graphs import fence, plan

from skillhub.plan.drive import drive
from skillhub.plan.model import Reach
from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.model import Command, Setup

PARSER = "import argparse\np = argparse.ArgumentParser()\n"
MENDED = {
    "stale.py": PARSER + "p.add_argument('--mode', choices=['a', 'b'])\np.parse_args()\n",
    "settings.py": "print(open('settings.json').read())\n",
    "needs.sh": 'set -u\nname=SHOP_REGION\neval "echo \\$$name"\n',
    "tools/nested.py": "import shared.names\nprint(1)\n",
}
STUCK = {
    "absent.py": ("import not_a_module\nprint(1)\n", Reach.NOT_STARTED, "not_a_module"),
    "broken.py": ("print(1\n", Reach.NOT_STARTED, "does not parse"),
    "fussy.sh": ("echo 'Usage: fussy'\nexit 1\n", Reach.USAGE, "rejected its arguments"),
}


@pytest.fixture(scope="module")
def last_tries():
    if sys.platform != "linux":
        pytest.skip("bubblewrap needs Linux")
    files = MENDED | {name: case[0] for name, case in STUCK.items()} | {"shared/names.py": "A = 1"}
    made = plan(fence("python stale.py --mode c --gone"), files)
    with open_sandbox("bubblewrap").open(Setup(made.files)) as session:
        attempts = list(drive(made, session, Command((), seconds=30), 600))
    return {name: attempt for attempt in attempts for name in attempt.step.scripts}


@pytest.mark.parametrize("name", MENDED)
def test_a_failed_try_is_mended(last_tries, name):
    assert (last_tries[name].reach, last_tries[name].run.exit_code) == (Reach.RAN, 0)


@pytest.mark.parametrize("name", STUCK)
def test_what_did_not_run_says_why(last_tries, name):
    _, reach, reason = STUCK[name]
    assert last_tries[name].reach is reach
    assert reason in last_tries[name].reason
