"""Read files out of bare repositories. Nothing is checked out, so no hook or filter runs."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from corpus_manifest import CorpusError, Source, any_glob

Tree = dict[str, bytes]
# The published corpus has no file this large; one limit for all makes mirrors and clones agree.
MAX_FILE_BYTES = 4 << 20
MAX_ARCHIVE_BYTES = 1 << 30
REGULAR_MODES = ("100644", "100755")


def git(repo: Path, *args: str, feed: bytes = b"") -> bytes:
    # A repository that is gone would otherwise stop at a password prompt.
    env = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    try:
        done = subprocess.run(
            ["git", f"--git-dir={repo}", *args], input=feed, capture_output=True, env=env
        )
    except FileNotFoundError as error:
        raise CorpusError("git is not installed") from error
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        raise CorpusError(f"git {args[0]} failed: {reason}")
    return done.stdout


@dataclass(frozen=True)
class Mirror:
    root: Path
    remote: str

    def repo(self, source: Source) -> Path:
        """The bare repository of a source, with its commit fetched first when that is absent."""
        repo = self.root / source.repository.replace("/", "+") / "repo"
        if not repo.exists():
            repo.parent.mkdir(parents=True, exist_ok=True)
            # Renamed once whole, so that an interrupted clone is never taken for a mirror.
            with tempfile.TemporaryDirectory(dir=repo.parent) as scratch:
                partial = Path(scratch, "repo")
                git(partial, "init", "--quiet", "--bare", "--template=")
                self._fetch(source, partial, shallow=True)
                partial.rename(repo)
        elif b"missing" in git(repo, "cat-file", "--batch-check", feed=source.commit.encode()):
            # Two sources may pin one repository apart. A full mirror keeps its history.
            self._fetch(source, repo, shallow=(repo / "shallow").exists())
        return repo

    def _fetch(self, source: Source, repo: Path, shallow: bool) -> None:
        url = f"{self.remote.rstrip('/')}/{source.repository}"
        print(f"fetching {url} at {source.commit}", file=sys.stderr)
        options = ["--quiet", "--no-tags", *(["--depth=1"] if shallow else [])]
        git(repo, "fetch", *options, "--", url, f"{source.commit}:refs/pinned/{source.commit}")

    def read(self, source: Source) -> Tree:
        """The regular files under the source's `paths`: no links and no submodules."""
        repo = self.repo(source)
        blobs = []
        for line in git(repo, "ls-tree", "-r", "-z", source.commit).split(b"\0")[:-1]:
            facts, _, path = line.decode(errors="replace").partition("\t")
            if facts.startswith(REGULAR_MODES) and any_glob(path, source.paths):
                blobs.append((path, facts.split()[2]))
        sizes = git(repo, "cat-file", "--batch-check", feed=_lines(blobs)).splitlines()
        # A mirror may leave out large files; git then answers "missing" in place of a size.
        lengths = [
            int(n) if (n := line.split()[-1]).isdigit() else MAX_FILE_BYTES for line in sizes
        ]
        kept = [(blob, n) for blob, n in zip(blobs, lengths, strict=True) if n < MAX_FILE_BYTES]
        output = git(repo, "cat-file", "--batch", feed=_lines([blob for blob, _ in kept]))
        tree, at = {}, 0
        for (path, _), length in kept:
            start = output.index(b"\n", at) + 1
            tree[path] = output[start : start + length]
            at = start + length + 1
        return tree


def _lines(blobs: list[tuple[str, str]]) -> bytes:
    return "".join(f"{oid}\n" for _, oid in blobs).encode()


def unpack(archive: bytes) -> Tree:
    """The regular files of a tar archive, in memory: its names never reach the disk unchecked."""
    tree, total = {}, 0
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            total += member.size
            if total > MAX_ARCHIVE_BYTES:
                raise CorpusError(f"the archive unpacks to more than {MAX_ARCHIVE_BYTES} bytes")
            if member.isreg() and (stream := tar.extractfile(member)):
                tree[member.name] = stream.read()
    return tree
