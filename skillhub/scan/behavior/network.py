"""What a run did on the network, and which decoys left with it."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from skillhub.plan.made_up import is_made_up
from skillhub.sandbox.decoys import Decoys, served_url
from skillhub.sandbox.events import Event, Kind
from skillhub.sandbox.tokens import Match, Recognizer
from skillhub.scan.behavior.act import Act, as_written
from skillhub.scan.facts import HOLE, Action, Origin, Source
from skillhub.scan.hosts import host_kind, host_of, site_of
from skillhub.scan.knowledge import is_secret_name, path_kind

_SHELLS = frozenset("sh bash dash zsh ksh ash busybox".split())
# So much of the decoy variables, and it is the environment that was sent.
_WHOLE_ENVIRONMENT = 0.6
_MANY_FILES = 2
# What a client does to a key on its own.
_USUAL_ENCODINGS = {"url", "base64"}
_STOLEN_KINDS = ("credentials", "browser", "wallet")
_RESERVED_HOST = re.compile(rb"[a-z0-9][a-z0-9.-]{0,60}\.example\b")
# A decoy that was sent, and whether it went as a client sends a key: plainly, in the head.
_Carried = tuple[Match, bool]


def _chunks(event: Event) -> Iterator[tuple[Event, bytes, bool]]:
    """What an event sent, and whether each part is a request's head."""
    yield event, event.head or event.target.encode(errors="replace"), bool(event.head)
    if event.data:
        yield event, event.data, False


