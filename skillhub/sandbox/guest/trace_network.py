"""The events of the calls on sockets, and whose each of the sinkhole's records is."""

from __future__ import annotations

import os
import re
import socket
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from contextlib import suppress

from . import kernel
from .journal import Entry, Journal
from .sinkhole import RESOLVER, Record
from .strace import Call, decode, path_of
from .tasks import Task

_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\), [^"]*"([^"]*)"')
_PAYLOAD = re.compile(r'(?:>, |iov_base=)"([^"]*)"')
_MAX_SOCKETS = 50_000


class _Socket:
    def __init__(self, scheme: str) -> None:
        self.scheme = scheme
        self.local, self.peer = ("0.0.0.0", 0), ("", 0)
        self.connected = False
        # Its last event, if a later call may still change that.
        self.entry: Entry | None = None


class _Flow:
    def __init__(self, target: str, task: Task, call: Call, own: _Socket) -> None:
        self.target, self.time, self.program, self.socket = target, call.time, task.program, own
        self.question = _question(call.text) if target.endswith(":53") else ""


class NetworkCalls:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._sockets: dict[str, _Socket] = {}
        self._flows: list[_Flow] = []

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
            self._flows.append(_Flow(target, task, call, own))
        if address == (RESOLVER, 53):
            return None
        entry = Entry("connect", target, call.time, task.program, ok)
        return entry if self._journal.add(entry) is entry else None

    def finish(self, records: Iterable[Record], names: Mapping[str, str]) -> None:
        for entry in self._journal.entries.values():
            if entry.kind == "connect":
                entry.target = _named(entry.target, names)
        # By port, name asked for, and destination. A socket may close before its port is known.
        flows: dict[int | str, list[_Flow]] = {}
        for flow in sorted(self._flows, key=lambda flow: flow.time):
            port = flow.socket.local[1]
            clues = _destinations(_named(flow.target, names))
            for clue in (port,) if port else (flow.question, *clues):
                flows.setdefault(clue, []).append(flow)
        for record in records:
            lookup = record.kind == "lookup"
            found = _last_before(flows.get(record.port, []), record.time)
            for clue in (record.target, ":53") if lookup else _destinations(record.target):
                if not found and (found := _last_before(flows.get(clue, []), record.time)):
                    flows.setdefault(record.port, []).insert(0, found)
                    if found.socket.scheme == "tcp":
                        flows[clue].remove(found)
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


def _destinations(url: str) -> tuple[str, str]:
    """Also the port alone, since a request may name another host than the one connected to."""
    scheme, _, rest = url.partition("://")
    host, _, port = (place := rest.partition("/")[0]).rpartition(":")
    if not port.isdigit():
        host, port = place, "443" if scheme in ("https", "wss") else "80"
    return f"{host}:{port}", f":{port}"


def _question(arguments: str) -> str:
    """The name in the DNS query that a call sends."""
    labels = []
    if found := _PAYLOAD.search(arguments):
        rest = bytes.fromhex(found[1].replace("\\x", ""))[12:268]
        while rest and rest[0]:
            labels.append(rest[1 : 1 + rest[0]])
            rest = rest[1 + rest[0] :]
    return b".".join(labels).decode("ascii", "backslashreplace")
