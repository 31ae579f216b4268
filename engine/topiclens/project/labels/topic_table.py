"""The table of topics: changing its cells, and taking in a file of it. All of a change is made, or none."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np

from topiclens.errors import QuestionError, TopicLensError
from topiclens.formats.topic_lists import one_line
from topiclens.formats.topic_tables import FIELDS, TopicRow
from topiclens.palette import legible
from topiclens.project.labels import topics
from topiclens.project.labels.topic_keys import KEYS
from topiclens.project.labels.topic_styles import listed_order, styles_in, topic_styles
from topiclens.project.project import Project
from topiclens.project.team.roles import Right
from topiclens.store.gold import Gold
from topiclens.store.log import Batch
from topiclens.store.topic_settings import set_topic

Cells = Mapping[str, str]
"""Some of a topic's `FIELDS`."""

_LONGEST_GROUP = 200


class TableChange(NamedTuple):
    edited: dict[int, Cells]
    added: list[Cells]
    notes: list[str]
    """On what is done beside, or other than, what was asked."""


def topic_table(project: Project) -> dict[int, dict[str, Any]]:
    """The `FIELDS` and the count of sentences of each topic that can be chosen, in the order of lists."""
    styles, guidelines = topic_styles(project), topics.guidelines(project)
    counts = np.bincount(project.corpus.annotations.topics, minlength=len(styles)).tolist()
    return {
        topic: {**styles[topic]._asdict(), "guideline": guidelines[topic], "count": counts[topic]}
        for topic in listed_order(styles)
        if project.gold.offered[topic]
    }


def plan_edits(project: Project, edits: Mapping[int, Cells]) -> TableChange:
    """An empty group or key says that the topic has none."""
    rows = [(topics.offered_name(project.gold, topic), topic, cells) for topic, cells in edits.items()]
    return _plan(project, rows)


def plan_import(project: Project, rows: Sequence[TopicRow]) -> TableChange:
    """A row is of the topic that has its name, or was imported under it, and else adds one. Nothing is removed."""
    gold = project.gold
    now = {name: at for at, name in enumerate(gold.corpus.topics) if gold.offered[at] or gold.merges(at) != at}
    exact = project.version.topic_numbers | now
    loose = {topics.folded(name): topic for name, topic in exact.items()}
    found: list[tuple[str, int | None, Cells]] = []
    places: dict[int | str, str] = {}
    notes = []
    for place, cells in rows:
        name = cells["name"]
        topic = exact.get(name, loose.get(topics.folded(name)))
        if (first := places.setdefault(topics.folded(name) if topic is None else topic, place)) != place:
            raise TopicLensError(f"{place}: the topic {name!r} is also in {first}.")
        if topic is None:
            found.append((place, None, cells))
        elif gold.offered[topic]:
            found.append((place, topic, {field: cell for field, cell in cells.items() if field != "name"}))
        else:
            notes.append(f"{name} is left out, since it has been merged or removed.")
    change = _plan(project, found)
    return change._replace(notes=notes + change.notes)


def _plan(project: Project, rows: Sequence[tuple[str, int | None, Cells]]) -> TableChange:
    """Each row has its place for messages, and its topic unless that is new."""
    table, change = topic_table(project), TableChange({}, [], [])
    keys: dict[str, str] = {}
    for place, topic, typed in rows:
        before = {} if topic is None else table[topic]
        with _at(place):
            cells = {field: _checked(field, typed[field]) for field in FIELDS if field in typed}
            name = cells.get("name") or before["name"]
            if (key := cells.get("key")) and keys.setdefault(key, name) != name:
                raise TopicLensError(f"The key {key} is also given to {keys[key]}.")
        if "colour" in cells and (colour := legible(cells["colour"])) != cells["colour"]:
            change.notes.append(f"{name} gets {colour} for {cells['colour']}, so that text on it can be read.")
            cells["colour"] = colour
        if topic is None:
            change.added.append(cells)
        elif cells := {field: cell for field, cell in cells.items() if cell != before[field]}:
            change.edited[topic] = cells
    for topic, row in table.items():
        edited = change.edited.get(topic, {})
        if "key" not in edited and keys.get(row["key"]) not in (None, edited.get("name", row["name"])):
            change.notes.append(f"{row['name']} gives its key {row['key']} to {keys[row['key']]}.")
    return change


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except QuestionError:
        raise
    except TopicLensError as error:
        raise TopicLensError(f"{place}: {error}") from error


def _checked(field: str, cell: str) -> str:
    if field in ("name", "guideline"):
        return topics.checked_name(cell) if field == "name" else topics.checked_guideline(cell)
    cell = one_line(cell)
    if field == "group":
        if len(cell) > _LONGEST_GROUP:
            raise TopicLensError(f"A group's name can have at most {_LONGEST_GROUP} characters.")
        return cell
    if field == "key":
        if cell.lower() not in ("", *KEYS):
            letters = " ".join(filter(str.isalpha, KEYS))
            raise TopicLensError(f"{cell[:20]!r} cannot be a key. The commands leave the digits and {letters}.")
        return cell.lower()
    if not (found := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", cell.lower())):
        raise TopicLensError(f"{cell[:20]!r} is not a colour like #4a90d9.")
    return "#" + (found[1] or "".join(2 * digit for digit in found[2]))


def change_topics(project: Project, change: TableChange, insists: bool = False) -> None:
    """Anyone may write guidelines. Undo takes back the new names and topics, and leaves the other cells."""
    renamed = {topic: cells["name"] for topic, cells in change.edited.items() if "name" in cells}
    added = {cells["name"]: "" for cells in change.added}
    fields = {field for cells in change.edited.values() for field in cells}
    right = Right.EDIT_TOPICS if added or fields - {"guideline"} else None

    def compose(gold: Gold, db: Connection) -> Batch:
        if renamed:
            batch = topics.renaming(project, gold, renamed, insists)
        else:
            batch = topics.addition(project, gold, db, added, insists=True)
        new = {edit.topic: cells for edit, cells in zip(batch.topic_edits, change.added, strict=False)}
        _store(db, project, gold, change.edited | new)
        return batch

    if renamed or added:
        project.record(compose, right)
        return
    with project.writing(right) as db:
        _store(db, project, project.gold, change.edited)


def _store(db: Connection, project: Project, gold: Gold, edits: Mapping[int, Cells]) -> None:
    if any(cells.keys() & {"key", "name"} for cells in edits.values()):
        # The others' keys are written down as they are, or one that is set or freed would move many.
        given = {cells.get("key") for cells in edits.values()}
        for topic, one in enumerate(styles_in(db, project, gold)):
            set_topic(db, project.id, topic, {"key": "" if one.key in given else one.key})
    for topic, cells in edits.items():
        set_topic(db, project.id, topic, cells)
