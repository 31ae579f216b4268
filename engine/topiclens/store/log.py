"""The append-only log: batches of decisions, as rows and as objects."""

import json
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Literal, NamedTuple, TypeAlias

from topiclens.corpus.annotation import Annotation
from topiclens.corpus.keys import Key
from topiclens.store.annotations import to_json
from topiclens.store.database import now

Action: TypeAlias = Literal["label", "unsure", "aside", "comment", "clear"]
Kind: TypeAlias = Literal["edit", "undo", "redo"]

SAMPLE = "sample"
"""The origin of answers in the blind sample. They measure the gold labels, and never change them."""
VERDICT = "verdict"
"""The origin of blind answers where two sources disagree."""
SAMPLES = (SAMPLE, VERDICT)
"""Each keeps its answers in a layer of its own, apart from gold. The latest answer counts, whoever gave it."""
BLIND = "blind"
"""The origin of assigned work that two reviewers do without sight of any label or prediction."""
ADJUDICATION = "adjudication"


# These two are never changed. Frozen, they would take four times as long to make, and a log holds very many.
@dataclass(slots=True, unsafe_hash=True)
class Decision:
    key: Key
    action: Action
    """`aside` sets the sentence aside, `clear` withdraws a decision, and `comment` leaves it standing."""
    old: Annotation | None
    new: Annotation | None
    """Spans of None leave the imported ones as they are."""
    comment: str = ""
    suggested: Annotation | None = None
    suggestion_visible: bool = False
    overrules: bool = False
    """Whether it replaces every reviewer's decision on the sentence, and not only this reviewer's."""
    replaces: tuple[int, ...] = ()
    id: int = 0
    cancels: tuple[int, ...] = ()
    """Earlier decisions that count as never made. With `clear`, that is all that this one does."""


class TopicEdit(NamedTuple):
    topic: int
    name: str
    offered: bool
    """False once the topic has been merged away."""
    into: int | None = None
    """Of a merge: the topic that it now counts as."""


@dataclass(slots=True, eq=False)
class Batch:
    reviewer: str
    origin: str
    """Where it was made: reader, queue, bulk, sample and so on."""
    description: str
    decisions: list[Decision] = field(default_factory=list)
    topic_edits: list[TopicEdit] = field(default_factory=list)
    kind: Kind = "edit"
    target: int | None = None
    """The batch that an undo switches off, or a redo on."""
    made_at: str = field(default_factory=now)
    id: int = 0


def append(db: Connection, corpus: int, batch: Batch, idempotency_key: str | None) -> None:
    row = batch.reviewer, batch.made_at, batch.kind, batch.target, batch.origin, batch.description, idempotency_key
    number = db.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", [corpus, *row]).lastrowid
    db.executemany(
        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                *(
                    number,
                    *one.key,
                    one.action,
                    to_json(one.old),
                    to_json(one.new),
                    one.comment,
                    to_json(one.suggested),
                ),
                *(one.suggestion_visible, one.overrules, json.dumps(one.replaces), json.dumps(one.cancels)),
            )
            for one in batch.decisions
        ),
    )
    db.executemany("INSERT INTO topic_edits VALUES (?, ?, ?, ?, ?)", ((number, *one) for one in batch.topic_edits))


def is_recorded(db: Connection, idempotency_key: str) -> bool:
    return db.execute("SELECT 1 FROM batches WHERE receipt = ?", [idempotency_key]).fetchone() is not None
