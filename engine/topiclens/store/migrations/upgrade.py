"""Upgrading a workspace's file: in place after a backup, or else as a copy in memory."""

import os
import shutil
import sqlite3
import uuid
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock

from topiclens.files import watched
from topiclens.store.migrations import format_of, latest_format, run_steps
from topiclens.store.restored import suspend_tokens

BACKUPS = "backups"


class DamagedError(Exception):
    """The workspace fails SQLite's integrity check."""


def upgrade(db: sqlite3.Connection, path: Path) -> None:
    """Back up and upgrade the file at `path`, to which `db` is connected, unless another process does so first."""
    with FileLock(path.with_suffix(".lock")):  # SQLite's own wait would end before a long upgrade does
        db.execute("PRAGMA synchronous = FULL")
        db.execute("BEGIN IMMEDIATE")  # before the backup, so that it lacks no decision
        if (before := format_of(db)) >= latest_format():
            db.rollback()
            return
        backup = _back_up(path, before)
        try:
            run_steps(db)
            db.execute("COMMIT")
        except Exception:
            db.rollback()
            if format_of(db) == before:  # or every attempt would leave another copy
                shutil.rmtree(backup)
            raise


class CopyInMemory:
    """An upgraded copy, for reading. It needs no disk, since a full one is the usual reason for it."""

    def __init__(self, source: sqlite3.Connection) -> None:
        self.address = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared"
        # The copy lasts as long as any connection to it.
        self._db = sqlite3.connect(self.address, isolation_level=None, uri=True, check_same_thread=False)
        source.backup(self._db)
        [changes] = source.execute("PRAGMA schema_version").fetchone()
        self._db.execute(f"PRAGMA schema_version = {changes}")  # or a step would take it for a restored backup
        self._db.execute("PRAGMA temp_store = MEMORY")
        self._db.execute("BEGIN")
        run_steps(self._db)
        self._db.execute("COMMIT")

    def __del__(self) -> None:
        self._db.close()


def remove_unfinished(workspace: Path) -> None:
    """The backup that a power cut interrupted. No upgrade may be running."""
    for partial in workspace.glob(f"{BACKUPS}/*.partial"):
        shutil.rmtree(partial, ignore_errors=True)


def _back_up(path: Path, format: int) -> Path:
    """A folder that is itself a workspace. It gets its name once it is whole, checked and on the disk."""
    remove_unfinished(path.parent)
    partial = path.parent / BACKUPS / f".{uuid.uuid4().hex}.partial"
    try:
        partial.mkdir(mode=0o700, parents=True)
        with (
            watched(partial),
            closing(sqlite3.connect(path)) as source,
            closing(sqlite3.connect(partial / path.name)) as copy,
        ):
            source.backup(copy)
            if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise DamagedError
            suspend_tokens(copy)
        _sync(partial / path.name, os.O_RDWR)
        name = f"format-{format}-{datetime.now(UTC):%Y-%m-%d}"
        names = (partial.with_name(name if number == 1 else f"{name}-{number}") for number in count(1))
        folder = partial.rename(next(one for one in names if not one.exists()))
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    for changed in (folder, folder.parent, path.parent):
        with suppress(OSError):  # not every system can sync a folder
            _sync(changed, os.O_RDONLY)
    return folder


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
