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

from topiclens.errors import TopicLensError
from topiclens.files import make_private_folder, watched
from topiclens.store.migrations import format_of, latest_format, run_steps
from topiclens.store.restored import suspend_tokens

BACKUPS = "backups"


class InUseError(TopicLensError):
    """An older server has the workspace open."""


class DamagedError(Exception):
    """The workspace fails SQLite's integrity check."""


def upgrade(db: sqlite3.Connection, path: Path) -> None:
    """Back up and upgrade the file at `path`, to which `db` is connected, unless another process does so first."""
    with FileLock(path.with_suffix(".lock")):  # SQLite's own wait would end before a long upgrade does
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("BEGIN IMMEDIATE")  # before the backup, so that it lacks no decision
        if (before := format_of(db)) >= latest_format():
            db.rollback()
            return
        if server := _server_of(path.parent):
            raise InUseError(
                f"An older TopicLens (process {server}) is serving the workspace {path.parent}, which this one must "
                "upgrade. Stop it, and try again. Nothing has been changed."
            )
        backup = _back_up(path, before)
        try:
            run_steps(db)
            db.execute("COMMIT")
        except Exception:
            db.rollback()
            if format_of(db) == before:  # or every attempt would leave another copy
                shutil.rmtree(backup)
            raise
        with suppress(sqlite3.OperationalError):  # tables that were built anew leave the file twice its size
            db.execute("VACUUM")


def _server_of(folder: Path) -> int | None:
    """The process id of another `topiclens app` on this workspace. An idle one holds no lock and no open file.

    One that cannot be seen, such as another user's, does no harm: its writes fail, and edits wait in the browsers.
    """
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_server = process.pid != os.getpid() and "streamlit" in process.cmdline()
            if is_server and (served := process.environ().get("TOPICLENS_WORKSPACE")) and folder.samefile(served):
                return int(process.pid)
    return None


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
        make_private_folder(partial)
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
