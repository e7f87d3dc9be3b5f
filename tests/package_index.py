"""A wheel index and an npm registry on loopback, with packages that the tests make up."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from builders import tarred, zipped


def wheel(name, version, files=None, requires=(), tag="py3-none-any", scripts=""):
    info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = {
        **(files or {f"{name}.py": f"VERSION = {version!r}\n"}),
        f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {line}\n" for line in requires),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{scripts}\n",
    }
    record = "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))
    return f"{name}-{version}-{tag}.whl", zipped({**files, f"{info}/RECORD": record})


class Index(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.asked, self._packuments = {}, [], {}
        # Called with each path before it is served.
        self.before = lambda path: None
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that was killed is no error here."""

    @property
    def settings(self):
        """An operator's configuration that names this index, and no other."""
        return {
            "PIP_CONFIG_FILE": "/dev/null",
            "PIP_INDEX_URL": f"{self.url}/simple",
            "PIP_RETRIES": "0",
            "npm_config_registry": f"{self.url}/npm/",
            "npm_config_userconfig": "/nonexistent/user",
            "npm_config_globalconfig": "/nonexistent/global",
            "npm_config_fetch_retries": "0",
            "no_proxy": "127.0.0.1",
        }

    def add_file(self, project, filename, data):
        self.pages[f"/files/{filename}"] = data
        page = f"/simple/{project}/"
        link = f'<a href="/files/{filename}">{filename}</a>'.encode()
        self.pages[page] = self.pages.get(page, b"<!DOCTYPE html>") + link

    def add_wheel(self, name, version="1.0", **parts):
        self.add_file(name, *wheel(name, version, **parts))

    def add_npm(self, name, version="1.0.0", files=None, **fields):
        manifest = {"name": name, "version": version, **fields}
        files = {
            "index.js": f"module.exports = '{name} {version}'",
            "package.json": json.dumps(manifest),
            **(files or {}),
        }
        data = tarred({f"package/{path}": content for path, content in files.items()})
        path = f"/npm/{name}/-/{version}.tgz"
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(data).digest()).decode()
        dist = {"tarball": self.url + path, "integrity": integrity}
        packument = self._packuments.setdefault(name, {"name": name, "versions": {}})
        packument["versions"][version] = {**manifest, "_id": f"{name}@{version}", "dist": dist}
        packument["dist-tags"] = {"latest": version}
        self.pages |= {path: data, f"/npm/{name}": json.dumps(packument).encode()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path)
        self.server.asked.append(path)
        self.server.before(path)
        body = self.server.pages.get(path)
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", "text/html" if path.endswith("/") else "application/json")
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *arguments):
        pass
