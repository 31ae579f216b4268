"""Further sets of labels for a corpus. They are never gold, and they follow its newer versions."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.columns import MOST_UNKNOWN, numbered, said_in, same_topics
from topiclens.corpus.matching import NOWHERE, Match
from topiclens.corpus.pairing import moved
from topiclens.store import imports
from topiclens.store.annotations import from_blobs, to_blobs


class StoredSource(NamedTuple):
    id: int
    """Never given out twice, so other labels under the same name have another."""
    name: str
    is_model: bool


def listed(db: Connection, corpus_id: int) -> list[StoredSource]:
    """Oldest first."""
    rows = db.execute("SELECT id, name, is_model FROM sources WHERE corpus = ? ORDER BY id", [corpus_id])
    return [StoredSource(id_, name, bool(is_model)) for id_, name, is_model in rows]


def load(db: Connection, name: str, version: int) -> Annotations | None:
    """Before any merge. None if there is no such source in that version."""
    query = "SELECT sizes, topics, sentiments FROM source_annotations JOIN sources ON source = id"
    row = db.execute(f"{query} WHERE name = ? AND import = ?", [name, version]).fetchone()
    return from_blobs(*row) if row else None


def add(db: Connection, corpus_id: int, version: int, name: str, annotations: Annotations, is_model: bool) -> None:
    """It takes the place of a source with that name."""
    remove(db, corpus_id, name)
    added = db.execute("INSERT INTO sources (corpus, name, is_model) VALUES (?, ?, ?)", [corpus_id, name, is_model])
    assert added.lastrowid
    _save(db, added.lastrowid, version, annotations)


def remove(db: Connection, corpus_id: int, name: str) -> None:
    db.execute("DELETE FROM sources WHERE corpus = ? AND name = ?", [corpus_id, name])


def mark(db: Connection, corpus_id: int, name: str, is_model: bool) -> None:
    db.execute("UPDATE sources SET is_model = ? WHERE corpus = ? AND name = ?", [is_model, corpus_id, name])


def add_columns(db: Connection, corpus_id: int, version: int, corpus: Corpus, current: Sequence[str] = ()) -> None:
    """Store a file's columns to compare with. A topic that only they have is not offered to reviewers.

    `current` has the names that the topics have now. A source that is there already keeps what the column leaves empty.
    """
    for name, said in said_in(corpus).items():
        annotations, names = numbered(said, len(corpus.texts))
        known = imports.imported_names(db, corpus_id) | {one: number for number, one in enumerate(current)}
        if len(names) - len(same_topics(names, known)) > MOST_UNKNOWN:
            continue
        for one in names:
            if not same_topics([one], known):
                known[one] = imports.add_topic(db, corpus_id, one)
        annotations = annotations.renumbered(np.array([*same_topics(names, known).values()], np.int64))
        if (earlier := load(db, name, version)) is None:
            add(db, corpus_id, version, name, annotations, is_model=False)
        else:
            [source] = (one.id for one in listed(db, corpus_id) if one.name == name)
            _save(db, source, version, _filled(annotations, earlier))


def follow(db: Connection, before: imports.Version, version: int, corpus: Corpus, places: Sequence[int]) -> None:
    """Carry each source to a newer version. A sentence that has come back gets what the source first said of it."""
    versions = {one.id: one for one in imports.versions(db, before.corpus)}
    has_new = sum(place != NOWHERE for place in places) < len(corpus.texts)
    matches: dict[int, Sequence[int]] = {}
    for source, name, _ in listed(db, before.corpus):
        [first] = db.execute("SELECT min(import) FROM source_annotations WHERE source = ?", [source]).fetchone()
        latest, earliest = load(db, name, before.id), load(db, name, first)
        assert latest is not None and earliest is not None
        carried = moved(latest, places, len(corpus.texts))
        if has_new and first != before.id:
            if first not in matches:
                matches[first] = Match(imports.load_version(db, versions[first]), corpus).places
            carried = _filled(carried, moved(earliest, matches[first], len(corpus.texts)))
        _save(db, source, version, carried)
        stale = "DELETE FROM source_annotations WHERE source = ? AND import NOT IN (?, ?, ?)"
        db.execute(stale, [source, first, before.id, version])  # an open page may still be at the one before


def votes_of(corpus: Corpus, annotator: str, numbers: Mapping[str, int]) -> Annotations:
    """Before any merge. `numbers` has the number of each topic's name."""
    votes, names = numbered(said_in(corpus, "votes").get(annotator, {}), len(corpus.texts))
    return votes.renumbered(np.array([numbers[name] for name in names], np.int64))


def _filled(annotations: Annotations, other: Annotations) -> Annotations:
    gaps = np.flatnonzero(other.is_labelled & ~annotations.is_labelled).tolist()
    return annotations.replaced({at: other[at] for at in gaps})


def _save(db: Connection, source: int, version: int, annotations: Annotations) -> None:
    row = source, version, *to_blobs(annotations)
    db.execute("INSERT OR REPLACE INTO source_annotations VALUES (?, ?, ?, ?, ?)", row)
