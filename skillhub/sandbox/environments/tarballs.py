"""npm packages, without what they depend on: downloaded by npm, and unpacked here."""

from __future__ import annotations

import gzip
import json
import posixpath
import shutil
import tarfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

import msgspec

from skillhub.sandbox.environments.specs import RefusedError, Spec
from skillhub.sandbox.environments.store import PassingError, Store, check_name, digest_of, key_of
from skillhub.sandbox.environments.target import Target
from skillhub.sandbox.environments.tools import configuration, download, npm_command
from skillhub.skill.limits import MIB

_BATCH = 40
_LONGEST_MANIFEST = 4 * MIB
_OPTIONS = (
    "--ignore-scripts --no-workspaces --no-dry-run --no-update-notifier --cache=npm-cache "
    "--pack-destination=got --loglevel=error"
).split()


class Tarball(msgspec.Struct, frozen=True):
    key: str
    name: str
    version: str
    size: int
    # As its package.json has them: not checked yet. Those that it bundles are left out.
    needs: dict[str, str]
    optional: dict[str, str]
    peers: dict[str, str]
    # The lists `os`, `cpu` and `libc`.
    platform: dict[str, list[str]]
    # Each program's file.
    programs: dict[str, str]


Outcome = Tarball | RefusedError


class Tarballs:
    def __init__(self, store: Store, target: Target) -> None:
        self.store, self.target = store, target

    def best(self, specs: Iterable[Spec]) -> dict[Spec, Outcome]:
        """What the operator's npm picks for each. One start of npm fetches many."""
        found: dict[Spec, Outcome] = {}
        specs = sorted(set(specs))
        try:
            if not (npm := npm_command()):
                raise PassingError("npm is not installed")
            if self._recall(npm, specs, found):
                with self.store.lock("npm"):
                    for batch in _batches(self._recall(npm, specs, found)):
                        self._ask(npm, batch, found)
        except PassingError as error:
            return {spec: found.get(spec, error) for spec in specs}
        return found

    def _question(self, npm: list[str], spec: Spec) -> str:
        return key_of(configuration(npm), self.store.bounds.download, *spec)

    def _recall(self, npm: list[str], specs: list[Spec], found: dict[Spec, Outcome]) -> list[Spec]:
        """Returns those that are still unknown."""
        for spec in specs:
            if spec not in found and (
                known := self.store.recall(self._question(npm, spec), Tarball)
            ):
                found[spec] = known
        return [spec for spec in specs if spec not in found]

    def _ask(self, npm: list[str], batch: Sequence[Spec], found: dict[Spec, Outcome]) -> None:
        try:
            got = self._fetch(npm, batch)
        except PassingError:
            raise
        except RefusedError as error:
            # npm gives up on all for one.
            if len(batch) > 1:
                self._ask(npm, batch[: len(batch) // 2], found)
                self._ask(npm, batch[len(batch) // 2 :], found)
                return
            got = {batch[0].name: error}
        for spec in batch:
            found[spec] = outcome = got[spec.name]
            answer = outcome.key if isinstance(outcome, Tarball) else outcome
            self.store.remember(self._question(npm, spec), answer)

    def _fetch(self, npm: list[str], batch: Sequence[Spec]) -> dict[str, Outcome]:
        with self.store.draft() as draft:
            # Without it, npm takes its settings from a project further up.
            (draft / "package.json").write_text("{}")
            (draft / "got").mkdir()
            command = [*npm, "pack", *_OPTIONS, "--", *(f"{s.name}@{s.range}" for s in batch)]
            download(command, draft, self.store, self.store.bounds.download)
            got: dict[str, Outcome] = {}
            for path in sorted((draft / "got").iterdir()):
                owners = [s.name for s in batch if path.name.startswith(f"{_flat(s.name)}-")]
                try:
                    outcome: Outcome = self._add(path, draft)
                except PassingError:
                    raise
                except RefusedError as error:
                    outcome = error
                if owners:
                    got[max(owners, key=len)] = outcome
        if len(got) < len(batch):
            raise RefusedError("npm gave no package of that name")
        return got

    def _add(self, path: Path, draft: Path) -> Tarball:
        key = key_of(digest_of(path), "npm")
        if known := self.store.about(key, Tarball):
            return known
        files = draft / key / "files"
        try:
            size = self._unpack(path, files)
            tarball = _describe(key, size, files)
        except (OSError, EOFError, ValueError, RecursionError, tarfile.TarError, zlib.error) as e:
            said = (getattr(e, "strerror", None) or str(e))[:200]
            raise RefusedError(f"its tarball cannot be unpacked: {said}") from None
        self.store.add(key, files.parent, tarball)
        return tarball

    def _unpack(self, path: Path, files: Path) -> int:
        """Regular files only, as npm has it."""
        size = 0
        with gzip.open(path) as unzipped:
            stream = cast(IO[bytes], _Counted(unzipped, self.store))
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                for count, member in enumerate(archive, 1):
                    size += member.size
                    self.store.check_size(size, count)
                    parts = PurePosixPath(member.name).parts[1:]
                    check_name(member.name)
                    if member.isreg() and parts and (source := archive.extractfile(member)):
                        place = files.joinpath(*parts)
                        place.parent.mkdir(parents=True, exist_ok=True)
                        with place.open("wb") as output:
                            shutil.copyfileobj(source, output)
                        place.chmod(0o755 if member.mode & 0o111 else 0o644)
        return size


class _Counted:
    """tarfile reads an extended header whole, whatever its size."""

    def __init__(self, stream: gzip.GzipFile, store: Store) -> None:
        self._stream, self._store = stream, store

    def read(self, size: int) -> bytes:
        self._store.check_size(self._stream.tell(), 0)
        return self._stream.read(size)


def _flat(name: str) -> str:
    return name.removeprefix("@").replace("/", "-")


def _batches(specs: list[Spec]) -> Iterator[list[Spec]]:
    """No two in a batch have the same start of a file name."""
    while specs:
        batch = list({_flat(spec.name).lower(): spec for spec in specs}.values())[:_BATCH]
        yield batch
        specs = [spec for spec in specs if spec not in batch]


def _describe(key: str, size: int, files: Path) -> Tarball:
    with (files / "package.json").open("rb") as stream:
        manifest = _table(json.loads(stream.read(_LONGEST_MANIFEST)))
    bundled = files / "node_modules"
    own = {str(path.relative_to(bundled)) for p in ("*", "@*/*") for path in bundled.glob(p)}

    def section(name: str) -> dict[str, str]:
        return {_text(k): _text(v) for k, v in _table(manifest.get(name)).items() if k not in own}

    name, optional = _text(manifest.get("name")), section("optionalDependencies")
    notes = _table(manifest.get("peerDependenciesMeta"))
    return Tarball(
        key,
        name,
        _text(manifest.get("version")),
        size,
        needs={k: v for k, v in section("dependencies").items() if k not in optional},
        optional=optional,
        peers={
            k: v
            for k, v in section("peerDependencies").items()
            if not _table(notes.get(k)).get("optional")
        },
        platform={field: _texts(manifest.get(field)) for field in ("os", "cpu", "libc")},
        programs=_programs(name, manifest.get("bin"), files),
    )


def _programs(package: str, declared: Any, files: Path) -> dict[str, str]:
    programs = {}
    for name, path in (
        {package: declared} if isinstance(declared, str) else _table(declared)
    ).items():
        name, path = (
            posixpath.basename(_text(name)),
            posixpath.normpath(f"/{_text(path)}").lstrip("/"),
        )
        is_plain = name.strip(".") and name.isascii() and name.isprintable() and len(name) < 100
        if is_plain and (files / path).is_file():
            (files / path).chmod(0o755)
            programs[name] = path
    return programs


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _texts(value: Any) -> list[str]:
    return [text for one in (value if isinstance(value, list) else [value]) if (text := _text(one))]
