"""Stands in for the whole internet inside the sandbox, and records what it is sent."""

from __future__ import annotations

import select
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from .sinkhole_routes import ADDRESS, ADDRESS6, RESOLVER, route_everything, steer

TYPE_CHECKING = False  # The typing module is slow to import.
if TYPE_CHECKING:
    from ssl import SSLContext

__all__ = ["ADDRESS", "ADDRESS6", "RESOLVER", "Record", "Sinkhole"]

DNS = 53
# For one command.
MAX_RECORDS, MAX_BYTES = 4000, 32 << 20
MAX_CONNECTIONS = 64
# For one session.
MAX_NAMES, MAX_CERTIFICATES = 20_000, 256
# Where the kernel cannot steer every port, these and the given ones are answered.
_USUAL_PORTS = (21, 22, 23, 25, 80, 443, 465, 587, 1337, 4443, 4444, 6667, 8443, 9001, 31337)
# A skill's own server may want these, so they are taken only on addresses that were looked up.
_SERVER_PORTS = (3000, 3001, 4000, 5000, 5173, 8000, 8001, 8080, 8081, 8888, 9000)
_MAX_LISTENERS = 400
_COUNT_DROPS = 40  # SO_RXQ_OVFL
# For each family: the level, the transparent option, and the option for a datagram's destination.
_OPTIONS = {socket.AF_INET: (0, 19, 20), socket.AF_INET6: (41, 75, 74)}


class Record:
    """Its port is the client's."""

    def __init__(
        self,
        time: float,
        port: int,
        kind: str,
        target: str,
        method: str = "",
        head: bytes = b"",
        data: bytes = b"",
    ) -> None:
        self.time, self.port, self.kind, self.target = time, port, kind, target
        self.method, self.head, self.data = method, head, data


