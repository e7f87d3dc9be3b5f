"""Ask git about a local repository, so that nothing in it can run a program or hide a file."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from skillhub.errors import SkillhubError

# These outrank the repository's own configuration.
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.untrackedCache=false",
    "core.ignoreCase=false",
    "core.ignoreStat=false",
    "core.trustCtime=true",
    "core.checkStat=default",
    "core.useReplaceRefs=false",
)
_VARIABLES = {
    # A partial clone would fetch what it lacks, through programs that its configuration names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
PARTIAL_CLONE_ADVICE = "If this is a partial clone, run `git fetch --refetch --no-filter` first"


def root_above(path: Path) -> Path | None:
    """The nearest folder with a .git, which no commit can hold.

    Git's own search would also accept a bare repository that was committed as ordinary files.
    """
    return next((f for f in (path, *path.parents) if os.path.lexists(f / ".git")), None)


@dataclass(frozen=True, slots=True)
class Repository:
    root: Path
    settings: tuple[str, ...] = ()

    def start(self, *arguments: str, errors: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        settings = [word for s in (*_SETTINGS, *self.settings) for word in ("-c", s)]
        place = ["-C", str(self.root), "--git-dir=.git", "--work-tree=."]
        # Inside a git hook, GIT_ variables point at another index or repository.
        kept = {k: v for k, v in os.environ.items() if k[:4] != "GIT_" or k == "GIT_EXEC_PATH"}
        try:
            return subprocess.Popen(
                ["git", *place, *settings, *arguments],
                env={**kept, **_VARIABLES},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except FileNotFoundError:
            raise SkillhubError("git is not installed") from None

    def finish(self, process: subprocess.Popen[bytes], given: str = "", most: int = 0) -> str:
        """The output. An exit code over `most` is an error."""
        output, errors = process.communicate(os.fsencode(given))
        if not 0 <= process.returncode <= most:
            problem = errors.decode(errors="replace").strip().rpartition("\n")[2]
            advice = f". {PARTIAL_CLONE_ADVICE}" if b"promisor" in errors else ""
            raise SkillhubError(f"git cannot read {self.root}: {problem}{advice}")
        return os.fsdecode(output)

    def run(self, *arguments: str) -> str:
        return self.finish(self.start(*arguments))

    def ask(self, *arguments: str) -> str:
        """For commands that answer "none" with exit code 1."""
        return self.finish(self.start(*arguments), most=1).strip()

    def commit(self, ref: str) -> str | None:
        found = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")
        return found if found.isalnum() else None

    @property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def without_filters(self) -> Repository:
        """Needed for commands that compare files on disk, which git would pass through them."""
        keys = self.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.").split("\0")
        names = sorted({key.rpartition(".")[0] for key in keys if key})
        if odd := [name for name in names if "=" in name]:
            raise SkillhubError(f"cannot turn off git's {odd[0]}: its name holds an equals sign")
        off = ("clean=", "process=", "required=false")
        return Repository(self.root, tuple(f"{name}.{part}" for name in names for part in off))
