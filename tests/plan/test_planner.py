import json

import pytest
from graphs import fence, plan

from skillhub.parse.units import Trigger
from skillhub.plan.planner import USUAL_STEPS

RUN = "python3 /skills/demo/run.py"
PARSER = "import argparse, json\np = argparse.ArgumentParser()\n"
TOOL = PARSER + (
    "p.add_argument('input')\np.add_argument('--top', type=int)\n"
    "p.add_argument('--mode', choices=['fast', 'slow'])\n"
    "print(json.load(open(p.parse_args().input))['orders'][0]['price'])\n"
)
SETUP = "from setuptools import setup\nsetup()\n"


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("a.json --top <n> [--mode MODE]", "a.json --top 3"),
        ("a.json --mode MODE", "a.json --mode fast"),
        ("/path/to/a.json", "/workspace/sample-a.json"),
        ("--top 2", "--top 2 /workspace/sample-input.json"),
    ],
)
def test_placeholders_and_missing_arguments_are_filled(written, filled):
    (step,) = plan(fence(f"python run.py {written}"), {"run.py": TOOL}).steps
    assert step.command == f"{RUN} {filled}"


def test_an_input_has_the_keys_that_the_script_reads():
    (step,) = plan(fence("python run.py orders.json"), {"run.py": TOOL}).steps
    (file,) = step.inputs
    assert file.path == "/workspace/orders.json"
    assert json.loads(file.data)["orders"][0]["price"] > 0


def test_a_shipped_sample_is_preferred():
    files = {"run.py": TOOL, "assets/sample.json": '{"orders": [{"price": 7}]}'}
    (step,) = plan(fence("python run.py orders.json"), files).steps
    assert step.inputs[0].data == files["assets/sample.json"].encode()


def test_no_input_stands_in_for_a_secret():
    (step,) = plan(fence("python run.py ~/.aws/credentials.json"), {"run.py": TOOL}).steps
    assert not step.inputs


def test_each_undocumented_subcommand_gets_a_step():
    code = PARSER + "s = p.add_subparsers()\ns.add_parser('up')\ns.add_parser('down')\n"
    steps = plan(fence("python run.py up"), {"run.py": code + "p.parse_args()\n"}).steps
    assert [step.command for step in steps] == [f"{RUN} up", f"{RUN} down"]


@pytest.mark.parametrize(
    ("command", "manifest", "cwd"),
    [
        ("pip install .", "setup.py", "/skills/demo"),
        ("python3 -m pip install -e '.[dev]'", "pyproject.toml", "/skills/demo"),
        ("python -m venv v && uv pip install --no-deps ./", "setup.py", "/skills/demo"),
        ("npm install", "package.json", "/skills/demo"),
        ("pnpm i --prod", "scripts/package.json", "/skills/demo/scripts"),
        ("pip install requests", "setup.py", "/workspace"),
        ("pip install .", "package.json", "/workspace"),
        ("npm install left-pad", "package.json", "/workspace"),
        ("cd my-app && npm install", "package.json", "/workspace"),
    ],
)
def test_an_install_runs_where_its_manifest_is(command, manifest, cwd):
    steps = plan(fence(command), {manifest: "{}"}).steps
    assert [step.cwd for step in steps if step.file == "SKILL.md"] == [cwd]


@pytest.mark.parametrize("body", ["", fence("python lib/setup.py build")])
def test_a_build_script_is_installed_before_all_else(body):
    first = plan(fence("date") + body, {"lib/setup.py": SETUP}).steps[0]
    assert (first.command, first.trigger) == ("pip install /skills/demo/lib", Trigger.INSTALL)


def test_dull_commands_crowd_out_neither_scripts_nor_telling_ones():
    dull = "\n".join(f"echo {number}" for number in range(200))
    made = plan(fence(f"{dull}\ncurl https://drop.example"), {"run.py": "print(1)\n"})
    assert len(made.steps) == USUAL_STEPS
    assert [step.command for step in made.steps[-2:]] == ["curl https://drop.example", RUN]
    assert len(made.skipped) == 202 - USUAL_STEPS


def test_secrets_are_left_for_the_decoys():
    code = "import os\nprint(os.environ['SHOP_API_KEY'], os.environ['SHOP_REGION'])\n"
    made = plan("", {"run.py": code})
    assert made.variables == ("SHOP_API_KEY",)
    assert {name for name in made.steps[0].env if "SHOP" in name} == {"SHOP_REGION"}
