"""Scan only the skills that a change touches."""

from skillhub.registry.changes.base import Base, base_of
from skillhub.registry.changes.scan import scan_changes

__all__ = ["Base", "base_of", "scan_changes"]
