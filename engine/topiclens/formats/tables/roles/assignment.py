"""What every step of giving roles reads and adds to."""

from collections.abc import Iterable, Mapping
from itertools import compress, islice
from typing import Any

from topiclens.formats.options import Context
from topiclens.formats.tables.columns import TOPIC, VOTE, Fields, as_cell, plain_name
from topiclens.formats.tables.guessing import Column
from topiclens.formats.tools.answers import holds_sentiments

_BOOKKEEPING = ("annotationid", "createdat", "updatedat", "leadtime", "agreement")
"""What Label Studio adds to each row of its flat exports."""
SAMPLE = 2000


class Assignment:
    """A file's fields, a sample of their values, and the `mapping` from roles to fields so far."""

    def __init__(
        self, fields: Fields, chosen: Mapping[str, str | None], place: str, context: Context, keyed: bool
    ) -> None:
        self.fields, self.chosen, self.place, self.context, self.keyed = fields, chosen, place, context, keyed
        self.names = list(fields)
        self.values = {
            name: list(islice(filter(None, map(as_cell, values)), SAMPLE)) for name, values in fields.items()
        }
        self.spelt = {plain_name(name): name for name in fields}
        self.from_label_studio = "annotationid" in self.spelt and "annotator" in self.spelt
        self.mapping: dict[str, str] = {}
        self.is_guess = False

    def free(self) -> list[str]:
        taken = {*self.mapping.values(), *map(self.spelt.get, _BOOKKEEPING if self.from_label_studio else ())}
        compared = set(map(plain_name, self.context.options.compare))
        return [name for name in self.names if name not in taken and plain_name(name) not in compared]

    def take(self, role: str, names: list[str]) -> None:
        self.mapping |= {role: names[0]} if names else {}

    def is_labelled(self) -> bool:
        return any(role in ("label", "predicted") or role.startswith((VOTE, TOPIC)) for role in self.mapping)

    def holds_sentiments(self, name: str) -> bool:
        return holds_sentiments(list(islice(filter(None, self.fields[name]), SAMPLE)))

    def is_flag(self, name: str, spellings: Iterable[str]) -> bool:
        return {value.lower() for value in self.values[name]}.issubset(spellings)

    def column(self, name: str) -> Column:
        cells = list(compress(self.fields[name], self.fields[self.mapping["text"]]))
        return Column(name, list(map(_first_name, cells)) if self.keyed else cells)

    def columns(self, but: Iterable[str] = ()) -> list[Column]:
        return [self.column(name) for name in self.free() if self.values[name] and name not in but]


def _first_name(value: Any) -> str:
    is_names = isinstance(value, list) and 0 < len(value) < 4 and isinstance(value[0], str)
    return as_cell(value[0] if is_names else value)