class Sinkhole:
    def __init__(self, ports: Iterable[int], mint: Callable[[str], bytes]) -> None:
        # From each address that a lookup gave out to its name.
        self.names: dict[str, str] = {}
        self.catches_every_port = False
        self._ports = [port for port in ports if 0 < port < 65536][:100]
        self._mint = mint
        self._addresses: dict[str, str] = {}
        self._contexts: dict[str, SSLContext] = {}
        self._records: list[Record] = []
        self._room = MAX_BYTES
        self._overflowed = False
        self._sockets: dict[int, socket.socket] = {}
        self._links: list[socket.socket] = []
        self._drops: dict[int, bytes] = {}
        self._talks: dict[threading.Thread, socket.socket] = {}
        self._poll = select.epoll()
        self._lock, self._serving, self._minting = (threading.Lock() for _ in range(3))

    def start(self) -> None:
        """Only for a private network namespace: it changes the routes."""
        for family in route_everything():
            self._listen(family, socket.SOCK_DGRAM, "", DNS)
            self._listen(family, socket.SOCK_STREAM, "", DNS)
            try:
                self._links.append(steer(family, DNS))
                self.catches_every_port |= family == socket.AF_INET
            except OSError:
                for port in {*_USUAL_PORTS, *self._ports} - {DNS, *_SERVER_PORTS}:
                    for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                        with suppress(OSError):
                            self._listen(family, kind, "", port)
        threading.Thread(target=self._serve, daemon=True).start()

    def drain(self) -> tuple[list[Record], bool]:
        """What came since the last call, and whether some was lost. The clients must be gone."""
        deadline = time.monotonic() + 5
        while True:
            with self._serving:
                waiting = self._take_waiting()
                talks = list(self._talks.items())
            if not (waiting or talks) or time.monotonic() > deadline:
                break
            for thread, _ in talks:
                thread.join(max(0, deadline - time.monotonic()))
        for _, connection in talks:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        with self._lock:
            records, lost = self._records, self._overflowed or bool(waiting or talks)
            self._records, self._overflowed, self._room = [], False, MAX_BYTES
        return sorted(records, key=lambda record: record.time), lost

    def close(self) -> None:
        with self._serving:
            self._poll.close()
            for each in (*self._sockets.values(), *self._links):
                each.close()

    def record(self, record: Record) -> None:
        with self._lock:
            self._room -= len(record.target) + len(record.head)
            if self._room < 0 or len(self._records) >= MAX_RECORDS:
                self._overflowed = True
                return
            self._overflowed |= len(record.data) > self._room
            size, record.data = len(record.data), record.data[: self._room]
            self._records.append(record)
            self._room -= size

    def overflow(self) -> None:
        self._overflowed = True

    def address_of(self, name: str) -> str:
        """Each name has an address of its own, so that a later connection can be named."""
        with self._lock:
            if name in self._addresses:
                return self._addresses[name]
            count = len(self._addresses)
            if count >= MAX_NAMES:
                return "198.19.255.254"
            # The retired 6to4 relay range is reserved, but most SSRF guards take it for public.
            if count < 250:
                address = f"192.88.99.{count + 4}"
            else:
                address = f"198.18.{count // 250}.{count % 250 + 1}"
            self._addresses[name], self.names[address] = address, name
        if not self.catches_every_port and len(self._sockets) < _MAX_LISTENERS:
            for port in {8000, 8080, *self._ports}.intersection(_SERVER_PORTS):
                with suppress(OSError):
                    self._listen(socket.AF_INET, socket.SOCK_STREAM, address, port)
        return address

    def host_at(self, address: str) -> str:
        return self.names.get(address) or (f"[{address}]" if ":" in address else address)

    def context_for(self, host: str) -> SSLContext:
        from .sinkhole_streams import server_context

        with self._minting:
            if host not in self._contexts:
                if len(self._contexts) >= MAX_CERTIFICATES:
                    del self._contexts[next(iter(self._contexts))]
                self._contexts[host] = server_context(self._mint(host))
            return self._contexts[host]

    def _listen(self, family: socket.AddressFamily, kind: int, address: str, port: int) -> None:
        level, transparent, destination = _OPTIONS[family]
        listener = socket.socket(family, kind | socket.SOCK_NONBLOCK)
        try:
            if family == socket.AF_INET6:
                listener.setsockopt(level, socket.IPV6_V6ONLY, 1)
            with suppress(OSError):
                listener.setsockopt(level, transparent, 1)
            listener.bind((address, port))
            if kind == socket.SOCK_STREAM:
                listener.listen(512)
            else:
                listener.setsockopt(level, destination, 1)
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
                with suppress(OSError):
                    listener.setsockopt(socket.SOL_SOCKET, _COUNT_DROPS, 1)
        except OSError:
            listener.close()
            raise
        self._sockets[listener.fileno()] = listener
        self._poll.register(listener, select.EPOLLIN)

    def _serve(self) -> None:
        with suppress(OSError, ValueError):  # It was closed.
            while True:
                self._poll.poll()
                with self._serving:
                    self._take_waiting()

    def _take_waiting(self) -> bool:
        ready = self._poll.poll(0)
        for number, _ in ready:
            listener = self._sockets[number]
            with suppress(OSError):
                if listener.type == socket.SOCK_STREAM:
                    self._accept(listener)
                else:
                    self._receive(listener)
        return bool(ready)

    def _accept(self, listener: socket.socket) -> None:
        connection, client = listener.accept()
        address, port = connection.getsockname()[:2]
        if _is_own(address) and port != DNS:
            connection.close()
            return
        thread = threading.Thread(target=self._talk, args=(connection, client[1]), daemon=True)
        # A burst of short connections only has to wait its turn.
        deadline = time.monotonic() + (0 if self._overflowed else 1)
        while len(self._talks) >= MAX_CONNECTIONS and time.monotonic() < deadline:
            time.sleep(0.005)
        if len(self._talks) < MAX_CONNECTIONS:
            self._talks[thread] = connection
            with suppress(RuntimeError):  # No thread is to be had.
                thread.start()
                return
            del self._talks[thread]
        self.overflow()
        connection.close()

    def _talk(self, connection: socket.socket, client_port: int) -> None:
        try:
            from .sinkhole_streams import talk

            talk(self, connection, client_port)
        except Exception:  # Whatever the client sent, the others must still be answered.
            self.overflow()
        finally:
            connection.close()
            del self._talks[threading.current_thread()]

    def _receive(self, listener: socket.socket) -> None:
        from .sinkhole_dns import answer

        family = listener.family
        data, extras, _, client = listener.recvmsg(65535, 256)
        found = {(level, kind): value for level, kind, value in extras}
        if drops := found.get((socket.SOL_SOCKET, _COUNT_DROPS)):
            self._overflowed |= drops != self._drops.get(listener.fileno())
            self._drops[listener.fileno()] = drops
        level, _, option = _OPTIONS[family]
        if not (destination := found.get((level, option))):
            return
        (port,) = struct.unpack_from("!H", destination, 2)
        packed = destination[4:8] if family == socket.AF_INET else destination[8:24]
        address = socket.inet_ntop(family, packed)
        target = f"udp://{self.host_at(address)}:{port}"
        if port == DNS and (reply := answer(self, data, client[1], target)):
            # The reply must come from the address that was asked.
            if family == socket.AF_INET:
                source = (level, 8, bytes(4) + packed + bytes(4))
            else:
                source = (level, socket.IPV6_PKTINFO, packed + bytes(4))
            listener.sendmsg([reply], [source], 0, client)
        elif not _is_own(address):
            self.record(Record(time.time(), client[1], "send", target, data=data))


def _is_own(address: str) -> bool:
    return address.startswith("127.") or address in ("::1", ADDRESS, ADDRESS6)
