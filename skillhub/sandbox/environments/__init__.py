"""A skill's dependencies, installed from names and versions alone.

pip and npm only download, and only what is named. Left to resolve, they would follow a package's
dependency on a URL or a git repository, and run its build code on the host.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillhub.sandbox.environments import node_tree, python_tree
from skillhub.sandbox.environments.specs import RefusedError, Spec, node_spec, python_spec
from skillhub.sandbox.environments.store import Bounds, Store
from skillhub.sandbox.environments.tarballs import Tarballs
from skillhub.sandbox.environments.target import target_of
from skillhub.sandbox.environments.wheels import Wheels
from skillhub.sandbox.model import Environment, Sandbox

__all__ = ["Bounds", "Built", "build_environment"]


@dataclass(frozen=True, slots=True)
class Built:
    environment: Environment
    # Why each missing package is missing, by the name that it was asked for under.
    failed: dict[str, str]


def build_environment(
    python: Sequence[tuple[str, str]],
    node: Sequence[tuple[str, str]],
    sandbox: Sandbox,
    cache: Path,
    bounds: Bounds = Bounds(),  # noqa: B008
) -> Built:
    """Each version is exact, a range, or "" for any. Of two that conflict, the first wins."""
    failed: dict[str, str] = {}
    for_python, for_node = _valid(python, python_spec, failed), _valid(node, node_spec, failed)
    if not (for_python or for_node):
        return Built(Environment(), failed)
    store, target = Store(cache, bounds), target_of(sandbox)
    if for_node and not target.has_node:
        failed |= dict.fromkeys(for_node, "the sandbox has no node")
        for_node = {}
    environment = Environment(
        python=python_tree.install(for_python, Wheels(store, target, sandbox), failed),
        node=node_tree.install(for_node, Tarballs(store, target), failed),
    )
    return Built(environment, failed)


def _valid(
    wanted: Sequence[tuple[str, str]], read: Callable[[str, str], Spec], failed: dict[str, str]
) -> dict[str, Spec]:
    specs: dict[str, Spec] = {}
    for name, version in wanted:
        try:
            spec = read(name, version)
        except RefusedError as error:
            failed[name] = str(error)
        else:
            if all(spec.name != other.name for other in specs.values()):
                specs[name] = spec
    return specs
