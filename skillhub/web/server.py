"""Serve a catalog on loopback."""

from __future__ import annotations

import errno
import socket
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import uvicorn

from skillhub.errors import SkillhubError
from skillhub.web.site import Site

_ADDRESS = "127.0.0.1"


def serve(path: Path, port: int, announce: Callable[[str], None]) -> None:
    """Until it is interrupted."""
    # Imported before the rest of Datasette, this module would miss being registered.
    from datasette import handle_exception

    # Where rich is installed, Datasette prints every local variable for each mistyped address.
    handle_exception.rich = None
    with closing(Site(path)) as site, listen(port) as listener:
        server = server_for(site)
        threading.Thread(target=site.searcher.warm_up, daemon=True).start()
        announce(f"http://{_ADDRESS}:{listener.getsockname()[1]}/")
        server.run([listener])


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_ADDRESS, port))
    except OSError as error:
        cause = "is taken" if error.errno == errno.EADDRINUSE else f"is refused ({error.strerror})"
        raise SkillhubError(f"port {port} {cause}: choose another with --port") from None
    # Else the last piece of each page waits 40 ms for an acknowledgment.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(site: Site) -> uvicorn.Server:
    config = uvicorn.Config(
        site.app(),
        interface="asgi3",
        lifespan="on",
        ws="none",
        workers=1,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
