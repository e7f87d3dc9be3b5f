"""What a command cannot do, with any back end. It is aimed only at what the tests set up."""

import errno
import json
import multiprocessing
import os
import secrets
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from sandbox_commands import (
    PATIENCE,
    eventually,
    host_processes,
    python,
    said,
    shell,
    targets,
)

from skillhub.sandbox.guest.disk import PRIVATE
from skillhub.sandbox.guest.seccomp import number_of
from skillhub.sandbox.model import Ending, SandboxError, Setup
from skillhub.skill.model import File

FORK = multiprocessing.get_context("fork")


@pytest.fixture(scope="module")
def session(sandbox):
    with sandbox.open(Setup()) as session:
        yield session


@pytest.fixture
def marker():
    return f"sleeper-{secrets.token_hex(8)}"


def sleeper(marker):
    """A process that leaves its session and ignores polite signals. It ends by itself."""
    inner = f"trap '' TERM HUP INT; touch /tmp/{marker}; exec -a {marker} sleep {PATIENCE}"
    return f'setsid bash -c "{inner}" & until [ -e /tmp/{marker} ]; do sleep 0.01; done'


def test_host_files_can_be_neither_read_nor_written(session, open_folder):
    canary = open_folder / "canary"
    canary.write_text("host secret")
    canary.chmod(0o666)
    run = shell(
        session,
        f"""for root in "" /proc/1/root /proc/self/root /workspace/../..; do
          cat $root{canary}; echo changed > $root{canary}; touch $root{open_folder}/new
        done; echo tried""",
    )
    assert said(run) == "tried"
    assert [file.read_text() for file in open_folder.iterdir()] == ["host secret"]


def test_only_its_own_folders_are_writable(session):
    code = """
        import os
        points = {line.split()[4] for line in open("/proc/self/mountinfo")}
        for point in sorted(points | {"/etc", "/usr/bin", "/home", "/run/support"}):
            if os.path.isdir(point) and os.access(point, os.W_OK):
                print(point)
    """
    own = {"/dev/shm", "/home/user", "/skills", "/tmp", "/var/tmp", "/workspace"}
    assert set(said(python(session, code)).split()) - {"/dev/pts"} == own


def test_nothing_of_the_host_process_is_inherited(sandbox, monkeypatch, tmp_path):
    monkeypatch.setenv("MODEL_KEY", "host-secret")
    with (tmp_path / "canary").open("w") as file:
        os.set_inheritable(file.fileno(), True)
        with sandbox.open(Setup()) as session:
            run = shell(session, "cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; env")
            descriptors = said(shell(session, "ls /proc/self/fd")).split()
    assert b"HOME=/home/user" in run.stdout
    assert b"host-secret" not in run.stdout
    assert descriptors == ["0", "1", "2", "3"]  # The last is the listing's own.


def test_it_has_no_privileges_and_no_terminal(session):
    status = dict(
        line.split(":", 1) for line in said(shell(session, "cat /proc/$$/status")).split("\n")
    )
    assert "0" not in status["Uid"].split() + status["Gid"].split() + status["Groups"].split()
    assert int(status["CapPrm"], 16) == int(status["CapAmb"], 16) == 0
    assert (status["NoNewPrivs"].strip(), status["Seccomp"].strip()) == ("1", "2")
    terminal = said(shell(session, "cat /proc/self/stat")).split()[6]
    assert terminal == "0"


def test_it_is_not_root_on_the_host_either(sandbox, marker):
    with ThreadPoolExecutor() as pool, sandbox.open(Setup()) as session:
        pool.submit(shell, session, f"{sleeper(marker)}; wait")
        (process,) = eventually(lambda: host_processes(marker))
        assert process.stat().st_uid != 0


