"""Which sentence encoder a corpus is switched to, and which one each training uses."""

import hashlib
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from topiclens.store.database import Database

_LATEST = "(SELECT max(id) FROM trainings WHERE import = ?)"
_ENCODER = "SELECT encoder, encoder_identity FROM trainings WHERE encoder NOT NULL AND id ="


class ChosenEncoder(NamedTuple):
    name: str
    identity: str

    @property
    def digest(self) -> str:
        """For the names of cached results."""
        return hashlib.sha256(repr(tuple(self)).encode()).hexdigest()[:12]


class Switch(NamedTuple):
    encoder: ChosenEncoder | None
    is_set: bool
    """Whether anyone has chosen, either way."""


def switch_of(db: Connection, corpus_id: int) -> Switch:
    row = db.execute("SELECT encoder, encoder_identity FROM corpora WHERE id = ?", [corpus_id]).fetchone()
    name, identity = row or ("auto", None)
    return Switch(None, name != "auto") if identity is None else Switch(ChosenEncoder(name, identity), True)


def set_switch(db: Connection, corpus_id: int, encoder: ChosenEncoder | None) -> None:
    db.execute(
        "UPDATE corpora SET encoder = ?, encoder_identity = ? WHERE id = ?", [*(encoder or ("none", None)), corpus_id]
    )


@lru_cache(maxsize=64)
def encoder_of(database: Database, training: int) -> ChosenEncoder | None:
    """Remembered, because it is written with its training and never changes."""
    with database.reading() as db:
        row = db.execute(f"{_ENCODER} ?", [training]).fetchone()
    return ChosenEncoder(*row) if row else None


def latest_encoder(db: Connection, version: int) -> ChosenEncoder | None:
    """Of the latest training of a version of a corpus."""
    row = db.execute(f"{_ENCODER} {_LATEST}", [version]).fetchone()
    return ChosenEncoder(*row) if row else None


def give_to_latest(db: Connection, version: int, encoder: ChosenEncoder) -> None:
    """Call it in the transaction that makes the training."""
    query = f"UPDATE trainings SET encoder = ?, encoder_identity = ? WHERE encoder IS NULL AND id = {_LATEST}"
    db.execute(query, [*encoder, version])
