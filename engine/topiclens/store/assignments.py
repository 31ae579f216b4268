"""Sharing out work among reviewers."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from sqlite3 import Connection
from typing import NamedTuple

from topiclens.corpus.keys import Key
from topiclens.errors import TopicLensError
from topiclens.store.database import Database, now
from topiclens.store.ledger import Ledger
from topiclens.store.log import BLIND
from topiclens.store.queues import QueueItem
from topiclens.store.tokens import holders, reviewer_name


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


def deal(items: int, reviewers: int, overlap: float) -> list[tuple[int, ...]]:
    """Who gets each item. A share `overlap` of them, spread evenly, goes to two reviewers, in pairs that take turns."""
    pairs, loads = list(combinations(range(reviewers), 2)), [0] * reviewers
    doubles = round(items * overlap) if pairs else 0
    is_double = [(at + 1) * doubles // items > at * doubles // items for at in range(items)]
    turns = dict.fromkeys(pairs, 0)
    dealt: list[tuple[int, ...]] = []
    for double in is_double:
        if double:
            pair = min(pairs, key=lambda pair: (loads[pair[0]] + loads[pair[1]], turns[pair]))
            turns[pair] += 1
        dealt.append(pair if double else (loads.index(min(loads)),))
        for reviewer in dealt[-1]:
            loads[reviewer] += 1
    return dealt


def not_given(items: Sequence[QueueItem], given: Sequence[Assignment]) -> list[QueueItem]:
    """The items that share no sentence with anyone's assignment."""
    taken = {at for one in given for at in one.item.sentences}
    return [item for item in items if taken.isdisjoint(item.sentences)]


def share_out(
    ledger: Ledger,
    lead: str,
    title: str,
    items: Sequence[QueueItem],
    most: int,
    reviewers: Sequence[str],
    overlap: float,
) -> int:
    """Deal out the first `most` of the `items` that nobody has been given, and return how many those were."""
    names = list(dict.fromkeys(map(reviewer_name, reviewers)))
    if not names or (overlap and len(names) < 2):
        raise TopicLensError("Choose at least two reviewers for an overlap." if names else "Choose a reviewer.")
    with ledger.database.writing() as db:
        free = not_given(items, _read(db, ledger))[:most]
        if not free:
            raise TopicLensError("There is nothing here that is not shared out already.")
        row = ledger.version.corpus, title, lead, now()
        share = db.execute("INSERT INTO shares VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
        for item, chosen in zip(free, deal(len(free), len(names), overlap), strict=True):
            ends = json.dumps([ledger.keys.key(at) for at in (item.sentences[0], item.sentences[-1])])
            details = len(chosen) > 1, ends, item.reason, item.suggested, item.by_sentence
            db.executemany(
                "INSERT INTO assignments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                [(share, names[one], *details) for one in chosen],
            )
    return len(free)


def withdraw(ledger: Ledger, share: int) -> None:
    """Take back a share. Its decisions stay."""
    with ledger.database.writing() as db:
        db.execute("DELETE FROM shares WHERE id = ? AND corpus = ?", [share, ledger.version.corpus])


def shares(ledger: Ledger) -> list[Share]:
    with ledger.database.reading() as db:
        query = "SELECT id, title, made_by, made_at FROM shares WHERE corpus = ? ORDER BY id"
        return [Share(*row) for row in db.execute(query, [ledger.version.corpus])]


def assignments(ledger: Ledger) -> list[Assignment]:
    with ledger.database.reading() as db:
        return _read(db, ledger)


def has_done(ledger: Ledger, reviewer: str, sentence: int, is_blind: bool) -> bool:
    """Whether `reviewer` has decided a sentence, even if a lead has ruled on it since."""
    own = (entry for entry in ledger.entries(sentence) if entry.batch.reviewer == reviewer)
    actions = [one.action for batch, one in own if one.action != "comment" and (batch.origin == BLIND or not is_blind)]
    return bool(actions) and actions[-1] != "clear"


class Progress(NamedTuple):
    """In sentences."""

    reviewer: str
    assigned: int
    done: int
    decided: int
    """Assigned or not."""
    last_active: str | None


def progress(ledger: Ledger) -> list[Progress]:
    assigned, done, decided = Counter[str](), Counter[str](), Counter[str]()
    with ledger.held():
        touched = set(ledger.decided())
        for one in assignments(ledger):
            assigned[one.reviewer] += len(one.item.sentences)
            mine = touched.intersection(one.item.sentences)
            done[one.reviewer] += sum(has_done(ledger, one.reviewer, at, one.is_blind) for at in mine)
        for at in touched:
            names = {entry.batch.reviewer for entry in ledger.entries(at)}
            decided.update(name for name in names if has_done(ledger, name, at, False))
        last = {batch.reviewer: batch.made_at for batch in ledger.history()}
    everyone = sorted({*assigned, *last}, key=str.casefold)
    return [Progress(name, assigned[name], done[name], decided[name], last.get(name)) for name in everyone]


def known_reviewers(database: Database) -> list[str]:
    with database.reading() as db:
        rows = db.execute("SELECT DISTINCT reviewer FROM batches UNION SELECT reviewer FROM assignments").fetchall()
    return sorted({name for [name] in rows} | {holder.name for holder in holders(database)}, key=str.casefold)


def has_a_team(database: Database) -> bool:
    """Whether the workspace holds the work of more than one person."""
    with database.reading() as db:
        [found] = db.execute(
            "SELECT EXISTS (SELECT 1 FROM shares) OR EXISTS (SELECT 1 FROM imports WHERE has_votes)"
            " OR (SELECT min(reviewer) FROM batches) < (SELECT max(reviewer) FROM batches)"
        ).fetchone()
    return bool(found)


def _read(db: Connection, ledger: Ledger) -> list[Assignment]:
    """In the order in which they were dealt. An item whose ends a newer import has reworded is left out."""
    rows = db.execute(
        "SELECT share, reviewer, is_blind, ends, reason, suggested, by_sentence"
        " FROM assignments JOIN shares ON share = shares.id WHERE corpus = ? ORDER BY assignments.id",
        [ledger.version.corpus],
    )
    found = []
    for share, reviewer, is_blind, ends, reason, suggested, by_sentence in rows:
        keys = [Key(*key) for key in json.loads(ends)]
        if by_sentence and (document := ledger.keys.document_numbers.get(keys[0].document)) is not None:
            sentences = ledger.source.sentences_of(document)
        else:
            first, last = map(ledger.keys.find, keys)
            sentences = range(0) if first is None or last is None else range(first, last + 1)
        if sentences:
            found.append(
                Assignment(share, reviewer, bool(is_blind), QueueItem(sentences, reason, suggested, bool(by_sentence)))
            )
    return found
