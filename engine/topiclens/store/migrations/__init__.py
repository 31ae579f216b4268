"""The numbered steps that lead from format 1 to the latest format of a workspace, which is `schema.sql`.

To change a released format, change `schema.sql`, and put a step in this folder, named for the format that it leads to:
`009_what_it_adds.sql`. For what SQL cannot do, add or use `009_what_it_adds.py`, whose `apply(db: sqlite3.Connection)`
runs after the SQL. Step 008 reads `schema.sql`, so whoever adds step 009 first gives it a copy of its own.

All steps run in one transaction. Foreign keys are off meanwhile, so that a table can be built again, and are checked
afterwards. A step has its own SQL, and calls none of the store's, which is written for the latest format.
"""

import runpy
import sqlite3
from functools import cache
from itertools import groupby
from pathlib import Path

FOLDER = Path(__file__).parent
SCHEMA = FOLDER.with_name("schema.sql")


class StepError(Exception):
    """A step, named by the message, has failed. Its error is the cause."""


def latest_format() -> int:
    return 1 + len(_steps_in(FOLDER))


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def run_steps(db: sqlite3.Connection) -> None:
    """Bring `db` to the latest format, inside the caller's transaction."""
    if not (steps := _steps_in(FOLDER)[format_of(db) - 1 :]):
        return
    db.set_authorizer(_no_commit)
    try:
        for files in steps:
            _run(db, files)
    finally:
        db.set_authorizer(None)
    db.execute(f"PRAGMA user_version = {latest_format()}")


@cache
def _steps_in(folder: Path) -> list[list[Path]]:
    """The files of each step, in the order in which they run."""
    files = [*folder.glob("[0-9]*_*.sql"), *folder.glob("[0-9]*_*.py")]
    steps = [list(same) for _, same in groupby(sorted(files, key=lambda one: one.stem), lambda one: one.stem)]
    for number, [first, *_] in enumerate(steps, start=2):
        if not first.name.startswith(f"{number:03}_"):
            raise RuntimeError(f"Steps are numbered from 002, each once: {first.name} should be {number:03}.")
    return steps


def _run(db: sqlite3.Connection, files: list[Path]) -> None:
    try:
        for file in files:
            if file.suffix == ".py":
                runpy.run_path(str(file))["apply"](db)
            else:
                run_script(db, file.read_text("utf-8"))
        if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
            raise ValueError(f"a row of {orphan[0]} has lost its row of {orphan[2]}")
    except Exception as error:
        raise StepError(files[0].stem) from error


def run_script(db: sqlite3.Connection, script: str) -> None:
    """Statement by statement, because `executescript` would commit first."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
    db.execute(statement)  # a last comment, or something unfinished for SQLite to refuse


def _no_commit(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK
