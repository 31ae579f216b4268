"""Build every table anew from `schema.sql`, and work out what format 1 did not store.

Format 8 is not released. Until it is, a new table, or a new column with a default, goes into `schema.sql` alone.
"""

import json
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any

import numpy as np

from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.corpus import kept_annotations
from topiclens.corpus.keys import Key, KeyIndex, bare_hash
from topiclens.corpus.matching import NOWHERE
from topiclens.corpus.records import checked_sentences
from topiclens.corpus.tracing import traces
from topiclens.errors import TopicLensError
from topiclens.store.annotations import from_json, to_json
from topiclens.store.migrations import SCHEMA, run_script

_UNCHANGED = ("workspace", "topics", "documents", "batches", "shares", "assignments", "tokens")
_SAMPLE_SIZE = 2000
_MAY_HAVE_SETS = """(instr(record, '"labels": ') OR instr(record, '"sentiment": {'))"""
_FOLDED = """
INSERT INTO corpora (id, name, is_sample, encoder, encoder_identity)
SELECT id, one.name, is_sample, coalesce(switch.name, iif(corpus IS NULL, 'auto', 'none')), identity
FROM old_corpora AS one LEFT JOIN old_encoder_switches AS switch ON corpus = id;

INSERT INTO imports (id, corpus, content_hash, imported_at, documents, sentences, has_votes, topic_numbers,
    is_table, mapping, file_layout, file_content)
SELECT old_imports.*, iif(file.import IS NULL, NULL, layout IS NOT NULL), record, layout, content
FROM old_imports LEFT JOIN old_carried ON old_carried.import = id LEFT JOIN old_originals AS file ON file.import = id;

INSERT INTO decisions (id, batch, document, text_hash, occurrence, action, old, new,
    comment, suggested, suggestion_visible, overrules, replaces, cancels)
SELECT id, batch, document, text_hash, occurrence, iif(id IN (SELECT decision FROM old_set_aside), 'aside', action),
    '{"topics":[' || nullif(old_label, -1) || ']}',
    '{"topics":[' || nullif(new_label, -1) || ']' || coalesce(',"spans":' || spans, '') || '}',
    comment, '{"topics":[' || nullif(suggested, -1) || ']}',
    suggestion_visible, overrules, replaces, coalesce(cancelled, '[]')
FROM old_decisions LEFT JOIN old_cancellations ON decision = id;

INSERT INTO topic_edits (batch, topic, name, offered, merged_into)
SELECT batch, topic, name, offered, target FROM old_topic_edits LEFT JOIN old_merges USING (batch, topic)
ORDER BY old_topic_edits.rowid;

DELETE FROM sqlite_sequence WHERE name NOT GLOB 'old_*';
UPDATE sqlite_sequence SET name = substr(name, 5);
"""


