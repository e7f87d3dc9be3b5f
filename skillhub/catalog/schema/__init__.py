"""The catalog's tables, as migrations. One that was released is never edited: add another."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from skillhub.catalog.search import index

if TYPE_CHECKING:
    from sqlite_utils import Database

# "Skhb", in the file's header.
APPLICATION_ID = 0x536B6862


def _script(name: str) -> Callable[[Database], None]:
    """The migration that runs NAME.sql, from this folder."""
    path = Path(__file__).with_name(f"{name}.sql")

    def run(database: Database) -> None:
        database.executescript(path.read_text(encoding="utf-8"))

    return run


def _create_tables(database: Database) -> None:
    for name in ("versions", "origins", "curation"):
        _script(name)(database)
    database.executescript(index.SCHEMA)
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")


# A catalog's version is the number of these that it has had.
MIGRATIONS: list[Callable[[Database], None]] = [
    _create_tables,
    _script("tasks"),
    _script("candidates"),
]


def migrate(connection: sqlite3.Connection) -> None:
    """Call it inside a transaction, so that a catalog gets all that it lacks or nothing."""
    from sqlite_utils import Database, Migrations

    migrations = Migrations("skillhub")
    for number, step in enumerate(MIGRATIONS, 1):
        migrations(name=f"version-{number}")(step)
    migrations.apply(Database(connection, recursive_triggers=False, execute_plugins=False))
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
