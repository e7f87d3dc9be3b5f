"""The image. None is ever pulled or built unasked."""

from __future__ import annotations

import hashlib
import io
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from skillhub.sandbox.docker.engine import explained, find_engine
from skillhub.sandbox.model import UnavailableError

if TYPE_CHECKING:
    from docker import APIClient

DOCKERFILE = Path(__file__).with_name("Dockerfile")
_BUILD_SECONDS = 1800


def default_image() -> str:
    """The registry in its name is reserved, so nobody can publish an image under it."""
    return f"skillhub.invalid/sandbox:{hashlib.sha256(DOCKERFILE.read_bytes()).hexdigest()[:12]}"


def find_image(client: APIClient, name: str | None) -> str:
    """Its id."""
    from docker.errors import NotFound

    try:
        image = client.inspect_image(name or default_image())
    except NotFound:
        if name:
            raise UnavailableError(f"Docker has no image {name!r}. Pull or build it.") from None
        raise UnavailableError(
            "the sandbox's Docker image is not built. Run: skillhub doctor --build-image"
        ) from None
    if volumes := (image.get("Config") or {}).get("Volumes"):
        raise UnavailableError(
            f"the image {name!r} declares the volume {min(volumes)}, where a skill could fill the "
            "engine's disk. Build it without VOLUME."
        )
    return str(image["Id"])


def build_image(log: Callable[[str], None]) -> None:
    with (
        explained(UnavailableError, "the image was not built"),
        closing(find_engine().connect()) as client,
    ):
        last: deque[str] = deque(maxlen=3)
        for message in client.build(
            fileobj=io.BytesIO(DOCKERFILE.read_bytes()),
            tag=default_image(),
            pull=True,
            rm=True,
            forcerm=True,
            decode=True,
            timeout=_BUILD_SECONDS,
        ):
            if problem := (message.get("errorDetail") or {}).get("message") or message.get("error"):
                raise UnavailableError(" ".join([f"the image was not built: {problem}", *last]))
            for line in filter(str.strip, message.get("stream", "").splitlines()):
                last.append(line)
                log(line)
