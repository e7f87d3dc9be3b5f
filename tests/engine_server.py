"""A stand-in for Docker's Engine API, on a socket of its own.

It starts each container's command under bubblewrap, as the request describes it, with the host's
programs for an image. It applies no cgroup limit, seccomp profile or runtime.
"""

import io
import json
import os
import re
import shutil
import signal
import socket
import socketserver
import struct
import subprocess
import tarfile
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from skillhub.sandbox.bubblewrap_root import system_view
from skillhub.sandbox.docker.image import default_image

IMAGE_ID = "sha256:" + "5a" * 32
# From the Engine API's specification: each operation that is used, with its query parameters.
OPERATIONS = {
    ("GET", "/version"): "",
    ("GET", "/info"): "",
    ("GET", "/images/{name}/json"): "",
    ("POST", "/build"): "t q nocache rm forcerm pull buildargs",
    ("GET", "/containers/json"): "all limit size filters",
    ("POST", "/containers/create"): "name",
    ("POST", "/containers/{id}/attach"): "stream stdin stdout stderr",
    ("POST", "/containers/{id}/start"): "",
    ("DELETE", "/containers/{id}"): "v force link",
}
# The SDK still sends this one, which the API has dropped.
IGNORED = "trunc_cmd"
# And the type of each field that is used. An engine would ignore a misspelled one.
CONFIG = {
    **dict.fromkeys("Image User WorkingDir Hostname".split(), str),
    **dict.fromkeys("Tty AttachStdin AttachStdout AttachStderr OpenStdin StdinOnce".split(), bool),
    **dict.fromkeys("Entrypoint Cmd".split(), list),
    **dict.fromkeys("Healthcheck Labels HostConfig".split(), dict),
}
HOST_CONFIG = {
    **dict.fromkeys("NetworkMode IpcMode CgroupnsMode Runtime".split(), str),
    **dict.fromkeys("ReadonlyRootfs Init AutoRemove".split(), bool),
    **dict.fromkeys("Memory MemorySwap PidsLimit".split(), int),
    **dict.fromkeys("Dns DnsSearch ExtraHosts Mounts CapDrop CapAdd SecurityOpt".split(), list),
    **dict.fromkeys("Tmpfs LogConfig".split(), dict),
}


def need_containers():
    """The supervisor changes to another user, which takes root's range of them."""
    is_root = os.geteuid() == 0 and Path("/proc/self/uid_map").exists()
    if not (is_root and "4294967295" in Path("/proc/self/uid_map").read_text()):
        pytest.skip("the stand-in engine starts containers only as Linux's root")
    if not (shutil.which("bwrap") and shutil.which("strace")):
        pytest.skip("the stand-in engine needs bubblewrap and strace")


@dataclass
class Container:
    request: dict
    created: float = field(default_factory=time.time)
    process: subprocess.Popen = None
    started: threading.Event = field(default_factory=threading.Event)
    gone: threading.Event = field(default_factory=threading.Event)


class Engine(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, folder):
        super().__init__(f"{folder}/engine.sock", _Handler)
        self.folder, self.url = Path(folder), f"unix://{folder}/engine.sock"
        self.version = "1.47"
        self.info = {"OSType": "linux", "MemoryLimit": True, "PidsLimit": True}
        self.info |= {"Runtimes": {"runc": {}, "runsc": {}}, "SecurityOptions": ["name=cgroupns"]}
        self.images = {default_image(): {"Id": IMAGE_ID, "Config": {}}}
        # `calls` has each method, path, query and body. `refusals` has a message for a path.
        self.containers, self.calls, self.refusals = {}, [], {}
        self.dockerfile, self.build_error, self.command = None, "", None

    def bodies(self, path):
        return [body for _, called, _, body in self.calls if called == path]

    def remove(self, name):
        if container := self.containers.get(name):
            container.started.set()
            if container.process:
                if container.process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(container.process.pid, signal.SIGKILL)
                container.process.wait()
            self.containers.pop(name, None)
            container.gone.set()

    def start(self, name):
        request = self.containers[name].request
        host = request["HostConfig"]
        assert (host["NetworkMode"], host["CapDrop"]) == ("none", ["ALL"])
        view, variables = system_view()
        options = "--unshare-pid --unshare-net --unshare-ipc --unshare-uts --as-pid-1".split()
        options += ["--hostname", request["Hostname"], "--cap-drop", "ALL"]
        options += [word for cap in host["CapAdd"] for word in ("--cap-add", f"CAP_{cap}")]
        mounts = ["--proc", "/proc", "--dev", "/dev"]
        hosts = "".join("{1} {0}\n".format(*entry.split(":")) for entry in host["ExtraHosts"])
        files = {
            "hosts": f"127.0.0.1 localhost\n{hosts}",
            "resolv.conf": "".join(f"nameserver {address}\n" for address in host["Dns"]),
            "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
        }
        for file, text in files.items():
            (path := self.folder / f"{name}-{file}").write_text(text)
            path.chmod(0o644)
            mounts += ["--ro-bind", str(path), f"/etc/{file}"]
        for file in ("passwd", "group"):  # As in the Dockerfile.
            mounts += ["--symlink", f"/run/support/{file}", f"/etc/{file}"]
        for folder, settings in host["Tmpfs"].items():
            mounts += ["--size", re.search(r"size=(\d+)", settings)[1], "--tmpfs", folder]
        for mount in host["Mounts"]:
            bind = "--ro-bind" if mount.get("ReadOnly") else "--bind"
            mounts += [bind, mount["Source"], mount["Target"]]
        targets = [view[n + 2] for n, word in enumerate(view) if word in ("--ro-bind", "--symlink")]
        for folder in sorted({str(p) for t in (*targets, *host["Tmpfs"]) for p in Path(t).parents}):
            options += ["--dir", folder]
        options += [*view, *mounts, *["--remount-ro", "/"] * host["ReadonlyRootfs"]]
        command = self.command or [*request["Entrypoint"], *request["Cmd"]]
        self.containers[name].process = subprocess.Popen(
            [shutil.which("bwrap"), *options, "--chdir", request["WorkingDir"], *command],
            env={"PATH": "/usr/local/bin:/usr/bin:/bin", **variables},
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            start_new_session=True,
        )
        self.containers[name].started.set()


