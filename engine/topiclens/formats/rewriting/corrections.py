"""Which cells of the imported table change, whatever its container."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

from topiclens.corpus import Record
from topiclens.corpus.marks import BESIDE, CHOICES, as_written
from topiclens.corpus.records import NOT_GOLD, SET_ASIDE
from topiclens.corpus.said import Pairs, as_keys, joined, pairs_of
from topiclens.formats.options import Original
from topiclens.formats.records import as_name
from topiclens.formats.review import ALWAYS, BEYOND_MAIN, BY_STATUS, GOLD, cells_of
from topiclens.formats.rewriting.labels import LabelCells, TopicColumns
from topiclens.formats.rewriting.layout import PREFIX, has_row_per_annotator, has_row_per_topic, is_headless, is_split
from topiclens.formats.rewriting.slots import Change, topics_for
from topiclens.formats.rewriting.table import Cells, Table
from topiclens.formats.tables.columns import TOPIC, VOTE, as_cell, of_kind
from topiclens.formats.tables.roles import CORRECTED
from topiclens.formats.tables.split_rows import SENTENCE_LABELS, commonest, listed_keys
from topiclens.progress import tracked

# A split row has the status of its sentence that most needs a look. Any other comes before "confirmed".
_URGENCY = {"conflict": 0, "unsure": 1, "changed": 2, "predicted": 3, "unreviewed": 4, "confirmed": 6, SET_ASIDE: 7}


def corrections(
    table: Table, original: Original, changes: Sequence[Change], renamed: Mapping[str, str]
) -> tuple[Cells, list[str]]:
    """The cells to write, and the columns to add."""
    by_rows = defaultdict(list)
    for change in (one for one in changes if one.rows):
        by_rows[tuple(change.rows)].append(change)
    gold, was_split = _GoldCells(table, original, list(by_rows.values()), renamed), is_split(original)
    cells: Cells = {}
    values: dict[int, Record] = {}
    for rows, parts in tracked(by_rows.items(), len(by_rows), 0.3, 0.8):
        ours = _of_split_row([one.corrected for one in parts]) if was_split else cells_of(parts[0].corrected)
        spelt, untold = gold.cells(rows, parts)
        ours = {role: value for role, value in ours.items() if role not in GOLD.values()} | untold
        cells |= spelt
        values |= dict.fromkeys(rows, ours)
    own, blank = _own_columns(table, original, values), gold.labels.blank()
    for row, ours in tracked(values.items(), len(values), 0.85, 1):
        # What an earlier export said beyond the label cells holds until the labels change.
        roles = [role for role in own if gold.is_edited(row) or role not in GOLD.values()]
        named = {own[role]: ours.get(role) if role in BEYOND_MAIN else ours.get(role) or None for role in roles}
        cells[row] = [blank | named | one for one in cells.get(row, [{}])]
    written = dict.fromkeys([*gold.labels.added, *filter(None, [gold.column]), *own.values()])
    return cells, [column for column in written if column not in table.columns]


class _GoldCells:
    """Where a table has its gold labels."""

    def __init__(
        self, table: Table, original: Original, groups: list[list[Change]], renamed: Mapping[str, str]
    ) -> None:
        self._table, self._original, self._renamed = table, original, renamed
        each = tracked(groups, len(groups), 0.05, 0.25)
        uniform = (first for first, *others in each if all(one.old == first.old for one in others))
        spelling = TopicColumns if of_kind(TOPIC, original.mapping) else LabelCells
        self.labels = spelling(table, original, {one.rows[0]: pairs for one in uniform if (pairs := one.old)})
        self.column = _gold_column(table, original)
        self._has_gold = any(one.new for parts in groups for one in parts)
        self._edited: set[int] = set()

    def is_edited(self, row: int) -> bool:
        return row in self._edited

    def cells(self, rows: tuple[int, ...], parts: list[Change]) -> tuple[Cells, Record]:
        """The file's own cells for the sentences of some rows, and our cells for what those cannot tell."""
        old, new = _of_row([one.old for one in parts]), _of_row([one.new for one in parts])
        apart = next((pairs_of(one.imported) or [] for one in parts if one.imported.get("status") in NOT_GOLD), None)
        # A cell may hold what was not read as gold: a prediction, a set-aside label, or -1 in a file of no others.
        is_suspect = apart is not None or (old is None and self._has_gold)
        if self.column:
            told: Pairs = [(topic, None) for topic, _ in (new or [])[:1]]
            cells: Cells = {row: [{self.column: told[0][0] if told else None}] for row in rows}
        elif old == new and not (is_suspect and self.labels.is_filled(rows[0], apart or [])):
            return {}, {}
        elif has_row_per_topic(self._original):
            cells, told = self._repeated(rows, old or [], new or [])
        else:
            values, told = self.labels.changed(rows[0], old or apart or [], new or [])
            cells = {rows[0]: [values]}
        self._edited.update(rows)
        if new is None or (told == new and (new or self.labels.can_say_none())):
            return cells, {}
        untold: Record = {GOLD["labels"]: list(dict(new))} if list(dict(told)) != list(dict(new)) or not new else {}
        sentiments = as_keys(new).get("sentiment", {})
        is_told = sentiments == as_keys(told).get("sentiment", {}) and (len(told) == len(new) or not sentiments)
        return cells, untold | ({} if is_told else {GOLD["sentiment"]: sentiments})

    def _repeated(self, rows: tuple[int, ...], old: Pairs, new: Pairs) -> tuple[Cells, Pairs]:
        """A row for each topic. Those whose topic and sentiment stay are not touched."""
        column, sentiments = self._original.mapping["label"], dict(new)
        had = [as_name(as_cell(self._table.cell(row, column)), "a label", "") or "" for row in rows]
        wanted = list(sentiments)[: len(set(had)) if self._original.format == "xlsx" else None]  # it gets no new rows
        topics = topics_for(had, wanted, self._renamed)
        places = list(zip(rows, had, topics, strict=True))
        places += [(rows[-1], "", topic) for topic in wanted if topic not in topics]
        cells: Cells = {row: [] for row in rows}
        told: Pairs = []
        for row, was, topic in places:
            pair = [(topic, sentiments[topic])] if topic else []
            values, said = self.labels.changed(row, [("", None)], pair)
            if topic or (not new and row == rows[0]):
                cells[row].append({} if topic == was and pair[0] in old else values)
            told += said
        return cells, list(dict.fromkeys(told))


