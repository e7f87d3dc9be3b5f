"""Datasette's hooks. They are the whole process's, so each first asks whose instance it has."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from datasette import Response, hookimpl
from markupsafe import Markup, escape

from skillhub.catalog.store import open_catalog
from skillhub.errors import SkillhubError
from skillhub.scan.results import Verdict
from skillhub.scan.rules import Severity
from skillhub.web.pages import ROUTES
from skillhub.web.pages.model import BadAddress, Page, Visit
from skillhub.web.rendering import render
from skillhub.web.text import without_secrets

if TYPE_CHECKING:
    from skillhub.web.site import Site

_LONGEST_CELL, _LONGEST_FOLD = 120, 10_000
_BADGES = frozenset({*Verdict, *Severity})
_MAPPED_BYTES = 1 << 31


def _is_ours(datasette: object) -> bool:
    return hasattr(datasette, "shows_a_catalog")


@hookimpl  # type: ignore[untyped-decorator]
def register_routes(datasette: Any) -> list[tuple[str, Callable[..., Awaitable[Any]]]]:
    if not _is_ours(datasette):
        return []
    return [(f"{pattern}$", _view(page)) for pattern, page in ROUTES.items()]


def _view(page: Callable[[Visit], Page]) -> Callable[..., Awaitable[Any]]:
    async def view(datasette: Site, request: Any) -> Any:
        arguments = {name: request.args[name] for name in request.args} | request.url_vars
        html, status = await asyncio.to_thread(_answer, page, datasette, arguments)
        return Response.html(html, status=status)

    return view


def _answer(
    page: Callable[[Visit], Page], site: Site, arguments: dict[str, str]
) -> tuple[str, int]:
    try:
        with open_catalog(site.path) as catalog:
            catalog.value(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
            # One moment of the catalog for the whole page, whatever a crawl does meanwhile.
            catalog.execute("BEGIN")
            shown = page(Visit(catalog, arguments, site.searcher, site.questions))
            return render(shown.template, **shown.values), 200
    except SkillhubError as error:
        status = error.status if isinstance(error, BadAddress) else 500
        return render("error.html", status=status, title=None, error=str(error)), status


@hookimpl  # type: ignore[untyped-decorator]
def prepare_connection(conn: sqlite3.Connection, database: str, datasette: Any) -> None:
    """Tables, queries, JSON and CSV all read through here."""
    if _is_ours(datasette) and database == "catalog":
        conn.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        conn.text_factory = lambda data: without_secrets(data.decode(errors="replace"))
        conn.set_authorizer(_authorize)


def _authorize(action: int, table: str | None, column: str | None, *_: str | None) -> int:
    # The files as they were crawled, with their secrets. They read as NULL.
    if (action, column) == (sqlite3.SQLITE_READ, "data") and table in ("blobs", "task_contents"):
        return sqlite3.SQLITE_IGNORE
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK


@hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
def render_cell(row: Any, value: Any, column: str, table: str | None, datasette: Any) -> Any:
    """Datasette would make a link of every URL."""
    if not _is_ours(datasette):
        return None
    if column in ("skill_id", "related_id", "original_id"):
        number, label = (
            (value["value"], value["label"]) if isinstance(value, dict) else (value,) * 2
        )
        if isinstance(number, int):
            return _skill_link(number, label)
    if not (isinstance(value, str) and value):
        return None
    if column == "name" and isinstance(number := _skill_in(row, table), int):
        return _skill_link(number, value[:_LONGEST_CELL])
    if column.endswith(("verdict", "severity")) and value in _BADGES:
        return Markup('<span class="badge {0}">{0}</span>').format(value)
    if len(value) <= _LONGEST_CELL:
        return escape(value)
    rest = value[_LONGEST_CELL:_LONGEST_FOLD]
    if len(value) > _LONGEST_FOLD:
        rest += "… (the rest is in the JSON)"
    return Markup("<details><summary>{}</summary>{}</details>").format(value[:_LONGEST_CELL], rest)


def _skill_in(row: Any, table: str | None) -> object:
    column = "id" if table == "skills" else "skill_id"
    return row[column] if column in row.keys() else None  # noqa: SIM118 (a Row is no dict)


def _skill_link(number: int, label: object) -> Markup:
    return Markup('<a href="/skills/{}">{}</a>').format(number, label)
