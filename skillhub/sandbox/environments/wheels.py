"""One wheel at a time: downloaded by pip, unpacked here, and compiled in the sandbox."""

from __future__ import annotations

import warnings
import zipfile
from pathlib import Path, PurePosixPath

import installer
import msgspec
from installer.destinations import SchemeDictionaryDestination
from installer.sources import WheelFile
from packaging.metadata import parse_email
from packaging.utils import parse_wheel_filename

from skillhub.sandbox.environments.specs import RefusedError, Spec
from skillhub.sandbox.environments.store import (
    PassingError,
    Store,
    check_name,
    digest_of,
    key_of,
    make_readable,
)
from skillhub.sandbox.environments.target import Target
from skillhub.sandbox.environments.tools import configuration, download, pip_command
from skillhub.sandbox.model import Command, Environment, Sandbox, Setup
from skillhub.skill.limits import MIB

_COMPILED = "/tmp/compiled"
# The sandbox is read-only there, so every import would compile its source again. Neither a
# package's own tests nor huge generated modules repay the time.
_COMPILE = f"""
import importlib.util, os, py_compile, sys
top = os.environ["PYTHONPATH"].split(":")[-1]
room = 40 << 20
for folder, folders, names in os.walk(top):
    folders[:] = sorted(name for name in folders if name not in ("tests", "test"))
    for source in (os.path.join(folder, name) for name in sorted(names) if name.endswith(".py")):
        if (size := os.path.getsize(source)) < min(room, 2 << 20):
            room -= size
            place = importlib.util.cache_from_source(os.path.relpath(source, top))
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(source, "{_COMPILED}/" + place, quiet=2, invalidation_mode=mode)
"""
_COMPILE_SECONDS = 120
_LONGEST_METADATA = 4 * MIB
# installer warns of the bytecode that it leaves out, quoting names from the wheel.
warnings.filterwarnings("ignore", "Skip installing ", RuntimeWarning)


class Wheel(msgspec.Struct, frozen=True):
    key: str
    name: str
    version: str
    size: int
    # As its metadata has them: not checked yet.
    requires: tuple[str, ...]


class Wheels:
    def __init__(self, store: Store, target: Target, sandbox: Sandbox) -> None:
        self.store, self.target, self._sandbox = store, target, sandbox
        self._platform = key_of(target.executable, target.abi, target.platforms, target.markers)

    def best(self, spec: Spec) -> Wheel:
        """The wheel that the operator's pip picks."""
        if not (pip := pip_command()):
            raise PassingError("pip is not installed")
        question = key_of(configuration(pip), self._platform, self.store.bounds.download, *spec)
        if (known := self.store.recall(question, Wheel)) is None:
            with self.store.lock(f"wheel {spec.name}"):
                known = self.store.recall(question, Wheel) or self._ask(pip, spec, question)
        if isinstance(known, RefusedError):
            raise known
        return known

    def _ask(self, pip: list[str], spec: Spec, question: str) -> Wheel | RefusedError:
        try:
            with self.store.draft() as draft:
                wheel = self._add(self._download(pip, spec, draft), draft)
        except RefusedError as error:
            self.store.remember(question, error)
            return error
        self.store.remember(question, wheel.key)
        return wheel

    def _download(self, pip: list[str], spec: Spec, draft: Path) -> Path:
        command = [*pip, "download", "--no-deps", "--only-binary=:all:", "--dest=got"]
        command += ["--no-input", "--no-cache-dir", "--disable-pip-version-check"]
        command += [f"--python-version={self.target.markers['python_full_version']}"]
        command += ["--implementation=cp", f"--abi={self.target.abi}"]
        command += [f"--platform={platform}" for platform in self.target.platforms]
        command += ["--", spec.name + spec.range]
        download(command, draft, self.store, self.store.bounds.download)
        for path in (draft / "got").glob("*.whl"):
            if parse_wheel_filename(path.name)[0] == spec.name:
                return path
        raise RefusedError("pip gave no wheel of that name")

    def _add(self, path: Path, draft: Path) -> Wheel:
        key = key_of(digest_of(path), self._platform)
        if known := self.store.about(key, Wheel):
            return known
        files = draft / "entry" / "files"
        try:
            size, requires = self._unpack(path, files)
        except RefusedError:
            raise
        except Exception as error:  # A hostile archive can make its readers raise anything.
            said = str(error).replace(str(draft), "")[:200]
            raise RefusedError(f"its wheel cannot be unpacked: {said}") from None
        make_readable(files.parent)
        self._compile(files)
        name, version, _, _ = parse_wheel_filename(path.name)
        wheel = Wheel(key, name, str(version), size, requires)
        self.store.add(key, files.parent, wheel)
        return wheel

    def _unpack(self, path: Path, files: Path) -> tuple[int, tuple[str, ...]]:
        places = dict.fromkeys(("purelib", "platlib", "data"), str(files))
        places |= {"scripts": str(files / "bin"), "headers": str(files / "include")}
        destination = SchemeDictionaryDestination(
            places, self.target.executable, "posix", overwrite_existing=True
        )
        with zipfile.ZipFile(path) as archive:
            # zipfile reads no more of an entry than this says.
            size = sum(entry.file_size for entry in archive.infolist())
            self.store.check_size(size, len(archive.infolist()))
            for name in archive.namelist():
                check_name(name)
            source = WheelFile(archive)
            with archive.open(f"{source.dist_info_dir}/METADATA") as stream:
                metadata, _ = parse_email(stream.read(_LONGEST_METADATA))
            installer.install(source, destination, {})
        # Installed as usual, a backport yields to the standard library. Here it would replace it.
        for top in list(files.iterdir()):
            if top.name.removesuffix(".py") in self.target.standard:
                top.rename(files.parent.parent / f"unused-{top.name}")
        return size, tuple(metadata.get("requires_dist", ()))

    def _compile(self, files: Path) -> None:
        """By the interpreter that will load it. With -I and -S, none of the package runs."""
        setup = Setup(environment=Environment(python=files), trace=False, sinkhole=False)
        with self._sandbox.open(setup) as session:
            command = ["python3", "-I", "-S", "-W", "ignore", "-c", _COMPILE]
            session.run(Command(command, seconds=min(_COMPILE_SECONDS, self.store.seconds_left())))
            compiled = session.get(_COMPILED)
        # What was cut short by this build's deadline should not stay for every later one.
        self.store.seconds_left()
        for file in compiled:
            inside = PurePosixPath(file.path.removeprefix(f"{_COMPILED}/"))
            is_plain = not inside.is_absolute() and ".." not in inside.parts
            if is_plain and inside.match("__pycache__/*.pyc") and not file.whole_sha256:
                place = files / inside
                if place.parent.parent.is_dir() and not place.parent.is_file():
                    place.parent.mkdir(exist_ok=True)
                    place.write_bytes(file.data)
