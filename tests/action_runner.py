"""A git registry that takes pull requests, and a runner for the steps of action.yml."""

import json
import os
import re
import subprocess
import sys
import tempfile
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import yaml
from builders import ROOT, git, repository, write
from github_server import BOT, REPOSITORY, TOKEN

ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}


@dataclass
class Run:
    code: int
    log: str
    summary: str
    outputs: dict

    @property
    def commands(self):
        """The lines of the log that the runner would obey."""
        obeyed = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", self.log)
        return [line for line in obeyed.splitlines() if re.search(r"^\s*::|##\[", line)]

    @property
    def report(self):
        return json.loads((Path(self.outputs["reports"]) / "report.json").read_bytes())

    @property
    def verdicts(self):
        return {skill["path"]: skill["verdict"] for skill in self.report["skills"]}


def run_step(name, context, environment, folder):
    """Run a step as the runner does. `context` holds the value of each expression."""
    files = Path(tempfile.mkdtemp(dir=folder))
    write(files, {"step.sh": STEPS[name]["run"], "summary": "", "output": ""})
    context = {"runner.temp": str(files), **context}

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda match: expand(context[match[1]]), text)

    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", files / "step.sh"],
        cwd=expand(STEPS[name]["working-directory"]),
        env={
            **os.environ,
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(files / "output"),
            "GITHUB_STEP_SUMMARY": str(files / "summary"),
            "RUNNER_TEMP": str(files),
            **environment,
            **{key: expand(value) for key, value in STEPS[name]["env"].items()},
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    outputs = dict(line.split("=", 1) for line in (files / "output").read_text().splitlines())
    return Run(done.returncode, done.stdout, (files / "summary").read_text("utf-8"), outputs)


class Registry:
    python = sys.executable

    def __init__(self, folder, files, github):
        self.folder, self.github = folder, github
        self.root = folder / "forge" / REPOSITORY
        repository(self.root, files)

    def sha(self, ref):
        command = ["git", "rev-parse", ref]
        return subprocess.check_output(command, cwd=self.root, text=True).strip()

    def commit(self, branch, files):
        """A file whose content is None is deleted, and so is a folder."""
        git(self.root, "checkout", "-q", branch)
        for name in [name for name, content in files.items() if content is None]:
            git(self.root, "rm", "-rq", name)
        write(self.root, {name: data for name, data in files.items() if data is not None})
        git(self.root, "add", "-Af")
        git(self.root, "commit", "-qm", "Change files")
        return self.sha("HEAD")

    def open_pull(self, files, author="submitter"):
        number = len(self.github.pulls) + 1
        git(self.root, "branch", f"pull-{number}", "main")
        self.github.pulls[number] = {"number": number, "state": "open", "user": {"login": author}}
        self.push(number, files)
        return number

    def push(self, number, files, merge=True):
        head = self.commit(f"pull-{number}", files)
        self.github.pulls[number] |= {"head": {"sha": head}, "mergeable": None}
        if merge:
            self.test_merge(number)

    def test_merge(self, number):
        git(self.root, "checkout", "-q", "--detach", "main")
        git(self.root, "merge", "-q", "--no-ff", "--no-edit", f"pull-{number}")
        git(self.root, "update-ref", f"refs/pull/{number}/merge", "HEAD")
        self.github.pulls[number]["mergeable"] = True

    def check(self, number, event="pull_request", **inputs):
        return self.run(event, {"pull_request": deepcopy(self.github.pulls[number])}, **inputs)

    def run(self, event, payload, **inputs):
        write(self.folder, {"event.json": json.dumps(payload)})
        context = {
            f"inputs.{name}": inputs.get(name.replace("-", "_"), declared["default"])
            for name, declared in ACTION["inputs"].items()
        }
        context |= {"github.token": TOKEN, "steps.install.outputs.python": self.python}
        environment = {
            "GITHUB_API_URL": self.github.url,
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(self.folder / "event.json"),
            "GITHUB_REF": "refs/heads/main",
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_SERVER_URL": (self.folder / "forge").as_uri(),
            "GITHUB_SHA": self.sha("main"),
            "no_proxy": "127.0.0.1",
        }
        return run_step("scan", context, environment, self.folder)

    def comments(self, number):
        ours = (c for c in self.github.comments if (c["number"], c["user"]) == (number, BOT))
        return [comment["body"] for comment in ours]
