"""The gold labels and spans that models learn from, frozen so that predictions hold still until someone retrains."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import lru_cache
from sqlite3 import Connection

from topiclens.arrays import Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import RELABELLING, differ
from topiclens.errors import DeletedError, TopicLensError
from topiclens.store import imports, sources
from topiclens.store.annotations import from_blobs, to_blobs
from topiclens.store.database import Database, WorkspaceError
from topiclens.store.gold_spans import GoldSpans, edited_spans, with_spans
from topiclens.store.ledger import Ledger

UNSAVED = 0
"""The id of a first training that could not be written, as on a full disk."""


@dataclass(frozen=True, eq=False)
class Training:
    id: int
    digest: str
    """Of the text, the labels and the spans. It names the folder of cached results."""
    last_batch: int
    """The last batch of the log that the labels include."""
    annotations: Annotations
    spans: dict[int, GoldSpans]
    """The gold spans of the sentences where they are not the imported ones."""
    sources: tuple[tuple[int, str], ...] = ()
    """The id and a digest of each source that had been brought by then. Only the audit reads them."""

    @property
    def labels(self) -> Ints:
        return self.annotations.main


def trainings(ledger: Ledger, newest: int = 1) -> list[Training]:
    """The latest trainings of this version of the corpus, newest first.

    The first is made on demand, and so is one after several topics have been switched on or off.
    """
    with ledger.database.reading() as db:
        rows = db.execute(
            "SELECT id, digest, last_batch, allows_several_topics FROM trainings WHERE import = ?"
            " ORDER BY id DESC LIMIT ?",
            [ledger.version.id, newest],
        ).fetchall()
        is_switched = bool(rows) and rows[0][3] != ledger.source.allows_several and not ledger.is_outdated(db)
    if not rows or is_switched:
        try:
            with ledger.database.writing() as db:
                freeze(db, ledger)
        except WorkspaceError:  # pages must still open
            return [_of_gold(ledger)]
        return trainings(ledger, newest)
    return [_training(ledger.database, *row[:3]) for row in rows]


@lru_cache(maxsize=8)
def _training(database: Database, number: int, digest: str, last_batch: int) -> Training:
    """Remembered, because every click asks, and the labels of a large corpus are megabytes."""
    with database.reading() as db:
        frozen = _frozen(db, number)
        [brought] = db.execute("SELECT sources FROM trainings WHERE id = ?", [number]).fetchone()
    return Training(number, digest, last_batch, *frozen, tuple(map(tuple, json.loads(brought))))


def _frozen(db: Connection, number: int) -> tuple[Annotations, dict[int, GoldSpans]]:
    row = db.execute("SELECT sizes, topics, sentiments, spans FROM trainings WHERE id = ?", [number]).fetchone()
    if row is None:
        raise DeletedError("This corpus has been deleted.")
    return from_blobs(*row[:3]), {
        at: spans if spans is None else tuple(map(tuple, spans)) for at, spans in json.loads(row[3])
    }


def recent_digests(database: Database) -> set[str]:
    """Of the last two trainings of each version: the one in use, and the one that it is compared with."""
    with database.reading() as db:
        rows = db.execute(
            "SELECT digest FROM (SELECT digest, row_number() OVER (PARTITION BY import ORDER BY id DESC) AS age"
            " FROM trainings) WHERE age <= 2"
        )
        return {digest for [digest] in rows}


def training_numbered(ledger: Ledger, number: int) -> Training:
    if number == UNSAVED:
        return trainings(ledger)[0]
    with ledger.database.reading() as db:
        query = "SELECT id, digest, last_batch FROM trainings WHERE import = ? AND id = ?"
        if (row := db.execute(query, [ledger.version.id, number]).fetchone()) is None:
            raise TopicLensError("These predictions are of an earlier version of the corpus. Reload the page.")
    return _training(ledger.database, *row)


def training_corpus(database: Database, corpus_id: int, number: int) -> Corpus:
    """The version that a training is of, under its labels and spans. A changed label has overruled its votes."""
    with database.reading() as db:
        annotations, spans = _frozen(db, number)
        query = "SELECT import, allows_several_topics FROM trainings WHERE id = ?"
        version_id, allows_several = db.execute(query, [number]).fetchone()
        [version] = [version for version in imports.versions(db, corpus_id) if version.id == version_id]
        corpus = imports.load_version(db, version)
    if allows_several and not corpus.allows_several:
        corpus = corpus.with_several()
    corpus = replace(with_spans(corpus, spans), allows_several=bool(allows_several))
    is_changed = differ(annotations, corpus.annotations, RELABELLING)
    overruled = {
        at: {key: value for key, value in extras.items() if key != "votes"}
        for at, extras in corpus.sentence_extras.items()
        if "votes" in extras and is_changed[at]
    }
    return replace(corpus.with_annotations(annotations), sentence_extras=corpus.sentence_extras | overruled)


def training_sources(database: Database, corpus_id: int, number: int) -> list[Annotations]:
    """Those of a training's sources that are still there."""
    with database.reading() as db:
        version, frozen = db.execute("SELECT import, sources FROM trainings WHERE id = ?", [number]).fetchone()
        return [said for one, said in _brought(db, corpus_id, version).items() if one in dict(json.loads(frozen))]


def _brought(db: Connection, corpus_id: int, version: int) -> dict[int, Annotations]:
    found = ((one.id, sources.load(db, one.name, version)) for one in sources.listed(db, corpus_id))
    return {one: said for one, said in found if said is not None}


def _digest(annotations: Annotations) -> str:
    return hashlib.sha256(b"".join(to_blobs(annotations))).hexdigest()[:12]


def freeze(db: Connection, ledger: Ledger, again: bool = False) -> None:
    """Make a training of the gold labels as they are now. If those are the frozen ones, only do so `again`."""
    new = _of_gold(ledger)
    last = db.execute("SELECT digest FROM trainings WHERE import = ? ORDER BY id DESC", [ledger.version.id])
    if again or last.fetchone() != (new.digest,):
        db.execute(
            "INSERT INTO trainings (import, digest, last_batch, allows_several_topics, sources, spans, sizes,"
            " topics, sentiments) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                ledger.version.id,
                new.digest,
                new.last_batch,
                ledger.source.allows_several,
                json.dumps(
                    [
                        (one, _digest(said))
                        for one, said in _brought(db, ledger.version.corpus, ledger.version.id).items()
                    ]
                ),
                json.dumps([*new.spans.items()]),
                *to_blobs(new.annotations),
            ],
        )


def _of_gold(ledger: Ledger) -> Training:
    with ledger.held() as gold:
        spans = edited_spans(ledger)
    annotations, of_spans = gold.corpus.annotations, json.dumps([*spans.items()]).encode() if spans else b""
    digest = hashlib.sha256(ledger.version.content_hash.encode() + annotations.main.astype("<i2").tobytes() + of_spans)
    if not annotations.is_plain:
        digest.update(b"".join(to_blobs(annotations)))
    if ledger.source.allows_several:
        digest.update(b"several topics")
    return Training(UNSAVED, digest.hexdigest()[:24], gold.batch, annotations, spans)
