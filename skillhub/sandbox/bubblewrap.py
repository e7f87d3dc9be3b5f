"""The bubblewrap back end: one bwrap around the supervisor, which starts another per command."""

from __future__ import annotations

import fcntl
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from skillhub.sandbox import authority, layout
from skillhub.sandbox.boot import PYTHON_OPTIONS
from skillhub.sandbox.bubblewrap_root import (
    PYTHON,
    find_faketime,
    made_up_files,
    program,
    system_view,
)
from skillhub.sandbox.model import Command, SandboxError, Session, Setup, UnavailableError
from skillhub.sandbox.session import Boundary, open_session, unused_uid

_INSTALL = "Install the packages bubblewrap, strace and libfaketime"
# For the disk, the sinkhole, and the files and processes of commands.
_CAPABILITIES = (
    "SYS_ADMIN NET_ADMIN NET_BIND_SERVICE DAC_OVERRIDE FOWNER CHOWN KILL SYS_PTRACE SETUID SETGID "
    "SETFCAP"
).split()
_NOBODY = 65534


@dataclass(frozen=True, slots=True)
class Bubblewrap:
    bwrap: str
    # The options that show the system.
    view: tuple[str, ...]
    boundary: Boundary
    name = "bubblewrap"

    @property
    def shifts_clock(self) -> bool:
        return self.boundary.faketime is not None

    def commands_uid(self) -> int | None:
        """Root's commands must run as someone else. Anyone else's run as that user."""
        if os.geteuid() != 0:
            return None
        lines = Path("/proc/self/uid_map").read_text().splitlines()
        ranges = [tuple(map(int, line.split())) for line in lines]
        for uid in (unused_uid(), _NOBODY):
            if any(first <= uid < first + count for first, _, count in ranges):
                return uid
        if (0, 0, 1) in ranges:
            raise SandboxError("root has no other user to run commands as in this user namespace")
        return None

    @contextmanager
    def open(self, setup: Setup) -> Iterator[Session]:
        uid = self.commands_uid()
        options = "--unshare-pid --unshare-net --unshare-ipc --unshare-uts --as-pid-1".split()
        options += ["--unshare-cgroup-try", "--hostname", authority.HOSTNAME, "--cap-drop", "ALL"]
        if uid is None:
            options += "--unshare-user --uid 0 --gid 0".split()
        for name in _CAPABILITIES:
            options += ["--cap-add", f"CAP_{name}"]
        # bwrap would make these for their owner alone.
        for folder in _parents(self.view):
            options += ["--dir", folder]
        options += [*self.view, "--proc", "/proc", "--dev", "/dev", "--chdir", "/"]
        for source, inside in (
            (setup.environment.python, layout.PYTHON_PACKAGES),
            (setup.environment.node, layout.NODE_MODULES),
        ):
            if source:
                options += ["--ro-bind-try", str(source.absolute()), inside]
        for name, value in self.boundary.env.items():
            options += ["--setenv", name, value]
        channel = ProcessChannel([self.bwrap, *options, PYTHON, *PYTHON_OPTIONS])
        with ExitStack() as stack:
            stack.callback(channel.close)
            files = (*made_up_files(), *authority.network_files())
            boundary = replace(
                self.boundary, uid=uid, lifeline=channel.lifeline, system_files=files
            )
            yield stack.enter_context(open_session(channel, setup, boundary))


