"""Commands to copy. They name a skill by number and digest, and hold none of its own words."""

from __future__ import annotations

import shlex

from skillhub.catalog.trust import Standing
from skillhub.web.pages.stored import Stored
from skillhub.web.text import spelled_out

_DIGITS = 12


def commands_for(stored: Stored, standing: Standing) -> dict[str, str]:
    """Only those that can succeed. Each decision ends where its reason is to be typed."""
    digest = stored.version["digest"].removeprefix("sha256:")
    skill = f"{stored.skill['id']}@{digest[:_DIGITS]}"
    path = str(stored.catalog.path.absolute())
    is_typable = path.isprintable() and spelled_out(path) == path
    catalog = f"--catalog {shlex.quote(path) if is_typable else 'FILE'}"
    commands = {}
    if standing.servable:
        commands["Install"] = f"skillhub install {skill} {catalog}"
    can_be_approved = stored.version["verdict"] not in (None, "block")
    if can_be_approved and (standing.pending or not standing.servable):
        commands["Approve"] = f"skillhub decide {skill} approve {catalog} --reason "
    commands["Quarantine"] = f"skillhub decide {skill} quarantine {catalog} --reason "
    return commands
