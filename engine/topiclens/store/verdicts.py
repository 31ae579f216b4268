"""When the blind sample of two sources' disagreements was dealt. Its answers are in the log."""

from sqlite3 import Connection


def dealt_at(db: Connection, corpus_id: int, pair: str) -> int | None:
    """The last batch of the log at that time."""
    row = db.execute("SELECT last_batch FROM verdicts WHERE corpus = ? AND pair = ?", [corpus_id, pair]).fetchone()
    return int(row[0]) if row else None


def deal(db: Connection, corpus_id: int, pair: str) -> None:
    query = "INSERT OR REPLACE INTO verdicts SELECT ?, ?, coalesce(max(id), 0) FROM batches WHERE corpus = ?"
    db.execute(query, [corpus_id, pair, corpus_id])
