"""The maintainer's skillhub.toml: finding it, reading it, and holding skills to it."""

from skillhub.registry.policy.load import Policy, load_policy

__all__ = ["Policy", "load_policy"]
