import pytest
from action_runner import Registry
from builders import HONEST, manifest
from github_server import GitHub


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


@pytest.fixture
def registry(tmp_path, github):
    files = {"README.md": "A registry.\n", "skillhub.toml": 'fail-on = "incomplete"\n'}
    for name in ("greeter", "notes"):
        files |= {f"skills/{name}/SKILL.md": manifest(name=name), f"skills/{name}/run.py": HONEST}
    return Registry(tmp_path, files, github)
