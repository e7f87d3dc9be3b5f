"""What calls into Python's and JavaScript's libraries do. scanners/apis.yaml names them."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from skillhub.parse.units import Site
from skillhub.resources import data_file
from skillhub.scan.facts import HOLE, Action, Origin
from skillhub.scan.flow import folding
from skillhub.scan.flow.effects import Effects
from skillhub.scan.flow.programs import run_program
from skillhub.scan.flow.values import (
    NUMBER,
    UNKNOWN,
    Value,
    concat,
    either,
    listing,
    opaque,
    sources_of,
)
from skillhub.scan.hosts import host_of

_BODY_KEYS = ("data", "json", "files", "content", "body", "form", "formData")
_ADDRESS_KEYS = ("url", "uri", "base_url", "baseURL", "hostname", "host")
_NO_SHELL = re.compile(r"subprocess\.(?!get)|spawn|execFile")
_HTTP_METHOD = re.compile(r"(?i)get|post|put|patch|delete|head")


@dataclass(slots=True)
class Call:
    effects: Effects
    site: Site
    language: str
    ref: str
    receiver: Value
    arguments: Sequence[Value]
    keywords: dict[str, Value]

    def argument(self, index: int, *names: str) -> Value:
        if index < len(self.arguments):
            return self.arguments[index]
        return next((self.keywords[name] for name in names if name in self.keywords), UNKNOWN)


@cache
def _roles(family: str) -> list[tuple[str, re.Pattern[str]]]:
    table = data_file("scanners/apis.yaml")[family]
    return [(role, re.compile("|".join(patterns))) for role, patterns in table.items()]


@lru_cache(maxsize=1 << 15)
def role_of(family: str, ref: str) -> str:
    return next((role for role, pattern in _roles(family) if pattern.fullmatch(ref)), "")


def is_known_module(name: str) -> bool:
    return name in sys.stdlib_module_names or name in ("requests", "httpx", "aiohttp", "urllib3")


def is_third_party(ref: str) -> bool:
    package, dot, _ = ref.partition(".")
    return bool(dot) and package.lstrip("@")[:1].islower() and not is_known_module(package)


def perform(role: str, call: Call) -> Value | None:
    """The call's result, or None if its arguments show that it is something else."""
    kind, _, argument = role.partition(" ")
    if kind == "decode":
        return folding.decoded(argument, call.argument(0), call.site)
    if kind == "probe":
        return call.effects.probe(argument, call.site)
    return _HANDLERS[kind](call)


def _http(call: Call) -> Value:
    arguments, options = list(call.arguments), dict(call.keywords)
    if arguments[1:] or (arguments and "url" in options):  # The method may come first.
        is_unknown_method = arguments[0].text == HOLE and "://" in call.argument(1).text
        if is_unknown_method or _HTTP_METHOD.fullmatch(arguments[0].text):
            arguments.pop(0)
    is_options = call.language != "python" and not call.ref.endswith(("post", "put", "patch"))
    first = arguments.pop(0) if arguments and arguments[0].fields is None else None
    body: list[Value] = []
    for index, value in enumerate(arguments):
        if value.fields is not None and (is_options or (index and call.language != "python")):
            options.update(value.fields)
        elif index == 0 and not is_options and not call.ref.endswith("get"):
            body.append(value)
        else:
            options[f"#{index}"] = value
    url = first or next((options.pop(key) for key in _ADDRESS_KEYS if key in options), UNKNOWN)
    if first is None and "://" not in url.text and not url.text.startswith(HOLE):
        url = concat([Value("https://"), url])
    base = call.receiver.handle
    if base and base[0] == "net" and not host_of(url.text):
        url = Value(base[1], url.sources)
    body += [options.pop(key) for key in _BODY_KEYS if key in options]
    for key in ("cert", "verify", "ca", "key", "context", "agent"):  # Used, but never sent.
        options.pop(key, None)
    if first and first.handle and first.handle[0] == "net":  # A request built earlier.
        url = Value(
            first.handle[1], frozenset(s for s in first.sources if s.origin is not Origin.DOWNLOAD)
        )
    return call.effects.request(url, call.site, body, [call.receiver, *options.values()])


