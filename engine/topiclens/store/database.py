"""The SQLite file: its format, transactions, and what its faults mean to a user."""

import errno
import json
import os
import shutil
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote

from filelock import FileLock
from platformdirs import user_data_path

from topiclens.errors import TopicLensError
from topiclens.files import make_private_folder
from topiclens.store.erasing import erase_deleted
from topiclens.store.migrations import SCHEMA, StepError, format_of, latest_format
from topiclens.store.upgrade import CopyInMemory, DamagedError, upgrade

FILE_NAME = "workspace.sqlite"

_APPLICATION_ID = int.from_bytes(b"TpLn")
_BUSY_SECONDS = 30
_FEWEST_FREE_BYTES = 100_000  # about what SQLite needs beside the file, for its index and one small commit
_CANNOT_WRITE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")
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
_SYSTEM_FAULTS = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "SQLITE_FULL"),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "SQLITE_READONLY"),
}
_shared: ContextVar[Callable[[str], sqlite3.Connection] | None] = ContextVar("shared", default=None)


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
    return _fault_of(error)


def _fault_of(error: Exception) -> str | None:
    return _FAULTS.get("_".join(getattr(error, "sqlite_errorname", "").split("_")[:2]))


class _Stamp(NamedTuple):
    size: int = 0
    modified: int = 0


def _stamp(path: Path) -> _Stamp:
    with suppress(OSError):
        found = path.stat()
        return _Stamp(found.st_size, found.st_mtime_ns)
    return _Stamp()


@contextmanager
def one_connection() -> Iterator[None]:
    """Until the block ends, this thread's transactions share a connection, and a reading joins one that is open."""
    with ExitStack() as stack:
        stack.callback(_shared.reset, _shared.set(cache(lambda address: stack.enter_context(_connect(address)))))
        yield


def uri_of(path: PurePath) -> str:
    """Separators are escaped too. `as_uri` would make a host of a UNC path's server, which SQLite refuses."""
    return f"file:{quote(os.fsencode(path), safe='')}"


def _connect(address: str) -> AbstractContextManager[sqlite3.Connection]:
    return closing(sqlite3.connect(address, _BUSY_SECONDS, isolation_level=None, uri=True))


