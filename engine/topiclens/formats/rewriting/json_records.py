"""Editing flat JSON records. Whatever is not edited keeps its characters: spacing, escapes and digits."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from topiclens.errors import TopicLensError
from topiclens.formats.options import Original
from topiclens.formats.rewriting.characters import bytes_of, can_hold, spliced, text_of
from topiclens.formats.rewriting.table import Cells, Values
from topiclens.progress import tracked

# A string, a comment, a bracket, or a number or constant. Unlike a parser, this passes what the reader forgives.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?://|#)[^\r\n]*|[\[\]{}]|[^\s\[\]{},:"]+')


class _Member(NamedTuple):
    """Where a key and its value stand in the text, and the members of a value that is an object."""

    key_start: int
    key_end: int
    start: int
    end: int
    members: "dict[str, _Member]"


class JsonTable:
    def __init__(self, original: Original) -> None:
        self._original, self._text = original, text_of(original)
        tokens = (token for token in _TOKEN.finditer(self._text) if not token[0].startswith(("#", "//")))
        openings = tracked((token for token in tokens if token[0] == "{"), len(original.rows))
        found = [(token.start(), *_members(tokens)) for token in openings]
        records, self._places = [members for _, members, _ in found], [(start, end) for start, _, end in found]
        self._escapes = self._text.isascii() and "\\u" in self._text
        self._records = dict(enumerate(records, start=1))
        if len(records) < max(map(max, filter(None, original.rows))):
            raise TopicLensError(f"{original.name} is not a list of records, so it cannot be given back as it came.")
        self.columns = list(dict.fromkeys(key for record in records for key in record))

    def cell(self, row: int, column: str) -> Any:
        members, key = _find(self._records.get(row, {}), column)
        if key not in members:
            return None
        try:
            return json.loads(self._text[members[key].start : members[key].end], parse_constant=lambda _: None)
        except ValueError:  # a list with a comma after its last item
            return []

    def write(self, cells: Cells, added: list[str]) -> bytes:
        text, places, pieces = self._text, self._places, []
        usual = ", " if "]" in text[places[-1][1] :] else "\n"
        gaps = [text[end:start] for (_, end), (start, _) in pairwise(places)] or [usual]
        for row, gap in enumerate(tracked([gaps[0], *gaps[: len(places) - 1]], len(places)), start=1):
            for values in cells.get(row, [{}]):
                pieces += [gap, self._record(row, values, added)]
        return bytes_of(self._original, "".join([text[: places[0][0]], *pieces[1:], text[places[-1][1] :]]))

    def _record(self, row: int, values: Values, added: list[str]) -> str:
        (start, end), edits = self._places[row - 1], []
        for column, value in sorted(values.items(), key=lambda item: [*added, item[0]].index(item[0])):
            members, key = _find(self._records[row], column)
            if key not in members:
                comma, colon = self._spacing(last := max(members.values(), key=lambda member: member.end))
                member = f"{comma}{self._dumps(key)}{colon}{self._dumps(value)}"
                edits.append((last.end - start, last.end - start, member))
            elif self.cell(row, column) != value:
                edits.append((members[key].start - start, members[key].end - start, self._dumps(value)))
        return spliced(self._text[start:end], edits)

    def _dumps(self, value: Any) -> str:
        spelt = json.dumps(value, ensure_ascii=self._escapes)
        return spelt if can_hold(self._original, spelt) and spelt.isprintable() else json.dumps(value)

    def _spacing(self, member: _Member) -> tuple[str, str]:
        """What stands before the member's key, and before its value."""
        before = self._text[max(0, member.key_start - 100) : member.key_start]
        colon = self._text[member.key_end : member.start]
        return "," + (before[len(before.rstrip()) :] or " " * colon.endswith(" ")), colon


def _members(tokens: Iterator[re.Match[str]]) -> tuple[dict[str, _Member], int]:
    """The members of the object that has just opened, and where it ends."""
    members = {}
    while (key := next(tokens))[0] != "}":
        first = next(tokens)
        inner, end = _members(tokens) if first[0] == "{" else ({}, first.end())
        depth = int(first[0] == "[")
        while depth:
            token = next(tokens)
            depth, end = depth + (token[0] == "[") - (token[0] == "]"), token.end()
        name = json.loads(key[0]) if "\\" in key[0] else key[0][1:-1]
        members[name] = _Member(key.start(), key.end(), first.start(), end, inner)
    return members, key.end()


def _find(members: dict[str, _Member], column: str) -> tuple[dict[str, _Member], str]:
    """The object that holds `column`, which may be a path such as `meta.label`, and its key there."""
    for key, member in () if column in members else members.items():
        if member.members and column.startswith(f"{key}."):
            return _find(member.members, column[len(key) + 1 :])
    return members, column
