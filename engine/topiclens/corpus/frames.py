"""pandas in and out. A corpus remembers its frame, so that every result lines up with the caller's own rows."""

from __future__ import annotations

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from topiclens.corpus.marks import BESIDE, CHOICES, as_written
from topiclens.corpus.metadata import metadata_columns, metadata_key
from topiclens.corpus.origin import USUAL, Origin
from topiclens.corpus.records import STATUSES
from topiclens.errors import TopicLensError

if TYPE_CHECKING:
    from topiclens.corpus.corpus import Corpus, Record

_PREDICTED = ("status", "probability", "change_probability", "spans")
_OWN = (*_PREDICTED, "original_label", "comment", "votes", "vote_spans", *BESIDE.values(), CHOICES)


def from_frame(kind: type[Corpus], frame: Any, text: Hashable, label: Any, document: Any, position: Any) -> Corpus:
    if not isinstance(frame, pd.DataFrame):
        raise TopicLensError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    frame = frame.copy()  # the caller may go on to edit theirs
    label, document = _named(frame, label, "label"), _named(frame, document, "document")
    if position is USUAL:
        is_numbered = document is not None and "sentence" in frame and pd.api.types.is_numeric_dtype(frame["sentence"])
        position = "sentence" if is_numbered else None
    texts = [None if cell is None else str(cell) for cell in _cells(_column(frame, text, "text"))]
    labels = pd.Series([None] * len(frame)) if label is None else _column(frame, label, "label")
    values = _topic_values(labels)
    names = {value: name for name, value in values.items()}
    others = _other_columns(frame, {text, label, document, position})

    ids = [None] * len(frame) if document is None else _cells(_column(frame, document, "document"))
    order = range(len(frame)) if position is None else _in_order(_column(frame, position, "position"))
    rows_of: dict[Any, list[int]] = {(None, row) if one is None else one: [] for row, one in enumerate(ids)}
    for row in order:
        if (cell := texts[row]) is not None and cell.strip():
            rows_of[(None, row) if ids[row] is None else ids[row]].append(row)
    given = [names.get(cell) for cell in _cells(labels)]
    documents = (
        {
            "id": f"row {rows[0] + 1}" if ids[rows[0]] is None else _name(key),
            "sentences": [{**others[row], "text": texts[row], "label": given[row]} for row in rows],
        }
        for key, rows in rows_of.items()
        if rows
    )
    corpus = kind.from_documents(documents, list(values))
    rows = np.array([row for rows in rows_of.values() for row in rows], dtype=np.int64)
    return replace(corpus, _origin=Origin(frame, rows, np.arange(len(frame)), label, document, values))


def to_frame(corpus: Corpus) -> pd.DataFrame:
    extras = [as_written(corpus.sentence_extras.get(at, {})) for at in range(len(corpus.texts))]
    gold = [*corpus.topics, None]
    labels = label_column(corpus, [one.get("label", gold[at]) for one, at in zip(extras, corpus.labels, strict=True)])
    own = {key: [one.get(key) for one in extras] for key in _OWN if any(key in one for one in extras)}
    for key in own.keys() & {"probability", "change_probability"}:
        own[key] = [np.nan if cell is None else cell for cell in own[key]]
    if (origin := corpus._origin) is None or origin.frame is None:
        first = {**place_columns(corpus), "text": lined_up(corpus, corpus.texts), "label": labels}
        others = {_free(name, first, "{} (column)"): cells for name, cells in metadata_columns(corpus).items()}
        return pd.DataFrame(first | {name: lined_up(corpus, cells) for name, cells in (own | others).items()})
    frame = origin.frame.iloc[origin.shown].copy()
    is_predicted = any(one.get("status") == "predicted" for one in extras)
    if origin.label is not None and origin.label in frame:
        has_text = np.isin(origin.shown, origin.rows)
        frame[origin.label] = labels if is_predicted else labels.where(has_text, frame[origin.label].array)
    elif labels.notna().any():
        frame[_free("label", frame, "predicted_{}")] = labels
    for key in filter(own.get, BESIDE.values()):
        frame[key] = lined_up(corpus, own[key])
    if is_predicted:
        is_ours = _has_statuses(frame)
        for key in _PREDICTED:
            frame[key if is_ours else _free(key, frame, "predicted_{}")] = lined_up(
                corpus, own.get(key, [None] * len(extras))
            )
    return frame


def lined_up(corpus: Corpus, cells: Any) -> Any:
    """A Series, or a DataFrame if `cells` is a matrix, on the index of the corpus's frame. `cells` are by sentence."""
    table = pd.DataFrame(cells) if isinstance(cells, np.ndarray) and cells.ndim == 2 else pd.Series(cells)
    if (origin := corpus._origin) is None or origin.frame is None:
        return table
    return table.set_axis(origin.rows).reindex(origin.shown).set_axis(origin.frame.index[origin.shown])