class Database:
    """Any thread of any process may use one. Outside `one_connection`, each transaction has its own connection."""

    def __init__(self, folder: Path, create: bool = True) -> None:
        self.path = folder / FILE_NAME
        self.most_bytes: int | None = None
        """A limit on the size of the file, for a scratch copy."""
        self._copy: CopyInMemory | None = None
        """What is read in place of a file whose upgrade cannot be written."""
        self._is_unwritable = False
        """Whether the latest reading had to do without the files that SQLite keeps beside this one."""
        if not os.path.exists(self.path):  # noqa: PTH110 (pathlib raises where permission is denied)
            if not create:
                raise WorkspaceError(f"There is no workspace in {folder}, or it may not be read.")
            self._create()
        try:
            self._upgrade()
        except WorkspaceError:
            if (copy := self._upgraded_copy()) is None:
                raise
            self._copy = copy
        with self.reading() as db:
            self.uid: str = db.execute("SELECT uid FROM workspace").fetchone()[0]

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the workspace."""
        if self._copy:
            with suppress(WorkspaceError), self._connected() as db:
                if format_of(db) >= latest_format():  # another process has managed it
                    self._copy = None
        copy = self._copy
        with self._connected(copy.address) if copy else self._readable() as db:
            if not db.in_transaction:
                db.execute("BEGIN")
            try:
                yield db
            except Exception:
                self._require_latest(db)  # tables of another format are no sign of damage, or of a bad request
                raise

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The only writer for now. When the block ends, its changes are on the disk; if it fails, none are."""
        if self._copy:
            self._upgrade()
            self._copy = None
        with self._connected() as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            self._require_latest(db)
            if self.most_bytes:
                [page_size] = db.execute("PRAGMA page_size").fetchone()
                db.execute(f"PRAGMA max_page_count = {self.most_bytes // page_size}")
            yield db
            db.execute("COMMIT")

    def erase_deleted(self) -> None:
        with FileLock(self.path.with_suffix(".lock")), self._connected() as db:  # the lock keeps upgrades out
            erase_deleted(db, self.path)

    def warning(self) -> str | None:
        """Why nothing can be saved just now, where that is known before trying."""
        cause = "cannot be written to. Check that its disk is not full or read-only" if self._is_unwritable else None
        with suppress(OSError):
            if (disk := shutil.disk_usage(self.path)).total and disk.free < _FEWEST_FREE_BYTES:
                cause = _FAULTS["SQLITE_FULL"]
        return cause and f"The workspace {self.path} {cause}."

    def _is_older(self, db: sqlite3.Connection) -> bool:
        """Whether the file needs upgrading. One that this TopicLens cannot use is refused."""
        if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,) or (found := format_of(db)) < 1:
            raise WorkspaceError(f"{self.path} is not a TopicLens workspace, or it {_DAMAGED}.")
        if found > latest_format():
            raise WorkspaceError(
                f"The workspace {self.path} was written by a newer TopicLens (format {found}; this one "
                f"reads up to {latest_format()}). Upgrade TopicLens to open it. It has not been changed."
            )
        return found < latest_format()

    def _require_latest(self, db: sqlite3.Connection) -> None:
        if format_of(db) > latest_format():
            raise WorkspaceError(
                f"A newer TopicLens has upgraded the workspace {self.path}. Stop this one, and start the newer one."
            )
        if self._is_older(db):
            raise WorkspaceError(f"The workspace {self.path} has gone back to an older format. Restart TopicLens.")

    def _upgrade(self) -> None:
        with self._readable() as db:
            if not self._is_older(db):
                return
        with self._connected() as db:
            try:
                upgrade(db, self.path)
            except DamagedError as error:
                raise WorkspaceError(f"The workspace {self.path} {_DAMAGED}.") from error
            except OSError as error:
                cause = _FAULTS[_SYSTEM_FAULTS.get(error.errno or 0, "SQLITE_IOERR")]
                raise WorkspaceError(f"The workspace {self.path} {cause}.") from error
            except StepError as error:
                if isinstance(fault := error.__cause__, sqlite3.Error) and _fault_of(fault):
                    raise fault from None
                raise WorkspaceError(
                    f"The workspace {self.path} could not be upgraded, because step {error} failed: {fault}. "
                    "It has not been changed, and the TopicLens that wrote it still opens it."
                ) from error
            self._is_older(db)  # a newer TopicLens may have come first
        with suppress(TopicLensError, OSError):
            self.erase_deleted()  # what earlier releases left of the corpora that they deleted

    def _upgraded_copy(self) -> CopyInMemory | None:
        """None if the file needs no upgrade, or if a copy cannot have one either."""
        with suppress(WorkspaceError, StepError), self._readable() as db:
            return CopyInMemory(db) if self._is_older(db) else None
        return None

    @contextmanager
    def _readable(self) -> Iterator[sqlite3.Connection]:
        """A connection for reading. Even for that SQLite writes beside the file, so a full disk needs other options."""
        with self._connected() as db:
            try:
                format_of(db)
            except sqlite3.Error as error:
                if not error.sqlite_errorname.startswith(_CANNOT_WRITE):
                    raise
            else:
                self._is_unwritable = False
                yield db
                return
        self._is_unwritable = True
        # `immutable` overlooks the journal and takes no lock, so a writer that got in meanwhile spoils the reading.
        before, journal = _stamp(self.path), _stamp(self.path.with_name(f"{FILE_NAME}-wal"))
        options = "readonly_shm=1" if journal.size else "immutable=1"
        with self._connected(self._address(f"mode=ro&{options}")) as db:
            db.execute("PRAGMA temp_store = MEMORY")
            yield db
        if not journal.size and _stamp(self.path) != before:
            raise WorkspaceError(f"The workspace {self.path} {_FAULTS['SQLITE_BUSY']}.")

    def _address(self, options: str) -> str:
        return f"{uri_of(self.path.resolve())}?{options}"

    @contextmanager
    def _connected(self, address: str | None = None) -> Iterator[sqlite3.Connection]:
        own = self._address("mode=rw")  # never create an empty file in place of a lost one
        with self._explained(), ExitStack() as stack:
            if address or (shared := _shared.get()) is None:
                db = stack.enter_context(_connect(address or own))
            elif not (db := shared(own)).in_transaction:
                stack.callback(db.rollback)  # whatever the block leaves open, as closing would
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
            make_private_folder(self.path.parent)
            with FileLock(self.path.with_suffix(".lock")), self._explained():
                if self.path.exists():
                    return
                partial.unlink(missing_ok=True)
                with closing(sqlite3.connect(partial, isolation_level=None)) as db:
                    db.executescript(f"BEGIN; {SCHEMA.read_text('utf-8')}")
                    db.execute("INSERT INTO workspace VALUES (?)", [uuid.uuid4().hex])
                    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    db.execute(f"PRAGMA user_version = {latest_format()}")
                    db.execute("COMMIT")
                    db.execute("PRAGMA journal_mode = WAL")
                partial.replace(self.path)
        except OSError as error:
            raise WorkspaceError(f"Cannot create a workspace in {self.path.parent}: {error.strerror}.") from error
