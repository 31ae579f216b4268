"""What a lead has switched on for a corpus."""

from sqlite3 import Connection
from typing import Literal, TypeAlias

Switch: TypeAlias = Literal["allows_several_topics", "shows_sentiment"]


def is_on(db: Connection, corpus_id: int, switch: Switch) -> bool:
    return bool(db.execute(f"SELECT 1 FROM corpora WHERE id = ? AND {switch}", [corpus_id]).fetchone())


def turn(db: Connection, corpus_id: int, switch: Switch, to_on: bool) -> None:
    db.execute(f"UPDATE corpora SET {switch} = ? WHERE id = ?", [to_on, corpus_id])
