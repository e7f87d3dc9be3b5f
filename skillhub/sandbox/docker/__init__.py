"""The Docker back end: one container around the supervisor, for each session."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from skillhub.sandbox.docker.channel import ContainerChannel, remove_abandoned
from skillhub.sandbox.docker.engine import Engine, check_engine, explained, find_engine
from skillhub.sandbox.docker.image import find_image
from skillhub.sandbox.docker.request import container_request, system_files
from skillhub.sandbox.model import Command, SandboxError, Session, Setup, UnavailableError
from skillhub.sandbox.session import Boundary, open_session, unused_uid

# A rootless engine, or one with remapped users, has only 65,536 of them.
_MAPPED_UID = 60_000
_FIND_FAKETIME = (
    "for file in /usr/lib/*/faketime/*MT.so.1 /usr/lib*/*faketime/*MT.so.1 "
    '/usr/local/lib/faketime/*MT.so.1; do [ -f "$file" ] && echo "$file" && break; done; true'
)


@dataclass(frozen=True, slots=True)
class Docker:
    engine: Engine
    # By its id, since a tag can move during a scan.
    image: str
    runtime: str | None
    maps_users: bool
    faketime: str | None = None
    name = "docker"

    @property
    def shifts_clock(self) -> bool:
        return self.faketime is not None

    @contextmanager
    def open(self, setup: Setup) -> Iterator[Session]:
        uid = _MAPPED_UID if self.maps_users else unused_uid()
        boundary = Boundary(faketime=self.faketime, uid=uid, system_files=system_files(uid))
        request = container_request(setup, self.image, self.runtime)
        with explained(SandboxError, "the sandbox failed: its container did not start"):
            channel = ContainerChannel(self.engine, request)
        with closing(channel), open_session(channel, setup, boundary) as session:
            yield session


def open_docker(runtime: str | None = None, image: str | None = None) -> Docker:
    """Raises UnavailableError unless a traced command really runs."""
    engine = find_engine()
    with explained(UnavailableError, "Docker does not work"), closing(engine.connect()) as client:
        maps_users = check_engine(client.info(), runtime)
        sandbox = Docker(engine, find_image(client, image), runtime, maps_users)
        remove_abandoned(client)
    try:
        with sandbox.open(Setup()) as session:
            run = session.run(Command(["sh", "-c", _FIND_FAKETIME], seconds=60))
        if run.exit_code != 0 or not run.events:
            said = run.stderr.decode(errors="replace").strip()
            raise SandboxError(f"a trial command was not traced: {said or run.ending}")
    except SandboxError as error:
        cause = str(error).removeprefix("the sandbox failed: ").rstrip(". ")
        raise UnavailableError(
            f"Docker does not work: {cause}. The image needs Python 3.11 or later, strace and "
            "bash, and the runtime must allow ptrace, seccomp filters and routes on loopback."
        ) from error
    return replace(sandbox, faketime=run.stdout.decode(errors="replace").strip() or None)