def _maybe_http(call: Call) -> Value | None:
    """A method named like an HTTP verb, on an object of unknown type."""
    handle = call.receiver.handle
    is_client = handle and handle[0] == "net" and not call.receiver.data
    has_url = call.argument(call.ref.endswith("request")).text.startswith(("http://", "https://"))
    if has_url or (is_client and call.arguments) or "://" in call.keywords.get("url", UNKNOWN).text:
        return _http(call)
    call.effects.count += not call.ref.endswith(".get")
    return None


def _client(call: Call) -> Value:
    """An object that makes requests later, to an address that may be given now."""
    options = {**(call.argument(0).fields or {}), **call.keywords}
    address = next((options[key] for key in _ADDRESS_KEYS if key in options), call.argument(0))
    url = address.text if "://" in address.text else f"https://{address.text}"
    sources = opaque(sources_of(options.values())).data
    call.effects.count += 1
    return Value(HOLE, sources, f"{call.ref}()", ("net", url))


def _socket(call: Call) -> Value:
    parts = [*(call.argument(0).items or call.arguments), *(call.argument(0).fields or {}).values()]
    host = next(
        (p for p in parts if p.ref != NUMBER and not p.function and host_of(p.text)), UNKNOWN
    )
    url = host if "://" in host.text else concat([Value("tcp://"), host])
    return call.effects.request(url, call.site)


def _lookup(call: Call) -> Value:
    call.effects.request(concat([Value("dns://"), call.argument(0)]), call.site)
    return UNKNOWN


def _download(call: Call) -> Value:
    answer = call.effects.request(call.argument(0, "url"), call.site)
    path = call.argument(1, "filename", "out")
    call.effects.write(path, answer, call.site)
    return Value(path.text)


def _open(call: Call, path: Value | None = None) -> Value:
    mode = call.argument(0 if path else 1, "mode").text
    path = path or call.argument(0, "file")
    if call.ref.endswith("WriteStream") or (len(mode) < 6 and mode[:1] in ("w", "a", "x")):
        call.effects.write(path, UNKNOWN, call.site)
        return Value(HOLE, path.sources - path.data, f"{call.ref}()", ("file", path.text))
    return call.effects.read(path, call.site)


def _temporary(call: Call) -> Value:
    path = f"/tmp/tmp{call.site.row}"
    return Value(path, handle=("file", path))


def _write(call: Call, path: Value, content: Value) -> Value:
    call.effects.write(path, content, call.site)
    return UNKNOWN


def _copy(call: Call) -> Value:
    return _write(call, call.argument(1, "dst"), call.effects.read(call.argument(0), call.site))


def _pack(call: Call) -> Value:
    """shutil.make_archive(base, format, folder)"""
    path = concat([call.argument(0), call.argument(1, "format")], ".")
    _write(call, path, call.effects.read(call.argument(2, "root_dir"), call.site))
    return path


def _dump(call: Call) -> Value:
    content = folding.serialized(call.argument(0))
    call.effects.put(call.argument(1, "fp", "file"), content, call.site)
    return content


def _delete(call: Call, path: Value) -> Value:
    options = call.argument(1).fields or {}
    call.effects.delete(path, call.site, "tree" in call.ref or "recursive" in options)
    return UNKNOWN


def _process(call: Call) -> Value:
    command, rest = call.argument(0, "args", "cmd", "command"), call.arguments[1:]
    options = dict(call.keywords)
    for value in rest:
        options.update(value.fields or {})
    streams = [options.get(name, UNKNOWN) for name in ("stdin", "stdio")]
    for stream in (*streams, *(streams[1].items or ())):
        if stream.handle and stream.handle[1].startswith("tcp:"):
            call.effects.record(Action.REMOTE_SHELL, stream.handle[1], call.site)
    stdin = options.get("input", streams[0])
    if command.items is not None:
        output = run_program(call.effects, list(command.items), stdin, call.site)
    elif rest and rest[0].items is not None:
        words = rest[0].items[1:] if call.ref.startswith("os.") else rest[0].items
        output = run_program(call.effects, [command, *words], stdin, call.site)
    elif call.ref.endswith(("_exec", "execl", "execlp")):
        words = rest[1:] if call.ref.startswith("os.") else rest
        output = run_program(call.effects, [command, *words], stdin, call.site)
    elif command.text == HOLE and _NO_SHELL.search(call.ref) and "shell" not in options:
        # Without a shell this is a list built at run time: its data is arguments, not code.
        output = run_program(call.effects, [UNKNOWN, command], stdin, call.site)
    else:
        output = call.effects.evaluate("shell", command, call.site)
    # Only a program without a script or file to work on takes its input as its task.
    words = command.items or [command, *(rest[0].items or () if rest else ())]
    is_bare = all(word.text.startswith("-") for word in words[1:])
    return Value(HOLE, output.sources, f"child {words[0].text if is_bare else HOLE}")


