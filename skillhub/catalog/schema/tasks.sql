-- What `skillhub synth` and `skillhub rollout` made. A task belongs to a digest, not to a source.

CREATE TABLE task_sets (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    seed INTEGER NOT NULL,
    made_at TEXT NOT NULL
);

CREATE TABLE admissions (
    task_set_id INTEGER NOT NULL REFERENCES task_sets (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,
    reason TEXT NOT NULL, -- why it was left out, or empty
    detail TEXT NOT NULL,
    tasks INTEGER NOT NULL,
    digest TEXT NOT NULL
);
CREATE INDEX admissions_digest ON admissions (digest);
CREATE INDEX admissions_set ON admissions (task_set_id);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    task_set_id INTEGER NOT NULL REFERENCES task_sets (id) ON DELETE CASCADE,
    type TEXT NOT NULL,
    difficulty TEXT NOT NULL,
    split TEXT NOT NULL,
    skills TEXT NOT NULL, -- JSON: the names of those that it needs
    author TEXT NOT NULL,
    stale INTEGER NOT NULL DEFAULT 0, -- its skill has since been replaced
    instruction TEXT NOT NULL,
    digest TEXT NOT NULL, -- of the skill that it was made from
    UNIQUE (task_set_id, name)
);
CREATE INDEX tasks_digest ON tasks (digest);

-- The whole task, as compressed MessagePack, so that it can be replayed without its folder.
CREATE TABLE task_contents (
    task_id INTEGER PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
    data BLOB NOT NULL
);

CREATE TABLE trajectories (
    id INTEGER PRIMARY KEY,
    task_id INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    author TEXT NOT NULL, -- scripted, or a model
    condition TEXT NOT NULL, -- how much of the skill a model was given; empty if scripted
    passed INTEGER NOT NULL,
    score REAL NOT NULL,
    steps TEXT NOT NULL, -- JSON, with long results cut
    UNIQUE (task_id, author, name)
);
CREATE INDEX trajectories_author ON trajectories (author, condition, task_id, passed)
WHERE condition != '';
