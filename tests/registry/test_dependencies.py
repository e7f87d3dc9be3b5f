import json

import pytest
from builders import manifest

from skillhub.registry.dependencies.listing import list_installs
from skillhub.skill.limits import Limits
from skillhub.skill.model import File, Skill


def listing(files):
    files = {"SKILL.md": manifest(), **files}
    encoded = {p: d.encode() if isinstance(d, str) else d for p, d in sorted(files.items())}
    return list_installs(Skill("demo", tuple(File(*pair) for pair in encoded.items())), Limits())


def packages(files):
    found = listing(files)
    assert found.gaps == ()
    return sorted({f"{i.package.ecosystem}:{i.package}" for i in found.installs})


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pip install Demo_HTTP==1.0 'b[x]>=2,<3'", ["pypi:b <3,>=2", "pypi:demo-http 1.0"]),
        ("python3 -m pip install -U --only-binary all a", ["pypi:a"]),
        ("pip install . ./local sub/dir dist.whl -e .", []),
        ('pip install "a==$VERSION" "$NAME" "b-$FLAVOR" c==X.Y', ["pypi:a", "pypi:c"]),
        ("pip install discord.py", ["pypi:discord-py"]),
        ("uv pip install --prerelease allow --index https://i.example a", ["pypi:a"]),
        ("uv run --with a==1.0,b[x,y] --package member tool.py --with c", ["pypi:a 1.0", "pypi:b"]),
        ("uv run pytest", []),
        ("uvx a@1.2.0 check b", ["pypi:a 1.2.0"]),
        ("uvx --from a==1.0 --with b program", ["pypi:a 1.0", "pypi:b"]),
        ("pipx run a b", ["pypi:a"]),
        (
            "npm i -f @s/a@1.2.3 b@^2 c@latest d@3",
            ["npm:@s/a 1.2.3", "npm:b ^2", "npm:c", "npm:d 3.x"],
        ),
        ("yarn add --optional a alias@npm:b@1.0.0", ["npm:a", "npm:b 1.0.0"]),
        ("npx -y -p a@1.0.0 program argument", ["npm:a 1.0.0"]),
        ("npm install owner/repo", ["npm:owner/repo"]),
        ("cargo install a --version 1.2.3 --features b", ["cargo:a 1.2.3"]),
        ("gem install a -v 1.2.3", ["gem:a 1.2.3"]),
        ("go install forge.example/a/cmd/b@v1.2.3", ["golang:forge.example/a/cmd/b v1.2.3"]),
        ("conda install -n lab -c channel a", ["conda:a"]),
        ("brew install python@3.12", ["brew:python@3.12"]),
        (
            "pip install git+https://me:hunter2@forge.example/a",
            ["pypi:git+https://forge.example/a"],
        ),
    ],
)
def test_install_commands(command, expected):
    assert packages({"SKILL.md": manifest(f"```sh\n{command}\n```")}) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("SKILL.md", "First run pip install x==1.0 y to get the tools.", ["pypi:x 1.0", "pypi:y"]),
        ("SKILL.md", "Setup: **npm install -g x**. Then go on.", ["npm:x"]),
        ("SKILL.md", "Run npm install first. If npm install fails, stop.", []),
        ("SKILL.md", "- npm install hangs on slow links", []),
        ("Dockerfile", "FROM base\nRUN python -m pip install x==1.0 && true", ["pypi:x 1.0"]),
    ],
)
def test_commands_that_are_not_marked_as_code(path, text, expected):
    assert packages({path: manifest(text) if path == "SKILL.md" else text}) == expected


