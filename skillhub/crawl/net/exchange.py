"""One HTTP request, to a checked address, within a size and a time."""

from __future__ import annotations

import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import unquote

import urllib3
from urllib3 import exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from skillhub import __version__
from skillhub.crawl.model import SourceError
from skillhub.crawl.net.guard import Guard
from skillhub.crawl.net.urls import Url
from skillhub.skill.limits import in_mib

_CHUNK = _MOST_OF_AN_ERROR = 1 << 16
_MOST_ADDRESSES = 4
_current = threading.local()


class Interrupted(SourceError):
    """The connection broke, and another may not."""


class Silent(SourceError):
    """The server let the time run out."""


@dataclass(frozen=True, slots=True)
class Reply:
    url: Url
    status: int
    # With names in lower case.
    headers: Mapping[str, str]
    body: bytes


class _Watched(HTTPConnection):
    def getresponse(self) -> Any:
        _current.sockets.append(self.sock)
        return super().getresponse()


class _WatchedSecure(_Watched, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Watched


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _WatchedSecure


@contextmanager
def _deadline(url: Url, seconds: float) -> Iterator[None]:
    """A timeout on each read would let a server drip bytes for ever."""
    sockets: list[Any] = []
    _current.sockets, expired = sockets, threading.Event()

    def cut() -> None:
        expired.set()
        for one in sockets:
            with suppress(OSError), socket.fromfd(one.fileno(), -1, socket.SOCK_STREAM) as copy:
                copy.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    except SourceError:
        if not expired.is_set():
            raise
    finally:
        timer.cancel()
        timer.join()
    if expired.is_set():
        raise Silent(f"{url} took more than {seconds:g} seconds")


@cache
def _tls(authorities: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=authorities)


@cache
def _pools(proxy: str) -> urllib3.PoolManager:
    manager = urllib3.PoolManager(maxsize=4)
    if proxy:
        login = urllib3.util.parse_url(proxy).auth
        headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
        manager = urllib3.ProxyManager(proxy, proxy_headers=headers, maxsize=4)
    manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
    return manager


def exchange(guard: Guard, method: str, url: Url, headers: Mapping[str, str], most: int) -> Reply:
    proxy = guard.proxy(url)
    try:
        pools = _pools(proxy)
    except ValueError:  # Its text would quote the proxy's password.
        raise SourceError("the proxy in the environment is not an http or https URL") from None
    # A proxy that is given a name looks it up again, so it gets the address that was checked.
    hosts = [url.host] if proxy and guard.is_named(url) else guard.addresses(url)[:_MOST_ADDRESSES]
    with _deadline(url, guard.settings.seconds):
        try:
            for host in hosts[:-1]:
                with suppress(exceptions.ConnectTimeoutError):
                    return _read(url, _send(guard, pools, host, method, url, headers), most)
            return _read(url, _send(guard, pools, hosts[-1], method, url, headers), most)
        except (exceptions.HTTPError, OSError) as error:
            raise _failure(url, error) from None


def _send(
    guard: Guard,
    pools: urllib3.PoolManager,
    host: str,
    method: str,
    url: Url,
    headers: Mapping[str, str],
) -> urllib3.BaseHTTPResponse:
    settings, target = guard.settings, url.target
    host = f"[{host}]" if ":" in host else host
    options: dict[str, Any] = {}
    if url.scheme == "https":
        context = _tls(settings.environment.get("SSL_CERT_FILE") or None)
        options = {"server_hostname": url.host, "ssl_context": context}
    elif pools.proxy:
        target = f"http://{host}:{url.port}{target}"
    own = {"Host": url.authority, "User-Agent": f"skillhub/{__version__}"}
    return pools.connection_from_host(host, url.port, url.scheme, options).urlopen(
        method,
        target,
        headers={**own, **headers},
        retries=False,
        redirect=False,
        assert_same_host=False,
        timeout=settings.silent_seconds,
        preload_content=False,
        # A .tar.gz may be served as gzip-encoded, and its digest is of the bytes as they lie.
        decode_content="Accept-Encoding" in headers,
    )


def _read(url: Url, response: urllib3.BaseHTTPResponse, most: int) -> Reply:
    body, is_content = bytearray(), response.status == 200
    most = most if is_content else _MOST_OF_AN_ERROR
    try:
        while len(body) <= most and (chunk := response.read(_CHUNK)):
            body += chunk
    finally:
        response.close()
        response.release_conn()
    if is_content and len(body) > most:
        raise SourceError(f"{url} is over {in_mib(most)}")
    headers = {name.lower(): value for name, value in response.headers.itermerged()}
    return Reply(url, response.status, headers, bytes(body))


def _failure(url: Url, error: Exception) -> SourceError:
    if isinstance(error, exceptions.NewConnectionError):
        cause = getattr(error.__cause__, "strerror", None) or "no connection"
        return SourceError(f"cannot connect to {url.authority}: {cause}")
    if isinstance(error, exceptions.TimeoutError):
        return Silent(f"{url.authority} does not answer")
    if isinstance(error, exceptions.ProxyError):
        return SourceError(f"the proxy does not connect to {url.authority}: {error.original_error}")
    if isinstance(error, exceptions.SSLError | ssl.SSLError):
        return SourceError(f"cannot connect securely to {url.authority}: {error}")
    if isinstance(error, exceptions.ProtocolError):
        return Interrupted(f"the connection to {url.authority} broke during {url}")
    return SourceError(f"cannot read {url}: {getattr(error, 'strerror', type(error).__name__)}")
