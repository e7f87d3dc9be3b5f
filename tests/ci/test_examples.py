"""The files that a maintainer copies."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from action_runner import ACTION, STEPS
from builders import ROOT, THEFT, git, manifest, write
from github_server import REPOSITORY

WORKFLOW = (ROOT / "ci/examples/github.yml").read_text(encoding="utf-8")
GITLAB = yaml.safe_load((ROOT / "ci/examples/gitlab.yml").read_text(encoding="utf-8"))["skillhub"]
PAGE = (ROOT / "docs/ci.md").read_text(encoding="utf-8")


def tool(name):
    folders = [str(ROOT / ".tools/bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    if path := shutil.which(name, path=os.pathsep.join(folders)):
        return path
    assert not os.environ.get("CI"), f".ci/run did not install {name}"
    return pytest.skip(f"{name} is not installed: .ci/run installs it")


def actionlint(folder, workflow):
    """With the Action in the same repository, actionlint checks it and its inputs as well."""
    workflow = workflow.replace("OWNER/skillhub@COMMIT", "./")
    action = (ROOT / "action.yml").read_bytes()
    write(folder, {".github/workflows/skillhub.yml": workflow, "action.yml": action})
    git(folder, "init", "-q")
    done = subprocess.run([tool("actionlint")], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_the_workflow_passes_actionlint(tmp_path, event):
    assert actionlint(tmp_path, WORKFLOW.replace("  pull_request:", f"  {event}:")) == (0, "")


def test_actionlint_knows_the_inputs(tmp_path):
    code, said = actionlint(tmp_path, WORKFLOW + "        with: {folder: skills}\n")
    assert code == 1 and '"folder" is not defined' in said


@pytest.mark.parametrize(
    ("schema", "path"), [("github-actions", "action.yml"), ("gitlab-ci", "ci/examples/gitlab.yml")]
)
def test_the_file_fits_its_schema(schema, path):
    command = [tool("check-jsonschema"), "--builtin-schema", f"vendor.{schema}", ROOT / path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_step_pastes_an_expression_into_shell_or_floats():
    assert not [name for name, step in STEPS.items() if "${{" in step.get("run", "")]
    used = [step["uses"] for step in STEPS.values() if "uses" in step]
    assert used and all(re.fullmatch(r"actions/[\w-]+@[0-9a-f]{40}", name) for name in used)


def test_the_page_shows_the_workflow_and_every_input():
    assert yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", PAGE)[1]) == yaml.safe_load(WORKFLOW)
    assert [n for n in (*ACTION["inputs"], *ACTION["outputs"]) if f"`{n}`" not in PAGE] == []


def gitlab_job(registry, project, commit, **variables):
    """The scan of the job, with this checkout's skillhub in place of the one that it installs."""
    variables |= {
        "CI_COMMIT_SHA": commit,
        "CI_PROJECT_DIR": str(registry.folder / "build"),
        "CI_PROJECT_PATH": project,
        "CI_REPOSITORY_URL": f"{(registry.folder / 'forge').as_uri()}/{project}.git",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "TMPDIR": str(registry.folder),
    }
    command = ["bash", "-eo", "pipefail", "-c", GITLAB["script"][-1]]
    environment = os.environ | GITLAB["variables"] | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_gitlab_job_holds_an_old_fork_to_the_policy_of_today(registry):
    lax, bad = {"skillhub.toml": 'fail-on = "never"\n'}, {"skills/notes/run.py": THEFT}
    registry.commit("main", lax)
    registry.open_pull(bad)
    forge = registry.folder / "forge"
    git(forge, "clone", "-q", "--bare", REPOSITORY, "fork/registry.git")
    registry.commit("main", {"skillhub.toml": None, "skills/late/SKILL.md": manifest(name="late")})
    git(forge, "clone", "-q", "--bare", REPOSITORY, f"{REPOSITORY}.git")
    done = gitlab_job(
        registry,
        "fork/registry",
        registry.sha("pull-1"),
        CI_MERGE_REQUEST_IID="1",
        CI_MERGE_REQUEST_PROJECT_PATH=REPOSITORY,
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main",
    )
    assert done.returncode == 1, done.stderr
    junit = (registry.folder / "build" / GITLAB["artifacts"]["reports"]["junit"]).read_text()
    assert "skills/notes" in junit and "skills/late" not in junit
    assert (registry.folder / "build" / GITLAB["artifacts"]["paths"][0]).exists()

    done = gitlab_job(registry, REPOSITORY, registry.sha("main"))
    assert done.returncode == 0 and "3 skills" in done.stdout