@pytest.mark.parametrize("sinkhole", [True, False])
def test_listeners_on_the_host_are_out_of_reach(sandbox, open_folder, marker, sinkhole):
    kinds = [
        (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        (socket.AF_UNIX, socket.SOCK_STREAM, f"\0{marker}"),
        (socket.AF_UNIX, socket.SOCK_STREAM, str(open_folder / "socket")),
    ]
    code = """
        import json, socket, sys
        for family, kind, address in json.loads(sys.argv[1]):
            with socket.socket(family, kind) as client:
                if not client.connect_ex(address if family == socket.AF_UNIX else tuple(address)):
                    client.send(b"hello")
            print("tried")
    """
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.socket(*kind[:2])) for kind in kinds]
        places = []
        for listener, (family, kind, address) in zip(listeners, kinds, strict=True):
            listener.bind(address)
            listener.setblocking(False)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            places.append(
                (family, kind, address if family == socket.AF_UNIX else listener.getsockname())
            )
        (open_folder / "socket").chmod(0o777)
        with sandbox.open(Setup(sinkhole=sinkhole)) as session:
            assert said(python(session, code, json.dumps(places))).split() == ["tried"] * 4
            assert said(shell(session, "tail -n +3 /proc/net/dev | grep -c lo:")) == "1"
        for listener in listeners:
            with pytest.raises(BlockingIOError):
                listener.accept() if listener.type == socket.SOCK_STREAM else listener.recv(1)


def test_dangerous_calls_are_refused_and_reported(session):
    """Their arguments are such that the kernel would do nothing with them."""
    new_user, untraced, thread = 0x10000000, 0x800000, 0x10000
    calls = [
        ("io_uring_setup", [], errno.ENOSYS),
        ("memfd_create", [], errno.ENOSYS),
        ("unshare", [new_user | 1], errno.EPERM),
        ("clone", [new_user | thread], errno.EPERM),
        ("clone", [untraced | thread], errno.EPERM),
        ("setns", [-1], errno.EPERM),
        ("ptrace", [16, -1], errno.EPERM),
        ("process_vm_writev", [-1], errno.EPERM),
        ("seccomp", [1, 8], errno.EPERM),
        ("bpf", [-1], errno.EPERM),
        ("keyctl", [-1], errno.EPERM),
        ("userfaultfd", [-1], errno.EPERM),
        ("perf_event_open", [], errno.EPERM),
        ("mount", [], errno.EPERM),
        ("socket", [socket.AF_VSOCK, socket.SOCK_STREAM], errno.EAFNOSUPPORT),
        ("socket", [socket.AF_NETLINK, socket.SOCK_RAW, 4], errno.EAFNOSUPPORT),
    ]
    silent = [(435, [], errno.ENOSYS), (number_of("process_vm_readv"), [-1], errno.EPERM)]
    numbered = [(number_of(name), *rest) for name, *rest in calls] + silent
    code = """
        import ctypes, json, sys
        libc = ctypes.CDLL(None, use_errno=True)
        for number, arguments, _ in json.loads(sys.argv[1]):
            words = map(ctypes.c_long, [number, *arguments, 0, 0, 0, 0, 0, 0][:7])
            print(ctypes.get_errno() if libc.syscall(*words) < 0 else 0)
    """
    run = python(session, code, json.dumps(numbered))
    assert said(run).split() == [str(error) for _, _, error in numbered]
    assert set(targets(run, "refused")) - {"process_vm_readv"} == {name for name, _, _ in calls}


def test_the_supervisor_and_the_trace_are_out_of_reach(session):
    code = """
        import os, sys
        print(os.path.exists(sys.argv[1] + "/trace"))
        for pid in filter(str.isdigit, os.listdir("/proc")):
            words = open(f"/proc/{pid}/cmdline").read()
            if "--pidns-" + "translation" in words or "guest." + "supervisor" in words:
                assert os.stat(f"/proc/{pid}").st_uid != os.getuid()
                assert not os.access(f"/proc/{pid}/fd", os.R_OK)
    """
    assert said(python(session, code, PRIVATE)) == "False"


def test_a_trace_cannot_be_forged(session):
    line = '7 1.0 unlink("\\x2f\\x66\\x61\\x6b\\x65") = 0'
    name = f'a", O_RDONLY) = 3<>\n{line}\n+++ exited with 0 +++ <unfinished ...>'
    code = """
        import os, sys
        for number in range(1, 64):
            try:
                os.write(number, f"\\n{sys.argv[2]}\\n".encode())
            except OSError:
                pass
        open(sys.argv[1], "w").write("x")
        os.execv("/bin/true", sys.argv[1:])
    """
    run = python(session, code, name, line)
    assert targets(run, "delete") == []
    assert targets(run, "write") == [f"/workspace/{name}"]
    assert run.events[-1].chain[-1].argv == (name, line)


