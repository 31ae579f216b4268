"""A deleted row lingers in SQLite's free space, in its journal and in the backups of upgrades, until it is erased."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from topiclens.errors import TopicLensError
from topiclens.store.upgrade import BACKUPS, remove_unfinished


def erase_deleted(db: sqlite3.Connection, path: Path) -> None:
    """Leave nothing of any deleted corpus in the file at `path`, to which `db` is connected, or in its backups."""
    remove_unfinished(path.parent)
    [[uid]] = db.execute("SELECT uid FROM workspace").fetchall()
    [[latest]] = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'corpora'").fetchall()
    deleted = set(range(1, latest + 1)) - {id_ for [id_] in db.execute("SELECT id FROM corpora")}
    if not deleted:
        return
    failed = [] if _compact(db) else [path]
    for backup in sorted(path.parent.glob(f"{BACKUPS}/format-*/{path.name}")):
        if not _erase_in_backup(backup, uid, deleted):
            failed.append(backup)
    if failed:
        raise TopicLensError(
            f"The corpus is deleted, but its text could not be erased from {', '.join(map(str, failed))}, which is "
            "in use, read-only or damaged. The next delete tries again."
        )


def _erase_in_backup(path: Path, uid: str, deleted: set[int]) -> bool:
    """The backup keeps its format and its other corpora."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, isolation_level=None)) as db:
        if db.execute("SELECT uid FROM workspace").fetchall() != [(uid,)]:
            return True
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA foreign_keys = ON")
        db.executemany("DELETE FROM corpora WHERE id = ?", [[id_] for id_ in deleted])
        return _compact(db)
    return False


def _compact(db: sqlite3.Connection) -> bool:
    """Whether the journal could be emptied. That waits for other readers."""
    with suppress(sqlite3.OperationalError):  # it needs room for a copy; without that, `secure_delete` must do
        db.execute("VACUUM")
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
