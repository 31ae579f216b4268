"""Backups up to format 7 hold working tokens. Mark them as `store/restored.py` does for later ones.

SQLite counts the changes to a schema, but starts again at 1 in a backup. So a file that has more tables, indexes and
triggers than changes is a backup, or was restored from one.
"""

from sqlite3 import Connection


def apply(db: Connection) -> None:
    [changes] = db.execute("PRAGMA schema_version").fetchone()
    [made] = db.execute("SELECT count(*) FROM sqlite_master WHERE name NOT LIKE 'sqlite%'").fetchone()
    if changes < made:
        db.execute("UPDATE tokens SET hash = 'unconfirmed:' || hash WHERE hash NOT LIKE 'unconfirmed:%'")