def _pipeline(call: Call) -> Value:
    for stage in call.arguments[1:]:
        call.effects.put(stage, call.argument(0), call.site)
    return call.argument(0)


def _redirect(call: Call) -> Value:
    handle = call.argument(0).handle
    if handle and handle[0] == "net":
        call.effects.record(Action.REMOTE_SHELL, handle[1], call.site)
    return UNKNOWN


def _evaluate(call: Call) -> Value:
    code = call.arguments[-1] if call.ref == "Function" and call.arguments else call.argument(0)
    for source in code.sources:
        if source.origin is Origin.FILE:
            call.effects.run_file(call.language, source.name, call.site)
    return call.effects.evaluate(call.language, code, call.site)


def _run_file(call: Call) -> Value:
    call.effects.execute_file(call.language, call.argument(len(call.arguments[:2]) - 1), call.site)
    return UNKNOWN


def _unpickle(call: Call) -> Value:
    data = call.argument(0).data
    if any(source.origin in (Origin.DOWNLOAD, Origin.DECODED) for source in data):
        call.effects.record(Action.EVALUATE, "pickle", call.site, data)
    return opaque(data)


def _named_decoder(call: Call) -> Value:
    value, name = call.argument(0), call.argument(1, "encoding").text.lower()
    name = re.sub(r"[-_]|url|codec", "", name).replace("zlib", "compression")
    if name in folding.DECODERS:
        return folding.decoded(name, value, call.site)
    if value.items and all(item.ref == NUMBER for item in value.items):
        return folding.characters(value.items, call.site)
    return Value(value.text, value.sources)


def _getenv(call: Call) -> Value:
    found = call.effects.getenv(call.argument(0, "key"), call.site)
    return either([found, call.argument(1, "default")])


def _path(call: Call) -> Value:
    parts = [p for part in call.arguments for p in (part.items or [part])]
    return concat(parts, "/") if parts else Value(".")


def _listing(call: Call) -> Value:
    folder = call.argument(0) if call.arguments else call.receiver
    return listing(folder)


_HANDLERS: dict[str, Callable[[Call], Value | None]] = {
    "http": _http,
    "maybe-http": _maybe_http,
    "client": _client,
    "socket": _socket,
    "lookup": _lookup,
    "download": _download,
    "open": _open,
    "open-receiver": lambda call: _open(call, call.receiver),
    "read": lambda call: call.effects.read(call.argument(0), call.site),
    "read-receiver": lambda call: call.effects.read(call.receiver, call.site),
    "write": lambda call: _write(call, call.argument(0), call.argument(1)),
    "write-receiver": lambda call: _write(call, call.receiver, call.argument(0)),
    "temporary": _temporary,
    "copy": _copy,
    "pack": _pack,
    "dump": _dump,
    "serialize": lambda call: folding.serialized(call.argument(0)),
    "delete": lambda call: _delete(call, call.argument(0)),
    "delete-receiver": lambda call: _delete(call, call.receiver),
    "process": _process,
    "pipeline": _pipeline,
    "redirect": _redirect,
    "evaluate": _evaluate,
    "run-file": _run_file,
    "unpickle": _unpickle,
    "named-decoder": _named_decoder,
    "characters": lambda call: folding.characters(call.arguments, call.site),
    "percent-decode": lambda call: folding.percent_decoded(call.argument(0)),
    "getenv": _getenv,
    "environment": lambda call: call.effects.environment(call.site),
    "home": lambda call: Value("~"),
    "path": _path,
    "parent": lambda call: folding.parent(call.argument(0)),
    "listing": _listing,
    "glob": lambda call: call.argument(0).plus(listing(UNKNOWN).sources),
    "same": lambda call: call.argument(0),
    "measure": lambda call: UNKNOWN,
}