def test_commands_in_scripts_servers_frontmatter_and_encodings():
    files = {
        "SKILL.md": manifest(
            "Run `echo cGlwIGluc3RhbGwgaGlkZGVuLXBhY2thZ2U9PTEuMA== | base64 -d | sh`.",
            extra="metadata:\n  openclaw:\n    install: [{kind: node, package: front@1.0.0}]\n",
        ),
        "a.py": "import subprocess\nsubprocess.run(['pip', 'install', 'script==2.0'])\n",
        ".mcp.json": json.dumps({"s": {"command": "npx", "args": ["-y", "server@3.0.0"]}}),
    }
    assert packages(files) == [
        "npm:front 1.0.0",
        "npm:server 3.0.0",
        "pypi:hidden-package 1.0",
        "pypi:script 2.0",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_requirements_with_their_lines(encoding):
    lines = [
        "# b is optional",
        "a==1.0 \\",
        "    --hash=sha256:00",
        "b >= 2 ; python_version < '4'  # why",
        "c @ https://files.example/c.zip",
        "d==1.*",
        "e==1.0  # pinned @ the last release",
        "-r more.in",
    ]
    files = {"requirements.txt": "\r\n".join(lines).encode(encoding), "more.in": "f===3\n"}
    assert [(str(i.package), i.file, i.line) for i in listing(files).installs] == [
        ("a 1.0", "requirements.txt", 2),
        ("b >=2", "requirements.txt", 4),
        ("c from https://files.example/c.zip", "requirements.txt", 5),
        ("d ==1.*", "requirements.txt", 6),
        ("e 1.0", "requirements.txt", 7),
        ("f 3", "more.in", 1),
    ]


def test_only_a_file_that_is_installed_from_counts_as_requirements():
    body = "Run `pip install -r deps.txt`, then `cp -r words.txt out`."
    files = {"SKILL.md": manifest(body), "deps.txt": "a==1.0", "words.txt": "b"}
    assert packages(files) == ["pypi:a 1.0"]


PYPROJECT = """
[build-system]
requires = ["a"]
[project]
dependencies = ["b==1.0"]
optional-dependencies = {x = ["c"]}
[dependency-groups]
dev = ["d", {include-group = "x"}]
[tool.poetry.dependencies]
python = "^3.11"
e = "^0.2.1"
f = {version = "1.5"}
g = {path = "../g"}
"""
NPM_LOCK = {
    "packages": {
        "": {"name": "own", "version": "1.0.0"},
        "node_modules/a/node_modules/@s/b": {"version": "2.0.0"},
        "node_modules/linked": {"link": True},
        "node_modules/c": {"version": "1.0.0", "resolved": "https://r.example/d/-/d-6.6.6.tgz"},
    }
}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("pyproject.toml", PYPROJECT, "a|b 1.0|c|d|e <0.3,>=0.2.1|f 1.5"),
        ("run.py", '# /// script\n# dependencies = ["a==1.0"]\n# ///\n', "a 1.0"),
        ("Pipfile", '[packages]\na = "*"\nb = {version = "==1.0"}', "a|b 1.0"),
        ("Pipfile.lock", {"_meta": {"x": {}}, "default": {"a": {"version": "==1.0"}}}, "a 1.0"),
        (
            "uv.lock",
            '[[package]]\nname = "a"\nversion = "1.0"\n'
            '[[package]]\nname = "own"\nversion = "1"\nsource = {editable = "."}',
            "a 1.0",
        ),
        ("pylock.toml", '[[packages]]\nname = "a"\nversion = "1.0"', "a 1.0"),
        (
            "package.json",
            {
                "dependencies": {"a": "=1.0.0", "b": "workspace:*", "c": "npm:@s/d@~2.1.0"},
                "overrides": {"e": {"f": "3.0.0"}},
            },
            "@s/d ~2.1.0|a 1.0.0|f 3.0.0",
        ),
        ("package-lock.json", NPM_LOCK, "@s/b 2.0.0|d 6.6.6"),
        (
            "npm-shrinkwrap.json",
            {
                "dependencies": {
                    "a": {"version": "1.0.0", "dependencies": {"b": {"version": "2.0.0"}}}
                }
            },
            "a 1.0.0|b 2.0.0",
        ),
        ("yarn.lock", '# v1\n\n"@s/a@^1", "@s/a@^1.1":\n  version "1.2.0"\n', "@s/a 1.2.0"),
        (
            "yarn.lock",
            '"a@npm:^1":\n  version: 1.2.0\n  resolution: "a@npm:1.2.0"\n\n'
            '"own@workspace:.":\n  resolution: "own@workspace:."\n',
            "a 1.2.0",
        ),
        (
            "pnpm-lock.yaml",
            "packages:\n  '@s/a@1.0.0': {}\n  /b@2.0.0(c@1.0.0): {}\n  /d/3.0.0_e@1.0.0: {}\n",
            "@s/a 1.0.0|b 2.0.0|d 3.0.0",
        ),
        ("bun.lock", '{"packages": {"a": ["a@1.0.0", "", {}],},}', "a 1.0.0"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_manifests_and_lock_files(name, content, expected):
    found = packages({name: content if isinstance(content, str) else json.dumps(content)})
    assert [package.partition(":")[2] for package in found] == expected.split("|")


def test_a_lock_file_settles_only_the_ranges_that_it_satisfies():
    wanted = {"a": "^1.0.0", "b": "^2.0.0", "c": "3.0.0"}
    locked = {f"node_modules/{name}": {"version": "1.5.0"} for name in wanted}
    files = {
        "package.json": json.dumps({"dependencies": wanted}),
        "package-lock.json": json.dumps({"packages": locked}),
    }
    assert packages(files) == [
        "npm:a 1.5.0",
        "npm:b 1.5.0",
        "npm:b ^2.0.0",
        "npm:c 1.5.0",
        "npm:c 3.0.0",
    ]


def test_a_damaged_manifest_is_a_gap_and_hides_no_other():
    found = listing({"package.json": '{"dependencies": {', "requirements.txt": "a"})
    assert [(gap.file, gap.reason) for gap in found.gaps] == [("package.json", "unreadable")]
    assert [install.package.name for install in found.installs] == ["a"]
