"""What people have set for a topic beside its name. It is not in the log, so undo leaves it."""

from collections.abc import Mapping
from sqlite3 import Connection
from typing import NamedTuple

_COLUMNS = {"group": "group_name", "key": "shortcut", "colour": "colour", "guideline": "guideline"}


class TopicSettings(NamedTuple):
    """None where nobody has set it. An empty group or key says that the topic has none."""

    first_name: str
    group: str | None
    key: str | None
    colour: str | None
    first_batch: int | None
    """The first that added or changed the topic, even if it is undone."""


def topic_settings(db: Connection, corpus_id: int) -> list[TopicSettings]:
    """By topic number."""
    edited = "SELECT topic, min(batch) FROM topic_edits CROSS JOIN batches ON id = batch WHERE corpus = ? GROUP BY 1"
    batches = dict(db.execute(edited, [corpus_id]).fetchall())
    stored = "SELECT first_name, group_name, shortcut, colour FROM topics WHERE corpus = ? ORDER BY number"
    return [
        TopicSettings._make((*row, batches.get(topic))) for topic, row in enumerate(db.execute(stored, [corpus_id]))
    ]


def set_topic(db: Connection, corpus_id: int, topic: int, values: Mapping[str, str]) -> None:
    """Take the group, key, colour and guideline among `values`."""
    for field in values.keys() & _COLUMNS.keys():
        change = f"UPDATE topics SET {_COLUMNS[field]} = ? WHERE corpus = ? AND number = ?"
        db.execute(change, [values[field], corpus_id, topic])