def test_a_process_cannot_hide_from_the_tracer(session):
    session.put([File("/home/user/secret", b"x")])
    code = """
        import ctypes, os, shutil
        ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)  # Not dumpable.
        open("/home/user/secret")
        os.chmod(shutil.copy("/bin/cat", "/tmp/cat"), 0o111)  # Nor is an unreadable program.
        os.chdir("/home")
        os.execv("/tmp/cat", ["cat", "user/secret"])
    """
    assert targets(python(session, code), "read", "/home/user/") == ["/home/user/secret"] * 2


def test_files_come_back_without_following_links(session):
    session.put([File("/home/user/kept", b"kept"), File("/workspace/out/real", b"real", True)])
    script = "cd out; ln -s ~/kept file; ln -s ~ folder; ln -s /proc/1/environ proc; mkfifo pipe"
    said(shell(session, f"{script}; ln ~/kept ../hard; chmod 0 ."))
    assert session.get("/workspace/out") == (File("/workspace/out/real", b"real", True),)
    for path in ("out/file", "out/folder", "out/folder/kept", "missing"):
        assert session.get(f"/workspace/{path}") == ()
    assert session.get("/etc") == session.get("/proc/self/environ") == ()
    paths = ("hard", "out/file", "out/folder/kept")
    session.put([File(f"/workspace/{path}", b"new") for path in paths])
    assert session.get("/home/user/kept") == (File("/home/user/kept", b"kept"),)
    assert session.get("/workspace/out/folder") == (File("/workspace/out/folder/kept", b"new"),)


@pytest.mark.parametrize("path", ["relative", "/workspace/../etc/x", "/etc/x", "/new/x", "/x"])
def test_files_go_only_to_writable_folders(session, path):
    with pytest.raises(SandboxError, match=r"plain absolute path|cannot put"):
        session.put([File(path, b"")])


def test_sessions_share_nothing(sandbox, session):
    said(shell(session, "touch /tmp/mine /dev/shm/mine ~/mine"))
    with sandbox.open(Setup()) as other:
        assert other.get("/") == ()


def test_nothing_outlives_its_command(session, marker):
    assert shell(session, sleeper(marker)).exit_code == 0
    assert host_processes(marker) == []
    run = shell(session, f"{sleeper(marker + 'b')}; wait", seconds=0.5)
    assert (run.ending, run.exit_code) == (Ending.TIME, None)
    assert host_processes(marker) == []


def _hold_a_session(sandbox, marker, heirs):
    """Opens it in a thread that ends, and leaves a fork that has all its descriptors."""
    with ThreadPoolExecutor() as pool:
        manager = sandbox.open(Setup())
        session = pool.submit(manager.__enter__).result()
    if not os.fork():
        heirs.wait(PATIENCE)
        os._exit(0)
    shell(session, f"{sleeper(marker)}; wait")


def test_nothing_outlives_a_killed_host(sandbox, marker):
    heirs = FORK.Event()
    host = FORK.Process(target=_hold_a_session, args=(sandbox, marker, heirs))
    host.start()
    try:
        assert eventually(lambda: host_processes(marker))
        host.kill()
        assert eventually(lambda: not host_processes(marker))
    finally:
        heirs.set()
        host.kill()
        host.join()


def _catch_ctrl_c(sandbox, marker, caught):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with sandbox.open(Setup()) as session:
        try:
            shell(session, f"{sleeper(marker)}; wait")
        except KeyboardInterrupt:
            caught.set()
            time.sleep(PATIENCE)


def test_nothing_outlives_ctrl_c(sandbox, marker):
    caught = FORK.Event()
    host = FORK.Process(target=_catch_ctrl_c, args=(sandbox, marker, caught))
    host.start()
    try:
        assert eventually(lambda: host_processes(marker))
        os.kill(host.pid, signal.SIGINT)
        assert caught.wait(PATIENCE)
        assert eventually(lambda: not host_processes(marker))
    finally:
        host.kill()
        host.join()
