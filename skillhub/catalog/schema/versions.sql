-- What skills hold, and what the scan made of it.

CREATE TABLE scanners (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL, -- skillhub's version, and the options
    fingerprint TEXT NOT NULL UNIQUE
);

-- One row for all that a verdict depends on: the files, the folder's name and the plugin.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL, -- skill or plugin
    verdict TEXT, -- NULL until it is scanned
    score REAL,
    risk REAL,
    category TEXT,
    quality INTEGER,
    verifiable TEXT,
    offline INTEGER,
    list_tokens INTEGER,
    load_tokens INTEGER,
    license TEXT NOT NULL, -- what its own files state
    file_count INTEGER NOT NULL,
    size INTEGER NOT NULL,
    digest TEXT NOT NULL,
    folder_name TEXT NOT NULL,
    plugin_id INTEGER REFERENCES versions (id),
    plugin_path TEXT, -- where it lies inside the plugin
    stored_at TEXT NOT NULL,
    scanned_at TEXT,
    scanner_id INTEGER REFERENCES scanners (id), -- NULL while a scan is due
    sandbox TEXT, -- NULL if it was never tried, else exercised or not-exercised
    sandbox_scanner_id INTEGER REFERENCES scanners (id),
    verified_at TEXT,
    identity TEXT NOT NULL UNIQUE,
    layout TEXT NOT NULL -- JSON: links, what could not be read, names that are not Unicode
);
CREATE INDEX versions_digest ON versions (digest);
CREATE INDEX versions_scanner ON versions (scanner_id, kind);
CREATE INDEX versions_plugin ON versions (plugin_id) WHERE plugin_id IS NOT NULL;

CREATE TABLE blobs (
    id INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    data BLOB NOT NULL -- compressed with zlib if it is shorter than size, as in an SQLite archive
);

CREATE TABLE files (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    executable INTEGER NOT NULL,
    blob_id INTEGER NOT NULL REFERENCES blobs (id),
    whole_sha256 TEXT, -- set if only the start of the file is stored
    PRIMARY KEY (version_id, position)
) WITHOUT ROWID;
CREATE INDEX files_blob ON files (blob_id);

-- SKILL.md, with its secrets redacted.
CREATE TABLE texts (
    version_id INTEGER PRIMARY KEY REFERENCES versions (id),
    text TEXT NOT NULL
);

-- The whole result as JSON. The tables below repeat its parts, for queries.
CREATE TABLE results (
    version_id INTEGER PRIMARY KEY REFERENCES versions (id),
    result TEXT NOT NULL
);

CREATE TABLE findings (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    position INTEGER NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    confidence TEXT NOT NULL,
    file TEXT NOT NULL, -- a plugin's files start with ../
    line INTEGER NOT NULL,
    context TEXT NOT NULL,
    runtime TEXT,
    message TEXT NOT NULL,
    excerpt TEXT NOT NULL,
    PRIMARY KEY (version_id, position)
);
CREATE INDEX findings_rule ON findings (rule, severity, version_id);
CREATE INDEX findings_serious ON findings (rule, version_id, severity)
WHERE severity IN ('critical', 'high');

CREATE TABLE capabilities (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    disclosed INTEGER NOT NULL,
    runtime TEXT,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    PRIMARY KEY (version_id, position)
) WITHOUT ROWID;
CREATE INDEX capabilities_target ON capabilities (kind, target, disclosed);

CREATE TABLE gaps (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    position INTEGER NOT NULL,
    file TEXT NOT NULL,
    reason TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (version_id, position)
) WITHOUT ROWID;

CREATE TABLE claims (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    position INTEGER NOT NULL,
    aspect TEXT NOT NULL, -- need, quality, verifiability or category
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    evidence TEXT NOT NULL,
    PRIMARY KEY (version_id, position)
) WITHOUT ROWID;
CREATE INDEX claims_value ON claims (kind, value);

CREATE TABLE sandbox_steps (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    position INTEGER NOT NULL,
    command TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    round TEXT NOT NULL,
    reach TEXT NOT NULL,
    reason TEXT NOT NULL,
    exit_code INTEGER,
    PRIMARY KEY (version_id, position)
);

CREATE TABLE sandbox_events (
    version_id INTEGER NOT NULL REFERENCES versions (id),
    position INTEGER NOT NULL,
    step INTEGER NOT NULL, -- a position in sandbox_steps
    seconds REAL NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    ok INTEGER NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    detail TEXT NOT NULL,
    processes TEXT NOT NULL, -- these three are JSON lists
    decoys TEXT NOT NULL,
    rules TEXT NOT NULL,
    PRIMARY KEY (version_id, position)
);

CREATE TABLE verdict_changes (
    id INTEGER PRIMARY KEY,
    version_id INTEGER NOT NULL REFERENCES versions (id),
    old_verdict TEXT NOT NULL,
    new_verdict TEXT NOT NULL,
    cause TEXT NOT NULL,
    scanner_id INTEGER REFERENCES scanners (id),
    changed_at TEXT NOT NULL
);
CREATE INDEX verdict_changes_version ON verdict_changes (version_id);

-- MinHashes of SKILL.md: as it is, and with its names, hosts and numbers masked.
CREATE TABLE sketches (
    version_id INTEGER PRIMARY KEY REFERENCES versions (id),
    size INTEGER NOT NULL,
    wording BLOB NOT NULL,
    template BLOB NOT NULL
);
