"""A corpus's log in memory. It is held as columns, and a batch becomes an object only when it is asked for."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import lru_cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from topiclens.corpus.annotation import Annotation
from topiclens.corpus.keys import Key
from topiclens.store.annotations import from_json
from topiclens.store.log import Action, Batch, Decision, Kind, TopicEdit


class BatchColumns(NamedTuple):
    """Oldest first. An index into these is a batch's *place*."""

    reviewers: list[str]
    origins: list[str]
    descriptions: list[str]
    kinds: list[Kind]
    targets: list[int | None]
    times: list[str]
    ids: list[int]


class DecisionColumns(NamedTuple):
    """In the order of their batches. An index into these is a decision's *row*."""

    ids: list[int]
    documents: list[str]
    text_hashes: list[str]
    occurrences: list[int]
    comments: list[str]
    replaces: list[str]
    batches: list[int]
    details: list[str]
    """For `details_of`. A long log says the same few things over and over."""


class Details(NamedTuple):
    action: Action
    old: Annotation | None
    new: Annotation | None
    suggested: Annotation | None
    suggestion_visible: bool
    overrules: bool
    cancels: tuple[int, ...]


_NEWER = "batches.corpus = ? AND batches.id > ?"
_BATCHES = f"SELECT * FROM batches WHERE {_NEWER} ORDER BY id"
_DECISIONS = f"""
    SELECT decisions.id, document, text_hash, occurrence, comment, replaces, batch,
        printf('%s|%s|%s|%s|%d|%d|%s', action, old, new, suggested, suggestion_visible, overrules, cancels) AS details
    FROM batches JOIN decisions ON batch = batches.id WHERE {_NEWER} ORDER BY batches.id, decisions.id"""
_TOPIC_EDITS = f"""
    SELECT topic_edits.* FROM topic_edits CROSS JOIN batches ON batch = id WHERE {_NEWER} ORDER BY topic_edits.rowid"""


class Batches(Mapping[int, Batch]):
    """By id, oldest first. Whoever reads the columns holds the ledger, since they grow."""

    def __init__(self) -> None:
        self.heads = BatchColumns([], [], [], [], [], [], [])
        self.rows = DecisionColumns([], [], [], [], [], [], [], [])
        self.topic_edits: dict[int, list[TopicEdit]] = {}
        self._made: dict[int, Batch] = {}

    @property
    def last(self) -> int:
        return self.heads.ids[-1] if self.heads.ids else 0

    def read_tail(self, db: Connection, corpus: int) -> bool:
        """Take in the batches that are new, and say whether there were any."""
        newer = corpus, self.last
        if not db.execute(f"SELECT 1 FROM batches WHERE {_NEWER}", newer).fetchone():
            return False
        heads = _columns(db, "reviewer origin description kind target made_at id", _BATCHES, newer)
        *rows, details = _columns(
            db, "id document text_hash occurrence comment replaces batch details", _DECISIONS, newer
        )
        for batch, topic, name, offered, into in db.execute(_TOPIC_EDITS, newer).fetchall():
            self.topic_edits.setdefault(batch, []).append(TopicEdit(topic, name, bool(offered), into))
        rows.append(list(map({}.setdefault, details, details)))  # one copy of each
        columns: list[list[Any]] = [*self.rows, *self.heads]  # the ids last: a batch is known only once it is whole
        for column, more in zip(columns, (*rows, *heads), strict=True):
            column.extend(more)
        return True

    def rows_of(self, batch: int) -> range:
        return range(bisect_left(self.rows.batches, batch), bisect_right(self.rows.batches, batch))

    def place_of(self, batch: int) -> int:
        place = bisect_left(self.heads.ids, batch)
        if self.heads.ids[place : place + 1] != [batch]:
            raise KeyError(batch)
        return place

    def at_row(self, row: int) -> tuple[Batch, Decision]:
        batch = self[self.rows.batches[row]]
        first = row if len(batch.decisions) == 1 else bisect_left(self.rows.batches, batch.id)
        return batch, batch.decisions[row - first]

    def key_at(self, row: int) -> Key:
        return Key(self.rows.documents[row], self.rows.text_hashes[row], self.rows.occurrences[row])

    def __getitem__(self, batch: int) -> Batch:
        if (made := self._made.get(batch)) is None:
            (reviewers, origins, descriptions, kinds, targets, times, _), at = self.heads, self.place_of(batch)
            parts = list(map(self._decision, self.rows_of(batch))), self.topic_edits.get(batch, [])
            made = Batch(reviewers[at], origins[at], descriptions[at], *parts, kinds[at], targets[at], times[at], batch)
        return self._made.setdefault(batch, made)

    def __iter__(self) -> Iterator[int]:
        return iter(self.heads.ids)

    def __len__(self) -> int:
        return len(self.heads.ids)

    def _decision(self, row: int) -> Decision:
        rows = self.rows
        action, old, new, suggested, visible, overrules, cancels = details_of(rows.details[row])
        rest = rows.comments[row], suggested, visible, overrules, _ids(rows.replaces[row]), rows.ids[row], cancels
        return Decision(self.key_at(row), action, old, new, *rest)


def _columns(db: Connection, names: str, query: str, arguments: tuple[int, int]) -> list[list[Any]]:
    """In one step of SQLite. Row by row, each step would hand Python's lock to a thread that is drawing a page."""
    arrays = ", ".join(f"json_group_array({name})" for name in names.split())
    return list(map(json.loads, db.execute(f"SELECT {arrays} FROM ({query})", arguments).fetchone()))


@lru_cache(maxsize=8192)
def details_of(text: str) -> Details:
    action: Any
    action, *annotations, visible, overrules, cancels = text.split("|")
    old, new, suggested = (from_json(one or None) for one in annotations)
    return Details(action, old, new, suggested, visible != "0", overrules != "0", _ids(cancels))


def _ids(text: str) -> tuple[int, ...]:
    return () if text == "[]" else tuple(json.loads(text))