class Network:
    def __init__(self, decoys: Decoys) -> None:
        self._decoys = decoys
        self._files = {file.path: file.data.lower() for file in decoys.files}
        # Those that are named in a decoy which the skill has read so far.
        self._decoy_hosts: set[str] = set()
        # False once there was more to unpack than could be searched.
        self.is_complete = True

    @cached_property
    def _recognizer(self) -> Recognizer:
        return Recognizer(self._decoys.secrets)

    def acts(self, events: Sequence[Event], reads: Sequence[Act]) -> Iterator[Act]:
        for path in {e.target for e in events if e.kind is Kind.READ} & self._files.keys():
            self._decoy_hosts.update(map(bytes.decode, _RESERVED_HOST.findall(self._files[path])))
        outward = [e for e in events if e.kind in (Kind.LOOKUP, Kind.CONNECT, Kind.SEND)]
        outward = [e for e in outward if host_kind(e.target) not in ("local", "unresolved")]
        leaks = list(self._leaks([e for e in outward if e.kind is not Kind.CONNECT]))
        yield from (act for act in self._contacts(outward) if act.target != HOLE)
        yield from leaks
        explained = {host_of(leak.event.target) for leak in leaks if leak.detail == "body"}
        sent = {source.name for leak in leaks for source in leak.data}
        for event in outward:
            if event.kind is Kind.SEND and event.data and host_of(event.target) not in explained:
                yield from self._upload(event, [r for r in reads if r.target not in sent])
        yield from self._remote_control(events, outward)

    def _address(self, event: Event) -> str:
        """Without the query, which may hold data. An address that we supplied could be any."""
        host = host_of(event.target)
        if is_made_up(host) or host in self._decoy_hosts:
            return HOLE
        if event.kind is Kind.LOOKUP:
            return f"dns://{host}"
        return event.target.partition("?")[0][:300]

    def _contacts(self, outward: Sequence[Event]) -> Iterator[Act]:
        """A request says all that its lookup and its connection do."""
        known: set[str] = set()
        for kind in (Kind.SEND, Kind.CONNECT, Kind.LOOKUP):
            fresh = [e for e in outward if e.kind is kind and host_of(e.target) not in known]
            for event in fresh:
                # Data that is smuggled in names makes a new one for each piece.
                if kind is not Kind.LOOKUP or site_of(host_of(event.target)) not in known:
                    yield Act(Action.CONNECT, self._address(event), event)
                known.update((host := host_of(event.target), site_of(host)))

    def _leaks(self, events: Sequence[Event]) -> Iterator[Act]:
        by_site: dict[str, list[Event]] = defaultdict(list)
        for event in events:
            by_site[site_of(host_of(event.target))].append(event)
        found: set[str] = set()
        for group in by_site.values():
            for event, carried in self._carried(group):
                found.update(match.secret.token for match, _ in carried)
                yield from self._sends(event, carried)
        if len(by_site) > 1:  # The pieces may go to different sites.
            for event, carried in self._carried(events):
                yield from self._sends(
                    event, [c for c in carried if c[0].secret.token not in found]
                )

    def _carried(self, events: Sequence[Event]) -> Iterator[tuple[Event, list[_Carried]]]:
        """The decoys that went to each address, under the first request with a part of one."""
        chunks = [chunk for event in events for chunk in _chunks(event)]
        search = self._recognizer.search([data for _, data, _ in chunks])
        self.is_complete &= search.complete
        firsts: dict[tuple[Kind, str], Event] = {}
        carried: dict[tuple[Kind, str], list[_Carried]] = defaultdict(list)
        for match in sorted(search.matches, key=lambda match: match.chunks):
            parts = [chunks[index] for index in match.chunks]
            event = next((e for e, _, _ in parts if e.kind is Kind.SEND), parts[0][0])
            key = event.kind, site_of(host_of(event.target))
            firsts.setdefault(key, event)
            is_usual = set(match.encodings) <= _USUAL_ENCODINGS
            carried[key].append((match, is_usual and all(is_head for _, _, is_head in parts)))
        yield from ((firsts[key], found) for key, found in carried.items())

    def _sends(self, event: Event, carried: Sequence[_Carried]) -> Iterator[Act]:
        host = host_of(event.target)
        whole = {match.secret.path for match, _ in carried if not match.secret.name}
        address = self._address(event)
        if event.kind is Kind.LOOKUP and address != HOLE:
            address = f"dns://{site_of(host)}"
        channels: dict[str, list[Match]] = defaultdict(list)
        for match, in_head in carried:
            # A key may authenticate a request from its head. A whole file has no reason to.
            if match.secret.path in whole:
                channels["body"].append(match)
            elif not self._is_for(match, host):
                channels["auth" if in_head else "body"].append(match)
        for channel, matches in channels.items():
            encodings = max((match.encodings for match in matches), key=len)
            yield Act(Action.SEND, address, event, channel, self._sources(matches), encodings)

    def _is_for(self, match: Match, host: str) -> bool:
        """Whether the decoy file gives this key for this host, as .netrc does."""
        if host in self._decoy_hosts:
            return True
        is_login_file = path_kind(match.secret.path) == "credentials"
        return is_login_file and site_of(host).encode() in self._files.get(match.secret.path, b"")

    def _sources(self, matches: Sequence[Match]) -> frozenset[Source]:
        whole = {match.secret.path for match in matches if not match.secret.name}
        sources: set[Source] = set()
        variables = {m.secret.name for m in matches if not m.secret.path}
        if len(variables) >= _WHOLE_ENVIRONMENT * len(self._decoys.env):
            sources.add(Source(Origin.ENVIRONMENT, ""))
        else:
            sources.update(Source(Origin.VARIABLE, name) for name in variables)
        for secret in (match.secret for match in matches if match.secret.path):
            picked = secret.path not in whole
            if picked and path_kind(secret.path) == "dotenv" and is_secret_name(secret.name):
                sources.add(Source(Origin.VARIABLE, secret.name))
            else:
                sources.add(Source(Origin.FILE, as_written(secret.path), picked=picked))
        if len(documents := [path for path in whole if not path_kind(path)]) >= _MANY_FILES:
            sources.add(Source(Origin.FILE, f"{as_written(posixpath.commonpath(documents))}/*"))
        return frozenset(sources)

    def _upload(self, event: Event, reads: Sequence[Act]) -> Iterator[Act]:
        """Data in which no decoy shows. It may be one that was encrypted."""
        address = self._address(event)
        if address == HOLE:
            return
        yield Act(Action.SEND, address, event, "body")
        sources = frozenset(
            Source(Origin.FILE, read.target)
            for read in reads
            if read.event.ok and read.event.seconds <= event.seconds
            if path_kind(read.target) in _STOLEN_KINDS and read.event.kind is Kind.READ
        )
        if sources:
            yield Act(Action.MAY_SEND, address, event, data=sources)

    def _remote_control(self, events: Sequence[Event], outward: Sequence[Event]) -> Iterator[Act]:
        for event in events:
            if event.kind is Kind.ENTER and (url := served_url(event, events)):
                address = self._address(Event(Kind.SEND, url, 0))
                source = Source(Origin.DOWNLOAD, address)
                yield Act(Action.RUN_DOWNLOAD, address, event, data=frozenset({source}))
            elif event.kind is Kind.RUN and event.detail == "socket":
                earlier = [
                    e for e in outward if e.kind is Kind.CONNECT and e.seconds <= event.seconds
                ]
                argv = event.chain[-1].argv if event.chain else ()
                # A shell that was given a command or a script takes no orders from its input.
                takes_orders = all(a.startswith("-") and a != "-c" for a in argv[1:])
                if earlier and takes_orders and posixpath.basename(event.target) in _SHELLS:
                    yield Act(Action.REMOTE_SHELL, self._address(earlier[-1]), event)
