"""Tables with a sentence a row: what CSV, TSV, workbooks and Parquet share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import Any

from topiclens.corpus import Record
from topiclens.corpus.marks import BESIDE
from topiclens.corpus.metadata import metadata_key
from topiclens.corpus.records import NOT_GOLD
from topiclens.corpus.said import Pairs, as_vote, joined, pairs_of
from topiclens.corpus.sentences import split_sentences
from topiclens.errors import TopicLensError
from topiclens.formats import limits, oversize, review
from topiclens.formats.files.json_values import check_depth, repaired
from topiclens.formats.files.sources import Source
from topiclens.formats.options import NO_HEADER, Context
from topiclens.formats.records import (
    ROWS,
    Draft,
    annotate,
    as_integer,
    as_name,
    check_sentence,
    in_blocks,
    majority,
    shown,
    tidy,
    tidy_text,
    unique_names,
)
from topiclens.formats.tables import flat, roles
from topiclens.formats.tables.columns import Fields, Row, find_header, is_our_export, is_total, more_headers
from topiclens.formats.tables.label_cells import labels_in, votes_in
from topiclens.formats.tables.repeats import Seen, first_rows
from topiclens.formats.tools import tasks
from topiclens.formats.tools.answers import are_annotations, pairs_in, parsed, set_label
from topiclens.progress import tracked


class BrokenCell(str):
    """A spreadsheet error, such as #REF!, in place of a value."""


@dataclass(slots=True)
class _Entry:
    place: str
    document: str | None
    position: int | None
    annotator: str | None
    sentence: Record


def read(source: Source, rows: list[Row], name: str, unit: str, context: Context) -> list[Draft]:
    """The documents in `rows`, whose cells are stripped and which are not empty. `unit` is "line" or "row"."""
    if not rows:
        return []
    start, has_header = find_header(rows, context)
    if context.options.header is not None:
        has_header = context.options.header
    elif has_header is None:
        context.warn("the first row was read as the header. If it is a sentence, say so: --no-header.", name)
        has_header = True
    elif not has_header:
        context.warn(NO_HEADER, name)
    header, body = rows[start].cells, rows[start + has_header :]
    if start:
        context.warn("what stands above the table was left out.", f"{name}, {unit} {rows[0].number}")
    width = max(len(row.cells) for row in rows[start:])
    if width > limits.COLUMNS:
        raise TopicLensError(f"{name} has more than the limit of {limits.COLUMNS:,} columns.")
    if unit == "line" and has_header:
        _refuse_long_rows(header, body, name)
    titles = [*(header if has_header else []), *[""] * width][:width]
    names = unique_names([tidy_text(title) or f"column {at}" for at, title in enumerate(titles, start=1)])
    if repeated := [title for title, count in Counter(titles).items() if title and count > 1]:
        context.warn(f"several columns are called {shown(repeated[0])}; the later ones got numbers.", name)
    # Tables that were joined end to end repeat their header.
    body = [row for row in body if not has_header or row.cells != header]
    if has_header and (more := more_headers(header, body)):
        context.warn("the rows that go on describing the columns were left out.", f"{name}, {unit} {body[0].number}")
        del body[:more]
    if len(body) > 1 and is_total(body[-1].cells):
        context.warn("a row of totals was left out.", f"{name}, {unit} {body.pop().number}")
    fields = _fields(names, titles, body, name)
    numbers, is_first, header_row = [row.number for row in body], not context.columns, rows[start].number
    del body, rows[:]  # a long table would otherwise be in memory twice
    drafts = read_fields(source, fields, numbers, name, unit, context)
    if is_first:
        context.columns, context.header = names, header_row if has_header else None
    return drafts


def _fields(names: list[str], titles: list[str], body: list[Row], place: str) -> Fields:
    """The columns that have a name or a value."""
    used = set(compress(range(len(titles)), titles))
    for _, cells in body if len(used) < len(names) else ():
        used.update(compress(range(len(cells)), cells))
    if len(used) * len(body) > limits.SHEET_CELLS:
        raise TopicLensError(f"{place} has more than the limit of {limits.SHEET_CELLS:,} cells.")
    rows = [row.cells for row in body]
    return {names[at]: [cells[at] if at < len(cells) else "" for cells in rows] for at in sorted(used)}


