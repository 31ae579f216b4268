"""The table that a corpus's latest file was, kept so that it can be given back corrected."""

import json
import zlib
from sqlite3 import Connection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from topiclens.formats.options import Original

_FILE = "is_table, file_layout, file_content"


def save(db: Connection, version: int, original: "Original | None") -> None:
    """None says that the file was no table. If a table gave this same version before, that one stays."""
    if original is None:
        db.execute("UPDATE imports SET is_table = 0 WHERE id = ? AND is_table IS NULL", [version])
        return
    layout = json.dumps({key: value for key, value in vars(original).items() if key != "content"})
    content = zlib.compress(original.content, 1)
    db.execute(f"UPDATE imports SET ({_FILE}) = (1, ?, ?) WHERE id = ?", [layout, content, version])


def pass_on(db: Connection, version: int, newer: int) -> None:
    """To a version that starts with the same sentences."""
    db.execute(
        f"UPDATE imports SET ({_FILE}) = (SELECT {_FILE} FROM imports WHERE id = ?) WHERE id = ?", [version, newer]
    )
    forget(db, version)


def forget(db: Connection, version: int) -> None:
    db.execute(f"UPDATE imports SET ({_FILE}) = (NULL, NULL, NULL) WHERE id = ?", [version])


def is_table(db: Connection, version: int) -> bool | None:
    """None for a version whose file is not kept."""
    row = db.execute("SELECT is_table FROM imports WHERE id = ? AND is_table NOT NULL", [version]).fetchone()
    return None if row is None else bool(row[0])


def load(db: Connection, version: int) -> "Original | None":
    from topiclens.formats.options import Original  # the readers are slow to import

    row = db.execute("SELECT file_layout, file_content FROM imports WHERE id = ? AND is_table", [version]).fetchone()
    return Original(content=zlib.decompress(row[1]), **json.loads(row[0])) if row else None
