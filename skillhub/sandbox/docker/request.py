"""What the engine is asked to make. It names each setting that a daemon or image could loosen."""

from __future__ import annotations

import posixpath
from typing import Any

from skillhub.sandbox import authority, layout
from skillhub.sandbox.boot import PYTHON_OPTIONS
from skillhub.sandbox.guest.sinkhole_routes import RESOLVER
from skillhub.sandbox.model import HOME, USER, Setup
from skillhub.skill.limits import MIB
from skillhub.skill.model import File

LABEL = "skillhub.sandbox"
# The supervisor's alone: to hand files and processes to the commands' user, to trace and end
# them, and for the sinkhole's routes and ports.
_CAPABILITIES = (
    "CHOWN DAC_OVERRIDE FOWNER KILL NET_ADMIN NET_BIND_SERVICE SETGID SETUID SYS_PTRACE".split()
)
# The supervisor stops a command at its quota and says why. The engine's limits stand behind that.
_SPARE_MEMORY, _SPARE_TASKS = 512 * MIB, 128
_PAGE = 4096


def _certificates() -> list[File]:
    """The engine makes resolv.conf and hosts itself."""
    return [file for file in authority.network_files() if file.path.count("/") > 2]


def system_files(uid: int) -> tuple[File, ...]:
    texts = {
        "passwd": f"root:x:0:0:root:/root:/bin/bash\n{USER}:x:{uid}:{uid}::{HOME}:/bin/bash\n",
        "group": f"root:x:0:\n{USER}:x:{uid}:\n",
    }
    accounts = (File(f"{layout.SUPPORT}/{name}", text.encode()) for name, text in texts.items())
    return (*accounts, *_certificates())


def container_request(setup: Setup, image: str, runtime: str | None) -> dict[str, Any]:
    quota = setup.quota
    # Files in a tmpfs count as memory.
    memory = quota.memory + quota.disk + _SPARE_MEMORY
    folders = (
        (setup.environment.python, layout.PYTHON_PACKAGES),
        (setup.environment.node, layout.NODE_MODULES),
    )
    host = {
        "NetworkMode": "none",
        "Dns": [RESOLVER],
        "DnsSearch": ["."],
        "ExtraHosts": [f"{authority.HOSTNAME}:127.0.1.1"],
        "ReadonlyRootfs": True,
        "Tmpfs": _tmpfs(setup),
        "Mounts": [
            {"Type": "bind", "Source": str(source.absolute()), "Target": target, "ReadOnly": True}
            for source, target in folders
            if source and source.is_dir()
        ],
        "CapDrop": ["ALL"],
        "CapAdd": _CAPABILITIES,
        "SecurityOpt": ["no-new-privileges"],
        "IpcMode": "private",
        "CgroupnsMode": "private",
        "Memory": memory,
        "MemorySwap": memory,
        "PidsLimit": quota.processes + _SPARE_TASKS,
        # The supervisor has to be the first process.
        "Init": False,
        # Or all that it sends would be kept on the engine's disk.
        "LogConfig": {"Type": "none"},
        "AutoRemove": True,
    }
    return {
        "Image": image,
        "Entrypoint": ["python3"],
        "Cmd": list(PYTHON_OPTIONS),
        "User": "0:0",
        "WorkingDir": "/",
        "Hostname": authority.HOSTNAME,
        "Healthcheck": {"Test": ["NONE"]},
        "Labels": {LABEL: "1"},
        "Tty": False,
        "AttachStdin": True,
        "AttachStdout": True,
        "AttachStderr": True,
        "OpenStdin": True,
        # When this process dies, the supervisor's input ends, and with it the container.
        "StdinOnce": True,
        "HostConfig": host | ({"Runtime": runtime} if runtime else {}),
    }


def _tmpfs(setup: Setup) -> dict[str, str]:
    """Each writable folder may take the whole quota. The supervisor watches their sum."""
    pages = max(1, setup.quota.disk // _PAGE)  # A size of 0 means no limit.
    size, inodes = pages * _PAGE, max(256, pages)
    # Docker's default is noexec.
    common = "rw,exec,nosuid,nodev,mode=755"
    # These stay root's. Docker's own /dev/mqueue is open to every user.
    own = (
        layout.SUPPORT,
        "/dev/mqueue",
        *(posixpath.dirname(file.path) for file in _certificates()),
    )
    return {
        **dict.fromkeys(own, f"{common},size={4 * MIB}"),
        **dict.fromkeys(layout.writable_folders(setup), f"{common},size={size},nr_inodes={inodes}"),
    }
