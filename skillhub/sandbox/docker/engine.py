"""Reach the engine that the user's settings name, and check that it can keep the limits."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from skillhub.errors import SkillhubError
from skillhub.resources import install_command
from skillhub.sandbox.model import UnavailableError

if TYPE_CHECKING:
    from docker import APIClient

_SECONDS = 60
# Docker 20.10, the first with a private cgroup namespace.
_OLDEST_API = (1, 41)
_SETTINGS = ("DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH")


@dataclass(frozen=True, slots=True)
class Engine:
    # Kept, so that every process which gets the sandbox reaches the same engine.
    settings: tuple[tuple[str, str], ...]
    version: str = "auto"

    def connect(self) -> APIClient:
        import docker

        environment = {**os.environ, **dict(self.settings)}
        return docker.from_env(environment=environment, version=self.version, timeout=_SECONDS).api


def find_engine() -> Engine:
    # A folder named docker in the current one passes for a package, but has no origin.
    if not getattr(find_spec("docker"), "origin", None):
        raise UnavailableError(f"Docker needs an extra. Install it: {install_command('docker')}")
    engine = Engine(tuple((name, os.environ[name]) for name in _SETTINGS if name in os.environ))
    try:
        with closing(engine.connect()) as client:
            version = client.api_version
            is_old = tuple(map(int, version.split("."))) < _OLDEST_API
    except Exception as error:  # The SDK passes on what its transports raise.
        cause = _cause(error)
        remedy = "Start one, or set DOCKER_HOST."
        if "Permission denied" in cause:
            remedy = "Join the group docker, or use a rootless engine."
        raise UnavailableError(f"no Docker engine answers: {cause}. {remedy}") from error
    if is_old:
        raise UnavailableError(f"the Docker engine's API is {version}. Update to 20.10 or later.")
    return replace(engine, version=version)


def check_engine(info: Mapping[str, Any], runtime: str | None) -> bool:
    """Returns whether it runs containers in a user namespace."""
    if info.get("OSType") != "linux":
        raise UnavailableError("the Docker engine runs no Linux containers. Switch it to them.")
    # It would start the container all the same, without the limit.
    if lacking := [name for name in ("MemoryLimit", "PidsLimit") if not info.get(name)]:
        raise UnavailableError(
            f"the Docker engine cannot enforce {' or '.join(lacking)}. Enable the memory and pids "
            "cgroups. A rootless engine needs cgroup v2 with systemd."
        )
    if runtime and runtime not in (runtimes := info.get("Runtimes") or {}):
        raise UnavailableError(
            f"the Docker engine has no runtime {runtime!r}. Register it in daemon.json, or choose "
            f"from: {', '.join(sorted(runtimes))}."
        )
    options = ",".join(info.get("SecurityOptions") or ()).split(",")
    return "name=rootless" in options or "name=userns" in options


@contextmanager
def explained(kind: type[SkillhubError], what: str) -> Iterator[None]:
    try:
        yield
    except SkillhubError:
        raise
    except Exception as error:
        raise kind(f"{what}: {_cause(error)}") from error


def _cause(error: BaseException) -> str:
    """The engine's own words, or the system's, from under the SDK's layers."""
    while not (said := getattr(error, "explanation", None) or getattr(error, "strerror", None)):
        if not (inner := error.__cause__ or error.__context__):
            return str(error) or type(error).__name__
        error = inner
    return str(said).strip().rstrip(".")
