"""Which cells of the imported table change, whatever its container."""

import json
from collections import Counter, defaultdict

from topiclens.corpus import Corpus, Record
from topiclens.corpus.marks import BESIDE, CHOICES, as_written, prediction_of
from topiclens.corpus.records import NOT_GOLD, SET_ASIDE
from topiclens.formats.options import Original
from topiclens.formats.review import ALWAYS, BY_STATUS, cells_of
from topiclens.formats.rewriting.characters import can_hold
from topiclens.formats.rewriting.labels import LabelCells, one_hot_columns
from topiclens.formats.rewriting.table import Cells, Table
from topiclens.formats.tables.columns import VOTE, as_cell
from topiclens.formats.tables.split_rows import LISTED, SENTENCE_LABELS, commonest

PREFIX = "topiclens_"
"""Before the name of our column, where the table has one of its own by that name."""
CORRECTED = "corrected_label"

# A split row has the status of its sentence that most needs a look. Any other comes before "confirmed".
_URGENCY = {"conflict": 0, "unsure": 1, "changed": 2, "predicted": 3, "unreviewed": 4, "confirmed": 6, SET_ASIDE: 7}


def notes(original: Original, corrected: Corpus) -> list[str]:
    """What the owner of the table should know before they take it back."""
    said = []
    if _is_split(original):
        said.append(
            "Rows were split into sentences, and each stays one row. Once corrected, it has the label of most of its "
            "sentences." + ("" if _is_headless(original) else f" The column {SENTENCE_LABELS} has each sentence's own.")
        )
    if one_hot_columns(original):
        said.append(
            "Each topic has a column. A correction clears the old topic's cell and marks the new one's, "
            "and a new or renamed topic gets a new column."
        )
    if _has_row_per_annotator(original):
        said.append(f"Each annotator's row keeps their label. The gold label is in the column {CORRECTED}.")
    elif original.has_spans:
        said.append(f"The cells with spans stay as they are. The gold label is in the column {PREFIX}label.")
    if _is_headless(original):
        said.append(
            "The table has no header, so it gets gold labels only: no statuses, comments, spans or predictions."
        )
    if added := len(corrected.texts) - len(original.rows):
        said.append(f"Sentences from Label new text ({added:,}) have no row in it. Another format includes them.")
    if original.encoding:
        comments = (str(extras.get("comment", "")) for extras in corrected.sentence_extras.values())
        if original.format in ("csv", "tsv") and not can_hold(original, "".join([*corrected.topics, *comments])):
            said.append(f"{original.encoding} lacks a character of a topic or a comment, so the file becomes UTF-8.")
    return said


def holds_all(original: Original, corrected: Corpus) -> bool:
    """Whether the table has a row for every sentence, and columns for any prediction, conflict or set-aside label."""
    is_marked = any(one.get("status") in BY_STATUS.values() for one in corrected.sentence_extras.values())
    return len(corrected.texts) == len(original.rows) and not (is_marked and _is_headless(original))


def corrections(table: Table, original: Original, imported: Corpus, corrected: Corpus) -> tuple[Cells, list[str]]:
    """The cells to write, and the columns to add."""
    names = [*imported.topics, None]
    before, after, marked = defaultdict(list), defaultdict(list), {}
    sentences = (sentence for document in corrected.documents() for sentence in document["sentences"])
    for at, (rows, label, sentence) in enumerate(zip(original.rows, imported.labels.tolist(), sentences, strict=False)):
        for row in rows:
            before[row].append(names[label])
            after[row].append(sentence)
            if (extras := imported.sentence_extras.get(at, {})).get("status") in NOT_GOLD:
                marked[row] = extras.get("label")
    is_split = _is_split(original)
    values = {row: _of_split_row(parts) if is_split else cells_of(parts[0]) for row, parts in after.items()}
    own, labels = _own_columns(table, original, values), LabelCells(table, original, before)
    gold_column, has_gold = _gold_column(table, original), any(one["label"] for one in values.values())
    cells: Cells = {}
    for row, of_row in values.items():
        cells[row] = {column: None if (cell := of_row.get(role)) in ("", []) else cell for role, column in own.items()}
        old, new = commonest(before[row]), of_row["label"]
        if gold_column:
            cells[row][gold_column] = new
        # A cell may hold what was not read as gold: a prediction, a set-aside label, or -1 in a file of no others.
        elif old != new or ((row in marked or (old is None and has_gold)) and labels.is_filled(row, marked.get(row))):
            cells[row] |= labels.changed(row, old or marked.get(row), new)
    if unmarked := labels.unmarked():
        cells = {row: unmarked | values for row, values in cells.items()}
    written = dict.fromkeys([*labels.added, *filter(None, [gold_column]), *own.values()])
    return cells, [column for column in written if column not in table.columns]


def _own_columns(table: Table, original: Original, values: dict[int, Record]) -> dict[str, str]:
    """The column for each thing that we add. Those of an earlier export are used again, and no other is."""
    if _is_headless(original):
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
        for role in (*ALWAYS, *[SENTENCE_LABELS] * _is_split(original), *wanted)
    }


def _gold_column(table: Table, original: Original) -> str | None:
    """The column that gets every gold label, where the table has no cell of its own for them."""
    if _has_row_per_annotator(original):
        return CORRECTED
    if original.has_spans:
        return PREFIX + "label"
    if "label" in original.mapping or one_hot_columns(original):
        return None
    has_votes = any(role.startswith(VOTE) for role in original.mapping)
    is_taken = "label" in {name.casefold() for name in table.columns}
    return PREFIX + "label" if is_taken or (has_votes and PREFIX + "label" in table.columns) else "label"


def _of_split_row(parts: list[Record]) -> Record:
    rows = [cells_of(part) for part in parts]
    status = min((part["status"] for part in parts), key=lambda status: _URGENCY.get(status, 5))
    listed = [
        {key: part[key] for key in LISTED if key in part} | prediction_of(part) for part in map(as_written, parts)
    ]
    row = (rows[0] if len(rows) == 1 else {}) | {
        "label": commonest([one["label"] for one in rows]),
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


def _is_split(original: Original) -> bool:
    most = max(Counter(rows[0] for rows in original.rows if rows).values(), default=0)
    return most > 1 or original.has_spans or SENTENCE_LABELS in original.columns


def _has_row_per_annotator(original: Original) -> bool:
    return "applies" in original.mapping or any(len(rows) > 1 for rows in original.rows)


def _is_headless(original: Original) -> bool:
    return original.format in ("csv", "tsv", "xlsx") and original.header is None
