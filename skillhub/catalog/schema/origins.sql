-- Where skills come from. Times are UTC, as 2026-01-31T12:00:00Z.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL, -- of its last crawl: unfinished, complete, partial or failed
    crawled_at TEXT NOT NULL
);

CREATE TABLE packages (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources (id),
    name TEXT NOT NULL,
    publisher TEXT NOT NULL,
    url TEXT NOT NULL,
    stars INTEGER,
    downloads INTEGER,
    created_at TEXT,
    updated_at TEXT,
    warning TEXT, -- from the registry's own moderation
    commit_sha TEXT,
    release TEXT, -- as its publisher numbers it
    revision TEXT, -- set once all of it is stored
    UNIQUE (source_id, name)
);

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources (id),
    package_id INTEGER REFERENCES packages (id),
    path TEXT NOT NULL,
    kind TEXT NOT NULL, -- failed, cut or skipped
    message TEXT NOT NULL
);
CREATE INDEX problems_source ON problems (source_id, package_id);

CREATE TABLE skills (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    publisher TEXT NOT NULL,
    verdict TEXT, -- NULL until it is scanned
    trust TEXT NOT NULL DEFAULT 'unscanned',
    servable INTEGER NOT NULL DEFAULT 0, -- may be served or installed
    pending INTEGER NOT NULL DEFAULT 0, -- waits for a curator
    score REAL,
    category TEXT,
    quality INTEGER,
    license TEXT NOT NULL, -- an SPDX expression, none or unknown
    popularity INTEGER NOT NULL DEFAULT 0, -- its package's stars, or a twentieth of its downloads
    family_id INTEGER REFERENCES families (id), -- NULL if it has no copy
    is_original INTEGER NOT NULL DEFAULT 1,
    version_id INTEGER NOT NULL REFERENCES versions (id),
    package_id INTEGER NOT NULL REFERENCES packages (id),
    first_seen_at TEXT NOT NULL,
    changed_at TEXT NOT NULL,
    vanished_at TEXT,
    reason TEXT NOT NULL DEFAULT '', -- why it is withheld or pending
    description TEXT NOT NULL,
    path TEXT NOT NULL,
    mark TEXT NOT NULL DEFAULT '', -- while this stays the same, it is not read again
    UNIQUE (package_id, path)
);
CREATE INDEX skills_name ON skills (name COLLATE NOCASE);
CREATE INDEX skills_publisher ON skills (publisher, verdict);
CREATE INDEX skills_verdict ON skills (verdict, score);
CREATE INDEX skills_trust ON skills (trust);
CREATE INDEX skills_category ON skills (category);
CREATE INDEX skills_license ON skills (license);
CREATE INDEX skills_family ON skills (family_id);
CREATE INDEX skills_version ON skills (version_id);
-- All that browsing filters, counts and sorts by, without the long texts.
CREATE INDEX skills_facets ON skills (
    verdict, trust, category, license, servable, pending, is_original, vanished_at, publisher,
    version_id, package_id, family_id, popularity, score, quality, changed_at, name
);
CREATE INDEX skills_pending ON skills (score DESC, id) WHERE pending;
CREATE INDEX skills_vanished ON skills (vanished_at) WHERE vanished_at IS NOT NULL;

CREATE VIRTUAL TABLE skills_fts USING fts5 (name, description, content="skills");
CREATE TRIGGER skills_fts_insert AFTER INSERT ON skills BEGIN
    INSERT INTO skills_fts (rowid, name, description) VALUES (new.id, new.name, new.description);
END;
CREATE TRIGGER skills_fts_update AFTER UPDATE OF name, description ON skills
WHEN (old.name, old.description) != (new.name, new.description) BEGIN
    INSERT INTO skills_fts (skills_fts, rowid, name, description)
    VALUES ('delete', old.id, old.name, old.description);
    INSERT INTO skills_fts (rowid, name, description) VALUES (new.id, new.name, new.description);
END;

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    skill_id INTEGER NOT NULL REFERENCES skills (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    event TEXT NOT NULL, -- added, changed, relicensed, vanished, returned, promoted or rolled-back
    commit_sha TEXT,
    release TEXT,
    license TEXT NOT NULL,
    seen_at TEXT NOT NULL
);
CREATE INDEX history_skill ON history (skill_id);
CREATE INDEX history_version ON history (version_id);
