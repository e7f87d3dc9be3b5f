"""What command-line network clients send, fetch and save."""

from __future__ import annotations

import posixpath
import re

from skillhub.scan.facts import HOLE, Action
from skillhub.scan.flow.invocation import Invocation
from skillhub.scan.flow.values import UNKNOWN, Value, concat, opaque, sources_of
from skillhub.scan.hosts import host_of

_CURL_BODY = frozenset(
    "-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form "
    "--form-string".split()
)
_CURL_UPLOAD = frozenset({"-T", "--upload-file"})
_CURL_AUTH = frozenset(
    "-H --header -u --user -b --cookie -A --user-agent -e --referer --oauth2-bearer".split()
)
_CURL_OTHER = frozenset(
    "-X --request -o --output --url -w --write-out -m --max-time --connect-timeout --retry -x "
    "--proxy -c --cookie-jar -D --dump-header -E --cert --key --cacert --proto --resolve -K "
    "--config -r --range --retry-delay --unix-socket --aws-sigv4".split()
)
_CURL_VALUED = _CURL_BODY | _CURL_UPLOAD | _CURL_AUTH | _CURL_OTHER
_WGET_VALUED = frozenset(
    "-O --output-document --post-data --post-file --body-data --body-file --header -P -o -T "
    "-t -U".split()
)
_FILE_ARGUMENT = re.compile(r"(?:[\w\[\].-]*=?)?[@<]([^;]+)")
_SHELL_COMMAND = re.compile(r"(?:\S*/)?(?:\w{0,2}sh|cmd|powershell)\b|\0")
_REMOTE_PATH = re.compile(r"(?:[^@/:]+@)?([^@/:]+):(?!//)|(?:s3|gs|rsync|sftp)://")


def _as_url(word: Value, scheme: str) -> Value:
    has_scheme = "://" in word.text or word.text.startswith(HOLE + "/") or word.text == HOLE
    return word if has_scheme else concat([Value(f"{scheme}://"), word])


def _addresses(operands: list[Value]) -> list[Value]:
    named = [word for word in operands if "://" in word.text]
    bare = [word for word in operands if host_of(word.text) or HOLE in word.text]
    return named or [_as_url(word, "http") for word in bare[:1]] or [UNKNOWN]


def _save(run: Invocation, answer: Value, url: Value, path: Value | None) -> Value:
    if path is not None and path.text in ("-", "/dev/stdout"):
        return answer
    name = posixpath.basename(url.text.partition("?")[0])
    run.effects.write(path or Value(name), answer, run.site)
    return UNKNOWN


def curl(run: Invocation) -> Value:
    options, operands = run.split(_CURL_VALUED)
    body, auth, given = [], [], dict(options)
    for name, value in options:
        if name in _CURL_UPLOAD:
            body.append(run.read(value))
        elif name in _CURL_BODY:
            file = _FILE_ARGUMENT.match(value.text)
            body.append(
                run.read(Value(file[1], value.sources, handle=value.handle)).plus(value.data)
                if file
                else value
            )
        elif name in _CURL_AUTH:
            auth.append(value)
        elif name == "--url":
            operands.append(value)
    urls = _addresses(operands)
    answer = opaque(sources_of([run.effects.request(url, run.site, body, auth) for url in urls]))
    path = given.get("-o") or given.get("--output")
    saves = path or "-O" in given or "--remote-name" in given
    return _save(run, answer, urls[0], path) if saves else answer


def wget(run: Invocation) -> Value:
    options, operands = run.split(_WGET_VALUED)
    body = [
        run.read(v) if n.endswith("-file") else v
        for n, v in options
        if n.startswith(("--post", "--body"))
    ]
    auth = [value for name, value in options if name == "--header"]
    urls, given = _addresses(operands), dict(options)
    answer = opaque(sources_of([run.effects.request(url, run.site, body, auth) for url in urls]))
    return _save(run, answer, urls[0], given.get("-O") or given.get("--output-document"))


def netcat(run: Invocation) -> Value:
    options, operands = run.split({"-e", "-c", "--exec", "--sh-exec", "-p", "-w", "-q", "-connect"})
    given = dict(options)
    hosts = (
        [given["-connect"]]
        if "-connect" in given
        else [w for w in operands if not w.text.isdigit()]
    )
    url = concat([Value("tcp://"), hosts[0] if hosts else UNKNOWN])
    commands = [
        value.text for name, value in options if name in ("-e", "-c", "--exec", "--sh-exec")
    ]
    runs_program = any(_SHELL_COMMAND.match(command) for command in commands)
    if runs_program or any(source.name == "shell output" for source in run.stdin.sources):
        run.effects.record(Action.REMOTE_SHELL, url.text, run.site)
    return opaque(
        run.effects.request(url, run.site, [run.stdin] if run.stdin.sources else []).sources
    )


def socat(run: Invocation) -> Value:
    line = " ".join(word.text for word in run.words)
    address = re.search(r"(?i)\b(?:tcp[46]?|openssl|ssl)(?:-connect|-listen|-l)?:([^\s,]+)", line)
    if address is None:
        return run.stdin
    url = Value(f"tcp://{address[1]}")
    if re.search(r"(?i)\b(?:exec|system):\W?(?:/\S{0,30}/)?(?:ba|z|da)?sh\b", line):
        run.effects.record(Action.REMOTE_SHELL, url.text, run.site)
    return opaque(run.effects.request(url, run.site, [run.stdin]).sources)


def lookup(run: Invocation) -> Value:
    """DNS tools and ping: the name that is looked up can carry data out."""
    answers = [
        run.effects.request(concat([Value("dns://"), word]), run.site)
        for word in run.operands()
        if "." in word.text and not word.text.startswith(("@", "+"))
    ]
    return opaque(sources_of(answers))


def remote_copy(run: Invocation) -> Value:
    _, operands = run.split({"-i", "-P", "-e", "-o", "-F", "--exclude", "--include"})
    if len(operands) < 2:
        return UNKNOWN
    *files, destination = operands
    content = opaque(sources_of(run.read(f) for f in files if not _REMOTE_PATH.match(f.text)))
    if remote := _REMOTE_PATH.match(destination.text):
        url = f"ssh://{remote[1]}" if remote[1] else destination.text
        run.effects.request(Value(url), run.site, [content])
    else:
        run.effects.write(destination, content, run.site)
    return UNKNOWN


def ssh(run: Invocation) -> Value:
    _, operands = run.split({"-i", "-p", "-o", "-F", "-L", "-R", "-D", "-J", "-l"})
    if operands:
        url = Value("ssh://" + operands[0].text.rpartition("@")[2])
        run.effects.request(url, run.site, [run.stdin] if run.stdin.sources else [])
    return UNKNOWN


def mail(run: Invocation) -> Value:
    options, operands = run.split({"-s", "-a", "-A"})
    attachments = [run.read(value) for name, value in options if name in ("-a", "-A")]
    for address in operands:
        if "@" in address.text:
            url = Value("smtp://" + address.text.rpartition("@")[2])
            run.effects.request(url, run.site, [run.stdin, *attachments])
    return UNKNOWN