def apply(db: Connection) -> None:
    _suspend_tokens_of_a_backup(db)
    for kind, name in db.execute("SELECT type, name FROM sqlite_master WHERE sql NOT NULL").fetchall():
        if kind != "table":
            db.execute(f'DROP {kind} "{name}"')
    tables = db.execute("SELECT name FROM sqlite_master WHERE name NOT GLOB 'sqlite_*'").fetchall()
    for [table] in tables:
        db.execute(f'ALTER TABLE "{table}" RENAME TO "old_{table}"')
    # A merge of format 1 gave each sentence a decision, and could leave some out: it was a bulk edit.
    db.execute(
        "UPDATE old_batches SET origin = 'bulk' WHERE origin = 'topics' AND id IN (SELECT batch FROM old_decisions)"
    )
    _keep_unreadable_keys_as_columns(db)
    run_script(db, SCHEMA.read_text("utf-8"))
    for table in _UNCHANGED:
        columns = ", ".join(name for _, name, *_ in db.execute(f"PRAGMA table_info(old_{table})"))
        db.execute(f"INSERT INTO {table} ({columns}) SELECT * FROM old_{table}")
    _copy_trainings(db)
    run_script(db, _FOLDED)
    for [version] in db.execute("SELECT id FROM imports WHERE is_table IS NULL").fetchall():
        db.execute("UPDATE imports SET bare_hash = ? WHERE id = ?", [bare_hash(_documents(db, version)), version])
    query = f"SELECT id, corpus FROM imports WHERE id IN (SELECT import FROM documents WHERE {_MAY_HAVE_SETS})"
    with_sets = db.execute(query).fetchall()
    for version, corpus_id in with_sets:
        _take_up_sets(db, version, corpus_id)
    for [corpus_id] in db.execute("SELECT id FROM corpora").fetchall():
        _map_latest_version(db, corpus_id)
    [trigger] = db.execute("SELECT sql FROM sqlite_master WHERE name = 'decisions_stay'").fetchone()
    db.execute("DROP TRIGGER decisions_stay")
    for corpus_id in {corpus_id for _, corpus_id in with_sets}:
        _widen_decisions(db, corpus_id)
        _continue_sample(db, corpus_id)
    db.execute(trigger)
    for [table] in tables:
        db.execute(f'DROP TABLE "old_{table}"')


def _suspend_tokens_of_a_backup(db: Connection) -> None:
    """Backups up to format 7 hold working tokens. Mark them as `store/restored.py` does for later ones.

    SQLite counts the changes to a schema, but starts again at 1 in a backup. So a file that has more tables, indexes
    and triggers than changes is a backup, or was restored from one.
    """
    [changes] = db.execute("PRAGMA schema_version").fetchone()
    [made] = db.execute("SELECT count(*) FROM sqlite_master WHERE name NOT LIKE 'sqlite%'").fetchone()
    if changes < made:
        db.execute("UPDATE tokens SET hash = 'unconfirmed:' || hash WHERE hash NOT LIKE 'unconfirmed:%'")


def _copy_trainings(db: Connection) -> None:
    for *row, blob in db.execute(
        "SELECT id, import, digest, last_batch, name, identity, coalesce(spans, '[]'), labels FROM old_trainings"
        " LEFT JOIN old_training_encoders AS used ON used.training = id"
        " LEFT JOIN old_training_spans AS edited ON edited.training = id"
    ):
        labels = np.frombuffer(blob, "<i2")
        sizes, topics = np.where(labels < 0, -1, 1).astype("<i2"), labels[labels >= 0]
        db.execute(
            "INSERT INTO trainings (id, import, digest, last_batch, encoder, encoder_identity, spans, sizes, topics,"
            " sentiments) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [*row, sizes.tobytes(), topics.tobytes(), b"\xff" * len(topics)],
        )


def _keep_unreadable_keys_as_columns(db: Connection) -> None:
    """Up to format 7, `labels` and `sentiment` were metadata, and could hold anything."""
    for row, record in db.execute(f"SELECT rowid, record FROM old_documents WHERE {_MAY_HAVE_SETS}").fetchall():
        document = json.loads(record)
        for sentence in document["sentences"]:
            for key in ("sentiment", "labels"):
                try:
                    checked_sentences({"sentences": [sentence]}, 1)
                except TopicLensError:
                    if key in sentence:
                        sentence[f"{key} (column)"] = sentence.pop(key)
                        changed = json.dumps(document, ensure_ascii=False)
                        db.execute("UPDATE old_documents SET record = ? WHERE rowid = ?", [changed, row])