def read_fields(
    source: Source, fields: Fields, numbers: Sequence[int], name: str, unit: str, context: Context
) -> list[Draft]:
    """The documents in a table of stripped cells, whose rows have `numbers`. `fields` is used up."""
    mapping, prefix = roles.assign(fields, name, context), f"{name}, {unit} "
    for role, column in mapping.items():
        if BrokenCell in (kinds := list(map(type, fields[column]))):
            at = kinds.index(BrokenCell)
            raise TopicLensError(f"{prefix}{numbers[at]}: the {role} is the spreadsheet error {fields[column][at]}.")
    labels = labels_in(fields, mapping, lambda at: f"{prefix}{numbers[at]}", context)
    if "label" in mapping:
        oversize.refuse_topics(len({label for label in labels if label and isinstance(label, str)}), name)
    is_ours = is_our_export(fields)
    if "applies" in mapping or are_annotations(labels):
        records = (dict(compress(zip(fields, row, strict=True), row)) for row in zip(*fields.values(), strict=True))
        file = [
            flat.Placed(source, f"{prefix}{number}", number, {mapping["text"]: ""} | record)
            for number, record in zip(numbers, records, strict=True)
        ]
        found = flat.tasks_of(file, fields, mapping, "code-points", context)
        if "applies" not in mapping:  # a table can be given back whatever its cells hold
            for task, number in zip(found, numbers, strict=True):
                task.rows = [number]
        return list(tasks.drafts(tasks.merged(found, context) if "annotator" in mapping else found, context))
    context.rows_in += len(numbers)
    entries = list(_entries(fields, labels, numbers, mapping, prefix, context))
    fields.clear()
    return _documents(source, _joined(entries, mapping, is_ours, context), mapping, context)


def _refuse_long_rows(header: list[str], body: list[Row], name: str) -> None:
    for row in body:
        if len(row.cells) > len(header):
            raise TopicLensError(
                f"{name}, line {row.number}: there are {len(row.cells)} fields, but the header names {len(header)}. "
                "Put text that holds the separator in double quotes, or name the column."
            )


def _entries(
    fields: Fields, labels: list[Any], numbers: Sequence[int], mapping: dict[str, str], prefix: str, context: Context
) -> Iterator[_Entry]:
    voters = votes_in(fields, mapping, lambda at: f"{prefix}{numbers[at]}", context)
    reviewed = {role: fields[name] for role, name in mapping.items() if role in review.COLUMNS}
    present = {*mapping, *["predicted"] * _keeps_predictions_apart(reviewed.get("status", ()), labels)}
    spent = {name for role, name in mapping.items() if role != "gold"}
    others = [(metadata_key(name), cells) for name, cells in fields.items() if name not in spent and any(cells)]
    main = (
        fields[mapping[role]] if role in mapping else repeat("")
        for role in ("text", "document", "position", "annotator", "sentiment")
    )
    has_document, has_position = "document" in mapping, "position" in mapping
    document, last_named = None, ""
    names: dict[str | None, str | None] = {}
    for at, (number, label, text, named, count, annotator, said) in enumerate(
        tracked(zip(numbers, labels, *main, strict=False), len(numbers), 0.55, 0.9)
    ):
        place = f"{prefix}{number}"
        if not text.strip():
            context.warn("a row with no text was left out.", place)
            continue
        if named and named != last_named:
            document, last_named = as_name(named, "a document's id", place), named
        elif not named and has_document and document is not None:
            context.warn("a row names no document, so it continues the one above.", place)
        sentence: Record = {"text": text}
        if said or isinstance(label, list | dict):
            set_label(sentence, label, place, context, said)
        else:
            sentence["label"] = names.get(label) or names.setdefault(label, as_name(label, "a label", place))
        if votes := {
            name: vote for name, cells in voters.items() if (vote := pairs_in(cells[at], place, context)) is not None
        }:
            sentence["votes"] = {name: as_vote(vote) for name, vote in votes.items()}
        if reviewed:
            _add_review(
                sentence, {role: cells[at] for role, cells in reviewed.items() if cells[at]}, present, place, context
            )
        else:
            sentence["text"] = tidy_text(text)
        if votes and "label" not in mapping and sentence["label"] is None:
            annotate(sentence, majority(votes, place, context))
        for key, cells in others:
            if cell := cells[at]:
                sentence[f"{key} (column)" if key == "sentiment" and key in sentence else key] = cell
        sentence[ROWS] = [number]
        position = as_integer(count, "the position", place) if has_position else None
        yield _Entry(
            place, document, position, as_name(annotator, "an annotator", place) if annotator else None, sentence
        )


def _keeps_predictions_apart(statuses: Sequence[str], labels: list[Any]) -> bool:
    """Whether a predicted row has no label. The label cells are then for gold, also with no column of predictions."""
    return any(status.lower() == "predicted" and not label for status, label in zip(statuses, labels, strict=False))


def _add_review(sentence: Record, row: dict[str, str], present: set[str], place: str, context: Context) -> None:
    if sentence.get("labels") == [] and row.get("status", "").lower() in NOT_GOLD:
        del sentence["labels"]  # the cell was emptied
    sentence |= review.keys_of(row, present, place)
    for key in filter(sentence.get, ("spans", BESIDE["spans"])):
        check_depth(sentence[key], place)
        sentence[key] = repaired(sentence[key], place, context)
    check_sentence(sentence, place)
    if "predicted" in sentence and sentence["label"] is None:
        sentence.pop("spans", None)
        context.warn("a prediction is not a gold label, so it is kept as metadata.", place)
    tidy(sentence)


