"""Records with named fields, from any container, as tasks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from typing import Any, NamedTuple

from topiclens.corpus import Record
from topiclens.corpus.records import NOT_GOLD
from topiclens.formats import review
from topiclens.formats.files.json_values import listed_objects, objects
from topiclens.formats.files.sources import Source
from topiclens.formats.options import ColumnsError, Context
from topiclens.formats.records import as_integer, as_name, listing, shown
from topiclens.formats.tables import roles
from topiclens.formats.tables.columns import NAMES, TOPIC, VOTE, Fields, named, of_kind
from topiclens.formats.tables.label_cells import by_user, labels_in, votes_in
from topiclens.formats.tools.answers import (
    Choice,
    answers,
    are_pairs,
    are_scores,
    is_choice,
    is_span,
    parsed,
    sentiments_in,
)
from topiclens.formats.tools.offsets import Mark, resolve
from topiclens.formats.tools.tasks import GOLD, OWN_KEY, Task, merged

_MOST_FIELDS = 1100  # a column for each topic, and some more
_DEEPEST = 3


class Placed(NamedTuple):
    """`number` is the record's, as in `Original.rows`, or 0 if it stands within another."""

    source: Source
    place: str
    number: int
    record: Record


def files(sources: list[Source], context: Context) -> Iterator[list[Placed]]:
    """The JSON objects of each file. Files of one object come together, since one alone says little about its keys."""
    found = (
        _unwrapped(
            [Placed(source, place, at, record) for at, (place, record) in enumerate(objects(source, context), 1)]
        )
        for source in sources
    )
    for is_single, run in groupby(filter(None, found), key=lambda file: len(file) == 1):
        alike = list(run)
        yield from [list(chain.from_iterable(alike))] if is_single else alike


