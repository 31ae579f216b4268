"""The SQLite file: its schema version, transactions, and what its faults mean to a user."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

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


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    """Each transaction has its own connection, so any thread of any process may use one."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        if not self.path.exists():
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
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if code not in _FAULTS:
                raise
            raise WorkspaceError(f"The workspace {self.path} {_FAULTS[code]}.") from error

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
