"""All that the catalog knows of one skill."""

from __future__ import annotations

import sqlite3

from markupsafe import Markup

from skillhub.catalog.store import Catalog
from skillhub.catalog.trust import standing_of
from skillhub.web.pages.commands import commands_for
from skillhub.web.pages.model import Page, Visit
from skillhub.web.pages.sections import SECTIONS
from skillhub.web.pages.stored import stored_in
from skillhub.web.rendering import render


def skill(visit: Visit) -> Page:
    catalog, stored = visit.catalog, stored_in(visit)
    standing = standing_of(catalog, stored.skill["id"], stored.version["id"])
    shared = {"stored": stored, "skill": stored.skill, "version": stored.version}
    drawn = {
        name: render(f"skill/{name}.html", result=stored.result, **shared, **values(stored))
        for name, values in SECTIONS.items()
    }
    is_queued = stored.skill["pending"] or drawn["decisions"].strip()
    return Page(
        "skill.html",
        **shared,
        sections={name: Markup(html) for name, html in drawn.items() if html.strip()},
        standing=standing,
        commands=commands_for(stored, standing),
        flags=catalog.column("SELECT kind FROM flags WHERE skill_id = ?", stored.skill["id"]),
        package=catalog.row(
            "SELECT packages.*, sources.name AS source FROM packages"
            " JOIN sources ON sources.id = source_id WHERE packages.id = ?",
            stored.skill["package_id"],
        ),
        next_pending=_next_pending(catalog, stored.skill) if is_queued else None,
    )


def _next_pending(catalog: Catalog, skill: sqlite3.Row) -> int | None:
    """The one after it in the queue's order. It keeps its place once it is decided."""
    sql = (
        "SELECT id FROM skills WHERE pending AND score <= ?1 AND (score < ?1 OR id > ?2)"
        " ORDER BY score DESC, id LIMIT 1"
    )
    found: int | None = catalog.value(sql, skill["score"], skill["id"])
    return found
