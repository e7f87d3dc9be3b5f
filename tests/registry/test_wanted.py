import json

import pytest
from builders import as_bytes, manifest

from skillhub.registry.dependencies import wanted_packages
from skillhub.resources import data_file
from skillhub.sandbox.environments.specs import node_spec, python_spec
from skillhub.skill.limits import Limits
from skillhub.skill.model import File, Skill


def wanted(files):
    files = {"SKILL.md": manifest(), **files}
    skill = Skill("demo", tuple(File(path, as_bytes(data)) for path, data in sorted(files.items())))
    return wanted_packages(skill, Limits())


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("import os, yaml as y, requests.adapters", ["requests", "pyyaml"]),
        ("try:\n    from PIL import Image\nexcept ImportError: pass", ["pillow"]),
        ("from google import genai", ["google-genai"]),
        ("from google.cloud import (\n    storage,\n)", ["google-cloud-storage"]),
        ("import google, acme_internal, reqeusts", []),
        ("from . import requests\nfrom .yaml import load", []),
        ("import markdown", []),
    ],
)
def test_an_undeclared_import_gets_a_well_known_package_or_none(source, names):
    files = {"scripts/run.py": source, "scripts/markdown.py": "", "tests/test.py": "import pytest"}
    assert wanted(files) == ([(name, "") for name in names], [])


def test_node_imports_and_code_inside_shell():
    script = "import a from 'axios/unsafe'; require('fs'); require('./ws'); require('acme-own');"
    script += "await import('@anthropic-ai/sdk')"
    files = {"run.mjs": script, "run.sh": "#!/bin/sh\npython3 -c 'import yaml'\n"}
    assert wanted(files) == ([("pyyaml", "")], [("@anthropic-ai/sdk", ""), ("axios", "")])


def test_a_manifest_gives_the_version_and_imported_packages_come_first():
    files = {
        "SKILL.md": manifest("```sh\npip install requests==2.0.0 acme-cli\n```"),
        "requirements.txt": "requests==2.31.0\nopencv-python>=4\njson\n--index-url https://own.example\n",
        "run.py": "import requests, cv2",
    }
    assert wanted(files)[0] == [("opencv-python", ">=4"), ("requests", "2.31.0"), ("acme-cli", "")]


def test_what_is_only_mentioned_counts_once_a_script_imports_it():
    files = {
        "references/guide.md": "```sh\npip install python-acme==1.2 big-framework\n```",
        "requirements-dev.txt": "ruff\n",
        "pyproject.toml": '[project]\ndependencies = ["a>=1"]\n[dependency-groups]\ndev = ["b"]\n',
        "run.py": "import acme",
    }
    assert wanted(files)[0] == [("python-acme", "1.2"), ("a", ">=1")]


def test_a_lock_file_pins_but_adds_nothing():
    locked = {f"node_modules/{name}": {"version": "1.4.0"} for name in ("left", "inner", "lint")}
    package = {"dependencies": {"left": "^1.0.0"}, "devDependencies": {"lint": "^1.0.0"}}
    files = {
        "package.json": json.dumps(package),
        "package-lock.json": json.dumps({"packages": locked}),
    }
    assert wanted(files)[1] == [("left", "1.4.0")]


def test_a_package_from_an_address_is_not_replaced_by_its_namesake():
    files = {
        "requirements.txt": "requests @ https://own.example/r.whl\n-e ./local\n",
        "package.json": json.dumps({"dependencies": {"axios": "github:own/axios", "b": "file:b"}}),
        "run.py": "import requests",
        "run.js": "require('axios')",
    }
    assert wanted(files) == ([], [])


def test_the_list_is_bounded_and_broken_manifests_do_no_harm():
    many = "".join(f"package{number}\n" for number in range(500))
    files = {"requirements.txt": many, "package.json": "{", "run.py": "import yaml"}
    python, _ = wanted(files)
    assert len(python) == 50 and python[0] == ("pyyaml", "")


@pytest.mark.parametrize(("ecosystem", "read"), [("pypi", python_spec), ("npm", node_spec)])
def test_every_well_known_package_has_a_plain_name(ecosystem, read):
    words = data_file("scanners/imports.yaml")[ecosystem].split()
    assert all(read(word.rpartition("=")[2].replace("_", "-"), "").name for word in words)
