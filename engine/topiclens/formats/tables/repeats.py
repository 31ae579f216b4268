"""Rows that repeat one item are one sentence: each annotator's vote on it, or each of its topics."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

_HABIT = 0.03
"""The share of rows that must repeat an item before that is the file's layout, and not a few duplicates."""
_SHORT = 20
"""A shorter text, such as "Yes.", is often said twice."""


class Seen(NamedTuple):
    document: str | None
    position: int | None
    text: str
    annotator: Hashable
    said: Hashable
    """Its topics. If it is empty, the row adds none to an earlier one."""


def first_rows(rows: Sequence[Seen], is_ours: bool) -> list[int]:
    """For each row, the first row of its item. In a file that `is_ours`, only annotators repeat an item."""
    # An id or a number that every row has to itself tells nothing of the item.
    has_documents, has_positions = (len({row[at] for row in rows}) < len(rows) for at in (0, 1))
    keys = [
        (row.document if has_documents else None, row.position if has_positions else None, row.text) for row in rows
    ]

    def is_distinctive(at: int) -> bool:
        return keys[at][1] is not None or len(rows[at].text) >= _SHORT or (at > 0 and keys[at - 1] == keys[at])

    earliest: dict[Hashable, Seen] = {}
    repeats = 0
    for at, (key, row) in enumerate(zip(keys, rows, strict=True)):
        first = earliest.setdefault(key, row)
        is_another = bool(row.said and first.said) and row.said != first.said and is_distinctive(at)
        repeats += row.annotator != first.annotator or is_another
    is_habit = not is_ours and repeats >= max(2, _HABIT * len(rows))
    if not is_habit:
        keys = [row[:3] for row in rows]

    def adds_to(at: int, earlier: int) -> bool:
        row = rows[at]
        if is_ours or not (row.said and rows[earlier].said):
            return False
        is_tied = row.position is not None or (row.document is not None and earlier == at - 1 and row.text[_SHORT:])
        return bool((is_distinctive(at) if is_habit else is_tied) and (row.said != rows[earlier].said or is_habit))

    items: dict[Hashable, list[int]] = {}
    latest: dict[Hashable, tuple[int, int]] = {}
    found = []
    for at, (key, row) in enumerate(zip(keys, rows, strict=True)):
        turn, earlier = latest.get((key, row.annotator), (-1, at))
        turn += turn < 0 or not adds_to(at, earlier)
        latest[key, row.annotator] = turn, at
        if turn == len(firsts := items.setdefault(key, [])):
            firsts.append(at)
        found.append(firsts[turn])
    return found