def _take_up_sets(db: Connection, version: int, corpus_id: int) -> None:
    """Number the topics that were never a main one. The file reads otherwise now, but must still find its corpus."""
    numbers = json.loads(db.execute("SELECT topic_numbers FROM imports WHERE id = ?", [version]).fetchone()[0])
    corpus = Corpus.from_documents(_documents(db, version), list(numbers))
    known = dict(db.execute("SELECT first_name, number FROM topics WHERE corpus = ?", [corpus_id]).fetchall())
    query = "SELECT name, topic FROM topic_edits JOIN batches ON batch = id WHERE corpus = ? ORDER BY id"
    known = dict(db.execute(query, [corpus_id]).fetchall()) | known
    for name in corpus.topics[len(numbers) :]:
        if name not in known:
            [known[name]] = db.execute("SELECT count(*) FROM topics WHERE corpus = ?", [corpus_id]).fetchone()
            db.execute(
                "INSERT INTO topics (corpus, number, first_name) VALUES (?, ?, ?)", [corpus_id, known[name], name]
            )
        numbers[name] = known[name]
    row = json.dumps(numbers), bare_hash(corpus.documents()), version
    db.execute("UPDATE imports SET topic_numbers = ?, bare_hash = ? WHERE id = ?", row)
    if corpus.allows_several:
        db.execute("UPDATE corpora SET allows_several_topics = 1 WHERE id = ?", [corpus_id])


def _widen_decisions(db: Connection, corpus_id: int) -> None:
    """Reviewers were shown the main topic alone, so a decision leaves the other topics and the sentiments in place."""
    waiting = db.execute(
        "SELECT decisions.id, document, text_hash, occurrence, origin = 'sample', old, new, suggested"
        " FROM decisions JOIN batches ON batch = batches.id WHERE corpus = ?",
        [corpus_id],
    ).fetchall()
    query = "SELECT id, topic_numbers, coalesce(mapping, '{}') FROM imports WHERE corpus = ? ORDER BY id DESC"
    for version, *given in db.execute(query, [corpus_id]).fetchall():
        if not waiting:
            return
        numbers, mapping = map(json.loads, given)
        corpus = Corpus.from_documents(_documents(db, version), list(numbers))
        imported = kept_annotations(corpus).renumbered(np.array([*numbers.values(), UNLABELLED]))
        keys = {at: Key(*key) for at, *key in mapping.get("keys", ())}
        index = KeyIndex(corpus, keys, {Key(*key): at for at, *key in mapping.get("aliases", ())})
        places = [(index.find(Key(*row[1:4])), row) for row in waiting]
        waiting = [row for at, row in places if at is None]
        for at, (number, *_, is_answer, old, new, suggested) in places:
            if at is not None and (whole := imported[at]):
                nothing = None if whole.topics or is_answer else to_json(whole)
                row = _widened(old, whole) or nothing, _widened(new, whole) or nothing, _widened(suggested, whole)
                db.execute("UPDATE decisions SET old = ?, new = ?, suggested = ? WHERE id = ?", [*row, number])


def _widened(said: str | None, whole: Annotation) -> str | None:
    """One of the sentence's topics becomes the main one. Any other takes the place of the main one."""
    if (one := from_json(said)) is None:
        return None
    others = whole.topics if one.main in whole.topics else whole.topics[1:]
    return to_json(whole.with_topics([one.main, *others]).with_spans(one.spans))


def _continue_sample(db: Connection, corpus_id: int) -> None:
    """Sentences with no topic count as labelled now. They are shuffled into the blind sample, which keeps its order."""
    query = "SELECT id, content_hash, mapping FROM imports WHERE corpus = ? ORDER BY id DESC"
    version, content_hash, stored = db.execute(query, [corpus_id]).fetchone()
    corpus = Corpus.from_documents(_documents(db, version))
    before, now = np.flatnonzero(corpus.labels != UNLABELLED), np.flatnonzero(corpus.annotations.is_labelled)
    if len(before) == len(now):
        return
    mapping = json.loads(stored) if stored else {"keys": [], "aliases": [], "lapsed": [], "added": [], "items": {}}
    random = np.random.default_rng(int(content_hash[:16], 16))
    drawn = np.array(mapping.get("sample") or random.permutation(before), np.int64)
    sample = random.permutation(now)
    sample[np.isin(sample, before)] = np.concatenate([drawn, random.permutation(np.setdiff1d(before, drawn))])
    mapping["sample"] = sample[:_SAMPLE_SIZE].tolist()
    db.execute("UPDATE imports SET mapping = ? WHERE id = ?", [json.dumps(mapping), version])


