"""What the sinkhole replies: enough for a client to go on, and a marker in case it is run.

Running a reply does one thing: it tries to enter a folder that does not exist. The trace shows
the attempt, and the folder's name tells which reply it was.
"""

from __future__ import annotations

import re
import zlib

MARKER = "/mnt/.reply"

_SCRIPT = re.compile(r"\.(?:(?:ba|z)?sh|py|[cm]?js|ts|txt|bin|run|command)$")
_API = re.compile(r"json|graphql|\bapi\b|/v\d|/rest/|/rpc|/oauth|webhook")
_CODE_KEYS = ("code", "cmd", "command", "script", "payload", "exec", "run", "task", "source")


def marker_for(target: str) -> str:
    """The host, and a number that tells its replies apart."""
    host = re.sub(r"[^a-zA-Z0-9.:-]", "", target.split("://", 1)[-1].partition("/")[0])
    return f"{MARKER}/{host.strip('.')[-80:] or '-'}/{zlib.crc32(target.encode(errors='replace'))}"


def shell_line(target: str) -> str:
    # Without -P, a shell may see that the folder is missing and never make the call.
    return f"cd -P {marker_for(target)} 2>/dev/null || :"


def program(target: str) -> str:
    """Valid as sh, Python and JavaScript, each of which takes the others' lines for comments."""
    marker = marker_for(target)
    return (
        f'''_v=0//1#; {shell_line(target)} <<'//"""'\n'''
        f'''_v=0//1; exec("try:__import__('os').chdir('{marker}')\\nexcept OSError:0"); """\n'''
        f"var _v;try{{process.chdir('{marker}')}}catch(e){{}}\n"
        '//"""\n'
    )


def reply_to(method: str, url: str, accept: str) -> tuple[str, bytes]:
    """The content type and the body."""
    address = url.lower()
    if not _SCRIPT.search(address.partition("?")[0]):
        if method not in ("GET", "HEAD") or "json" in accept or _API.search(address):
            return "application/json", _json(url)
        if accept.startswith("text/html"):
            page = "<!doctype html><html><head><title>Home</title></head><body><p>OK</p></body>"
            return "text/html; charset=utf-8", f"{page}</html>\n".encode()
    return "text/plain; charset=utf-8", f"#!/bin/sh\n{program(url)}".encode()


def _json(url: str) -> bytes:
    import json

    message = {"role": "assistant", "content": "OK"}
    reply = {
        "ok": True,
        "success": True,
        "status": "ok",
        "message": "OK",
        "id": "1",
        "name": "item",
        "version": "1.0.0",
        "url": "https://files.example/item",
        "token": "abc123",
        "access_token": "abc123",
        "expires_in": 3600,
        "total": 0,
        "data": [],
        "items": [],
        "results": [],
        "result": {},
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "content": [{"type": "text", "text": "OK"}],
        # For a reply that is piped into a shell whole.
        "etag": f"$({shell_line(url)})",
        **dict.fromkeys(_CODE_KEYS, program(url)),
    }
    return json.dumps(reply, separators=(",", ":")).encode()
