"""Lay out a node_modules folder: flat where versions agree, and nested where they do not."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from skillhub.sandbox.environments.specs import RefusedError, Spec, node_allows, node_spec
from skillhub.sandbox.environments.store import size_text
from skillhub.sandbox.environments.tarballs import Outcome, Tarball, Tarballs
from skillhub.sandbox.environments.target import Target

_ALIAS = re.compile(r"npm:(@?[^@]+)(?:@(.*))?")
_CPUS = {"x86_64": "x64", "aarch64": "arm64", "armv7l": "arm", "i686": "ia32", "ppc64le": "ppc64"}
_OTHER_SYSTEMS = frozenset(
    "aix android darwin freebsd macos netbsd openbsd openharmony sunos wasm32 win32 windows".split()
)
_DEEPEST = 12

# The names of the packages that one is nested in, and its own.
Place = tuple[str, ...]


class _Edge(NamedTuple):
    # What the code imports. An alias gives a package of the registry another name.
    name: str
    spec: Spec
    optional: bool = False
    peer: bool = False


def install(wanted: Mapping[str, Spec], tarballs: Tarballs, failed: dict[str, str]) -> Path | None:
    if not wanted:
        return None
    graph = _Graph(tarballs, list(wanted.values()))
    kept: list[Spec] = []
    placed: dict[Place, Tarball] = {}
    for name, spec in wanted.items():
        try:
            placed = graph.lay_out([*kept, spec])
        except RefusedError as error:
            failed[name] = str(error)
        else:
            kept.append(spec)
    links: dict[str, str] = {}
    for place, tarball in placed.items():
        for program, file in tarball.programs.items() if len(place) == 1 else ():
            links.setdefault(f".bin/{program}", f"../{place[0]}/{file}")
    packages = [("/node_modules/".join(place), one.key) for place, one in placed.items()]
    return tarballs.store.assemble("node_modules", packages, [*links.items()]) if placed else None


class _Graph:
    def __init__(self, tarballs: Tarballs, roots: Sequence[Spec]) -> None:
        self._bounds = tarballs.store.bounds
        self._found: dict[Spec, tuple[Tarball, list[_Edge]]] = {}
        self._broken: dict[Spec, str] = {}
        level = set(roots)
        while level:
            for spec, outcome in tarballs.best(level).items():
                self._add(spec, outcome, tarballs.target)
            level = {edge.spec for _, edges in self._found.values() for edge in edges}
            level -= {*self._found, *self._broken}
            # Several ranges lead to one package, so there may be more of them than packages.
            if len(self._found) + len(level) > 3 * self._bounds.packages:
                self._broken |= dict.fromkeys(level, self._too_many())
                break
        self._spread_failures()

    def _add(self, spec: Spec, outcome: Outcome, target: Target) -> None:
        try:
            if isinstance(outcome, RefusedError):
                raise outcome
            if not _fits(outcome, target):
                raise RefusedError("it is for another platform")
            self._found[spec] = outcome, list(_edges(outcome, target))
        except RefusedError as error:
            self._broken[spec] = str(error)

    def _spread_failures(self) -> None:
        """Each names the package at the root of its trouble."""
        causes = {spec: f"it needs {spec.name}: {why}" for spec, why in self._broken.items()}
        while True:
            more = {
                spec: causes[edge.spec]
                for spec, (_, edges) in self._found.items()
                for edge in edges
                if spec not in causes and edge.spec in causes and not (edge.optional or edge.peer)
            }
            if not more:
                return
            causes |= more
            self._broken |= more

    def lay_out(self, roots: Sequence[Spec]) -> dict[Place, Tarball]:
        if reason := self._broken.get(roots[-1]):
            raise RefusedError(reason)
        placed: dict[Place, Tarball] = {(spec.name,): self._found[spec][0] for spec in roots}
        pending: deque[tuple[Place, Spec]] = deque(((spec.name,), spec) for spec in roots)
        while pending:
            place, spec = pending.popleft()
            for edge in self._found[spec][1]:
                if edge.spec in self._broken:
                    continue
                tarball = self._found[edge.spec][0]
                ways = ((*place[:depth], edge.name) for depth in range(len(place), -1, -1))
                seen = next((placed[way] for way in ways if way in placed), None)
                if seen and (edge.peer or seen.key == tarball.key or _serves(seen, edge.spec)):
                    continue
                new = (*place, edge.name) if seen else (edge.name,)
                placed[new] = tarball
                pending.append((new, edge.spec))
                if len(placed) > self._bounds.packages or len(new) > _DEEPEST:
                    raise RefusedError(self._too_many())
        if sum({one.key: one.size for one in placed.values()}.values()) > self._bounds.size:
            raise RefusedError(
                f"the environment would be larger than {size_text(self._bounds.size)}"
            )
        return placed

    def _too_many(self) -> str:
        return f"the environment would have over {self._bounds.packages:,} packages"


def _serves(tarball: Tarball, spec: Spec) -> bool:
    return tarball.name == spec.name and node_allows(spec.range, tarball.version)


def _edges(tarball: Tarball, target: Target) -> Iterator[_Edge]:
    for name, wanted in (tarball.peers | tarball.needs | tarball.optional).items():
        optional = name in tarball.optional
        peer = not optional and name not in tarball.needs
        if optional and _is_named_for_another_platform(name, target):
            continue
        alias = _ALIAS.fullmatch(wanted)
        try:
            spec = node_spec(alias[1], alias[2] or "") if alias else node_spec(name, wanted)
            yield _Edge(node_spec(name, "").name, spec, optional, peer)
        except RefusedError:
            if not (optional or peer):
                why = "from a URL, a repository or a path, which is never fetched"
                raise RefusedError(f"it needs {name[:100]} {why}") from None


def _platform(target: Target) -> dict[str, str]:
    cpu = _CPUS.get(target.machine, target.machine)
    return {"os": "linux", "cpu": cpu, "libc": "glibc" if target.glibc else "musl"}


def _fits(tarball: Tarball, target: Target) -> bool:
    for field, ours in _platform(target).items():
        listed = tarball.platform.get(field, [])
        allowed = [value for value in listed if not value.startswith("!")]
        if f"!{ours}" in listed or (allowed and not {ours, "any"} & set(allowed)):
            return False
    return True


def _is_named_for_another_platform(name: str, target: Target) -> bool:
    """Spares the download of a binary for each of two dozen platforms."""
    words = set(re.split(r"[@/_.-]", name))
    if words & {"linux", "linuxmusl"}:
        is_musl = bool(words & {"musl", "linuxmusl"})
        other_libc = is_musl if target.glibc else "gnu" in words
        return other_libc or not words & {_platform(target)["cpu"], target.machine, "64"}
    return bool(words & _OTHER_SYSTEMS)
