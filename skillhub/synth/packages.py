"""The Python and the packages that a task pins."""

from __future__ import annotations

from skillhub.errors import SkillhubError
from skillhub.sandbox.model import Command, Environment, Sandbox, Setup
from skillhub.scan.cache import default_folder
from skillhub.synth.export.harbor import Metadata


def packages_for(metadata: Metadata, sandbox: Sandbox) -> Environment:
    """From the cache, or else from the user's own index."""
    if not (metadata.python_packages or metadata.node_packages):
        return Environment()
    from skillhub.sandbox.environments import build_environment

    python = [pin.partition("==")[::2] for pin in metadata.python_packages]
    node = [pin.rpartition("@")[::2] for pin in metadata.node_packages]
    built = build_environment(python, node, sandbox, default_folder())
    for name, why in built.failed.items():
        raise SkillhubError(f"the task needs {name}, which cannot be installed: {why}")
    return built.environment


def python_version(sandbox: Sandbox) -> str:
    with sandbox.open(Setup(trace=False, sinkhole=False)) as session:
        code = "import sys; print(*sys.version_info[:2], sep='.')"
        return session.run(Command(["python3", "-c", code])).stdout.decode().strip()
