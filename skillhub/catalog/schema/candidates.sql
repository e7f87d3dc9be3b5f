-- Changes that have to pass the gate.

-- The version that its source had last. Once this is set, a newer one is held as a candidate.
ALTER TABLE skills ADD COLUMN upstream_id INTEGER REFERENCES versions (id);

CREATE TABLE candidates (
    id INTEGER PRIMARY KEY,
    skill_id INTEGER NOT NULL REFERENCES skills (id),
    origin TEXT NOT NULL, -- upstream, revise, learn or person
    decision TEXT, -- accept, reject, undecided or superseded. NULL until it is judged.
    reasons TEXT NOT NULL DEFAULT '[]', -- JSON
    curator TEXT, -- who overruled the gate, and why
    curator_reason TEXT,
    version_id INTEGER NOT NULL REFERENCES versions (id),
    base_id INTEGER NOT NULL REFERENCES versions (id), -- the version that it was compared with
    commit_sha TEXT,
    release TEXT,
    made_at TEXT NOT NULL
);
CREATE INDEX candidates_skill ON candidates (skill_id);
CREATE INDEX candidates_waiting ON candidates (id) WHERE decision IS NULL;
