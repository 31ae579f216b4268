"""The SQLite file: its schema version, transactions, and what its faults mean to a user."""

import json
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from topiclens.errors import TopicLensError

SCHEMA_VERSION = 1
FILE_NAME = "workspace.sqlite"

_APPLICATION_ID = int.from_bytes(b"TpLn")
_BUSY_SECONDS = 30
_DAMAGED = "is damaged. Restore it from a backup"
_FAULTS = {
    "SQLITE_FULL": "is on a full disk. Free some space",
    "SQLITE_READONLY": "is read-only. Check the permissions of the folder and its files",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is still there, and the permissions of its folder",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
    "SQLITE_BUSY": "is kept busy by another program. Try again",
    "SQLITE_IOERR": "cannot be read or written. Check that its disk is connected and not full",
}


class WorkspaceError(TopicLensError):
    """The workspace cannot be used just now. The same request may succeed once the cause is mended."""


def workspace_folder(given: Path | None) -> Path:
    return (given or user_data_path("topiclens", appauthor=False)).expanduser().resolve()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def cause_of(error: Exception) -> str | None:
    """What a fault says of a file, and what to do about it. None if the error is the program's own."""
    # SQLite keeps no checksums, so damage inside a row shows only when the row is decoded.
    is_undecodable = isinstance(error, json.JSONDecodeError | UnicodeDecodeError)
    if is_undecodable or str(error).startswith(("Could not decode to UTF-8", "no such table")):
        return _DAMAGED
    return _FAULTS.get("_".join(getattr(error, "sqlite_errorname", "").split("_")[:2]))


class Database:
    """Each transaction has its own connection, so any thread of any process may use one."""

    def __init__(self, folder: Path, create: bool = True) -> None:
        self.path = folder / FILE_NAME
        self.most_bytes: int | None = None
        """A limit on the size of the file, for a scratch copy."""
        if not os.path.exists(self.path):  # noqa: PTH110 (pathlib raises where permission is denied)
            if not create:
                raise WorkspaceError(f"There is no workspace in {folder}, or it may not be read.")
            self._create()
        with self.reading() as db:
            [application] = db.execute("PRAGMA application_id").fetchone()
            [version] = db.execute("PRAGMA user_version").fetchone()
            if application != _APPLICATION_ID:
                raise WorkspaceError(f"{self.path} is not a TopicLens workspace, or it {_DAMAGED}.")
            if version > SCHEMA_VERSION:
                raise WorkspaceError(
                    f"The workspace {self.path} was written by a newer TopicLens (format {version}; this one "
                    f"reads up to {SCHEMA_VERSION}). Upgrade TopicLens to open it. It has not been changed."
                )
            self.uid: str = db.execute("SELECT uid FROM workspace").fetchone()[0]

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the workspace."""
        with self._connected() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The only writer for now. When the block ends, its changes are on the disk; if it fails, none are."""
        with self._connected() as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE")
            if self.most_bytes:
                [page_size] = db.execute("PRAGMA page_size").fetchone()
                db.execute(f"PRAGMA max_page_count = {self.most_bytes // page_size}")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.resolve().as_uri()}?mode=rw"  # never create an empty file in place of a lost one
        with self._explained(), closing(sqlite3.connect(address, _BUSY_SECONDS, isolation_level=None, uri=True)) as db:
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError) as error:
            if (cause := cause_of(error)) is None:
                raise
            if self.most_bytes and cause == _FAULTS["SQLITE_FULL"]:
                raise WorkspaceError("This scratch copy is full. Export your work to keep it.") from error
            raise WorkspaceError(f"The workspace {self.path} {cause}.") from error

    def _create(self) -> None:
        """Build the file under another name, so that nobody ever opens half a schema."""
        partial = self.path.with_suffix(".new")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock")), self._explained():
                if self.path.exists():
                    return
                partial.unlink(missing_ok=True)
                with closing(sqlite3.connect(partial, isolation_level=None)) as db:
                    db.executescript(f"BEGIN; {Path(__file__).with_name('schema.sql').read_text('utf-8')} COMMIT;")
                    db.execute("INSERT INTO workspace VALUES (?)", [uuid.uuid4().hex])
                    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
                    db.execute("PRAGMA journal_mode = WAL")
                partial.replace(self.path)
        except OSError as error:
            raise WorkspaceError(f"Cannot create a workspace in {self.path.parent}: {error.strerror}.") from error
