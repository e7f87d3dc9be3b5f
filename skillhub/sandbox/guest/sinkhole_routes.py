"""Make every address local to this network namespace, and steer every port to one socket.

It speaks netlink itself, since neither `ip` nor `nft` need be installed.
"""

from __future__ import annotations

import errno
import fcntl
import os
import socket
import struct
from collections.abc import Sequence

# The sandbox's own addresses. Like loopback, they are left to the skill's own servers.
ADDRESS, ADDRESS6 = "10.0.2.15", "fd00::15"
RESOLVER = "10.0.2.3"

_LOOPBACK = 1
_REQUEST, _ACK, _CREATE, _APPEND = 0x1, 0x4, 0x400, 0x800
_NEW_LINK, _NEW_ADDRESS, _NEW_ROUTE = 16, 20, 24
_NETFILTER, _NFTABLES, _BATCH_BEGIN, _BATCH_END = 12, 10, 16, 17
_NEW_TABLE, _NEW_CHAIN, _NEW_RULE = (_NFTABLES << 8 | kind for kind in (0, 3, 6))
_GET_FLAGS, _UP = 0x8913, 1
# For each family: its number in netfilter, where a packet has its destination, and the prefixes
# that are left alone.
_FAMILIES = {
    socket.AF_INET: (2, 16, (b"\x7f", socket.inet_aton(ADDRESS))),
    socket.AF_INET6: (10, 24, (bytes(15) + b"\1", b"\xfd" + bytes(14) + b"\x15")),
}


def route_everything() -> list[socket.AddressFamily]:
    """Returns the address families that now lead here. IPv4 must, and IPv6 may."""
    _require_private_namespace()
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as link:
        up = struct.pack("BxHiII", 0, 0, _LOOPBACK, _UP, _UP)
        _send(link, [(_NEW_LINK, _ACK, up)])
        _send(link, _local_route(socket.AF_INET, ADDRESS))
        try:
            _send(link, _local_route(socket.AF_INET6, ADDRESS6))
        except OSError:
            return [socket.AF_INET]
    return [socket.AF_INET, socket.AF_INET6]


def steer(family: socket.AddressFamily, port: int) -> socket.socket:
    """Hand all TCP and UDP for outside addresses to the transparent sockets on `port`.

    Keep the result open: closing it waits for the kernel's clean-up, for tens of milliseconds.
    """
    number, offset, spared = _FAMILIES[family]
    header = struct.pack("!BBH", number, 0, 0)
    table = header + _field(1, b"sink\0")
    prerouting = _nest(4, _number(1, 0), _number(2, 0))
    outside = b"".join(
        _step("payload", _number(1, 1), _number(2, 1), _number(3, offset), _number(4, len(prefix)))
        + _step("cmp", _number(1, 1), _number(2, 1), _nest(3, _field(1, prefix)))
        for prefix in spared
    )
    load_port = _step("immediate", _number(1, 1), _nest(2, _field(1, struct.pack("!H", port))))
    rule = _nest(4, outside, load_port, _step("tproxy", _number(1, number), _number(3, 1)))
    batch = struct.pack("!BBH", 0, 0, _NFTABLES)
    chain = table + _field(3, b"all\0") + prerouting + _field(7, b"filter\0")
    link = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETFILTER)
    try:
        _send(
            link,
            [
                (_BATCH_BEGIN, 0, batch),
                (_NEW_TABLE, _CREATE | _ACK, table),
                (_NEW_CHAIN, _CREATE | _ACK, chain),
                (_NEW_RULE, _CREATE | _APPEND | _ACK, table + _field(2, b"all\0") + rule),
                (_BATCH_END, 0, batch),
            ],
        )
    except OSError:
        link.close()
        raise
    return link


def _require_private_namespace() -> None:
    """On a real network, these routes would cut the machine off."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for index, name in socket.if_nameindex():
            answer = fcntl.ioctl(probe, _GET_FLAGS, struct.pack("16s24x", os.fsencode(name)))
            if index != _LOOPBACK and struct.unpack_from("H", answer, 16)[0] & _UP:
                raise OSError(errno.EPERM, f"the network is not private: {name} is up")


def _local_route(family: socket.AddressFamily, own: str) -> list[tuple[int, int, bytes]]:
    """`ip address add OWN dev lo nodad`, and `ip route add local default dev lo src OWN`."""
    packed = socket.inet_pton(family, own)
    address = struct.pack("BBBBI", family, len(packed) * 8, 2, 0, _LOOPBACK) + _field(2, packed)
    route = struct.pack("BBBBBBBBI", family, 0, 0, 0, 254, 3, 254, 2, 0)
    route += _field(4, struct.pack("I", _LOOPBACK)) + _field(7, packed)
    return [(_NEW_ADDRESS, _CREATE | _ACK, address), (_NEW_ROUTE, _CREATE | _ACK, route)]


def _send(link: socket.socket, messages: Sequence[tuple[int, int, bytes]]) -> None:
    link.settimeout(5)
    link.send(
        b"".join(
            struct.pack("IHHII", 16 + len(body), kind, _REQUEST | flags, 0, 0) + body
            for kind, flags, body in messages
        )
    )
    for _, flags, _ in messages:
        if flags & _ACK and (code := -struct.unpack_from("i", link.recv(8192), 16)[0]):
            raise OSError(code, os.strerror(code))


def _field(kind: int, value: bytes) -> bytes:
    return struct.pack("HH", 4 + len(value), kind) + value + bytes(-len(value) % 4)


def _number(kind: int, value: int) -> bytes:
    return _field(kind, struct.pack("!I", value))


def _nest(kind: int, *fields: bytes) -> bytes:
    return _field(kind | 0x8000, b"".join(fields))


def _step(name: str, *fields: bytes) -> bytes:
    """One expression of an nftables rule."""
    return _nest(1, _field(1, name.encode() + b"\0"), _nest(2, *fields))
