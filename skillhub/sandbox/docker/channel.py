"""A container's standard streams, as the channel to its supervisor."""

from __future__ import annotations

import os
import socket
import struct
import time
import weakref
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from skillhub.sandbox.docker.engine import Engine
from skillhub.sandbox.docker.request import LABEL

if TYPE_CHECKING:
    from docker import APIClient

# Without a terminal, output comes in frames: the stream's number, and the length.
_HEADER = struct.Struct(">BxxxI")
_STDOUT = 1
_LONGEST_COMPLAINT = 1 << 16
_ABANDONED_SECONDS = 3600
_attached: weakref.WeakSet[socket.socket] = weakref.WeakSet()


def _let_go() -> None:
    """A fork that held the stream open would keep the container alive after its parent's death."""
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        for stream in _attached:
            with suppress(OSError, ValueError):
                os.dup2(nothing.fileno(), stream.fileno(), inheritable=False)


os.register_at_fork(after_in_child=_let_go)


class ContainerChannel:
    def __init__(self, engine: Engine, request: dict[str, Any]) -> None:
        self._owner, self._closed = os.getpid(), False
        self._id, self._complaint, self._left = "", b"", 0
        self._raw: Any = None
        self._client = engine.connect()
        try:
            # Unlike create_container, this does not add the user's proxies, with their passwords.
            self._id = self._client.create_container_from_config(request)["Id"]
            # Before the start, so that no output is missed and nothing runs unattached.
            streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
            self._raw = self._client.attach_socket(self._id, streams)
            self._socket = getattr(self._raw, "_sock", self._raw)
            if isinstance(self._socket, socket.socket):
                _attached.add(self._socket)
            self._client.start(self._id)
        except BaseException:
            self.close()
            raise

    def send(self, data: bytes, seconds: float) -> None:
        self._socket.settimeout(seconds)
        try:
            self._socket.sendall(data)
        except ConnectionError:
            # Its last words say why it has gone.
            with suppress(OSError):
                self.receive(1, min(seconds, 2))
            raise

    def receive(self, size: int, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while not self._left:
            header = self._read(_HEADER.size, deadline)
            if len(header) < _HEADER.size:
                return b""
            stream, length = _HEADER.unpack(header)
            if stream == _STDOUT:
                self._left = length
                continue
            while length and (said := self._read(min(length, _LONGEST_COMPLAINT), deadline)):
                self._complaint = (self._complaint + said)[-_LONGEST_COMPLAINT:]
                length -= len(said)
        data = self._read(min(size, self._left), deadline)
        self._left -= len(data)
        return data

    def _read(self, size: int, deadline: float) -> bytes:
        """Fewer bytes only at the end."""
        parts = []
        while size:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            self._socket.settimeout(seconds)
            if not (part := self._socket.recv(size)):
                break
            parts.append(part)
            size -= len(part)
        return b"".join(parts)

    def complaint(self) -> str:
        return self._complaint.decode(errors="replace")

    def close(self) -> None:
        if self._closed or os.getpid() != self._owner:
            return
        self._closed = True
        try:
            if self._id:
                _remove(self._client, self._id)
        finally:
            # If the engine did not take the request, the end of its input ends the container.
            if self._raw is not None:
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)
                with suppress(OSError, AttributeError):
                    self._raw._response.close()
                self._socket.close()
            self._client.close()


def remove_abandoned(client: APIClient) -> None:
    """A process that was killed between making a container and starting it has left one."""
    with suppress(OSError):
        for found in client.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if time.time() - found["Created"] > _ABANDONED_SECONDS:
                _remove(client, found["Id"])


def _remove(client: APIClient, container: str) -> None:
    # It may have removed itself, or be doing so. The SDK's errors for that are OSErrors.
    with suppress(OSError):
        client.remove_container(container, v=True, force=True)
