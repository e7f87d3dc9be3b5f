"""Each command asks for a fixed amount, a little past a small quota."""

import pytest
from sandbox_commands import PATIENCE, python, said, shell, targets

from skillhub.sandbox.model import Ending, Quota, SandboxError, Setup
from skillhub.skill.model import File

MB = 1 << 20
QUOTA = Quota(memory=96 * MB, processes=24, disk=2 * MB, output=10_000, events=100)


@pytest.fixture(scope="module")
def _session(sandbox):
    with sandbox.open(Setup(quota=QUOTA)) as session:
        yield session


@pytest.fixture
def session(_session):
    yield _session
    clear = "rm -rf /workspace/* /tmp/* /dev/shm/* ~/*; echo usable > f; cat f; rm f"
    assert said(shell(_session, clear)) == "usable"


def stopped_at(run):
    assert run.exit_code is None, run
    return run.ending


@pytest.mark.parametrize("memory", ["b'x' * size", "mmap.mmap(-1, size); kept.write(b'x' * size)"])
def test_memory_counts_for_all_processes_together(session, memory):
    code = f"""
        import mmap, os, time
        os.fork(), os.fork()
        size = 32 << 20
        kept = {memory}
        time.sleep({PATIENCE})
    """
    assert stopped_at(python(session, code)) == Ending.MEMORY


def test_memory_counts_after_the_first_thread_has_left(session):
    code = f"""
        import ctypes, threading, time
        def hold():
            time.sleep(0.1)
            kept = b"x" * (128 << 20)
            time.sleep({PATIENCE})
        threading.Thread(target=hold).start()
        ctypes.CDLL(None).pthread_exit(0)
    """
    assert stopped_at(python(session, code)) == Ending.MEMORY


def test_memory_that_is_shared_or_only_reserved_is_not_counted_twice(session):
    code = """
        import os, time
        kept = b"x" * (40 << 20)
        os.fork(), os.fork()
        time.sleep(0.2)
    """
    assert python(session, code).exit_code == 0
    assert said(shell(session, "node -p 'new WebAssembly.Memory({initial: 1}) && 42'")) == "42"


@pytest.mark.parametrize("start", ["os.fork() or hold()", "threading.Thread(target=hold).start()"])
def test_processes_and_threads(session, start):
    code = f"""
        import os, threading, time
        def hold():
            time.sleep({PATIENCE}), os._exit(0)
        try:
            for _ in range(40):
                {start}
        finally:
            hold()
    """
    assert stopped_at(python(session, code)) == Ending.PROCESSES


def test_the_kernel_also_caps_processes(session):
    assert int(said(shell(session, "ulimit -Hu"))) < QUOTA.processes + 100


def test_disk_counts_for_all_folders_together(session):
    script = "for d in /tmp /dev/shm ~ .; do head -c 700000 /dev/zero > $d/f; done"
    assert stopped_at(shell(session, script)) == Ending.DISK


def test_empty_files_count_too(session):
    assert stopped_at(shell(session, "touch f{1..700}")) == Ending.DISK


def test_more_than_the_disk_can_be_neither_put_nor_got(session):
    said(shell(session, "truncate -s 1500000 a b"))
    with pytest.raises(SandboxError, match="larger than the disk quota"):
        session.get("/workspace")
    with pytest.raises(SandboxError, match=r"No space left.*/workspace/big"):
        session.put([File("/workspace/big", bytes(3 * MB))])


@pytest.mark.parametrize("redirect", ["", ">&2"])
def test_output(session, redirect):
    run = shell(session, f"head -c 10001 /dev/zero {redirect}")
    assert stopped_at(run) == Ending.OUTPUT
    assert len(run.stdout + run.stderr) == QUOTA.output
    assert shell(session, f"head -c 10000 /dev/zero {redirect}").exit_code == 0


def test_a_flood_of_events_pushes_out_only_its_like(session):
    session.put([File("/home/user/key", b"secret")])
    code = """
        import os
        def flood(folder):
            for number in range(200):
                try:
                    open(f"{folder}/{number}")
                except OSError:
                    open(f"/tmp/{number}", "w")
        flood("/workspace"), flood("/home/user")
        open("/home/user/key"), open("/home/user/.bashrc", "a"), os.system("id")
        flood("/home/user/more")
    """
    run = python(session, code)
    assert run.overflowed
    assert len(run.events) == QUOTA.events
    assert targets(run, "read", "/home/user/key") and targets(run, "write", "/home/user/.bashrc")
    assert "/usr/bin/id" in targets(run, "run")
    assert targets(run, "read", "/workspace") == []


def test_repeats_are_merged(session):
    run = python(session, "for _ in range(300): open('/etc/hosts')")
    assert not run.overflowed
    assert targets(run, "read", "/etc/hosts") == ["/etc/hosts"]


def test_as_much_as_a_python_environment_writes_is_no_overflow(sandbox):
    with sandbox.open(Setup()) as roomy:
        run = python(roomy, "for n in range(500): open(f'/tmp/{n}', 'w').write('x' * 50_000)")
    assert run.exit_code == 0 and not run.overflowed