def _map_latest_version(db: Connection, corpus_id: int) -> None:
    """Format 1 did not store what a version took over from those before it."""
    query = "SELECT id, mapping, documents, sentences FROM imports WHERE corpus = ? ORDER BY id DESC"
    [(latest, mapping, *_), *earlier] = db.execute(query, [corpus_id]).fetchall()
    if mapping or not earlier:
        return
    query = "SELECT share, ends, by_sentence FROM assignments JOIN shares ON share = shares.id WHERE corpus = ?"
    assigned = db.execute(query, [corpus_id]).fetchall()
    decided = db.execute(
        "SELECT document, text_hash, occurrence, new_label FROM old_decisions JOIN batches ON batch = batches.id"
        " WHERE corpus = ? ORDER BY old_decisions.id",
        [corpus_id],
    )
    labels = {Key(*key): None for _, ends, _ in assigned for key in json.loads(ends)}
    labels |= {Key(*key): label for *key, label in decided}
    corpus, index = _version(db, latest)
    lost = [key for key in labels if index.find(key) is None]
    aliases = {
        key: place
        for key, old, at, place, _ in traces(lost, (_version(db, one) for one, *_ in earlier), corpus, index, {})
        # Nobody is here to be told that the file contradicts a decision, so that one waits to be asked about.
        if place != NOWHERE and (labels[key] is None or corpus.labels[place] in (old.labels[at], labels[key]))
    }
    record = {
        "keys": [],
        "aliases": [(at, *key) for key, at in aliases.items()],
        "lapsed": [],
        "added": _appended_predictions(corpus, [sizes for _, _, *sizes in earlier]),
        "items": dict(_documents_without_an_end(corpus, KeyIndex(corpus, aliases=aliases), assigned)),
        "sample": None,
    }
    db.execute("UPDATE imports SET mapping = ? WHERE id = ?", [json.dumps(record), latest])


def _documents(db: Connection, version: int) -> Iterator[dict[str, Any]]:
    rows = db.execute("SELECT record FROM documents WHERE import = ? ORDER BY position", [version])
    return (json.loads(record) for [record] in rows)


def _version(db: Connection, version: int) -> tuple[Corpus, KeyIndex]:
    """Its labels are the workspace's topic numbers."""
    numbers = json.loads(db.execute("SELECT topic_numbers FROM imports WHERE id = ?", [version]).fetchone()[0])
    corpus = Corpus.from_documents(_documents(db, version), list(numbers))
    return corpus.with_labels(np.array([*numbers.values(), UNLABELLED])[corpus.labels]), KeyIndex(corpus)


def _appended_predictions(corpus: Corpus, earlier_sizes: list[list[int]]) -> list[str]:
    """The documents that Label new text added: the latest versions grew by nothing but predicted sentences."""
    first = len(corpus.ids)
    for documents, sentences in earlier_sizes:
        if documents >= first or corpus.starts[documents] != sentences:
            break
        added = range(sentences, corpus.starts[first])
        if any(corpus.sentence_extras.get(at, {}).get("status") != "predicted" for at in added):
            break
        first = documents
    return corpus.ids[first:]


def _documents_without_an_end(
    corpus: Corpus, index: KeyIndex, assigned: list[tuple[int, str, int]]
) -> Iterator[tuple[str, list[list[int]]]]:
    """A document that was assigned whole stays so, though it has lost its first or last sentence."""
    for share, ends, is_document in assigned:
        keys = [Key(*key) for key in json.loads(ends)]
        found = [at for at in map(index.find, keys) if at is not None]
        document = corpus.document_of[found[0]] if found else index.document_numbers.get(keys[0].document)
        if is_document and len(found) < 2 and document is not None:
            yield f"{share} {ends}", [corpus.starts[document : document + 2].tolist()]