@contextmanager
def running_engine():
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, Engine(folder) as engine:
        threading.Thread(target=engine.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield engine
        finally:
            engine.shutdown()
            for name in list(engine.containers):
                engine.remove(name)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def serve(self):
        url = urlsplit(self.path)
        path, self.query = re.sub(r"^/v[\d.]+", "", unquote(url.path)), dict(parse_qsl(url.query))
        self.query.pop(IGNORED, None)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        for (method, route), parameters in OPERATIONS.items():
            found = re.fullmatch(re.sub(r"\{\w+}", "(.+)", route), path)
            if found and method == self.command:
                if self.body and self.headers["Content-Type"] == "application/json":
                    self.body = json.loads(self.body)
                self.server.calls.append((method, route, self.query, self.body))
                if unknown := {*self.query} - {*parameters.split()}:
                    return self.reply(400, {"message": f"unknown parameters: {unknown}"})
                if route in self.server.refusals:
                    return self.reply(500, {"message": self.server.refusals[route]})
                if "{id}" in route and found[1] not in self.server.containers:
                    return self.reply(404, {"message": f"No such container: {found[1]}"})
                return getattr(self, "_".join(re.findall(r"/(\w+)", route)))(*found.groups())
        return self.reply(404, {"message": "page not found"})

    do_GET = do_POST = do_DELETE = serve

    def reply(self, status, document=None):
        body = b"" if document is None else json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if body:  # After the headers of an empty reply, the client may be gone.
            self.wfile.write(body)

    def version(self):
        self.reply(200, {"ApiVersion": self.server.version})

    def info(self):
        self.reply(200, self.server.info)

    def images_json(self, name):
        image = self.server.images.get(name)
        self.reply(200 if image else 404, image or {"message": f"No such image: {name}"})

    def build(self):
        with tarfile.open(fileobj=io.BytesIO(self.body)) as context:
            self.server.dockerfile = context.extractfile("Dockerfile").read()
        messages = [{"stream": "Step 1/4\n"}]
        if self.server.build_error:
            messages.append({"errorDetail": {"message": self.server.build_error}})
        else:
            self.server.images[self.query["t"]] = {"Id": IMAGE_ID, "Config": {}}
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in (*(json.dumps(message).encode() + b"\n" for message in messages), b""):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def containers_json(self):
        filters = json.loads(self.query["filters"])
        found = [
            {"Id": name, "Created": int(one.created)}
            for name, one in list(self.server.containers.items())
            if {*filters["label"]} <= {*one.request.get("Labels", ())}
            and ("running" if one.process else "created") in filters["status"]
        ]
        self.reply(200, found)

    def containers_create(self):
        for fields, types in ((self.body, CONFIG), (self.body["HostConfig"], HOST_CONFIG)):
            if wrong := [key for key, value in fields.items() if type(value) is not types.get(key)]:
                return self.reply(400, {"message": f"not in the specification: {wrong}"})
        name = os.urandom(32).hex()
        self.server.containers[name] = Container(self.body)
        return self.reply(201, {"Id": name, "Warnings": []})

    def containers_start(self, name):
        self.server.start(name)
        self.reply(204)

    def containers(self, name):
        if self.server.containers[name].process and self.query["force"] != "True":
            return self.reply(409, {"message": "container is running"})
        self.server.remove(name)
        return self.reply(204)

    def containers_attach(self, name):
        container, self.close_connection = self.server.containers[name], True
        self.send_response(101, "UPGRADED")
        self.send_header("Content-Type", "application/vnd.docker.multiplexed-stream")
        self.send_header("Connection", "Upgrade")
        self.send_header("Upgrade", "tcp")
        self.end_headers()
        container.started.wait()
        if not (process := container.process):
            return
        turn = threading.Lock()

        def feed():
            with suppress(OSError, ValueError):
                while data := self.connection.recv(1 << 16):
                    process.stdin.write(data)
                    process.stdin.flush()
            if container.request["StdinOnce"]:
                with suppress(OSError):
                    process.stdin.close()

        def frame(number, pipe):
            with pipe:
                while data := pipe.read1(32 << 10):
                    framed = struct.pack(">BxxxI", number, len(data)) + data
                    with turn, suppress(OSError):
                        # A header may arrive in pieces.
                        self.connection.sendall(framed[:3])
                        self.connection.sendall(framed[3:])

        threading.Thread(target=feed, daemon=True).start()
        (errors := threading.Thread(target=frame, args=(2, process.stderr), daemon=True)).start()
        frame(1, process.stdout)
        errors.join()
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)
        if container.request["HostConfig"]["AutoRemove"]:
            self.server.remove(name)

    def log_message(self, *arguments):
        pass
