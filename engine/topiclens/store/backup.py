"""A backup is a folder that is itself a workspace. Restoring it moves whole folders, so no stale journal is left."""

import os
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

from topiclens.errors import TopicLensError
from topiclens.files import whole_folder
from topiclens.progress import advance, phase
from topiclens.store.database import FILE_NAME, Database, WorkspaceError, cause_of
from topiclens.store.restored import suspend_tokens


def back_up(database: Database, folder: Path) -> None:
    """Copy the workspace as it is at one moment, while others write. `folder` appears whole and checked, or not."""
    with whole_folder(folder) as partial:
        if folder.exists():
            raise TopicLensError(f"{folder} already exists. Name a new folder, so that no backup is overwritten.")
        partial.mkdir(mode=0o700, parents=True)
        _copy(database, partial / FILE_NAME, folder)
        with (partial / FILE_NAME).open("r+b") as file:
            os.fsync(file.fileno())


def _copy(database: Database, path: Path, shown_as: Path) -> None:
    with database.reading() as db:
        # In the same transaction as the copy: a damaged workspace must not pass for a good backup.
        if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise WorkspaceError(f"The workspace {database.path} is damaged, so no backup was made.")
        try:
            with closing(sqlite3.connect(path)) as copy, phase(0.5, 1):
                db.backup(copy, pages=4096, progress=lambda _, left, pages: advance(1 - left / max(pages, 1)))
                suspend_tokens(copy)
        except sqlite3.Error as error:
            raise TopicLensError(f"The backup {shown_as} {cause_of(error) or 'cannot be written'}.") from error


def make_separate(database: Database) -> None:
    """Give a copy an identity of its own, so that edits left unsent for the original never reach it."""
    with database.writing() as db:
        database.uid = uuid.uuid4().hex
        db.execute("UPDATE workspace SET uid = ?", [database.uid])
