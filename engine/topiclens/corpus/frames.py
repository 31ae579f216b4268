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
from topiclens.corpus.said import Pairs, as_keys, joined, meaning_of, pairs_of
from topiclens.errors import TopicLensError

if TYPE_CHECKING:
    from topiclens.corpus.corpus import Corpus, Record

_PREDICTED = ("status", "probability", "change_probability", "spans")
_OWN = (*_PREDICTED, "original_label", "comment", "votes", "vote_spans", *BESIDE.values(), CHOICES)


def from_frame(
    kind: type[Corpus], frame: Any, text: Hashable, label: Any, document: Any, position: Any, sentiment: Any
) -> Corpus:
    if not isinstance(frame, pd.DataFrame):
        raise TopicLensError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    frame = frame.copy()  # the caller may go on to edit theirs
    has_all = label is USUAL and "labels" in frame and any(map(_is_list, _cells(_column(frame, "labels", "label"))))
    label, document = _named(frame, label, "label"), _named(frame, document, "document")
    if has_all and label is None:
        label, has_all = "labels", False
    if position is USUAL:
        is_numbered = document is not None and "sentence" in frame and pd.api.types.is_numeric_dtype(frame["sentence"])
        position = "sentence" if is_numbered else None
    texts = [None if cell is None else str(cell) for cell in _cells(_column(frame, text, "text"))]
    labels = pd.Series([None] * len(frame)) if label is None else _column(frame, label, "label")
    cells = _cells(labels)
    has_lists = any(map(_is_list, cells))
    if has_all:  # as `to_frame` writes them
        cells = list(map(_main_first, cells, _cells(frame["labels"])))
    values = _topic_values(labels, cells)
    names = {value: name for name, value in values.items()}
    if sentiment is USUAL:
        sentiment = "sentiment" if values and label != "sentiment" and _has_sentiments(frame, values) else None
    said = [None] * len(frame) if sentiment is None else _cells(_column(frame, sentiment, "sentiment"))
    others = _other_columns(frame, {text, label, document, position, sentiment, *["labels"] * has_all})

    index = frame.index.tolist()

    def annotation(row: int) -> Record:
        if not _is_list(cell := cells[row]) and said[row] is None:
            return {"label": names.get(cell)}
        topics = [names[one] for one in _items(cell) if one in names]
        keys = as_keys(_with_sentiments(topics, said[row], index[row]) if topics or _is_list(cell) else None)
        return keys | (
            {"sentiment (column)": others[row]["sentiment"]} if "sentiment" in keys.keys() & others[row].keys() else {}
        )

    ids = [None] * len(frame) if document is None else _cells(_column(frame, document, "document"))
    order = range(len(frame)) if position is None else _in_order(_column(frame, position, "position"))
    rows_of: dict[Any, list[int]] = {(None, row) if one is None else one: [] for row, one in enumerate(ids)}
    for row in order:
        if (cell := texts[row]) is not None and cell.strip():
            rows_of[(None, row) if ids[row] is None else ids[row]].append(row)
    documents = (
        {
            "id": f"row {rows[0] + 1}" if ids[rows[0]] is None else _name(key),
            "sentences": [{**others[row], "text": texts[row], **annotation(row)} for row in rows],
        }
        for key, rows in rows_of.items()
        if rows
    )
    corpus = kind.from_documents(documents, list(values))
    rows = np.array([row for rows in rows_of.values() for row in rows], dtype=np.int64)
    return replace(
        corpus, _origin=Origin(frame, rows, np.arange(len(frame)), label, document, values, sentiment, has_lists)
    )


def to_frame(corpus: Corpus) -> pd.DataFrame:
    written = [as_written(sentence) for document in corpus.documents() for sentence in document["sentences"]]
    extras = [as_written(corpus.sentence_extras.get(at, {})) for at in range(len(corpus.texts))]
    labels, beyond = label_column(corpus, [one["label"] for one in written]), _beyond_main(corpus, written)
    own = {key: [one.get(key) for one in extras] for key in _OWN if any(key in one for one in extras)}
    for key in own.keys() & {"probability", "change_probability"}:
        own[key] = [np.nan if cell is None else cell for cell in own[key]]
    if (origin := corpus._origin) is None or origin.frame is None:
        first = {**place_columns(corpus), "text": lined_up(corpus, corpus.texts), "label": labels} | beyond
        others = {_free(name, first, "{} (column)"): cells for name, cells in metadata_columns(corpus).items()}
        return pd.DataFrame(first | {name: lined_up(corpus, cells) for name, cells in (own | others).items()})
    frame = origin.frame.iloc[origin.shown].copy()
    is_predicted = any(one.get("status") == "predicted" for one in extras)
    if is_predicted and origin.label == "labels" and "label" not in frame:
        frame["label"] = labels  # the main topic, as in a predicted file
    if origin.has_lists and "labels" in beyond:
        labels = beyond.pop("labels")
    elif origin.has_lists:
        labels = labels.astype(object).map(lambda one: [one], na_action="ignore")
    if origin.label is not None and origin.label in frame:
        has_text = np.isin(origin.shown, origin.rows)
        frame[origin.label] = labels if is_predicted else labels.where(has_text, frame[origin.label].array)
    elif labels.notna().any():
        frame[_free("label", frame, "predicted_{}")] = labels
    if "labels" in beyond:
        is_free = "labels" not in frame or (origin.label == "label" and any(map(_is_list, _cells(frame["labels"]))))
        frame["labels" if is_free else "predicted_labels"] = beyond["labels"]
    if "sentiment" in beyond and (is_predicted or origin.sentiment is None):
        frame[origin.sentiment or _free("sentiment", frame, "predicted_{}")] = beyond["sentiment"]
    for key in filter(own.get, BESIDE.values()):
        frame[key] = lined_up(corpus, own[key])
    if is_predicted:
        is_ours = _has_statuses(frame)
        for key in _PREDICTED:
            frame[key if is_ours else _free(key, frame, "predicted_{}")] = lined_up(
                corpus, own.get(key, [None] * len(extras))
            )
    return frame


