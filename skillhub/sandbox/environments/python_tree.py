"""Choose wheels that fit together, with markers read as the sandbox's Python would read them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from resolvelib import AbstractProvider, BaseReporter, Resolver
from resolvelib.resolvers import ResolutionError, ResolutionImpossible

from skillhub.sandbox.environments.specs import RefusedError, Spec, python_spec
from skillhub.sandbox.environments.store import size_text
from skillhub.sandbox.environments.wheels import Wheel, Wheels

# Each version that is tried is a download.
_MOST_VERSIONS = 4
_DOWNLOADS_AT_ONCE = 4


class _Need(NamedTuple):
    name: str
    extra: str
    range: str


class _Choice(NamedTuple):
    name: str
    extra: str
    wheel: Wheel
    needs: tuple[_Need, ...]


def install(wanted: Mapping[str, Spec], wheels: Wheels, failed: dict[str, str]) -> Path | None:
    pool = ThreadPoolExecutor(_DOWNLOADS_AT_ONCE)
    try:
        chosen = _choose(wanted, _Provider(wheels, pool), failed)
    finally:
        pool.shutdown(cancel_futures=True)
    return wheels.store.assemble("python", [("", w.key) for w in chosen]) if chosen else None


def _choose(wanted: Mapping[str, Spec], provider: _Provider, failed: dict[str, str]) -> list[Wheel]:
    """Adds the packages one by one, so that one which cannot be had loses no other."""
    provider.prefetch(_Need(spec.name, "", spec.range) for spec in wanted.values())
    kept: list[_Need] = []
    chosen: list[Wheel] = []
    for name, spec in wanted.items():
        need = _Need(spec.name, "", spec.range)
        try:
            chosen = provider.resolve([*kept, need])
        except RefusedError as error:
            failed[name] = str(error)
        else:
            kept.append(need)
    return chosen


class _Provider(AbstractProvider[_Need, _Choice, tuple[str, str]]):
    def __init__(self, wheels: Wheels, pool: ThreadPoolExecutor) -> None:
        self._wheels, self._pool = wheels, pool
        self._found: dict[Spec, Future[Wheel]] = {}
        self._prefetched: set[str] = set()
        self._needs: dict[tuple[str, str], tuple[_Need, ...]] = {}
        self._reasons: dict[str, str] = {}

    def resolve(self, needs: Sequence[_Need]) -> list[Wheel]:
        bounds = self._wheels.store.bounds
        self._reasons.clear()
        try:
            result = Resolver(self, BaseReporter()).resolve(needs, max_rounds=3 * bounds.packages)
        except ResolutionImpossible as error:
            raise RefusedError(self._explain(needs[-1].name, error)) from None
        except ResolutionError:
            raise RefusedError("no versions were found that fit together") from None
        chosen = list({choice.wheel for choice in result.mapping.values()})
        if len(chosen) > bounds.packages:
            raise RefusedError(f"the environment would have over {bounds.packages:,} packages")
        if sum(wheel.size for wheel in chosen) > bounds.size:
            raise RefusedError(f"the environment would be larger than {size_text(bounds.size)}")
        return chosen

    def _explain(self, root: str, error: ResolutionImpossible[_Need, _Choice]) -> str:
        name = next(iter(error.causes)).requirement.name
        reason = self._reasons.get(name, "no version of it fits the other packages")
        return reason if name == root else f"it needs {name}: {reason}"

    def identify(self, requirement_or_candidate: _Need | _Choice) -> tuple[str, str]:
        return requirement_or_candidate.name, requirement_or_candidate.extra

    def get_preference(
        self,
        identifier: tuple[str, str],
        resolutions: Any,
        candidates: Any,
        information: Any,
        backtrack_causes: Any,
    ) -> tuple[bool, tuple[str, str]]:
        return not any("==" in one.requirement.range for one in information[identifier]), identifier

    def find_matches(
        self,
        identifier: tuple[str, str],
        requirements: Mapping[tuple[str, str], Iterator[_Need]],
        incompatibilities: Mapping[tuple[str, str], Iterator[_Choice]],
    ) -> Callable[[], Iterator[_Choice]]:
        name, extra = identifier
        needs = [*requirements[identifier], *requirements.get((name, ""), ())]
        allowed = SpecifierSet(",".join(need.range for need in needs))
        unwanted = {choice.wheel.version for choice in incompatibilities.get(identifier, ())}
        return lambda: (
            c for c in self._choices(name, extra, allowed) if c.wheel.version not in unwanted
        )

    def is_satisfied_by(self, requirement: _Need, candidate: _Choice) -> bool:
        return SpecifierSet(requirement.range).contains(candidate.wheel.version, prereleases=True)

    def get_dependencies(self, candidate: _Choice) -> Iterable[_Need]:
        return candidate.needs

    def _choices(self, name: str, extra: str, allowed: SpecifierSet) -> Iterator[_Choice]:
        for _ in range(_MOST_VERSIONS):
            try:
                wheel = self._newest(name, allowed)
            except RefusedError as error:
                self._reasons.setdefault(name, str(error))
                return
            try:
                yield _Choice(name, extra, wheel, self._needs_of(wheel, extra))
                self._reasons.setdefault(name, "no version of it fits the other packages")
            except RefusedError as error:
                self._reasons.setdefault(name, str(error))
            if _pins(allowed):
                return
            allowed &= SpecifierSet(f"<{wheel.version.partition('+')[0]}")

    def _newest(self, name: str, allowed: SpecifierSet) -> Wheel:
        """Most ranges allow the latest release, so they share one question to the index."""
        pins = _pins(allowed)
        first = self._best(python_spec(name, pins[0] if pins else ""))
        if isinstance(first, Wheel):
            if allowed.contains(first.version, prereleases=True):
                return first
            if pins:
                raise RefusedError("no version of it fits the other packages")
        found = first if pins else self._best(python_spec(name, str(allowed)))
        if isinstance(found, RefusedError):
            raise found
        return found

    def prefetch(self, needs: Iterable[_Need]) -> None:
        """Start on what the resolver will ask for first."""
        for need in needs:
            if need.name not in self._prefetched:
                self._prefetched.add(need.name)
                self._start(Spec(need.name, next(iter(_pins(SpecifierSet(need.range))), "")))

    def _start(self, spec: Spec) -> Future[Wheel]:
        if spec not in self._found:
            self._found[spec] = self._pool.submit(self._wheels.best, spec)
        return self._found[spec]

    def _best(self, spec: Spec) -> Wheel | RefusedError:
        try:
            return self._start(spec).result()
        except RefusedError as error:
            return error

    def _needs_of(self, wheel: Wheel, extra: str) -> tuple[_Need, ...]:
        if (wheel.key, extra) not in self._needs:
            needs = [_Need(wheel.name, "", f"=={wheel.version}")] if extra else []
            for line in wheel.requires:
                needs += _read(line, self._wheels.target.markers | {"extra": extra})
            if len(needs) > self._wheels.store.bounds.packages:
                raise RefusedError("it has too many dependencies")
            self._needs[wheel.key, extra] = tuple(needs)
            self.prefetch(needs)
        return self._needs[wheel.key, extra]


def _pins(allowed: SpecifierSet) -> list[str]:
    return sorted(str(one) for one in allowed if one.operator == "==" and "*" not in one.version)


def _read(line: str, markers: dict[str, str]) -> list[_Need]:
    try:
        required = Requirement(line)
        if required.marker and not required.marker.evaluate(markers):
            return []
    except (ValueError, KeyError, RecursionError):
        raise RefusedError("its list of dependencies cannot be read") from None
    if required.url:
        raise RefusedError(f"it needs {required.name[:100]} from a URL, which is never fetched")
    spec = python_spec(required.name, str(required.specifier))
    extras = sorted(map(canonicalize_name, required.extras))
    return [_Need(spec.name, extra, spec.range) for extra in ("", *extras)]