def place_columns(corpus: Corpus) -> dict[str, pd.Series]:
    """Each sentence's document, as its frame names it, and its number there from 1."""
    documents = lined_up(corpus, [corpus.ids[number] for number in corpus.document_of.tolist()])
    if (origin := corpus._origin) is not None and origin.frame is not None and origin.document is not None:
        documents = _column(origin.frame, origin.document, "document").iloc[origin.shown]
    numbers = lined_up(corpus, np.arange(len(corpus.texts)) - corpus.starts[corpus.document_of] + 1)
    return {"document": documents, "sentence": numbers.astype("Int64") if numbers.hasnans else numbers}


def label_column(corpus: Corpus, names: Sequence[str | None]) -> pd.Series:
    """The topics of these names as the caller spells them, and in the type of the caller's column where they fit."""
    origin = corpus._origin
    values = origin.values if origin else {}
    cells = lined_up(corpus, pd.Series([values.get(name, name) if name else None for name in names], dtype=object))
    inferred = pd.Series(_cells(cells), cells.index)
    if origin is None or origin.frame is None or origin.label is None:
        return inferred
    given = _column(origin.frame, origin.label, "label")
    if isinstance(kind := given.dtype, pd.CategoricalDtype):
        more = [value for value in cells.dropna().unique() if value not in kind.categories]
        return cells.astype(pd.CategoricalDtype([*kind.categories, *more], kind.ordered) if more else kind)
    is_alike = {type(cell) for cell in cells.dropna()} <= {type(cell) for cell in _cells(given.dropna())}
    holds_gaps = not isinstance(kind, np.dtype) or kind.kind not in "iub"
    return cells.astype(kind) if is_alike and (holds_gaps or not cells.hasnans) else inferred


def _named(frame: pd.DataFrame, name: Any, usual: str) -> Any:
    return name if name is not USUAL else usual if usual in frame else None


def _column(frame: pd.DataFrame, name: Hashable, role: str) -> pd.Series:
    """A column, or else a level of the index."""
    if name in frame:
        if isinstance(column := frame[name], pd.DataFrame):
            raise TopicLensError(f"The frame has several columns called {name!r}, so the {role} is ambiguous.")
        return column
    if name is not None and name in frame.index.names:
        return pd.Series(frame.index.get_level_values(name), frame.index)
    known = ", ".join(map(repr, frame.columns[:30]))
    raise TopicLensError(f"The frame has no column {name!r} for the {role}. Pass {role}= one of {known}.")


def _cells(column: pd.Series) -> list[Any]:
    """As Python's own values, with None for whatever pandas calls missing."""
    cells = (cell.item() if isinstance(cell, np.generic) else cell for cell in column.tolist())
    return [None if is_missing else cell for cell, is_missing in zip(cells, column.isna().tolist(), strict=True)]


def _in_order(positions: pd.Series) -> list[int]:
    try:
        order: list[int] = positions.reset_index(drop=True).sort_values(kind="stable").index.tolist()
    except TypeError as error:
        raise TopicLensError(f"The positions in {positions.name!r} cannot be sorted: {error}.") from error
    return order


def _topic_values(labels: pd.Series) -> dict[str, Any]:
    """The caller's value for each topic's name: in the order of the categories, or else sorted."""
    if isinstance(labels.dtype, pd.CategoricalDtype):
        values = _cells(pd.Series(labels.cat.categories))
    else:
        cells = _cells(labels)
        if (row := next((at for at, cell in enumerate(cells) if not isinstance(cell, Hashable)), None)) is not None:
            raise TopicLensError(
                f"Row {labels.index[row]!r}: a label must be one name or number, not {cells[row]!r:.60}."
            )
        values = sorted(
            set(cells) - {None}, key=lambda cell: (0, cell) if isinstance(cell, int | float) else (1, str(cell))
        )
    found = {_name(value): value for value in values if str(value).strip()}
    if twice := [value for value in values if found.get(_name(value), value) != value]:
        raise TopicLensError(f"The labels hold both {twice[0]!r} and {found[_name(twice[0])]!r}. Give them one type.")
    return found


def _name(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _other_columns(frame: pd.DataFrame, taken: set[Any]) -> list[Record]:
    """For each row, its other cells as JSON data. A column is one of TopicLens's own only beside our statuses."""
    kept = [at for at, name in enumerate(frame.columns) if name not in taken]
    if not kept:
        return [{}] * len(frame)
    is_ours, names = _has_statuses(frame), [str(frame.columns[at]) for at in kept]
    keys = [name if name in _OWN and (is_ours or _is_structured(frame, name)) else metadata_key(name) for name in names]
    cells = frame.iloc[:, kept].to_json(orient="values", date_format="iso", double_precision=15, default_handler=str)
    return [{key: cell for key, cell in zip(keys, row, strict=True) if cell is not None} for row in json.loads(cells)]


def _has_statuses(frame: pd.DataFrame) -> bool:
    statuses = frame.get("status")
    return isinstance(statuses, pd.Series) and all(cell is None or cell in STATUSES for cell in _cells(statuses))


def _is_structured(frame: pd.DataFrame, name: str) -> bool:
    kinds = {"spans": list, "votes": dict}
    return name in kinds and all(isinstance(cell, kinds[name] | None) for cell in _cells(frame[name]))


def _free(name: str, taken: Mapping[Any, Any] | pd.DataFrame, otherwise: str) -> str:
    return otherwise.format(name) if name in taken else name