def _unwrapped(file: list[Placed]) -> list[Placed]:
    """The records within, if the objects have no text but one list of records, as in `{"data": [...]}`."""
    first = file[0].record if file else {}
    if len(file) == 1 and (rows := _frame_rows(first)):
        return [Placed(file[0].source, f"{file[0].source.name}, row {at}", 0, row) for at, row in enumerate(rows, 1)]
    lists = [key for key, value in first.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    samples = {key: first[key][0] for key in lists if key != "options"}
    inner = [key for key, one in samples.items() if named("text", fields_of([one])) and not is_span(one)]
    if len(inner) != 1 or named("text", [name for name in fields_of([first]) if name not in lists]):
        return file
    found = []
    for number, (source, place, _, outer) in enumerate(file, start=1):
        records = listed_objects(outer.pop(inner[0], None), inner[0], place)
        if len(file) == 1 and "id" not in outer:
            outer = {}  # it describes the file
        elif not [name for name in named("document", outer) if name != "id"]:
            outer["document"] = outer.pop("id", number)
        found += [Placed(source, f"{place}, record {at}", 0, outer | one) for at, one in enumerate(records, start=1)]
    return found


def _frame_rows(whole: Record) -> list[Record]:
    """The rows of a table that is one object: by column as pandas writes it, by row, or its names apart."""
    names, rows, columns = whole.get("columns"), whole.get("data"), list(whole.values())
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if columns and all(isinstance(one, list) and len(one) == len(columns[0]) for one in columns):
        is_table = any(all(isinstance(cell, str | None) for cell in one) for one in columns)
        return [dict(zip(whole, row, strict=True)) for row in zip(*columns, strict=True)] if is_table else []
    if not columns or not all(isinstance(one, dict) and one.keys() == columns[0].keys() for one in columns):
        return []
    if all(key.isdigit() for key in columns[0]) or named("text", whole):
        return [{name: column[key] for name, column in whole.items()} for key in columns[0]]
    return columns if len(columns) > 1 else []


def fields_of(records: list[Record], depth: int = 0) -> Fields:
    """The values under each key. The keys of an object within are fields too, with names such as `meta.topic`."""
    counts = Counter(chain.from_iterable(records))
    common = dict(counts.most_common(_MOST_FIELDS))
    fields: Fields = {}
    for name in (name for name in counts if name in common and name != OWN_KEY):
        values = [record.get(name) for record in records]
        first = next(filter(None, values), None)
        is_nest = isinstance(first, dict) and not is_choice(first) and depth < _DEEPEST and name not in review.OBJECTS
        is_answer = is_nest and (named("label", [name]) or named("sentiment", [name]))
        if is_nest and not (is_answer and (are_scores(first or {}) or are_pairs(first or {}))):
            inner = fields_of([value if isinstance(value, dict) else {} for value in values], depth + 1)
            fields |= {f"{name}.{key}": column for key, column in inner.items()}
        else:
            fields[name] = values
    return fields


def take(record: Record, name: str | None) -> Any:
    """Remove and return a field's value, or None. An object that held nothing else goes with it."""
    if name is None or name in record:
        return None if name is None else record.pop(name)
    for key, inner in record.items():
        if isinstance(inner, dict) and name.startswith(key + "."):
            value = take(inner, name[len(key) + 1 :])
            if not inner:
                del record[key]
            return value
    return None


def cast(
    records: list[Record], place: str, context: Context, skip: Iterable[str] = ()
) -> tuple[Fields, dict[str, str]]:
    """The fields of JSON objects, and the one for each role but those in `skip`."""
    _respell(records)
    fields = fields_of(records)
    if all(OWN_KEY in record for record in records):  # the other keys are then a document's metadata
        skip = [*skip, *(NAMES.keys() - {"text", "label"}), VOTE]
    return fields, roles.assign(fields, place, context, keyed=True, skip=skip)


def _respell(records: list[Record]) -> None:
    """Give one name to keys that stand in for each other, as `text` and `Text` do in files joined end to end."""
    shapes = set(map(tuple, records))
    names = list(dict.fromkeys(chain.from_iterable(sorted(shapes))))
    for role in ("text", "label", "document"):
        alike = [name for name in named(role, names) if name != "id"]
        if len(alike) > 1 and all(sum(name in shape for name in alike) < 2 for shape in shapes):
            for record in records:
                for name in record.keys() & alike[1:]:
                    record[alike[0]] = record.pop(name)


def task_of(placed: Placed, record: Record, mapping: Mapping[str, str]) -> Task:
    """The text of `record` and its place in a document. What is left of `record` is the task's metadata."""
    place, name, keys = placed.place, mapping["text"], list(record)
    is_missing = name not in record and not any(name.startswith(key + ".") for key in keys)
    if is_missing or not isinstance(text := take(record, name), str | None):
        raise ColumnsError(f"{place}: found no text under {shown(name)}. Its keys are {listing(keys)}.", keys)
    document, position = take(record, mapping.get("document")), take(record, mapping.get("position"))
    if isinstance(record.get("meta"), dict) and OWN_KEY not in record:
        record = {**record.pop("meta"), **record}
    task = Task(placed.source, place, text or "", record, as_name(record.pop("id", None), "an id", place))
    task.document = as_name(document, "a document's id", place)
    if position not in (None, ""):
        task.position = as_integer(position, "a position", place)
    task.take_own_metadata()
    return task


def give(task: Task, annotator: str, value: Any, unit: str, context: Context) -> None:
    """Add what a label field holds to `task`. Offsets usually count `unit`."""
    given = answers(value, task.place, context)
    if marks := [(user or annotator, one) for user, one in given if isinstance(one, Mark)]:
        spans = resolve(task.text, [mark for _, mark in marks], unit, task.place, context, task.ranges is not None)
        for (user, _), span in zip(marks, spans, strict=True):
            task.spans.setdefault(user, []).append(span)
    elif not given:
        task.choices.setdefault(annotator, [])
    for who, choice in given:
        if isinstance(choice, Choice):
            task.choices.setdefault(who or annotator, []).append(choice)


def tasks_of(file: list[Placed], fields: Fields, mapping: Mapping[str, str], unit: str, context: Context) -> list[Task]:
    """A task for each record. Offsets usually count `unit`."""
    found = []
    context.rows_in += len(file)

    def place_of(at: int) -> str:
        return file[at].place

    voters, voted = of_kind(VOTE, mapping), votes_in(fields, mapping, place_of, context)
    spent = [name for role, name in mapping.items() if role in ("label", "labels", "applies") or role.startswith(TOPIC)]
    second = [mapping["sentiment"]] if "sentiment" in mapping else []
    beside = [name + end for name in (*spent, *second) if f"{name}.users" in fields for end in (".users", ".status")]
    sentiments = by_user(fields, second[0]) if second else [None] * len(file)
    reviewed = {role: mapping[role] for role in review.COLUMNS if role in mapping}
    has_rows = True
    for at, (placed, value) in enumerate(zip(file, labels_in(fields, mapping, place_of, context), strict=True)):
        record = placed.record
        label = [take(record, name) for name in spent]
        signed = as_name(take(record, mapping.get("annotator")), "an annotator", placed.place)
        votes = {voter: cells[at] for voter, cells in voted.items() if cells[at] not in (None, "")}
        for name in (*voters.values(), *second, *beside):
            take(record, name)
        cells = {role: given for role, name in reviewed.items() if (given := take(record, name)) not in (None, "")}
        gold = take(record, mapping.get("gold"))
        task = task_of(placed, record, mapping)
        task.review = review.keys_of(cells, mapping, placed.place)
        task.has_gold_field = "gold" in mapping or bool(voters and spent)
        task.signature = {mapping["annotator"]: signed} if signed else {}
        annotator = signed or ""
        if "applies" in mapping:  # a text has a row for each topic, as it would for each annotator
            annotator = str(label[spent.index(mapping["label"])])
        if voters and spent:
            task.trusted = annotator = GOLD
        if gold not in (None, ""):
            task.trusted, votes[GOLD] = GOLD, parsed(gold)
        for voter, vote in {annotator: value, **votes}.items():
            give(task, voter, vote, unit, context)
            if vote == [] and task.review.get("status") not in NOT_GOLD:
                task.without_topic.add(voter)
        for who, answer in sentiments_in(sentiments[at], placed.place, context):
            task.sentiments.setdefault(who or "", []).append(answer)
        is_plain = not (task.spans or task.ranges) and task.choices.keys() <= {annotator, *votes}
        has_rows &= bool(placed.number) and is_plain
        found.append(task)
    for task, placed in zip(found, file, strict=True):
        task.rows = [placed.number] if has_rows else []
    if "applies" in mapping:
        found = merged(found, context)
        for task in found:
            given = task.choices.get(GOLD) or list(chain.from_iterable(task.choices.values()))
            task.choices, task.trusted = {"": given}, None
    return found


def read_objects(file: list[Placed], unit: str, context: Context) -> list[Task]:
    """A task for each flat JSON object of a file."""
    fields, mapping = cast([placed.record for placed in file], file[0].source.name, context)
    # spaCy and Argilla are written in Python.
    unit = "code-points" if mapping.get("label", "").startswith(("ents", "spans.", "responses.")) else unit
    return tasks_of(file, fields, mapping, unit, context)


def answered_tasks(
    file: list[Placed], records: list[Record], context: Context, answered: Iterable[str]
) -> Iterator[Task]:
    """A task for each of `records`, which are the data of `file` apart from the roles that were `answered`."""
    placed = [one._replace(number=0, record=record) for one, record in zip(file, records, strict=True)]
    skip = ["annotator", VOTE, *answered]
    fields, mapping = cast(records, file[0].source.name, context, skip)
    for task, (_, place, _, outer) in zip(tasks_of(placed, fields, mapping, "code-points", context), file, strict=True):
        task.id = task.id or as_name(outer.get("id"), "an id", place)
        task.choices = {name or "unnamed": choices for name, choices in task.choices.items() if choices}
        yield task
