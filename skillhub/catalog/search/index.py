"""The search tables. All but the demotions can be made again from the stored skills."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillhub.catalog.search.entry import Entry

SCHEMA = """
CREATE TABLE search_entries (
    version_id INTEGER PRIMARY KEY REFERENCES versions (id),
    pitch_stems INTEGER NOT NULL,
    body_stems INTEGER NOT NULL,
    credit REAL NOT NULL, -- below 1 if it looks stuffed with keywords
    doubt TEXT NOT NULL -- why
);

CREATE VIRTUAL TABLE search_words USING fts5 (
    words, content='', detail=none, columnsize=0, tokenize=ascii
);

-- What is embedded.
CREATE TABLE search_texts (
    version_id INTEGER PRIMARY KEY REFERENCES versions (id),
    pitch TEXT NOT NULL
);

-- A vector is a direction, with one signed byte for each dimension.
CREATE TABLE search_vectors (
    version_id INTEGER PRIMARY KEY REFERENCES versions (id),
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX search_vectors_model ON search_vectors (model);

-- Skills that were shown to make results worse. A changed skill starts afresh.
CREATE TABLE search_demotions (
    digest TEXT PRIMARY KEY,
    reason TEXT NOT NULL
) WITHOUT ROWID;
"""


def add_entry(connection: sqlite3.Connection, version_id: int, entry: Entry) -> None:
    """A version's files never change, so one that is indexed stays as it is."""
    added = connection.execute(
        "INSERT OR IGNORE INTO search_entries VALUES (?, ?, ?, ?, ?)",
        (version_id, entry.pitch_stems, entry.body_stems, entry.credit, entry.doubt),
    )
    if added.rowcount:
        sql = "INSERT INTO search_words (rowid, words) VALUES (?, ?)"
        connection.execute(sql, (version_id, entry.words))
        sql = "INSERT INTO search_texts VALUES (?, ?)"
        connection.execute(sql, (version_id, entry.pitch))
