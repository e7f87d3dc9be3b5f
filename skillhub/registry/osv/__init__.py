"""Check packages against OSV's records of vulnerabilities and malware."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from skillhub.errors import SkillhubError

if TYPE_CHECKING:
    from skillhub.registry.osv.records import Source


def open_osv(path: Path | None, use_api: bool) -> Source | None:
    """None if neither is asked for. A source that cannot be used fails now, before any scan."""
    if path and use_api:
        raise SkillhubError("--osv and --osv-api exclude each other")
    if path:
        from skillhub.registry.osv.local import LocalCopy

        return LocalCopy(path)
    if use_api:
        from skillhub.registry.osv.api import PUBLIC_URL, Api

        return Api(os.environ.get("SKILLHUB_OSV_URL") or PUBLIC_URL)
    return None
