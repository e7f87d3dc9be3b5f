"""A server on loopback that plays a site, a service, a proxy or a git host, and counts visits."""

import json
import os
import select
import socket
import subprocess
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from builders import as_bytes

from skillhub.crawl.model import Incomplete, SourceError
from skillhub.crawl.sources import open_source
from skillhub.skill.load import load


@dataclass
class Answer:
    # Bytes, text, what JSON can hold, or an iterator of chunks.
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(url, status=302):
    return Answer(status=status, headers={"Location": url})


def in_turn(*answers):
    """The last one stays."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        self.route, self.query = parts.path, dict(parse_qsl(parts.query))
        self.server.requests.append(self)
        answer = self.server.routes.get(self.route) or self.git_answer()
        answer = answer(self) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = json.dumps(answer.body) if isinstance(answer.body, dict | list) else answer.body
        body, headers = as_bytes(body), {"Date": self.date_time_string(), **answer.headers}
        if isinstance(body, bytes):
            headers, body = {"Content-Length": len(body), **headers}, [body]
        self.send_response_only(answer.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            for chunk in body if self.command != "HEAD" else ():
                self.wfile.write(chunk)

    do_HEAD = do_POST = do_GET

    def do_CONNECT(self):
        self.server.requests.append(self)
        with socket.create_connection(self.server.tunnel) as other, suppress(OSError):
            self.send_response_only(200)
            self.end_headers()
            peers = {other: self.connection, self.connection: other}
            while data := (ready := select.select(peers, [], [])[0][0]).recv(1 << 16):
                peers[ready].sendall(data)

    def git_answer(self):
        if not self.route.endswith(("/info/refs", "/git-upload-pack")):
            return Answer("Not found", 404)
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": self.route.replace(".git/", "/"),
            "QUERY_STRING": urlsplit(self.path).query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        self.sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        done = subprocess.run(
            ["git", "http-backend"], env=variables, input=self.sent, capture_output=True
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Answer(body, int(headers.pop("Status", "200")[:3]), headers)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, repositories, host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.repositories, self.routes, self.requests, self.connections = repositories, {}, [], 0
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()

    @property
    def tokens(self):
        return {request.headers.get("Authorization") for request in self.requests}

    @property
    def fetches(self):
        return sum(b"command=fetch" in getattr(request, "sent", b"") for request in self.requests)


class Crawled:
    """All that a source gives, by each package's key."""

    def __init__(self, spec, settings, fetch=True):
        self.source = open_source(str(spec), settings)
        self.packages, self.fetched, self.errors, self.incomplete = {}, {}, {}, []
        self.skills, self.marks = {}, {}
        with ExitStack() as listing:
            for item in self.source.packages(listing):
                if isinstance(item, Incomplete):
                    self.incomplete.append(item.reason)
                    continue
                assert item.key not in self.packages
                self.packages[item.key] = item
                if fetch:
                    self._fetch(item, settings.limits)

    def _fetch(self, package, limits):
        with ExitStack() as cleanup:
            try:
                self.fetched[package.key] = fetched = package.fetch(cleanup)
            except SourceError as error:
                self.errors[package.key] = error
                return
            for found in fetched.found:
                skill = load(found.candidate, limits)
                name = "plugin" if found.candidate.is_plugin else skill.name
                self.skills[name], self.marks[name] = skill, found.mark

    @property
    def package(self):
        (only,) = self.packages.values()
        return only

    @property
    def paths(self):
        return [f.candidate.path for fetched in self.fetched.values() for f in fetched.found]

    @property
    def error(self):
        (only,) = self.errors.values()
        return only
