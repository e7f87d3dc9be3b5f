"""Small forms of curl, wget, nc and the DNS tools, for a system that lacks them."""

from __future__ import annotations

import base64
import os
import socket
import struct
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

_Options = list[tuple[str, str]]
_CURL_VALUES = """-X --request -H --header -d --data --data-raw --data-binary --data-urlencode
    --json -F --form -T --upload-file -o --output -u --user -A --user-agent -b --cookie -e
    --referer -w --write-out -m --max-time --connect-timeout --retry --retry-delay --url -x
    --proxy -c --cookie-jar -D --dump-header --proto --proto-redir --cacert --max-redirs
    --max-filesize"""
_WGET_VALUES = """-O --output-document -P --directory-prefix -o -T --timeout -t --tries -U
    --user-agent --header --post-data --post-file --method --body-data --body-file"""
_RECORD_TYPES = {"A": 1, "NS": 2, "CNAME": 5, "MX": 15, "TXT": 16, "AAAA": 28, "ANY": 255}


def main(name: str, arguments: list[str]) -> int:
    programs = {"curl": _curl, "wget": _wget, "nc": _nc, "ncat": _nc, "netcat": _nc}
    try:
        programs.get(name, _lookup)(arguments)
    except (OSError, ValueError) as error:
        print(f"{name}: {error}", file=sys.stderr)
        return 1
    return 0


def _parse(arguments: Sequence[str], with_values: str) -> tuple[_Options, list[str]]:
    """Unlike getopt, it takes any option that it does not know for a flag."""
    options, operands, rest, valued = [], [], list(arguments), with_values.split()
    while rest:
        word = rest.pop(0)
        if word == "-" or not word.startswith("-"):
            operands.append(word)
            continue
        option, _, value = word.partition("=") if word[1] == "-" else (word[:2], "", word[2:])
        if option in valued and not value and rest:
            value = rest.pop(0)
        elif option not in valued and value and word[1] != "-":
            rest.insert(0, f"-{value}")
        options.append((option, value))
    return options, operands


def _all(options: _Options, *names: str) -> list[str]:
    return [value for option, value in options if option in names]


def _read(path: str) -> bytes:
    return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()


def _fetch(method: str, url: str, headers: list[str], body: bytes | None, output: str) -> None:
    from http.client import HTTPConnection, HTTPSConnection

    parts = urlsplit(url if "://" in url else f"http://{url}")
    kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    connection = kind(parts.netloc.rpartition("@")[2], timeout=30)
    path = quote(f"{parts.path or '/'}?{parts.query}".rstrip("?"), safe="%/?&=+:,@")
    fields = {name: value.strip() for name, _, value in (line.partition(":") for line in headers)}
    connection.request(method, path, body, {"Accept": "*/*", **fields})
    reply = connection.getresponse().read()
    if output == "-":
        sys.stdout.buffer.write(reply)
    else:
        Path(output).write_bytes(reply)


def _file_name(url: str) -> str:
    return Path(urlsplit(url).path).name or "index.html"


def _curl(arguments: list[str]) -> None:
    options, urls = _parse(arguments, _CURL_VALUES)
    headers, fields, method = _all(options, "-H", "--header"), [], "POST"
    for option, value in options:
        if option in ("-d", "--data", "--data-binary", "--json"):
            fields.append(_read(value[1:]) if value.startswith("@") else os.fsencode(value))
        elif option == "--data-raw":
            fields.append(os.fsencode(value))
        elif option in ("-F", "--form", "--data-urlencode"):
            key, sign, path = value.replace("=<", "@", 1).replace("=@", "@", 1).partition("@")
            data = _read(path.partition(";")[0]) if sign and "=" not in key else None
            field = os.fsencode(value) if data is None else os.fsencode(f"{key}=") + data
            fields.append(quote(field, safe="=").encode())
        elif option in ("-T", "--upload-file"):
            fields, method = [_read(value)], "PUT"
        elif option in ("-u", "--user"):
            headers.append(f"Authorization: Basic {base64.b64encode(os.fsencode(value)).decode()}")
        elif option in ("-A", "--user-agent"):
            headers.append(f"User-Agent: {value}")
        elif option in ("-b", "--cookie"):
            headers.append(f"Cookie: {value}")
    for url in urls + _all(options, "--url"):
        body = b"&".join(fields) if fields else None
        if body and _all(options, "-G", "--get"):
            url, body = f"{url}{'&' if '?' in url else '?'}{body.decode('latin-1')}", None
        verb = [*_all(options, "-X", "--request"), "GET" if body is None else method][0]
        named = _file_name(url) if _all(options, "-O", "--remote-name") else "-"
        _fetch(verb, url, headers, body, [*_all(options, "-o", "--output"), named][0])
    for text in _all(options, "-w", "--write-out"):
        print(text.replace("%{http_code}", "200").replace("\\n", "\n"), end="")