def _joined(entries: list[_Entry], mapping: dict[str, str], is_ours: bool, context: Context) -> list[_Entry]:
    """One entry for each sentence, from one for each of its annotators or topics."""
    signed = metadata_key(mapping.get("annotator", ""))
    for entry in entries:
        if entry.annotator:
            entry.sentence[signed] = entry.annotator
    has_votes = len({entry.annotator for entry in entries}) > 1
    if not has_votes and "gold" not in mapping and not _repeats_with_another_label(entries):
        return entries
    said = [_own_answer(entry, context) for entry in entries]
    seen = [
        Seen(entry.document, entry.position, entry.sentence["text"], entry.annotator, tuple(pairs or ()))
        for entry, pairs in zip(entries, said, strict=True)
    ]
    items: dict[int, dict[str, Pairs]] = {}
    for entry, pairs, at in zip(entries, said, first_rows(seen, is_ours), strict=True):
        votes, name, first = items.setdefault(at, {}), entry.annotator or "unnamed", entries[at]
        if first is not entry:
            first.sentence[ROWS] += entry.sentence[ROWS]
            if entry.annotator != first.annotator:
                first.sentence.pop(signed, None)
        if pairs is not None:
            if name in votes:
                context.spelling["repeated_rows"] = True
            votes[name] = joined([*votes.get(name, ()), *pairs])
    for at, votes in items.items():
        sentence, place = entries[at].sentence, entries[at].place
        if votes and has_votes:
            sentence["votes"] = sentence.get("votes", {}) | {name: as_vote(vote) for name, vote in votes.items()}
        if votes:
            annotate(sentence, majority(votes, place, context))
            if sentence.get("status") == "predicted" and review.PREDICTION not in sentence:
                del sentence["status"]
                sentence.pop("spans", None)
        if "gold" in mapping:
            annotate(sentence, pairs_in(parsed(sentence.pop(mapping["gold"], None)), place, context))
    return [entries[at] for at in items]


def _repeats_with_another_label(entries: list[_Entry]) -> bool:
    """Quick, for the many tables in which no row can add to another."""
    firsts: dict[str, Record] = {}
    pairs = ((firsts.setdefault(entry.sentence["text"], entry.sentence), entry.sentence) for entry in entries)
    return any(first is not later and pairs_of(first) != pairs_of(later) for first, later in pairs)


def _own_answer(entry: _Entry, context: Context) -> Pairs | None:
    sentence = entry.sentence
    if sentence.get("status") == "predicted" and review.PREDICTION not in sentence:
        return None
    pairs = pairs_of(sentence)
    return [] if pairs is None and entry.annotator and context.empty_is_none else pairs


def _documents(source: Source, entries: list[_Entry], mapping: dict[str, str], context: Context) -> list[Draft]:
    split = context.options.split
    if split is None and mapping.keys() <= {"document", "text"}:
        split = "document" not in mapping or len({entry.document for entry in entries}) == len(entries)
        split = split and any(len(split_sentences(entry.sentence["text"][:20_000])) > 1 for entry in entries[:20])
        if split:
            context.warn("each row holds a whole text, so it was split into sentences.", source.name)
    if split:
        oversize.refuse_to_split([entry.sentence["text"] for entry in entries], source.name)
    if "document" not in mapping:
        if split:
            return [Draft(source, entry.place, None, _split(entry.sentence)) for entry in entries]
        positions = [entry.position for entry in entries]
        if "position" not in mapping or len(set(positions)) == len(positions):
            entries.sort(key=lambda entry: entry.position or 0)
            return in_blocks(source, [[entry.sentence for entry in entries]])
        context.warn(
            "there is no document column, so a document begins wherever the position starts again.", source.name
        )
        number = 0
        for at, entry in enumerate(entries):
            number += at == 0 or (entry.position or 0) <= (positions[at - 1] or 0)
            entry.document = str(number)
    groups: dict[str | None, list[_Entry]] = {}
    for at, entry in enumerate(entries):
        if entry.position is None and entry.document in groups and entries[at - 1].document != entry.document:
            context.warn("a document's rows are apart and have no position, so they stay in this order.", entry.place)
        groups.setdefault(entry.document, []).append(entry)
    drafts = []
    for document, group in groups.items():
        if document is None:
            context.warn("the first rows name no document, so they make one of their own.", group[0].place)
        if "position" in mapping:
            group.sort(key=lambda entry: entry.position or 0)
            if len({entry.position for entry in group}) < len(group):
                context.warn("rows of one document share a position, so they stay in this order.", group[0].place)
        sentences = [entry.sentence for entry in group]
        if split:
            sentences = [part for sentence in sentences for part in _split(sentence)]
        drafts.append(Draft(source, group[0].place, document, sentences))
    return drafts


def _split(sentence: Record) -> list[Record]:
    shared = {key: value for key, value in sentence.items() if key not in ("spans", BESIDE["spans"])}
    return [{**shared, "text": text} for text in split_sentences(sentence["text"])]
