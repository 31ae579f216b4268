"""The work that leads have shared out, as it is stored."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from sqlite3 import Connection
from typing import NamedTuple

from topiclens.corpus import Corpus
from topiclens.corpus.keys import Key
from topiclens.corpus.matching import NOWHERE
from topiclens.store.database import Database, now
from topiclens.store.ledger import Ledger


@dataclass(frozen=True)
class QueueItem:
    sentences: range
    """Within one document."""
    reason: str = ""
    suggested: int | None = None
    by_sentence: bool = False
    """Whether its sentences are decided one by one, as a whole document's are."""


@dataclass(frozen=True)
class Assignment:
    share: int
    reviewer: str
    is_blind: bool
    item: QueueItem


class Share(NamedTuple):
    id: int
    title: str
    made_by: str
    made_at: str


def add_share(
    db: Connection, ledger: Ledger, title: str, lead: str, dealt: Iterable[tuple[QueueItem, Sequence[str]]]
) -> None:
    """`dealt` has each item with its reviewers. Those who share an item work blind."""
    row = ledger.version.corpus, title, lead, now()
    share = db.execute("INSERT INTO shares VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
    for item, names in dealt:
        ends = json.dumps([ledger.keys.key(at) for at in (item.sentences[0], item.sentences[-1])])
        details = len(names) > 1, ends, item.reason, item.suggested, item.by_sentence
        rows = [(share, name, *details) for name in names]
        db.executemany("INSERT INTO assignments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)


def remove_share(db: Connection, corpus_id: int, share: int) -> None:
    db.execute("DELETE FROM shares WHERE id = ? AND corpus = ?", [share, corpus_id])


def shares(ledger: Ledger) -> list[Share]:
    with ledger.database.reading() as db:
        query = "SELECT id, title, made_by, made_at FROM shares WHERE corpus = ? ORDER BY id"
        return [Share(*row) for row in db.execute(query, [ledger.version.corpus])]


def assignments(ledger: Ledger) -> list[Assignment]:
    with ledger.database.reading() as db:
        return [assignment for _, assignment in _read(db, ledger)]


def blind_sentences(ledger: Ledger, reviewer: str) -> frozenset[int]:
    with ledger.database.reading() as db:
        own = _read(db, ledger, "AND reviewer = ? AND is_blind", reviewer)
        return frozenset(at for _, one in own for at in one.item.sentences)


def moved(
    ledger: Ledger, newer: Corpus, places: Sequence[int]
) -> tuple[dict[str, list[tuple[int, int]]], list[Assignment]]:
    """`VersionMapping.items` for a version with the sentences at `places`, and the assignments that it would empty."""
    with ledger.database.reading() as db:
        given = list(_read(db, ledger))
    runs: dict[str, set[tuple[int, int]]] = {name: set() for name, _ in given}
    emptied = []
    for name, one in given:
        found = sorted(places[at] for at in one.item.sentences if places[at] != NOWHERE)
        runs[name].update(_runs(newer, found, one.item.by_sentence))
        if not found:
            emptied.append(one)
    return {name: sorted(found) for name, found in runs.items() if found}, emptied


def _runs(corpus: Corpus, sentences: list[int], is_document: bool) -> Iterator[tuple[int, int]]:
    """The start and stop of each unbroken run. A document that was assigned whole stays so, with its new sentences."""
    for document, group in groupby(sentences, corpus.document_of.__getitem__):
        within, whole = list(group), corpus.sentences_of(document)
        if is_document and 2 * len(within) >= len(whole):
            yield whole.start, whole.stop
            continue
        for _, pairs in groupby(enumerate(within), lambda pair: pair[1] - pair[0]):
            run = [at for _, at in pairs]
            yield run[0], run[-1] + 1


def reviewers(database: Database) -> set[str]:
    """Everyone who has decided anything, or has been given work."""
    with database.reading() as db:
        rows = db.execute("SELECT DISTINCT reviewer FROM batches UNION SELECT reviewer FROM assignments").fetchall()
    return {name for [name] in rows}


def has_several_people(database: Database) -> bool:
    with database.reading() as db:
        [found] = db.execute(
            "SELECT EXISTS (SELECT 1 FROM shares) OR EXISTS (SELECT 1 FROM imports WHERE has_votes)"
            " OR (SELECT min(reviewer) FROM batches) < (SELECT max(reviewer) FROM batches)"
        ).fetchone()
    return bool(found)


def _read(db: Connection, ledger: Ledger, condition: str = "", *values: str) -> Iterator[tuple[str, Assignment]]:
    """In the order in which they were dealt, each with the name of its item. One with no sentence left is left out."""
    rows = db.execute(
        "SELECT share, reviewer, is_blind, ends, reason, suggested, by_sentence"
        f" FROM assignments JOIN shares ON share = shares.id WHERE corpus = ? {condition} ORDER BY assignments.id",
        [ledger.version.corpus, *values],
    )
    for share, reviewer, is_blind, ends, reason, suggested, by_sentence in rows:
        name = f"{share} {ends}"
        runs = ledger.mapping.items.get(name) or _between(ledger, [Key(*key) for key in json.loads(ends)], by_sentence)
        for start, stop in runs:
            item = QueueItem(range(start, stop), reason, suggested, bool(by_sentence))
            yield name, Assignment(share, reviewer, bool(is_blind), item)


def _between(ledger: Ledger, ends: list[Key], is_document: bool) -> Iterable[tuple[int, int]]:
    """The runs of an item that was dealt in this version."""
    first, last = map(ledger.keys.find, ends)
    return [] if first is None or last is None else _runs(ledger.source, list(range(first, last + 1)), is_document)
