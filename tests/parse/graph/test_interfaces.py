import pytest
from graphs import script

from skillhub.parse.graph.model import Arity


def shape(interface):
    """`!` marks what is required, and `=` what takes a value."""
    words = [
        "/".join(each.names)
        + ("=" if each.is_option and each.arity is not Arity.NONE else "")
        + ("!" if each.required else "")
        for each in interface.parameters
    ]
    words += [f"{'/'.join(each.names)}({shape(each)})" for each in interface.subcommands]
    return " ".join(words)


ARGPARSE = "import argparse\np = argparse.ArgumentParser()\n"
SHAPES = {
    "argparse": (
        "a.py",
        ARGPARSE + "p.add_argument('file')\np.add_argument('-o', '--out', required=True)\n"
        "p.add_argument('--json', action='store_true')\np.add_argument('rest', nargs='*')\n",
        "file! -o/--out=! --json rest",
    ),
    "subcommands, aliases and parents": (
        "a.py",
        ARGPARSE + "common = argparse.ArgumentParser(add_help=False)\ncommon.add_argument('--db')\n"
        "sub = p.add_subparsers()\nsub.add_parser('list', aliases=['ls'], parents=[common])\n"
        "add = sub.add_parser('add')\nadd.add_argument('title')\n",
        "list/ls(--db=) add(title!)",
    ),
    "a helper and a loop": (
        "a.py",
        "def shared(parser):\n    parser.add_argument('--db')\n" + ARGPARSE + "shared(p)\n"
        "sub = p.add_subparsers()\nfor name in ('up', 'down'):\n"
        "    each = sub.add_parser(name)\n    each.add_argument('--by')\n",
        "--db= up(--by=) down(--by=)",
    ),
    "click": (
        "a.py",
        "import click\n@click.group()\ndef cli(): ...\n@cli.command()\n@click.argument('src')\n"
        "@click.option('--loud/--quiet')\ndef copy_file(src, loud): ...\n",
        "copy-file(src! --loud/--quiet)",
    ),
    "typer": (
        "a.py",
        "import typer\ndef main(name: str, dry_run: bool = False,\n"
        "    top: int = typer.Option(3, '-n')): ...\ntyper.run(main)\n",
        "name! --dry-run -n=",
    ),
    "sys.argv": (
        "a.py",
        "import sys\nsource = sys.argv[1]\nlimit = int(sys.argv[2]) if sys.argv[2:] else 3\n",
        "source! limit",
    ),
    "commander": (
        "a.js",
        "const { program } = require('commander');\nprogram.option('-v, --verbose');\n"
        "program.command('get <id>').requiredOption('--url <url>');\nprogram.parse();\n",
        "-v/--verbose get(id! --url=!)",
    ),
    "yargs": (
        "a.js",
        "require('yargs').option('size', {type: 'number', alias: 's', demandOption: true}).argv;\n",
        "--size/-s=!",
    ),
    "parseArgs": (
        "a.ts",
        "parseArgs({ options: { all: { type: 'boolean' }, out: { type: 'string' } } });\n",
        "--all --out=",
    ),
    "a switch": (
        "a.js",
        "const command = process.argv[2];\nswitch (command) {\n  case 'on': break;\n"
        "  case 'off': break;\n}\n",
        "on() off()",
    ),
    "getopts": ("a.sh", 'while getopts "vf:" opt; do :; done\n', "-v -f="),
    "a case loop": (
        "a.sh",
        'while [ $# -gt 0 ]; do\n  case "$1" in\n    -o|--out) OUT="$2"; shift 2;;\n'
        "    --force) FORCE=1; shift;;\n  esac\ndone\n",
        "-o/--out= --force",
    ),
    "a usage text": ("a.sh", '# Usage: a.sh <video> [--fps N]\necho "$@"\n', "video! --fps="),
}


@pytest.mark.parametrize(("name", "code", "expected"), SHAPES.values(), ids=SHAPES)
def test_the_interface_is_read(name, code, expected):
    assert shape(script(name, code).interface) == expected


def test_a_parameter_has_its_type_choices_and_default():
    code = "KINDS = {'a': 1, 'b': 2}\n" + ARGPARSE
    code += "p.add_argument('--kind', choices=list(KINDS), default='a', help='The ' 'kind')\n"
    code += "p.add_argument('--top', type=int, default=-1)\n"
    kind, top = script("a.py", code).interface.parameters
    assert (kind.choices, kind.default, kind.help, kind.line) == (("a", "b"), "a", "The kind", 4)
    assert (top.type, top.default) == ("int", "-1")


def test_keys_are_followed_through_functions_and_loops():
    code = (
        "import json\ndef total(order):\n    return order.get('price', 0)\n"
        "data = json.load(open('a'))\nfor each in data['orders']:\n    print(total(each))\n"
    )
    keys = {key.path: key.default for key in script("a.py", code).reads.keys}
    assert keys == {("orders",): None, ("orders", "*", "price"): "0"}


def test_columns_variables_and_standard_input():
    code = (
        "import csv, os, sys\nos.environ['REGION'], os.getenv('MODE', 'fast')\n"
        "for row in csv.DictReader(sys.stdin):\n    print(row['city'])\n"
    )
    reads = script("a.py", code).reads
    assert [key.path for key in reads.columns] == [("city",)]
    assert {each.name: each.has_default for each in reads.variables} == {
        "REGION": False,
        "MODE": True,
    }
    assert (reads.stdin, reads.formats) == (3, ("csv",))


@pytest.mark.parametrize(
    ("code", "is_entry"),
    [("import os\nLIMIT = 3\ndef f(): ...\n", False), ("print(1)\n", True)],
)
def test_a_library_is_not_an_entry(code, is_entry):
    assert script("a.py", code).is_entry is is_entry


@pytest.mark.parametrize("name", ["a.py", "a.sh", "a.js", "a.ts"])
def test_broken_code_has_no_interface(name):
    assert not script(name, "argv Parser( ((( def case $1 in ']\n" * 50).interface.parameters
