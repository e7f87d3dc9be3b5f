-- How skills are related, and what a curator decided.

CREATE TABLE families (
    id INTEGER PRIMARY KEY, -- the lowest id among its skills
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    publishers INTEGER NOT NULL,
    original_id INTEGER NOT NULL REFERENCES skills (id),
    evidence TEXT NOT NULL -- why that one is the likely original
);
CREATE INDEX families_size ON families (size);

CREATE TABLE flags (
    skill_id INTEGER NOT NULL REFERENCES skills (id),
    kind TEXT NOT NULL, -- look-alike, adds-capabilities or template
    related_id INTEGER NOT NULL REFERENCES skills (id),
    evidence TEXT NOT NULL,
    PRIMARY KEY (skill_id, kind)
) WITHOUT ROWID;
CREATE INDEX flags_kind ON flags (kind, related_id);
CREATE INDEX flags_related ON flags (related_id);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    skill_id INTEGER NOT NULL REFERENCES skills (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    decision TEXT NOT NULL, -- approve or quarantine
    reason TEXT NOT NULL,
    curator TEXT NOT NULL,
    verdict TEXT,
    decided_at TEXT NOT NULL,
    concerns TEXT NOT NULL, -- JSON: what stood against it then, which is all that an approval covers
    history_id INTEGER NOT NULL REFERENCES history (id) -- the catalog's last event at that time
);
CREATE INDEX decisions_skill ON decisions (skill_id);
CREATE INDEX decisions_version ON decisions (version_id);

-- Steps that changes have made necessary, so that they survive a crash.
CREATE TABLE _due (step TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE VIEW review_queue AS
SELECT id AS skill_id, name, publisher, verdict, score, reason, changed_at
FROM skills WHERE pending ORDER BY score DESC, id;

CREATE VIEW skill_origins AS
SELECT skills.id AS skill_id, skills.name, skills.publisher, sources.name AS source,
    packages.name AS package, skills.path, packages.url, packages.commit_sha, packages.release,
    skills.license, versions.digest, skills.vanished_at
FROM skills
JOIN packages ON packages.id = skills.package_id
JOIN sources ON sources.id = packages.source_id
JOIN versions ON versions.id = skills.version_id;

CREATE VIEW skill_findings AS
SELECT skills.id AS skill_id, name, publisher, verdict, rule, severity, file, line, message, excerpt
FROM skills JOIN findings USING (version_id);

CREATE VIEW skill_capabilities AS
SELECT skills.id AS skill_id, name, publisher, verdict, kind, target, disclosed, file, line
FROM skills JOIN capabilities USING (version_id);

CREATE VIEW skill_needs AS
SELECT skills.id AS skill_id, name, publisher, kind, value, file, line, evidence
FROM skills JOIN claims USING (version_id) WHERE aspect = 'need';

CREATE VIEW skill_history AS
SELECT skill_id, skills.name, publisher, event, seen_at, versions.verdict, digest, commit_sha,
    release, history.license
FROM history
JOIN skills ON skills.id = history.skill_id
JOIN versions ON versions.id = history.version_id
ORDER BY history.id DESC;

CREATE VIEW flagged_skills AS
SELECT skill_id, name, publisher, verdict, kind, evidence, related_id
FROM flags JOIN skills ON skills.id = flags.skill_id;

CREATE VIEW moved_verdicts AS
SELECT skills.id AS skill_id, name, publisher, old_verdict, new_verdict, cause,
    verdict_changes.changed_at
FROM verdict_changes JOIN skills USING (version_id) ORDER BY verdict_changes.id DESC;
