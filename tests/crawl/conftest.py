import os
import socket
from contextlib import ExitStack

import pytest
from web_server import Server

from skillhub.crawl.net import guard
from skillhub.crawl.settings import Settings


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as servers:
        yield lambda **options: servers.enter_context(Server(tmp_path / "hosted", **options))


@pytest.fixture
def site(serve):
    """The server that the user names."""
    return serve()


@pytest.fixture
def private(serve):
    """A server that nothing may reach."""
    server = serve()
    yield server
    assert server.connections == 0


@pytest.fixture
def public_host(monkeypatch):
    """A second loopback address, which plays one on the internet."""
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("this machine has only one loopback address")
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.2")
    return "127.0.0.2"


@pytest.fixture
def public(serve, public_host):
    return serve(host=public_host)


@pytest.fixture
def names():
    """The only names that resolve."""
    return {}


@pytest.fixture
def waits():
    return []


@pytest.fixture
def settings(tmp_path, site, names, waits):
    """Every service is `site`, so no test can reach a real one."""
    services = {f"SKILLHUB_{name}_URL": site.url for name in ("GITHUB", "CLAWHUB", "NPM")}
    return Settings(
        cache=tmp_path / "cache",
        environment={"PATH": os.environ["PATH"], "HOME": str(tmp_path / "home"), **services},
        resolve=lambda host, port: names.get(host, []),
        sleep=waits.append,
    )
