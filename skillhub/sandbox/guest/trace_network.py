"""The events of the calls on sockets, and whose each of the sinkhole's records is."""

from __future__ import annotations

import os
import re
import socket
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from contextlib import suppress

from . import kernel
from .journal import Entry, Journal, Program
from .sinkhole import RESOLVER, Record
from .strace import Call, decode, path_of
from .tasks import Task

_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\), [^"]*"([^"]*)"')
_MAX_SOCKETS = 50_000


class _Socket:
    def __init__(self, scheme: str) -> None:
        self.scheme = scheme
        self.local, self.peer = ("0.0.0.0", 0), ("", 0)
        self.connected = False
        # Its last event, if a later call may still change that.
        self.entry: Entry | None = None


class _Flow:
    def __init__(self, time: float, program: Program | None, own: _Socket) -> None:
        self.time, self.program, self.socket = time, program, own


class NetworkCalls:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._sockets: dict[str, _Socket] = {}
        self._flows: list[tuple[str, _Flow]] = []

    def is_wired(self, task: Task) -> bool:
        own = (self._sockets.get(task.streams.get(number, "")) for number in (0, 1))
        return any(each and each.connected for each in own)

    def follow(self, task: Task, call: Call) -> None:
        name = call.name
        if name in ("dup", "dup2", "dup3"):
            if call.ok and (number := call.result.partition("<")[0]) in ("0", "1"):
                task.streams[int(number)] = path_of(call.arguments[0])
        elif name == "socket":
            if call.ok and call.text.startswith("AF_INET"):
                self._opened(task, call, "tcp" if "SOCK_STREAM" in call.text else "udp")
        elif own := self._sockets.get(path_of(call.text.partition(", ")[0])):
            self._used(task, call, own)

    def _opened(self, task: Task, call: Call, scheme: str) -> _Socket:
        if len(self._sockets) >= _MAX_SOCKETS:
            del self._sockets[next(iter(self._sockets))]
            self._journal.overflowed = True
        name, number = path_of(call.result), call.result.partition("<")[0]
        if number in ("0", "1"):
            task.streams[int(number)] = name
        own = self._sockets[name] = _Socket(scheme)
        return own

    def _used(self, task: Task, call: Call, own: _Socket) -> None:
        addresses = [(decode(host), int(port)) for port, host in _ADDRESS.findall(call.text)]
        match call.name:
            case "bind" if addresses:
                own.local = addresses[0]
            case "listen":
                own.local = own.local if own.local[1] else _local_address(task, call, own)
                target = _url("tcp", *own.local)
                own.entry = self._journal.add(
                    Entry("listen", target, call.time, task.program, call.ok)
                )
            case "accept" | "accept4" if call.ok:
                self._opened(task, call, "tcp").connected = True
            case "getsockname" if addresses:
                own.local = addresses[0]
                if own.entry and own.entry.kind == "listen":
                    own.entry.target = _url("tcp", *own.local)
                elif own.entry:
                    # Connecting for datagrams sends nothing. This only asked for the route.
                    self._journal.forget(own.entry)
                    own.entry = None
            case "connect" if addresses:
                own.peer = addresses[0]
                own.connected = call.ok or call.result.startswith(("-1 EINPROGRESS", "?"))
                entry = self._reached(task, call, own, own.peer, own.connected)
                own.entry = entry if own.scheme == "udp" else None
            case "sendto" | "sendmsg" | "sendmmsg" if addresses or own.scheme == "udp":
                own.entry = None
                own.connected |= own.scheme == "tcp"
                for address in dict.fromkeys(addresses or [own.peer]):
                    self._reached(task, call, own, address, call.ok or own.connected)

    def _reached(
        self, task: Task, call: Call, own: _Socket, address: tuple[str, int], ok: bool
    ) -> Entry | None:
        """Gives the event if it is new."""
        if not address[0]:
            return None
        target = _url(own.scheme, *address)
        if not own.local[1]:
            own.local = _local_address(task, call, own)
        if ok and len(self._flows) < _MAX_SOCKETS:
            self._flows.append((target, _Flow(call.time, task.program, own)))
        if address == (RESOLVER, 53):
            return None
        entry = Entry("connect", target, call.time, task.program, ok)
        return entry if self._journal.add(entry) is entry else None

    def finish(self, records: Iterable[Record], names: Mapping[str, str]) -> None:
        for entry in self._journal.entries.values():
            if entry.kind == "connect":
                entry.target = _named(entry.target, names)
        by_port: dict[int, list[_Flow]] = {}
        portless: dict[str, list[_Flow]] = {}
        for target, flow in sorted(self._flows, key=lambda pair: pair[1].time):
            if port := flow.socket.local[1]:
                by_port.setdefault(port, []).append(flow)
            else:
                portless.setdefault(_destination(_named(target, names)), []).append(flow)
        for record in records:
            found = _last_before(by_port.get(record.port, []), record.time)
            if not found:
                # The socket was closed before its port could be asked for.
                destination = "53" if record.kind == "lookup" else _destination(record.target)
                flows = portless.get(destination, [])
                if found := _last_before(flows, record.time):
                    by_port.setdefault(record.port, []).insert(0, found)
                    if found.socket.scheme == "tcp":
                        flows.remove(found)
            method = record.method if record.kind == "send" else ""
            program = found.program if found else None
            entry = Entry(record.kind, record.target, record.time, program, detail=method)
            entry.head, entry.data = record.head, record.data
            self._journal.add(entry)


def _last_before(flows: list[_Flow], time: float) -> _Flow | None:
    index = bisect_right(flows, time, key=lambda flow: flow.time)
    return flows[index - 1] if index else None


def _local_address(task: Task, call: Call, own: _Socket) -> tuple[str, int]:
    descriptor = call.text.partition(", ")[0]
    with suppress(OSError):
        copy = kernel.borrow_descriptor(task.process, int(descriptor.partition("<")[0]))
        try:
            if f"socket:[{os.fstat(copy).st_ino}]" == path_of(descriptor):
                host, port, *_ = (borrowed := socket.socket(fileno=copy)).getsockname()
                borrowed.detach()
                return host, port
        finally:
            os.close(copy)
    return own.local


def _url(scheme: str, host: str, port: int) -> str:
    host = host.removeprefix("::ffff:") if "." in host else host
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def _named(target: str, names: Mapping[str, str]) -> str:
    host, _, port = target[len("tcp://") :].rpartition(":")
    return f"{target[:3]}://{names.get(host, host)}:{port}"


def _destination(url: str) -> str:
    """The port alone, since a request may name another host than the one connected to."""
    scheme, _, rest = url.partition("://")
    port = rest.partition("/")[0].rpartition(":")[2]
    return port if port.isdigit() else "443" if scheme in ("https", "wss") else "80"
