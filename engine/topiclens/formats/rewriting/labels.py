"""A corrected label, spelt as the table spells its others: as a number, in a list, or as a mark in its column."""

import ast
import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any

from topiclens.formats.options import Original
from topiclens.formats.rewriting.table import Table
from topiclens.formats.tables.columns import as_cell
from topiclens.formats.tools.answers import ON

ONE_HOT = "topic:"
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")


def one_hot_columns(original: Original) -> dict[str, str]:
    """The column of each topic, in a table that has one for each."""
    return {role.removeprefix(ONE_HOT): name for role, name in original.mapping.items() if role.startswith(ONE_HOT)}


class LabelCells:
    """`imported` has the labels of each row's sentences, as they were read."""

    def __init__(self, table: Table, original: Original, imported: dict[int, list[str | None]]) -> None:
        self.added: list[str] = []
        self._table, self._column, self._one_hot = table, original.mapping.get("label"), one_hot_columns(original)
        self._examples: dict[str, int] = {}
        for row, labels in imported.items():
            if labels[0] is not None and len(set(labels)) == 1:
                self._examples.setdefault(labels[0], row)

    def is_filled(self, row: int, topic: str | None) -> bool:
        """Whether the row's label cell holds anything or, with a column for each topic, whether `topic` is marked."""
        if self._one_hot:
            column = self._one_hot.get(topic or "")
            return column in self._table.columns and as_cell(self._table.cell(row, column or "")).lower() in ON
        return as_cell(self._table.cell(row, self._column or "")) not in ("", "[]")

    def changed(self, row: int, old: str | None, new: str | None) -> dict[str, Any]:
        """The cells of `row` that turn its label from `old` into `new`."""
        if self._one_hot:
            return self._marks(row, old, new)
        assert self._column is not None
        value, spelt = self._table.cell(row, self._column), self._spelt(new)
        example = next((self._table.cell(at, self._column) for at in self._examples.values()), None)
        form = example if value in (None, "") else value
        if (keyed := _as_object(form)) is not None:
            keyed = _with_label(keyed if form is value else dict.fromkeys(keyed, 0), old, new, "choices" in keyed)
            return {self._column: json.dumps(keyed, ensure_ascii=False) if isinstance(form, str) else keyed}
        if _as_list(form) is None:
            return {self._column: spelt}
        others = [item for item in (_as_list(value) or [])[1:] if item != spelt]
        items = [] if new is None else [spelt, *others]
        if isinstance(form, str):
            return {self._column: repr(items) if form.startswith("['") else json.dumps(items, ensure_ascii=False)}
        return {self._column: items}

    def _spelt(self, label: str | None) -> Any:
        if label is None or self._column is None:
            return None
        value = self._table.cell(self._examples.get(label) or next(iter(self._examples.values()), 0), self._column)
        value = (_as_list(value) or [value])[0]
        if not isinstance(value, int | float):
            return label
        if label in self._examples:  # also where the file numbers its topics, and names them elsewhere
            return value
        return int(label) if WHOLE_NUMBER.fullmatch(label) else label

    def _marks(self, row: int, old: str | None, new: str | None) -> dict[str, Any]:
        on, off = self._on_and_off()
        cells = {self._one_hot[old]: off} if old in self._one_hot else {}
        if new is not None:
            if new not in self._one_hot:
                self.added.append(self._one_hot.setdefault(new, self._name_for(new)))
            cells[self._one_hot[new]] = on
        return cells

    def unmarked(self) -> dict[str, Any]:
        """The cells of the added topics, in a row that has none of them."""
        return dict.fromkeys(self.added, self._on_and_off()[1]) if self.added else {}

    def _on_and_off(self) -> tuple[Any, Any]:
        columns = {topic: name for topic, name in self._one_hot.items() if name not in self.added}
        rows = [(topic, row) for topic, row in self._examples.items() if topic in columns][:10]
        on = Counter(self._table.cell(row, columns[topic]) for topic, row in rows)
        off = Counter(self._table.cell(row, name) for _, row in rows for name in columns.values())
        return next(iter(on), 1), next((value for value, _ in off.most_common() if value not in on), None)

    def _name_for(self, topic: str) -> str:
        """With what stands before the topic in the other columns' names, such as `label_`."""
        known, name = next(iter(self._one_hot.items()))
        name = name.removesuffix(known) + topic if name.endswith(known) else topic
        return f"{name} (topic)" if name in self._table.columns else name


def _as_object(value: Any) -> dict[str, Any] | None:
    """A cell with a score for each topic, or with Label Studio's `choices`."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if not isinstance(value, dict) or not value:
        return None
    return value if "choices" in value or all(isinstance(one, int | float) for one in value.values()) else None


def _with_label(keyed: dict[str, Any], old: str | None, new: str | None, has_choices: bool) -> dict[str, Any]:
    if has_choices:
        others = [one for one in keyed["choices"] or () if one not in (old, new)]
        return keyed | {"choices": [] if new is None else [new, *others]}
    kind = type(next(iter(keyed.values())))
    return keyed | {topic: kind(topic == new) for topic in (old, new) if topic is not None}


def _as_list(value: Any) -> list[Any] | None:
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, SyntaxError, RecursionError):
            value = ast.literal_eval(value)
    return value if isinstance(value, list) else None
