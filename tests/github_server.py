"""A loopback stand-in for the parts of GitHub's REST API that the Action calls."""

import base64
import gzip
import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

REPOSITORY = "example/registry"
TOKEN = "token-for-the-tests"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
_REFUSED = 403, {"message": "Resource not accessible by integration"}
_COMMENT_CHARACTERS = 65_536


class GitHub:
    def __init__(self):
        self.pulls = {}
        # The pull requests that brought in a commit, by its hash.
        self.merged = {}
        self.comments = []
        self.uploads = []
        self.read_only = False
        # Called once each, before a pull request is read: what happens meanwhile on the forge.
        self.meanwhile = []
        self._server = HTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def add_comment(self, number, user, body):
        comment = {"id": len(self.comments) + 1, "number": number, "user": user, "body": body}
        self.comments.append(comment)
        return comment

    def answer(self, method, url, body):
        route = f"{method} {url.path.removeprefix(f'/repos/{REPOSITORY}')}"
        number = int(next(iter(re.findall(r"\d+", route)), 0))
        if route == "GET /user" or (method != "GET" and self.read_only):
            return _REFUSED
        if len(body.get("body", "")) > _COMMENT_CHARACTERS:
            return 422, {"message": "Validation Failed"}
        if route == f"GET /pulls/{number}":
            if self.meanwhile:
                self.meanwhile.pop(0)()
            return 200, self.pulls[number]
        if commit := re.fullmatch(r"GET /commits/(\w+)/pulls", route):
            return 200, self.merged.get(commit[1], [])
        if route == f"GET /issues/{number}/comments":
            query = {name: int(values[0]) for name, values in parse_qs(url.query).items()}
            size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
            comments = [comment for comment in self.comments if comment["number"] == number]
            return 200, comments[(page - 1) * size : page * size]
        if route == f"POST /issues/{number}/comments":
            return 201, self.add_comment(number, BOT, body["body"])
        if route == f"PATCH /issues/comments/{number}":
            self.comments[number - 1]["body"] = body["body"]
            return 200, self.comments[number - 1]
        if route == "POST /code-scanning/sarifs":
            sarif = json.loads(gzip.decompress(base64.b64decode(body["sarif"])))
            self.uploads.append({**body, "sarif": sarif})
            return 202, {"id": "1"}
        return 404, {"message": "Not Found"}


class _Handler(BaseHTTPRequestHandler):
    def _respond(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, reply = 401, {"message": "Bad credentials"}
        if self.headers["Authorization"] == f"Bearer {TOKEN}":
            status, reply = self.server.github.answer(self.command, urlsplit(self.path), body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = _respond

    def log_message(self, *arguments):
        pass
