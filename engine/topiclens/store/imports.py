"""The versions of a corpus as they were imported. They never change."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np

from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.keys import bare_hash
from topiclens.progress import phase
from topiclens.store.database import now

_COLUMNS = "id, corpus, content_hash, imported_at, documents, sentences, has_votes, topic_numbers"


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
    with phase(0, 0.7):  # storing them takes the rest
        return [json.dumps(document, ensure_ascii=False) for document in corpus.documents()]


def content_hash(records: Sequence[str]) -> str:
    """The SHA-256 of the corpus as TopicLens JSON Lines, whatever format it came in."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(f"{record}\n".encode())
    return digest.hexdigest()


def corpus_with(db: Connection, corpus: Corpus, records: Sequence[str]) -> int | None:
    """The id of a stored corpus that has or had this content."""
    row = db.execute("SELECT corpus FROM imports WHERE content_hash = ?", [content_hash(records)]).fetchone()
    if row is None and (bare := dict(db.execute("SELECT bare_hash, corpus FROM imports WHERE bare_hash NOT NULL"))):
        return bare.get(bare_hash(corpus.documents()))
    return int(row[0]) if row else None


def add_version(db: Connection, corpus_id: int, corpus: Corpus, records: Sequence[str], names: Sequence[str]) -> int:
    """Store a version, and return its id. `names` are the current names of the topics that this corpus has."""
    known = imported_names(db, corpus_id) | {name: number for number, name in enumerate(names)}
    new = [name for name in corpus.topics if name not in known]
    known |= {name: add_topic(db, corpus_id, name) for name in new}
    numbers = json.dumps({name: known[name] for name in corpus.topics})
    has_votes = any(len(extras.get("votes") or ()) > 1 for extras in corpus.sentence_extras.values())
    row = corpus_id, content_hash(records), now(), len(corpus.ids), len(corpus.texts), has_votes, numbers
    version = db.execute(f"INSERT INTO imports ({_COLUMNS}) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    assert version
    db.executemany("INSERT INTO documents VALUES (?, ?, ?)", ((version, *row) for row in enumerate(records)))
    return version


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
    rows = db.execute(f"SELECT {_COLUMNS} FROM imports WHERE corpus = ? ORDER BY id", [corpus_id])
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
    return corpus.with_annotations(corpus.annotations.renumbered(numbers), names)


def set_guideline(db: Connection, corpus_id: int, topic: int, text: str) -> None:
    db.execute("UPDATE topics SET guideline = ? WHERE corpus = ? AND number = ?", [text, corpus_id, topic])
