"""Check out a git URL without running anything that the repository supplies."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from skillhub.errors import SkillhubError
from skillhub.skill.model import Gap, GapReason
from skillhub.skill.tree import submodule_note

_URL = re.compile(r"(?:git\+)?(?:https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:")
_FORGE_PAGE = re.compile(
    r"(https://(?:github\.com/[^/]+/[^/]+|[^/]+/.+?(?=/-/)))(?:/-)?/(?:tree|blob)/([^/]+)/?(.*)"
)
_PASSWORD = re.compile(r"(https?://)[^/@\s]+@")
_SECONDS = 600
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.autocrlf=false",
    "core.symlinks=true",
    "protocol.ext.allow=never",
    "submodule.recurse=false",
)
# These outrank the repository's .gitattributes, so files arrive as they were committed.
_ATTRIBUTES = "* -filter -text -ident -working-tree-encoding\n"


@dataclass(frozen=True, slots=True)
class Checkout:
    name: str
    subfolder: str
    gaps: tuple[Gap, ...]


def is_git_url(target: str) -> bool:
    return bool(_URL.match(target))


def without_credentials(text: str) -> str:
    return _PASSWORD.sub(r"\1", text)


def split_url(url: str) -> tuple[str, str, str]:
    """The remote, ref and folder. `URL#REF` and a forge's /tree/REF/PATH pick them."""
    remote, _, ref = url.removeprefix("git+").partition("#")
    subfolder = ""
    if page := _FORGE_PAGE.fullmatch(remote):
        remote, ref, subfolder = page.groups()
        subfolder = re.sub(r"(?i)(?:^|/)skill\.md$", "", subfolder).strip("/")
    return remote, ref, subfolder


def check_out(url: str, folder: Path) -> Checkout:
    """Fetch one commit into `folder`."""
    remote, ref, subfolder = split_url(url)

    def git(*arguments: str) -> str:
        return _run(url, folder, arguments)

    git("init", "--quiet", "--template=")
    (folder / ".git/info").mkdir(exist_ok=True)
    (folder / ".git/info/attributes").write_text(_ATTRIBUTES, encoding="utf-8")
    git("fetch", "--quiet", "--depth=1", "--no-tags", "--", remote, ref or "HEAD")
    git("checkout", "--quiet", "--detach", "FETCH_HEAD")
    gaps = tuple(
        Gap(entry.partition("\t")[2], GapReason.ELSEWHERE, submodule_note(entry.split()[2]))
        for entry in git("ls-tree", "-rz", "HEAD").split("\0")
        if entry.startswith("160000")
    )
    name = re.split(r"[/:]", remote.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
    return Checkout(name, subfolder, gaps)


def _run(url: str, folder: Path, arguments: tuple[str, ...]) -> str:
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    # Inside a git hook these variables point at the user's own repository.
    local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in local}
    try:
        done = subprocess.run(
            ["git", *settings, *arguments],
            cwd=folder,
            env={**environment, "GIT_TERMINAL_PROMPT": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except FileNotFoundError:
        problem = "git is not installed"
    except subprocess.TimeoutExpired:
        problem = f"git took more than {_SECONDS} seconds"
    else:
        if done.returncode == 0:
            return os.fsdecode(done.stdout)
        problem = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    if "remote ref" in problem:
        problem += " (name a branch, a tag or a full commit hash)"
    raise SkillhubError(without_credentials(f"cannot fetch {url}: {problem}"))
