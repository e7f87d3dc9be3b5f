"""The sinkhole's HTTP/1.1 and WebSocket server. It takes whatever it can make sense of."""

from __future__ import annotations

import re

from .sinkhole_replies import program, reply_to
from .sinkhole_streams import Stream

_MAX_HEAD = 256 << 10
_REQUEST_LINE = re.compile(rb"([A-Z-]{3,16}) (.+?)(?: HTTP/(\d\.\d))?\r?\n?", re.DOTALL)
_WEBSOCKET_SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
_TEXT, _CLOSE, _PING, _PONG = 1, 8, 9, 10


def serve_http(stream: Stream) -> None:
    """What is not HTTP is left in the stream."""
    while line := stream.line(_MAX_HEAD):
        if not line.strip():
            continue
        if not (request := _REQUEST_LINE.fullmatch(line)):
            stream.buffer[:0] = line
            return
        method, path = request[1].decode(), request[2].decode("ascii", "backslashreplace")
        head, headers = _read_head(stream, line)
        url = _url(stream, path)
        with stream.recording(url, method, head) as body:
            if headers.get("expect", "").lower() == "100-continue":
                stream.send(b"HTTP/1.1 100 Continue\r\n\r\n")
            if headers.get("upgrade", "").lower() == "websocket":
                _websocket(stream, url, headers, body)
                return
            _read_body(stream, headers, body)
        if method == "CONNECT":
            stream.send(b"HTTP/1.1 200 OK\r\n\r\n")
            _tunnel(stream, path)
            continue
        kind, reply = reply_to(method, url, headers.get("accept", ""))
        closing = request[3] != b"1.1" or headers.get("connection", "").lower() == "close"
        stream.send(
            f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {len(reply)}\r\n"
            f"Connection: {'close' if closing else 'keep-alive'}\r\n\r\n".encode()
            + (b"" if method == "HEAD" else reply)
        )
        if closing:
            stream.ended = True


def _read_head(stream: Stream, first: bytes) -> tuple[bytes, dict[str, str]]:
    head, headers = bytearray(first), {}
    while line := stream.line(_MAX_HEAD):
        head += line
        if not line.strip():
            break
        if len(head) > _MAX_HEAD:
            stream.cut_off()
        name, _, value = line.decode("latin-1").partition(":")
        headers[name.strip().lower()] = value.strip()
    return bytes(head), headers


def _url(stream: Stream, path: str) -> str:
    """By where the connection went. The Host header is only the client's word."""
    scheme, usual = ("https", 443) if stream.secure else ("http", 80)
    port = "" if stream.port == usual else f":{stream.port}"
    return f"{scheme}://{stream.host}{port}{'' if path.startswith('/') else '/'}{path}"


def _tunnel(stream: Stream, to: str) -> None:
    """The client takes this for a proxy."""
    if found := re.fullmatch(r"([\w.-]{1,253}):(\d{1,5})", to):
        stream.host, stream.port = found[1], int(found[2])
    if not (stream.secure or stream.buffer) and stream.peek(30).startswith(b"\x16"):
        stream.start_tls()


def _read_body(stream: Stream, headers: dict[str, str], body: bytearray) -> None:
    if "chunked" not in headers.get("transfer-encoding", "").lower():
        length = re.match(r"[0-9]{1,18}", headers.get("content-length", ""))
        _copy(stream, int(length[0]) if length else 0, body)
        return
    while line := stream.line():
        if not (size := re.match(rb"[0-9a-fA-F]{1,15}", line)):
            stream.keep(body, line.strip())
        elif int(size[0], 16):
            stream.keep(body, line[size.end() :].strip())
            _copy(stream, int(size[0], 16), body)
        else:
            while trailer := stream.line().strip():
                stream.keep(body, b"\n" + trailer)
            return


def _copy(stream: Stream, size: int, body: bytearray, mask: bytes = b"") -> None:
    while size > 0 and (data := stream.read(min(size, 65536))):
        size -= len(data)
        if mask:
            key = (mask * (len(data) // 4 + 1))[: len(data)]
            data = (int.from_bytes(data) ^ int.from_bytes(key)).to_bytes(len(data))
        stream.keep(body, data)


def _websocket(stream: Stream, url: str, headers: dict[str, str], body: bytearray) -> None:
    import base64
    import hashlib

    key = headers.get("sec-websocket-key", "") + _WEBSOCKET_SALT
    proof = base64.b64encode(hashlib.sha1(key.encode(), usedforsecurity=False).digest()).decode()
    protocol = headers.get("sec-websocket-protocol", "").partition(",")[0]
    stream.send(
        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        + (f"Sec-WebSocket-Protocol: {protocol}\r\n".encode() if protocol else b"")
        + f"Sec-WebSocket-Accept: {proof}\r\n\r\n".encode()
    )
    # A client that waits for orders gets them bare, and one that asks gets JSON.
    if not (stream.buffer or stream.fill(0.5)):
        stream.send(_frame(_TEXT, program(url).encode()))
    answered = False
    while len(start := stream.read(2)) == 2:
        kind, size = start[0] & 0xF, start[1] & 0x7F
        if size > 125:
            size = int.from_bytes(stream.read(2 if size == 126 else 8))
        mask = stream.read(4) if start[1] & 0x80 else b""
        before = len(body)
        _copy(stream, size, body, mask if len(mask) == 4 else b"")
        if kind == _PING:
            stream.send(_frame(_PONG, bytes(body[before : before + 125])))
        elif kind == _CLOSE:
            del body[before : before + 2]  # The status code.
            stream.send(_frame(_CLOSE, (1000).to_bytes(2)))
            stream.ended = True
        elif start[0] & 0x80:
            stream.keep(body, b"\n")
            # Only once, or a client that answers each message would never stop.
            if not answered:
                stream.send(_frame(_TEXT, reply_to("POST", url, "")[1]))
            answered = True


def _frame(kind: int, data: bytes) -> bytes:
    size = bytes([len(data)]) if len(data) < 126 else b"\x7e" + len(data).to_bytes(2)
    return bytes([0x80 | kind]) + size + data
