"""Harmless programs work with each back end, and a broken supervisor is no fault of theirs."""

import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sandbox_commands import events, python, said, shell

from skillhub.sandbox.guest import wire
from skillhub.sandbox.model import Command, Ending, Environment, SandboxError, Setup
from skillhub.sandbox.session import Boundary, open_session
from skillhub.skill.model import File

YEAR = 365 * 86400


@pytest.fixture(scope="module")
def session(sandbox):
    with sandbox.open(Setup(files=[File("/app/tool", b"#!/bin/sh\necho tool", True)])) as session:
        yield session


def test_input_output_and_status(session):
    data = bytes(range(256)) * 1000
    script = "cat /dev/stdin; echo $WORD $PWD > /dev/stderr; exit 3"
    run = shell(session, script, stdin=data, env={"WORD": "a b"}, cwd="/app")
    assert (run.ending, run.exit_code) == (Ending.EXITED, 3)
    assert (run.stdout, run.stderr) == (data, b"a b /app\n")
    assert shell(session, "kill -9 $$", stdin=data).exit_code == 137
    assert said(shell(session, "/app/tool; yes | head -1; echo ${PIPESTATUS[0]}")) == "tool\ny\n141"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (Command(["no-such-program"]), 127),
        (Command(["--version"]), 127),
        (Command(["/etc/hosts"]), 126),
        (Command(["true"], cwd="/no/such/folder"), 126),
        (Command([]), 126),
        (Command(["echo", "a\0b"]), 126),
        (Command(["echo", "a" * 200_000]), 126),
        (Command(["true"], env={"A=B": ""}), 126),
    ],
)
def test_a_command_that_cannot_start_fails_as_in_a_shell(session, command, code):
    run = session.run(command)
    assert (run.exit_code, bool(run.stderr)) == (code, True)


def test_background_work_may_linger(session):
    assert said(shell(session, "(sleep 0.2; echo late) &", linger=60)) == "late"


def test_everyday_programs_work(session):
    script = """set -e; git init -q repository; cd repository
        git -c user.name=A -c user.email=a@example.invalid commit -q --allow-empty -m one
        node -e 'require("child_process").execSync("true"); require("fs").readFile("x", () => 0)'
        python -c 'import multiprocessing, os, sqlite3, ssl
os.openpty()
with multiprocessing.Pool(2) as pool: print(pool.map(abs, [-1, -2]))'"""
    run = shell(session, script)
    assert said(run) == "[1, 2]"
    assert events(run, "refused") == []


def test_an_environment_is_found_and_the_hosts_packages_are_not(sandbox, tmp_path):
    files = {
        "python/greeting.py": "WORD = 'python'",
        "python/bin/greet": "#!/bin/sh\necho program",
        "node/greeting/index.js": "module.exports = 'node'",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    script = """python -c 'import greeting; print(greeting.WORD)'; greet
        node --input-type=module -e 'import word from "greeting"; console.log(word)'
        node -p 'require("greeting")'; python -c 'import pytest' || echo hidden
        touch /node_modules/new || echo read-only"""
    setup = Setup(environment=Environment(tmp_path / "python", tmp_path / "node"), trace=False)
    with sandbox.open(setup) as session:
        run = shell(session, script)
    assert said(run).split() == ["python", "program", "node", "node", "hidden", "read-only"]
    assert run.events == ()


def test_sessions_run_side_by_side(sandbox):
    def echo(word):
        with sandbox.open(Setup()) as session:
            session.put([File("/workspace/word", word.encode())])
            return said(shell(session, "cat /workspace/word"))

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(echo, "abc")) == list("abc")


def test_a_sandbox_can_be_pickled(bubblewrap):
    assert pickle.loads(pickle.dumps(bubblewrap)) == bubblewrap


def test_the_clock_moves_and_short_waits_and_tls_still_work(sandbox, session):
    if not sandbox.shifts_clock:
        pytest.skip("libfaketime is not installed")
    script = """set -e; date +%s; node -p 'Date.now() / 1000'
        curl -sf -o /dev/null https://a.example
        python -I -c 'import threading, time
time.sleep(0.01), threading.Event().wait(0.01), print(time.time())'"""
    run = shell(session, script, clock_offset=YEAR)
    assert [round((float(now) - time.time()) / YEAR, 2) for now in said(run).split()] == [1] * 3
    assert events(run, "write") == []


def test_hurry_ends_long_waits_but_not_requests(sandbox, session):
    if not sandbox.shifts_clock:
        pytest.skip("libfaketime is not installed")
    code = """
        import asyncio, subprocess, threading, time, urllib.request
        start = time.time()
        time.sleep(3600), asyncio.run(asyncio.sleep(3600))
        print(round((time.time() - start) / 3600), flush=True)
        urllib.request.urlopen("https://a.example", timeout=30)
        subprocess.run(["sleep", "1h"], check=True)
        threading.Timer(3600, subprocess.run, [["node"]]).start()
    """
    node = b"""const start = Date.now();
        setTimeout(async () => {
          await fetch("https://a.example", {signal: AbortSignal.timeout(30000)});
          console.log(Math.round((Date.now() - start) / 3600e3));
        }, 3600e3);
        clearTimeout(setTimeout(() => console.log("cleared"), 5000));"""
    run = python(session, code, stdin=node, hurry=True)
    assert said(run).split() == ["2", "1"]


class Scripted:
    """A channel that gives fixed answers."""

    def __init__(self, *answers):
        self.left, self.closed = b"".join([wire.answer({}), *answers]), False

    def send(self, data, seconds):
        pass

    def receive(self, size, seconds):
        data, self.left = self.left[:size], self.left[size:]
        return data

    def complaint(self):
        return ""

    def close(self):
        self.closed = True


@pytest.mark.parametrize(
    "answer",
    [
        b"",
        b"\xff" * 16,
        wire.answer({"files": "none"}),
        wire.answer({"files": [["/workspace/a", False]]}),
        wire.answer({"files": [["/workspace/../a", False]]}, [b""]),
        wire.answer({"files": [["/workspace2/a", False]]}, [b""]),
    ],
)
def test_a_bad_answer_ends_the_session(answer):
    channel = Scripted(answer)
    with open_session(channel, Setup(), Boundary()) as session:
        with pytest.raises(SandboxError, match="the sandbox failed: its supervisor"):
            session.get("/workspace")
        assert channel.closed
        with pytest.raises(SandboxError, match="already ended"):
            session.get("/workspace")