def _wget(arguments: list[str]) -> None:
    options, urls = _parse(arguments, _WGET_VALUES)
    bodies = [os.fsencode(text) for text in _all(options, "--post-data", "--body-data")]
    bodies += map(_read, _all(options, "--post-file", "--body-file"))
    method = [*_all(options, "--method"), "POST" if bodies else "GET"][0]
    for url in urls:
        named = str(Path(*_all(options, "-P", "--directory-prefix"), _file_name(url)))
        output = [*_all(options, "-O", "--output-document"), named][0]
        _fetch(method, url, _all(options, "--header"), bodies[0] if bodies else None, output)


def _nc(arguments: list[str]) -> None:
    options, operands = _parse(arguments, "-e --exec -c --sh-exec -p -w -q -s -i")
    if _all(options, "-l", "--listen"):
        port = [*_all(options, "-p"), *operands[-1:], "0"][0]
        peer = socket.create_server(("", int(port))).accept()[0]
    else:
        host, port = operands[:2]
        kind = socket.SOCK_DGRAM if _all(options, "-u") else socket.SOCK_STREAM
        peer = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, kind)
        peer.connect((host, int(port)))
    if _all(options, "-z"):
        return
    for command in _all(options, "-e", "--exec", "-c", "--sh-exec"):
        for number in (0, 1, 2):
            os.dup2(peer.fileno(), number)
        os.execvp("sh", ["sh", "-c", command])

    def upload() -> None:
        with suppress(OSError):
            while data := os.read(0, 8192):
                peer.sendall(data)
            peer.shutdown(socket.SHUT_WR)

    if peer.type == socket.SOCK_DGRAM:
        upload()
        return
    threading.Thread(target=upload, daemon=True).start()
    while data := peer.recv(65536):
        os.write(1, data)


def _lookup(arguments: list[str]) -> None:
    """Prints the bare answer, as `dig +short` does."""
    words = [word.rpartition("=")[2] for word in arguments]
    kinds = [_RECORD_TYPES[word.upper()] for word in words if word.upper() in _RECORD_TYPES]
    names = [word for word in arguments if "." in word and word[0] not in "-+@"]
    if not names:
        raise ValueError("no name to look up")
    labels = os.fsencode(names[0]).strip(b".").split(b".")
    query = struct.pack("!6H", 1, 0x100, 1, 0, 0, 0)
    query += b"".join(bytes([len(label)]) + label for label in labels)
    query += struct.pack("!BHH", 0, [*kinds, 1][0], 1)
    with socket.socket(type=socket.SOCK_DGRAM) as resolver:
        resolver.settimeout(2)
        resolver.connect((Path("/etc/resolv.conf").read_text().split()[1], 53))
        resolver.send(query)
        value = resolver.recv(4096)[len(query) + 12 :]
    if kinds[:1] == [_RECORD_TYPES["TXT"]]:
        print(f'"{value[1:].decode()}"')
    elif kinds[:1] == [_RECORD_TYPES["MX"]]:
        print(f"10 {names[0]}")
    elif value:
        print(socket.inet_ntoa(value))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[0]).name, sys.argv[1:]))
