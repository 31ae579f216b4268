-- The latest format. A new workspace is made from this file, and an older one reaches it by the steps in migrations/.
--
-- An annotation is JSON, as {"topics": [3, 0], "sentiments": [1, -1], "spans": [[0, 9, 3], [9, 28, 0]]}, of which the
-- last two may be absent. No topic is {"topics": []}, and unlabelled is NULL. A sentence is named by its key: document,
-- text_hash and occurrence.

CREATE TABLE workspace (uid TEXT NOT NULL);

-- AUTOINCREMENT: links and unsent edits name a corpus by its id, so an id is never given out twice.
CREATE TABLE corpora (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    is_sample INTEGER NOT NULL DEFAULT 0,
    allows_several_topics INTEGER NOT NULL DEFAULT 0,
    shows_sentiment INTEGER NOT NULL DEFAULT 0,
    encoder TEXT NOT NULL DEFAULT 'auto', -- until someone chooses 'none', or an encoder by its name
    encoder_identity TEXT -- of a named encoder
);

-- Labels are topic numbers, so a topic keeps its decisions and its colour when it is renamed.
CREATE TABLE topics (
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    number INTEGER NOT NULL,
    first_name TEXT NOT NULL,
    guideline TEXT NOT NULL DEFAULT '',
    group_name TEXT, -- these three are NULL until someone sets them
    shortcut TEXT,
    colour TEXT,
    PRIMARY KEY (corpus, number)
);

-- A version of a corpus. The latest is the one in use. Large columns come last, where other queries never reach them.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    content_hash TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    documents INTEGER NOT NULL,
    sentences INTEGER NOT NULL,
    has_votes INTEGER NOT NULL,
    topic_numbers TEXT NOT NULL, -- JSON: the number of each topic name in this version
    bare_hash TEXT, -- of a version that may lack some of its file's metadata, so that the file still finds it
    is_table INTEGER, -- whether its file was one table; NULL if the file is not kept
    mapping TEXT, -- JSON: what it took over from the version before, as version_mapping.py spells it
    file_layout TEXT, -- JSON: how the table was read, and the rows of each sentence
    file_content BLOB -- the table's bytes, compressed with zlib
);

CREATE TABLE documents (
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    position INTEGER NOT NULL,
    record TEXT NOT NULL, -- a line of TopicLens JSON Lines
    PRIMARY KEY (import, position)
);

-- Further sets of labels, beside the imported ones. They are never gold, and they follow newer versions.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    name TEXT NOT NULL,
    is_model INTEGER NOT NULL,
    UNIQUE (corpus, name)
);

-- What a source says of the sentences of one version: the one that it came with, and the latest two.
CREATE TABLE source_annotations (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    sizes BLOB NOT NULL, -- these three are as in trainings
    topics BLOB NOT NULL,
    sentiments BLOB NOT NULL,
    PRIMARY KEY (source, import)
);

-- The unit of undo. Undo and redo are batches too: they switch their target off and on.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    made_at TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('edit', 'undo', 'redo')),
    target INTEGER,
    origin TEXT NOT NULL,
    description TEXT NOT NULL,
    receipt TEXT UNIQUE -- the browser's client id and serial number, which make a replay harmless
);
CREATE INDEX batches_by_corpus ON batches (corpus, id);
CREATE INDEX batches_by_reviewer ON batches (reviewer);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    document TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    occurrence INTEGER NOT NULL,
    action TEXT NOT NULL CHECK (action IN ('label', 'unsure', 'aside', 'comment', 'clear')),
    old TEXT, -- an annotation
    new TEXT, -- an annotation; without spans it leaves the imported ones as they are
    comment TEXT NOT NULL,
    suggested TEXT, -- an annotation
    suggestion_visible INTEGER NOT NULL,
    overrules INTEGER NOT NULL, -- replaces every reviewer's decision, not only this reviewer's
    replaces TEXT NOT NULL, -- JSON: the ids of the decisions that it replaced
    cancels TEXT NOT NULL -- JSON: the ids of those that now count as never made
);
CREATE INDEX decisions_by_batch ON decisions (batch);

CREATE TABLE topic_edits (
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    name TEXT NOT NULL,
    offered INTEGER NOT NULL,
    merged_into INTEGER -- while the batch is not undone, every label of the topic counts as this one
);
CREATE INDEX topic_edits_by_batch ON topic_edits (batch);

-- The gold annotations that models learn from, frozen until someone retrains.
CREATE TABLE trainings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    digest TEXT NOT NULL,
    last_batch INTEGER NOT NULL,
    encoder TEXT,
    encoder_identity TEXT,
    allows_several_topics INTEGER NOT NULL DEFAULT 0, -- as the corpus's was at the time
    sources TEXT NOT NULL DEFAULT '[]', -- JSON: the id and a digest of each source that its audit weighs
    spans TEXT NOT NULL, -- JSON: [sentence, its spans] where they are not the imported ones; null is "not judged"
    sizes BLOB NOT NULL, -- little-endian int16: how many topics each sentence has, or -1 if it is unlabelled
    topics BLOB NOT NULL, -- little-endian int16, sentence after sentence
    sentiments BLOB NOT NULL -- int8, one for each of the topics
);

-- The blind samples that say which of two sources is better. Their answers are in the log.
CREATE TABLE verdicts (
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    pair TEXT NOT NULL, -- JSON: the two sources, sorted
    last_batch INTEGER NOT NULL, -- of the log when it was dealt: gold counts as it stood then
    PRIMARY KEY (corpus, pair)
);

-- Work that a lead has shared out: a row of assignments for each item and reviewer.
CREATE TABLE shares (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    title TEXT NOT NULL,
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL
);

CREATE TABLE assignments (
    id INTEGER PRIMARY KEY,
    share INTEGER NOT NULL REFERENCES shares ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    is_blind INTEGER NOT NULL,
    ends TEXT NOT NULL, -- JSON: the keys of the item's first and last sentence
    reason TEXT NOT NULL,
    suggested INTEGER,
    by_sentence INTEGER NOT NULL -- a whole document
);
CREATE INDEX assignments_by_share ON assignments (share);

-- Who may sign in. Revoking a token deletes its row.
CREATE TABLE tokens (
    reviewer TEXT PRIMARY KEY NOT NULL,
    is_lead INTEGER NOT NULL,
    made_at TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE -- SHA-256
);

-- The log only grows. Rows leave it only with their whole corpus.
CREATE TRIGGER batches_stay BEFORE UPDATE ON batches
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER batches_are_kept BEFORE DELETE ON batches WHEN OLD.corpus IN (SELECT id FROM corpora)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER decisions_stay BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER decisions_are_kept BEFORE DELETE ON decisions WHEN EXISTS (SELECT 1 FROM batches WHERE id = OLD.batch)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER documents_stay BEFORE UPDATE ON documents
BEGIN SELECT RAISE(ABORT, 'imported labels never change'); END;
