"""A private, shallow clone, which holds the files just as they were committed."""

from __future__ import annotations

import base64
import os
import subprocess
from pathlib import Path

from skillhub.errors import SkillhubError

_SETTINGS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "core.autocrlf": "false"}
# These outrank every .gitattributes in the commit.
_ATTRIBUTES = "* -filter -text -ident -working-tree-encoding\n"


class Clone:
    def __init__(self, root: Path, server_url: str, repository: str, token: str) -> None:
        self.root = root
        self._url = f"{server_url}/{repository}"
        login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        header = {f"http.{server_url}/.extraheader": f"Authorization: Basic {login}"}
        self._credentials = header if token else {}
        (root / ".git/info").mkdir(parents=True)
        (root / ".git/info/attributes").write_text(_ATTRIBUTES, encoding="utf-8")
        self._git("init", "--quiet", "--template=")

    def fetch(self, ref: str, depth: int = 1) -> str:
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", f"--depth={depth}")
        self._git("fetch", *options, "--", self._url, ref, settings=self._credentials)
        return self._git("rev-parse", "--verify", "FETCH_HEAD^{commit}").strip()

    def parents(self, commit: str) -> list[str]:
        return self._git("rev-parse", f"{commit}^@").split()

    def check_out(self, commit: str, base: str | None) -> None:
        if base:
            # The history between the two is not fetched. A child of the base stands in for it.
            author = {"user.name": "skillhub", "user.email": "skillhub@example.invalid"}
            arguments = ("commit-tree", "-p", base, "-m", commit, f"{commit}^{{tree}}")
            commit = self._git(*arguments, settings=author).strip()
        self._git("checkout", "--quiet", "--detach", commit)

    def differs(self, old: str, new: str, path: str) -> bool:
        return bool(self._git("diff-tree", "-r", "--name-only", old, new, "--", path))

    def _git(self, *arguments: str, settings: dict[str, str] | None = None) -> str:
        environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
        # In the environment, the token is written to no file and shows in no process list.
        chosen = _SETTINGS | (settings or {})
        environment["GIT_CONFIG_COUNT"] = str(len(chosen))
        for index, (key, value) in enumerate(chosen.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode:
            raise SkillhubError(f"git {arguments[0]} failed: {done.stderr.strip()}")
        return done.stdout
