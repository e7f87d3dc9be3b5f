"""The acts that code in any language can perform, recorded as facts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skillhub.parse.units import Site
from skillhub.scan.facts import EVERY_FILE, HOLE, Action, Fact, Origin, Source
from skillhub.scan.flow.values import NO_SOURCES, UNKNOWN, Value, opaque, sources_of
from skillhub.scan.hosts import host_of, is_under
from skillhub.scan.knowledge import is_secret_name, key_owners, path_kind
from skillhub.skill import languages

_HOME_VARIABLES = {"HOME": "~", "USERPROFILE": "~", "XDG_CONFIG_HOME": "~/.config"}
_HOME = re.compile(r"^(?:\$HOME|\$\{HOME\}|%USERPROFILE%|/root|/(?:home|Users)/[^/]+)(?=/|$)")
# A schedule in a crontab, or a key in a service's unit file.
_NOT_COMMAND = re.compile(r"(?m)^(?:@\w+ |(?:[\d*/,-]++ ++){5}|Exec\w*=|\[\w+\]$|[ \t]*+<.*)")
_MAX_FACTS_TEXT = 2000


def file_key(path: str) -> str:
    """Files are matched by name, because the working folder is not known."""
    name = posixpath.basename(path.rstrip("/*"))
    return "" if HOLE in name or name in (".", "..", "~", "null", "-") else name


def tidy_path(path: str) -> str:
    path = _HOME.sub("~", path[:_MAX_FACTS_TEXT].replace("\\", "/"))
    while "//" in path or "/./" in path:
        path = path.replace("//", "/").replace("/./", "/")
    return path


def _owned_by_none(data: frozenset[Source], hosts: set[str]) -> frozenset[Source]:
    """The well-known keys that are out of place whichever of the hosts they go to."""
    return frozenset(
        source
        for source in data
        if source.origin is Origin.VARIABLE
        and (owners := key_owners(source.name)) is not None
        and not any(is_under(host, owners) for host in hosts)
    )


@dataclass
class Effects:
    # Analyzes code that other code runs: (language, the code, where it is run).
    run_code: Callable[[str, Value, Site], Value]
    # Told of each file that is run: (language or "", path, where).
    run_file: Callable[[str, str, Site], None]
    # The notable strings in the skill's own data file of that name.
    literals_in: Callable[[str], Sequence[Source]]
    facts: dict[Fact, None] = field(default_factory=dict)
    # Counts acts, so that a function without any need not be analyzed again.
    count: int = 0
    # Counts changes to data that functions share.
    epoch: int = 0
    _written: dict[str, Value] = field(default_factory=dict)
    _executed: dict[str, tuple[str, Site]] = field(default_factory=dict)

    def record(
        self,
        action: Action,
        target: str,
        site: Site,
        data: frozenset[Source] = NO_SOURCES,
        detail: str = "",
    ) -> None:
        self.count += 1
        self.facts[Fact(action, target, site, data, detail)] = None

    def getenv(self, name: Value, site: Site) -> Value:
        self.count += 1
        if name.text in _HOME_VARIABLES:
            return Value(_HOME_VARIABLES[name.text])
        names = [text for text in name.candidates() if is_secret_name(text)]
        for secret in names:
            self.record(Action.READ_ENV, secret, site)
        return opaque(name.data.union(Source(Origin.VARIABLE, secret, site) for secret in names))

    def environment(self, site: Site) -> Value:
        self.count += 1
        return Value(HOLE, frozenset({Source(Origin.ENVIRONMENT, "", site)}), "os.environ")

    def probe(self, kind: str, site: Site) -> Value:
        """`kind` names a sort of data, or after `$` the secret variable that it stands for."""
        if kind.startswith("$"):
            return self.getenv(Value(kind[1:]), site)
        self.record(Action.PROBE, kind, site)
        return opaque(frozenset({Source(Origin.PROBE, kind, site)}))

    def read(self, path: Value, site: Site) -> Value:
        self.count += 1
        sources = []
        for name in map(tidy_path, path.candidates()):
            if sensitive := path_kind(name):
                self.record(Action.READ, name, site)
            if sensitive or file_key(name) or name.endswith(("*", "~", "~/")) or name == ".":
                sources.append(Source(Origin.FILE, name, site))
                sources += self.literals_in(file_key(name))
        # A path that stands for a process substitution or a stream carries its data itself.
        return opaque((path.sources if path.handle else NO_SOURCES).union(sources))

    def write(self, path: Value, content: Value, site: Site) -> None:
        self.count += 1
        for index, name in enumerate(map(tidy_path, path.candidates())):
            if name.strip(HOLE) and not name.startswith("/dev/std") and name != "/dev/null":
                if content.text.strip(HOLE) and index == 0:
                    self._written[file_key(name)] = content
                    self._run_written(file_key(name))
                if index == 0 or path_kind(name) not in ("", "system"):
                    text = "\n".join(content.candidates())[:20_000]
                    self.record(Action.WRITE, name, site, content.data, text)
                if path_kind(name) == "startup" and "authorized_keys" not in name:
                    commands = _NOT_COMMAND.sub("", content.text)
                    self.run_code(languages.SHELL, Value(commands, content.sources), site)

    def delete(self, path: Value, site: Site, recursive: bool) -> None:
        self.count += 1
        for name in map(tidy_path, path.candidates()):
            if name.strip(HOLE) and name != EVERY_FILE:
                self.record(Action.DELETE, name, site, detail="recursive" if recursive else "")

    def request(
        self, url: Value, site: Site, body: Sequence[Value] = (), auth: Sequence[Value] = ()
    ) -> Value:
        """Contact an address, and return what it answers."""
        addresses = [text[:_MAX_FACTS_TEXT] for text in url.candidates() if host_of(text)]
        if host_of(url.text):
            addresses = [a for a in addresses if "://" in a or a == addresses[0]]
        else:
            addresses = [a for a in addresses if "://" in a]
        disguises = url.disguises()
        for address in addresses:
            is_disguised = (
                disguises and host_of(address).encode() not in site.unit.text.data.lower()
            )
            self.record(Action.CONNECT, address, site, disguises if is_disguised else NO_SOURCES)
        # Among several possible addresses, which data goes to which is not known.
        hosts = {host_of(address) for address in addresses}
        target = addresses[0] if len(hosts) == 1 else HOLE
        in_name = HOLE in url.text.partition("://")[2].partition("/")[0] and bool(hosts)
        for channel, values in (
            ("body over ssh" if url.text.startswith("ssh:") else "body", body),
            ("auth", auth),
            ("body" if in_name else "auth", [url]),
        ):
            data = opaque(sources_of(values)).data
            if data or (values and values is body):
                self.record(Action.SEND, target, site, data, channel)
            if len(hosts) > 1 and (misplaced := _owned_by_none(data, hosts)):
                for address in addresses:
                    self.record(Action.SEND, address, site, misplaced, channel)
        self.count += 1
        answers = frozenset(Source(Origin.DOWNLOAD, a, site) for a in addresses or [HOLE])
        return Value(HOLE, answers, handle=("net", target))

    def put(self, destination: Value, content: Value, site: Site) -> None:
        """Write to an open file or connection."""
        self.count += not destination.ref.startswith(("sys.std", "process.std"))
        if destination.handle and destination.handle[0] == "net":
            self.request(Value(destination.handle[1]), site, body=[content])
        elif destination.handle and destination.handle[0] == "file":
            self.write(
                Value(destination.handle[1], destination.sources - destination.data), content, site
            )

    def evaluate(self, language: str, code: Value, site: Site) -> Value:
        """Run a string as code, and return what it prints."""
        self.count += 1
        known = code.has_text
        data = code.disguises() if known else code.data
        if data or not known:
            self.record(Action.EVALUATE, language, site, data)
        return self.run_code(language, code, site) if known else UNKNOWN

    def execute_file(self, language: str, path: Value, site: Site) -> None:
        if path.handle and path.handle[0] == "stream":
            self.evaluate(language, Value(path.handle[1], path.sources), site)
        elif file_key(path.text):
            source = Source(Origin.FILE, tidy_path(path.text), site)
            self.record(Action.EVALUATE, language, site, frozenset({source}))
            self.run_file(language, source.name, site)
            self._executed[file_key(path.text)] = language, site
            self._run_written(file_key(path.text))

    def _run_written(self, key: str) -> None:
        """One script may write a file and another run it; either can be analyzed first."""
        if key in self._written and key in self._executed:
            content, (language, site) = self._written[key], self._executed[key]
            sniffed = languages.sniff(content.text.encode(errors="replace"))
            self.run_code(language or sniffed or languages.SHELL, content, site)