def _beyond_main(corpus: Corpus, sentences: list[Record]) -> dict[str, pd.Series]:
    """The columns `labels` and `sentiment`, if the corpus has a use for them."""
    if not corpus.allows_several and not any(isinstance(one.get("sentiment"), dict) for one in sentences):
        return {}
    values, said = corpus._origin.values if corpus._origin else {}, list(map(pairs_of, sentences))
    columns: dict[str, list[Any]] = {}
    if corpus.allows_several:
        columns["labels"] = [pairs and [values.get(name, name) for name, _ in pairs] for pairs in said]
    if any(sentiments := [{values.get(name, name): one for name, one in pairs or () if one} or None for pairs in said]):
        columns["sentiment"] = sentiments
    return {name: lined_up(corpus, pd.Series(cells, dtype=object)) for name, cells in columns.items()}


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


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | set | frozenset | np.ndarray)


def _items(cell: Any) -> list[Any]:
    if not _is_list(cell):
        return [cell]
    items = sorted(cell, key=str) if isinstance(cell, set | frozenset) else cell
    return _cells(pd.Series(list(items), dtype=object))


def _main_first(label: Any, labels: Any) -> Any:
    if label is None or not _is_list(labels):
        return labels if _is_list(labels) else label
    return [label, *_items(labels)[label not in _items(labels) :]]


def _has_sentiments(frame: pd.DataFrame, topics: Mapping[str, Any]) -> bool:
    """Whether the column `sentiment` has words for these topics, and is not a score or a model's output."""
    column = frame.get("sentiment")
    cells = [cell for cell in _cells(column) if cell is not None] if isinstance(column, pd.Series) else []
    if any(isinstance(cell, Mapping) and not topics.keys() >= {*map(_name, cell)} for cell in cells):
        return False
    words = [word for cell in cells for word in (cell.values() if isinstance(cell, Mapping) else _items(cell))]
    return bool(words) and all(
        word is None or (isinstance(word, str) and word[:1].isalpha() and meaning_of(word)) for word in words
    )


def _with_sentiments(topics: list[str], cell: Any, row: Hashable) -> Pairs:
    if isinstance(cell, Mapping):
        words = list(map({_name(topic): word for topic, word in cell.items()}.get, topics))
    elif len(words := _items(cell) if _is_list(cell) else [cell] * len(topics)) != len(topics):
        raise TopicLensError(
            f"Row {row!r}: the numbers of sentiments ({len(words)}) and topics ({len(topics)}) differ."
        )
    if unknown := [word for word in words if word not in (None, "") and not meaning_of(str(word))]:
        raise TopicLensError(f"Row {row!r}: {unknown[0]!r:.60} is not positive, negative, neutral or mixed.")
    return joined((topic, meaning_of(str(word))) for topic, word in zip(topics, words, strict=True))


def _topic_values(labels: pd.Series, cells: list[Any]) -> dict[str, Any]:
    """The caller's value for each topic's name: in the order of the categories, or else sorted."""
    if isinstance(labels.dtype, pd.CategoricalDtype) and not any(map(_is_list, cells)):
        values = _cells(pd.Series(labels.cat.categories))
    else:
        items = [(row, item) for row, cell in enumerate(cells) for item in _items(cell)]
        if (row := next((row for row, item in items if not isinstance(item, Hashable)), None)) is not None:
            raise TopicLensError(
                f"Row {labels.index.tolist()[row]!r}: a label must be one name or number, or a list, "
                f"not {cells[row]!r:.60}."
            )
        values = sorted(
            {item for _, item in items} - {None},
            key=lambda cell: (0, cell) if isinstance(cell, int | float) else (1, str(cell)),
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
