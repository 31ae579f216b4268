"""The versions of a corpus as they were imported. They never change."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np

from topiclens.corpus import UNLABELLED, Corpus, Record
from topiclens.corpus.metadata import OWN_KEYS
from topiclens.store.database import now


@dataclass(frozen=True)
class Version:
    id: int
    corpus: int
    content_hash: str
    imported_at: str
    documents: int
    sentences: int
    has_votes: bool
    topic_numbers: dict[str, int]
    """The workspace's number for each topic name in this version."""


def records_of(corpus: Corpus) -> list[str]:
    return [json.dumps(document, ensure_ascii=False) for document in corpus.documents()]


def content_hash(records: Sequence[str]) -> str:
    """The SHA-256 of the corpus as TopicLens JSON Lines, whatever format it came in."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(f"{record}\n".encode())
    return digest.hexdigest()


def stored_with_less_metadata(db: Connection, corpus: Corpus) -> int | None:
    """The id of a stored corpus that is `corpus` but for some metadata, as imports once left other columns out."""

    def is_within(stored: Record, new: Record) -> bool:
        return all(stored.get(key) == new.get(key) for key in {*stored, *(OWN_KEYS & new.keys())} - {"sentences"})

    def is_same(record: str, new: Record) -> bool:
        stored = json.loads(record)
        old, sentences = stored["sentences"], new["sentences"]
        return is_within(stored, new) and len(old) == len(sentences) and all(map(is_within, old, sentences))

    query = "SELECT id, corpus FROM imports WHERE documents = ? AND sentences = ? ORDER BY id"
    for version, corpus_id in db.execute(query, [len(corpus.ids), len(corpus.texts)]).fetchall():
        with closing(db.execute("SELECT record FROM documents WHERE import = ? ORDER BY position", [version])) as rows:
            if all(is_same(record, new) for [record], new in zip(rows, corpus.documents(), strict=True)):
                return int(corpus_id)
    return None


def add_version(db: Connection, corpus_id: int, corpus: Corpus, records: Sequence[str], names: Sequence[str]) -> int:
    """Store a version, and return its id. `names` are the current names of the topics that this corpus has."""
    known = imported_names(db, corpus_id) | {name: number for number, name in enumerate(names)}
    new = [name for name in corpus.topics if name not in known]
    known |= {name: add_topic(db, corpus_id, name) for name in new}
    numbers = json.dumps({name: known[name] for name in corpus.topics})
    has_votes = any(len(extras.get("votes") or ()) > 1 for extras in corpus.sentence_extras.values())
    row = corpus_id, content_hash(records), now(), len(corpus.ids), len(corpus.texts), has_votes, numbers
    [[version]] = db.execute("INSERT INTO imports VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id", row).fetchall()
    db.executemany("INSERT INTO documents VALUES (?, ?, ?)", ((version, *row) for row in enumerate(records)))
    return int(version)


def imported_names(db: Connection, corpus_id: int) -> dict[str, int]:
    """The number of each name that a topic has first had, or has had in any version."""
    known = dict(db.execute("SELECT first_name, number FROM topics WHERE corpus = ?", [corpus_id]).fetchall())
    for earlier in versions(db, corpus_id):
        known |= earlier.topic_numbers
    return known


def every_topic_name(db: Connection, corpus_id: int) -> set[str]:
    """Imported or given, now or earlier."""
    given = db.execute("SELECT name FROM topic_edits JOIN batches ON batch = id WHERE corpus = ?", [corpus_id])
    return {name for [name] in given} | imported_names(db, corpus_id).keys()


def add_topic(db: Connection, corpus_id: int, name: str) -> int:
    number: int = db.execute("SELECT count(*) FROM topics WHERE corpus = ?", [corpus_id]).fetchone()[0]
    db.execute("INSERT INTO topics (corpus, number, first_name) VALUES (?, ?, ?)", [corpus_id, number, name])
    return number


def versions(db: Connection, corpus_id: int) -> list[Version]:
    """Oldest first."""
    rows = db.execute("SELECT * FROM imports WHERE corpus = ? ORDER BY id", [corpus_id])
    return [Version(*row[:-1], topic_numbers=json.loads(row[-1])) for row in rows]  # type: ignore[misc]


def load_version(db: Connection, version: Version) -> Corpus:
    """The corpus, with its labels numbered as the workspace numbers its topics."""
    rows = db.execute("SELECT record FROM documents WHERE import = ? ORDER BY position", [version.id])
    corpus = Corpus.from_documents((json.loads(record) for [record] in rows), list(version.topic_numbers))
    rows = db.execute("SELECT first_name FROM topics WHERE corpus = ? ORDER BY number", [version.corpus])
    names = [name for [name] in rows]
    for name, number in version.topic_numbers.items():
        names[number] = name
    numbers = np.array([*version.topic_numbers.values(), UNLABELLED], dtype=np.int16)
    return corpus.with_labels(numbers[corpus.labels], names)


def set_guideline(db: Connection, corpus_id: int, topic: int, text: str) -> None:
    db.execute("UPDATE topics SET guideline = ? WHERE corpus = ? AND number = ?", [text, corpus_id, topic])
