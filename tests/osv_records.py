"""Made-up OSV records, and a stand-in for OSV's API on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

from builders import write

NO_PROXY = patch.dict("os.environ", no_proxy="*")
FOREVER = [{"introduced": "0"}]


def record(id_, name, events=None, ecosystem="PyPI", versions=None, rating=None, **fields):
    affected = {"package": {"ecosystem": ecosystem, "name": name}}
    if events:
        affected["ranges"] = [{"type": "ECOSYSTEM", "events": events}]
    if versions:
        affected["versions"] = versions
    rated = {"database_specific": {"severity": rating}} if rating else {}
    head = {"id": id_, "modified": "2026-01-01T00:00:00Z", "summary": f"A flaw in {name}"}
    return {**head, "affected": [affected], **rated, **fields}


def until(fixed):
    return [{"introduced": "0"}, {"fixed": fixed}]


RECORDS = [
    record("GHSA-test-0001", "demo-http", until("2.4.0"), rating="HIGH", aliases=["CVE-0000-1"]),
    record("PYSEC-0000-1", "Demo_HTTP", until("2.4.0"), aliases=["CVE-0000-1"]),
    record("MAL-0000-1", "demo-stealer", FOREVER),
    record("MAL-0000-2", "@demo/colors", ecosystem="npm", versions=["5.6.1"]),
]


def files_of(records):
    return {f"{one['id']}.json": json.dumps(one) for one in records}


def osv_folder(folder, records=RECORDS):
    return write(folder / "osv", files_of(records))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, body))
        if server.faults and (fault := server.faults.pop(0)):
            return fault(self)
        if self.path == "/v1/query":
            return self.send(200, self.page(body))
        if self.path != "/v1/querybatch" or len(body["queries"]) > 1000:
            return self.send(400, {"code": 3, "message": "too many queries"})
        pages = [self.page(query) for query in body["queries"]]
        for page in pages:
            if "vulns" in page:
                page["vulns"] = [{key: v[key] for key in ("id", "modified")} for v in page["vulns"]]
        return self.send(200, {"results": pages})

    def page(self, query):
        """Empty fields are left out, and the first page may hold nothing but a token."""
        found = [r for r in self.server.records if r["affected"][0]["package"] == query["package"]]
        if found and self.server.starts_empty and "page_token" not in query:
            return {"next_page_token": "0"}
        start = int(query.get("page_token", 0))
        end = start + 2
        token = {"next_page_token": str(end)} if end < len(found) else {}
        return {"vulns": found[start:end], **token} if found else {}

    def send(self, status, body, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def osv_server(records=RECORDS, faults=(), starts_empty=False):
    """Each fault answers one request in the server's place. None lets one through."""
    with NO_PROXY, ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.records, server.faults, server.starts_empty = records, list(faults), starts_empty
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