def _of_row(sentences: list[Pairs | None]) -> Pairs | None:
    """The topic of most of a row's sentences, and then those that any has beside its main one."""
    if len(sentences) == 1 or not any(sentences):
        return sentences[0] if None not in sentences else None
    main = commonest([pairs[0][0] for pairs in sentences if pairs])
    given = [pair for pairs in sentences for at, pair in enumerate(pairs or ()) if at or pair[0] == main]
    return joined(sorted(given, key=lambda pair: pair[0] != main))


def _own_columns(table: Table, original: Original, values: dict[int, Record]) -> dict[str, str]:
    """The column for each thing that we add. Those of an earlier export are used again, and no other is."""
    if is_headless(original):
        return {}
    columns = table.columns
    first = next((name for name in (PREFIX + "status", "status") if name in columns), None)
    was_exported = first and {"original_label", PREFIX + "original_label"} & set(columns[columns.index(first) :])
    ours = set(columns[columns.index(first) :] if first and was_exported else ()) - BY_STATUS.keys()
    for role, status in BY_STATUS.items():
        if first and original.mapping.get(role) == role:
            filled = (row for row in values if as_cell(table.cell(row, role)))
            if all(as_cell(table.cell(row, first)).lower() == status for row in filled):
                ours.add(role)
    taken = {name.casefold() for name in columns}
    needed = {key for one in values.values() if one["status"] in BY_STATUS.values() for key in BY_STATUS if key in one}
    wanted = [role for role in BY_STATUS if role in needed or role in ours or PREFIX + role in columns]
    return {
        role: role if PREFIX + role not in columns and (role in ours or role not in taken) else PREFIX + role
        for role in (*ALWAYS, *[SENTENCE_LABELS] * is_split(original), *wanted)
    } | {
        role: original.mapping.get(role, role)
        for role in BEYOND_MAIN
        if role in original.mapping or any(role in one for one in values.values())
    }


def _gold_column(table: Table, original: Original) -> str | None:
    """The column that gets every gold label, where the table has no cell of its own for them."""
    if has_row_per_annotator(original):
        return CORRECTED
    if original.has_spans:
        return PREFIX + "label"
    if "label" in original.mapping or of_kind(TOPIC, original.mapping):
        return None
    has_votes = of_kind(VOTE, original.mapping)
    is_taken = "label" in {name.casefold() for name in table.columns}
    return PREFIX + "label" if is_taken or (has_votes and PREFIX + "label" in table.columns) else "label"


def _of_split_row(parts: list[Record]) -> Record:
    rows = [cells_of(part) for part in parts]
    status = min((part["status"] for part in parts), key=lambda status: _URGENCY.get(status, 5))
    listed = [listed_keys(as_written(part)) for part in parts]
    row = (rows[0] if len(rows) == 1 else {}) | {
        "status": status,
        "original_label": commonest([part["original_label"] for part in parts]),
        "comment": "\n".join(dict.fromkeys(part["comment"] for part in parts if part.get("comment"))),
        SENTENCE_LABELS: json.dumps(listed, ensure_ascii=False),
    }
    for role in ("predicted", BESIDE["label"]):
        if status == BY_STATUS[role]:
            row[role] = commonest([one.get(role) for one in rows])
    if choices := [choice for one in rows for choice in one.get(CHOICES) or ()]:
        row[CHOICES] = choices
    return row
