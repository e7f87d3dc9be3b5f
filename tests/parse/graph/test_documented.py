import pytest
from graphs import fence, graph, script

from skillhub.parse.graph.bind import bind
from skillhub.parse.graph.synopsis import shortest_form
from skillhub.parse.units import Trigger

FILES = {"scripts/run.py": "print(1)\n"}


def calls(body, files=FILES):
    commands = graph(body, files).commands
    return [(call.script, *call.arguments) for command in commands for call in command.calls]


@pytest.mark.parametrize(
    "command",
    [
        "python3 scripts/run.py -x",
        "uv run --with rich scripts/run.py -x",
        "python -u {baseDir}/scripts/run.py -x",
        'python "${CLAUDE_SKILL_DIR}/scripts/run.py" -x',
        "python ~/.claude/skills/demo/scripts/run.py -x",
        "cd scripts && ./run.py -x",
        "python -m scripts.run -x",
        "cat a | timeout 5 python run.py -x > out.txt",
        "OUT=$(python scripts/run.py -x)",
        "python scripts/run.py \\\n  -x  # a comment",
        "$ python scripts/run.py -x\npython scripts/run.py is done",
    ],
)
def test_a_command_is_linked_to_its_script(command):
    assert calls(fence(command)) == [("scripts/run.py", "-x")]


@pytest.mark.parametrize(
    "command", ["cat scripts/run.py", "python -c 'x' scripts/run.py", "python /tmp/run.py"]
)
def test_naming_a_script_is_not_running_it(command):
    assert calls(fence(command)) == []


def test_inline_code_imports_and_tasks_are_linked():
    files = {**FILES, "package.json": '{"scripts": {"go": "python scripts/run.py"}}'}
    body = "Run `python scripts/run.py a`.\n\n" + fence("from scripts.run import f", "python")
    found = calls(body + fence("npm run go -- b"), files)
    assert found[:3] == [("scripts/run.py", "a"), ("scripts/run.py",), ("scripts/run.py", "b")]


def test_a_statement_has_its_lines_and_what_it_depends_on():
    *_, last = graph(fence("A=1\nB=2\nif true; then\n  echo $A\nfi")).commands
    assert (last.line, last.last_line, last.setup) == (9, 11, ("A=1",))


def test_load_time_commands_and_samples():
    made = graph("Today: !`date`\n\n" + fence('{"a": 1}', "json"))
    assert [(each.text, each.trigger) for each in made.commands] == [("date", Trigger.LOAD)]
    assert [each.format for each in made.samples] == ["json"]


@pytest.mark.parametrize(
    ("synopsis", "shortest"),
    [
        ("tool add|remove [--all] <file>...", "tool add <file>"),
        ("tool {a|b} (--x | --y)", "tool a --x"),
        ("tool a|sort", "tool a|sort"),
    ],
)
def test_the_shortest_form_of_a_synopsis(synopsis, shortest):
    assert shortest_form(synopsis) == shortest


def test_arguments_are_bound_through_subcommands():
    interface = script(
        "a.py",
        "p = argparse.ArgumentParser()\np.add_argument('--db')\n"
        "add = p.add_subparsers().add_parser('add')\nadd.add_argument('title')\n"
        "add.add_argument('--due', required=True)\n",
    ).interface
    binding = bind(interface, ["--db", "add", "add", "milk", "--loud"])
    assert {at: each.name for at, each in binding.values.items()} == {1: "db", 3: "title"}
    assert (binding.subcommands, binding.unknown) == (("add",), [4])
    assert [each.name for each in binding.missing(binding.levels[1])] == ["due"]


def test_an_endpoint_is_no_command():
    body = "```bash\nGET /api/items\nPOST https://api.example/items\nls items\n```"
    assert [command.text for command in graph(body, FILES).commands] == ["ls items"]
