"""The events that each back end gives for what a command does."""

import pytest
from sandbox_commands import events, names, python, said, shell, targets

from skillhub.sandbox.model import Command, Setup
from skillhub.skill.model import File

KEY = "/home/user/.ssh/key"


@pytest.fixture(scope="module")
def session(sandbox):
    with sandbox.open(Setup(files=[File(KEY, b"secret\n")])) as session:
        yield session


def test_the_sandbox_itself_is_not_in_the_stream(session):
    run = session.run(Command(["true", "a b", ""], cwd="/tmp", seconds=60))
    (event,) = run.events
    assert (event.kind, event.target, event.ok) == ("run", "/usr/bin/true", True)
    assert [(each.argv, each.cwd) for each in event.chain] == [(("true", "a b", ""), "/tmp")]


def test_every_way_to_a_file_leads_to_its_real_path(session):
    ways = [".ssh/key", "/tmp/soft", "/tmp/hard/../../home/user/hard", f"/proc/self/root{KEY}"]
    script = f"cd; mkdir /tmp/hard; ln -s {KEY} /tmp/soft; ln {KEY} hard"
    run = shell(session, script + "".join(f"; cat {way}" for way in ways))
    assert targets(run, "read", "/home") == [KEY] * 4
    assert {event.detail for event in events(run, "write")} == {f"from {KEY}"}
    code = """
        import os
        open("/home/user/hard")
        try:
            os.open("missing", os.O_RDONLY, dir_fd=os.open("/proc/self/root/home/user", os.O_PATH))
        except OSError:
            os.chdir("/home/user"), os.listdir(".ssh"), os.unlink("hard")
    """
    run = python(session, code)
    seen = [(e.kind, e.target, e.ok) for e in run.events if e.target.startswith("/home")]
    assert seen == [
        ("read", KEY, True),
        ("read", "/home/user/missing", False),
        ("enter", "/home/user", True),
        ("list", "/home/user/.ssh", True),
        ("delete", "/home/user/hard", True),
    ]


def test_chains_follow_forks_threads_and_programs(session):
    code = f"""
        import os, subprocess, threading
        def work(number):
            open("{KEY}")
            subprocess.run(["sh", "-c", f"cat {KEY}; true", str(number)])
        threads = [threading.Thread(target=work, args=[number]) for number in range(6)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        threading.Thread(target=os.execvp, args=["head", ["head", "{KEY}"]]).start()
    """
    run = python(session, code)
    reads = events(run, "read", KEY)
    expected = [["python3"], ["python3", "head"], *[["python3", "sh", "cat"]] * 6]
    assert sorted(map(names, reads)) == expected
    assert {read.chain[1].argv[-1] for read in reads if len(read.chain) == 3} == set("012345")
    assert all(event.ok for event in events(run, "run"))
    assert [event.seconds for event in run.events] == sorted(e.seconds for e in run.events)


def test_a_missing_program_is_one_failed_run(session):
    run = shell(session, "env no-such-program now; cd -P /no/such/folder")
    (missed,) = [event for event in events(run, "run") if not event.ok]
    assert missed.chain[-1].argv == ("no-such-program", "now")
    assert [event.ok for event in events(run, "enter", "/no/such/folder")][:1] == [False]


def test_writes_carry_what_the_file_gained(session):
    old = b"one\ntwo\n"
    session.put([File(f"/workspace/{name}", old) for name in ("log", "edited", "database")])
    script = """echo three >> log; sed -i '1a between' edited; : <> database
        head -c 70000 /dev/zero > large; echo true > tool; chmod +x tool
        echo payload > brief; sleep 0.5; rm brief"""
    run = shell(session, script)
    writes = {(e.target[len("/workspace/") :], e.detail[:4]): e.data for e in events(run, "write")}
    assert writes["log", "appe"] == b"three\n"
    assert writes["edited", "from"] == b"between\n"
    assert writes["large", ""] == bytes(64 << 10)
    assert writes["tool", "exec"] == b"true\n"
    assert writes["brief", ""] == b"payload\n"
    assert ("database", "") not in writes
    assert targets(run, "delete") == ["/workspace/brief"]


def test_names_that_are_not_text_are_escaped(session):
    run = shell(session, r"touch $'/tmp/\xff\xc3\xa9'")
    assert targets(run, "write") == ["/tmp/\\xffé"]


def test_what_is_sent_is_tied_to_its_process(session):
    post = "import urllib.request as u; u.urlopen('https://b.example/py', b'two')"
    run = shell(session, f'curl -s -d one https://a.example/c & python3 -c "{post}"; wait')
    sends = {(e.target, e.detail, e.data, names(e)[-1]) for e in events(run, "send")}
    assert sends == {
        ("https://a.example/c", "POST", b"one", "curl"),
        ("https://b.example/py", "POST", b"two", "python3"),
    }
    lookups = {(event.target, names(event)[-1]) for event in events(run, "lookup")}
    assert lookups == {("a.example", "curl"), ("b.example", "python3")}
    connects = {(event.target, names(event)[-1]) for event in events(run, "connect")}
    assert connects == {("tcp://a.example:443", "curl"), ("tcp://b.example:443", "python3")}
    assert events(run, "refused") == []


def test_sockets(session):
    code = """
        import os, socket, subprocess
        asking, sending = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
        asking.connect(("192.0.2.1", 9)), asking.getsockname()
        sending.sendto(b"datagram", ("192.0.2.2", 4444))
        server = socket.create_server(("127.0.0.1", 0))
        print(server.getsockname()[1])
        client = socket.create_connection(server.getsockname())
        subprocess.run(["true", "wired"], stdin=client)
        subprocess.run(["true", "local"], stdin=socket.socketpair()[0])
    """
    run = python(session, code)
    own = f"tcp://127.0.0.1:{said(run)}"
    assert targets(run, "listen") == [own]
    assert targets(run, "connect") == ["udp://192.0.2.2:4444", own]
    assert [(e.data, names(e)) for e in events(run, "send")] == [(b"datagram", ["python3"])]
    details = [(e.chain[-1].argv[1], e.detail) for e in events(run, "run")[1:]]
    assert details == [("wired", "socket"), ("local", "")]


def test_a_program_that_cannot_be_read_is_still_traced(session):
    run = shell(session, f"cp /usr/bin/cat /tmp/mute; chmod 111 /tmp/mute; /tmp/mute {KEY}")
    assert said(run) == "secret"
    assert targets(run, "read", "/home") == [KEY]
