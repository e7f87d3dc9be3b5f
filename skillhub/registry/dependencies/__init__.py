"""What skills install."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillhub.registry.osv.records import Source
    from skillhub.scan.batch import Options, Scanned


def with_dependencies(
    batch: Sequence[Scanned], options: Options, osv: Source | None
) -> list[Scanned]:
    """Fills in `dependencies`. With OSV, it also adds findings, and gaps for failed lookups."""
    # A scan that asks for no dependencies does not pay for the import.
    from skillhub.registry.dependencies.inventory import add_to_batch

    return add_to_batch(batch, options, osv)