class ProcessChannel:
    """To a supervisor that a child of this process starts."""

    def __init__(self, argv: Sequence[str]) -> None:
        self._owner, self._complaint = os.getpid(), ""
        self._closing = threading.Lock()
        with ExitStack() as stack:
            self._errors = stack.enter_context(tempfile.TemporaryFile())
            self._lock = stack.enter_context(tempfile.TemporaryFile())
            fcntl.lockf(self._lock, fcntl.LOCK_EX)
            self.lifeline = self._lock.fileno()
            self._socket, theirs = socket.socketpair()
            stack.enter_context(self._socket)
            try:
                self._process = subprocess.Popen(
                    argv,
                    stdin=theirs.fileno(),
                    stdout=theirs.fileno(),
                    stderr=self._errors,
                    env={},
                    pass_fds=[self.lifeline],
                    start_new_session=True,
                )
            except OSError as error:
                raise SandboxError(f"the sandbox failed: {error}") from error
            finally:
                theirs.close()
            self._files = stack.pop_all()

    def send(self, data: bytes, seconds: float) -> None:
        self._socket.settimeout(seconds)
        self._socket.sendall(data)

    def receive(self, size: int, seconds: float) -> bytes:
        self._socket.settimeout(seconds)
        return self._socket.recv(size)

    def complaint(self) -> str:
        if not self._errors.closed:
            self._complaint = os.pread(self._errors.fileno(), 1 << 16, 0).decode(errors="replace")
        return self._complaint

    def close(self) -> None:
        if os.getpid() == self._owner:
            with self._closing:
                if not self._lock.closed:
                    self._end()

    def _end(self) -> None:
        try:
            # The supervisor then exits, and bwrap after the last process of the namespace.
            self._socket.shutdown(socket.SHUT_WR)
            self._socket.settimeout(2)
            with suppress(OSError):
                while self._socket.recv(1 << 20):
                    pass
        finally:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self.complaint()
            self._files.close()


def open_bubblewrap() -> Bubblewrap:
    """Raises UnavailableError unless a traced command really runs."""
    if sys.platform != "linux":
        raise UnavailableError("bubblewrap needs Linux")
    bwrap, strace = shutil.which("bwrap"), shutil.which("strace")
    if not (bwrap and strace):
        raise UnavailableError(f"{'strace' if bwrap else 'bwrap'} is not installed. {_INSTALL}.")
    view, env = system_view()

    def shown(path: Path) -> str:
        inside, options = program(path)
        view.extend(options)
        return inside

    faketime = find_faketime()
    boundary = Boundary(
        bwrap=shown(Path(bwrap)),
        strace=shown(Path(strace)),
        faketime=shown(faketime) if faketime else None,
        uid=None,
        env=env,
        same_python=True,
    )
    sandbox = Bubblewrap(bwrap, tuple(view), boundary)
    try:
        with sandbox.open(Setup()) as session:
            run = session.run(Command(["true"], seconds=60))
        if run.exit_code != 0 or not run.events:
            said = run.stderr.decode(errors="replace").strip()
            raise SandboxError(f"a trial command was not traced: {said or run.ending}")
    except SandboxError as error:
        cause = str(error).removeprefix("the sandbox failed: ").rstrip(". ")
        raise UnavailableError(f"bubblewrap does not work: {cause}. {remedy(cause)}") from error
    return sandbox


def remedy(cause: str) -> str:
    if "mount proc" in cause.lower():
        return (
            "Parts of /proc are masked here, as in most containers, so the kernel refuses a new "
            "one. Run outside the container, or start it with `--security-opt "
            "systempaths=unconfined`."
        )
    if "strace" in cause or "ptrace" in cause.lower():
        return (
            "It needs strace 5.15 or later and the right to trace a child: "
            "kernel.yama.ptrace_scope must be 0 or 1."
        )
    if _setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
        return (
            "AppArmor restricts user namespaces here. Give bwrap a profile with "
            "`flags=(unconfined) { userns, }`, or run "
            "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
        )
    return (
        "It needs bubblewrap 0.6 or later, not setuid, and user namespaces: "
        "user.max_user_namespaces above 0, and kernel.unprivileged_userns_clone=1 where that "
        "exists. Most containers forbid them, so run outside the container or use Docker."
    )


def _setting(name: str) -> str:
    try:
        return Path("/proc/sys", name).read_text().strip()
    except OSError:
        return ""


def _parents(view: Sequence[str]) -> list[str]:
    targets = (view[at + 2] for at, word in enumerate(view) if word in ("--ro-bind", "--symlink"))
    return sorted({str(parent) for path in targets for parent in Path(path).parents} - {"/"})
