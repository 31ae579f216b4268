"""What a spreadsheet sorts as one: a sheet's tables and its filter. Our columns must lie within them."""

import posixpath
import re
from typing import NamedTuple
from xml.sax.saxutils import unescape

from openpyxl.utils import get_column_letter, range_boundaries

from topiclens.formats.rewriting.elements import attribute, element
from topiclens.formats.tables.xlsx import cell_text

_RANGE = re.compile(r"""(<(?:\w+:)?(?:table|autoFilter|sortState)\s(?:[^>]*?\s)?ref=["'])([^"']+)""")
_FILTER_NAME = re.compile(r"(_xlnm\._FilterDatabase[^>]*>)([^<]+)!([$A-Z0-9:]+)")
_RELATION, _COLUMNS, _COLUMN = map(element, ("Relationship", "tableColumns", "tableColumn"))


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Sorting:
    """The ranges that hold the cell in `row` and `column` of the `sheet`, which is one of the workbook's `parts`."""

    def __init__(self, parts: dict[str, bytes], sheet: str, row: int, column: int) -> None:
        self._parts, self._sheet, self._row, self._column = parts, sheet, row, column
        tables = {name: areas[0] for name in self._table_parts() if (areas := self._areas(name))}
        self._tables = {name: area for name, area in tables.items() if self._holds(area)}
        self._others = [area for name, area in tables.items() if name not in self._tables]
        own = [*self._tables.values(), *filter(self._holds, self._areas(sheet))]
        self.right = max((area.right for area in own), default=0)
        """Their last column, or 0 if there are none."""
        self._rows = range(min((one.top for one in own), default=0), max((one.bottom + 1 for one in own), default=0))

    def can_reach(self, last: int) -> bool:
        """Tables must not overlap, and a query decides the columns of its own."""
        is_queried = any(b'tableType="queryTable"' in self._parts[name] for name in self._tables)
        return not (is_queried and last > self.right) and not any(
            self.right < other.left <= last and other.top < self._rows.stop and other.bottom >= self._rows.start
            for other in self._others
        )

    def widen(self, last: int, titles: dict[int, str], title: str) -> None:
        """To the column `last`, in place. `titles` are the header's cells, and `title` is the sheet's."""
        for name in (self._sheet, *self._tables):
            xml = _RANGE.sub(lambda match: match[1] + self._widened(match[2], last), self._text(name))
            if name in self._tables:
                more = [titles.get(at) or f"Column{at}" for at in range(self._tables[name].right + 1, last + 1)]
                xml = _with_columns(xml, more)
            self._parts[name] = xml.encode(errors="surrogateescape")

        def named(match: re.Match[str]) -> str:
            sheet = unescape(match[2], {"&apos;": "'", "&quot;": '"'})
            is_own = sheet in (title, "'" + title.replace("'", "''") + "'")
            return f"{match[1]}{match[2]}!{self._widened(match[3], last) if is_own else match[3]}"

        self._parts["xl/workbook.xml"] = _FILTER_NAME.sub(named, self._text("xl/workbook.xml")).encode()

    def _widened(self, reference: str, last: int) -> str:
        area = _area(reference)
        if not self._holds(area) or area.right >= last:
            return reference
        first, _, end = reference.partition(":")
        return f"{first}:{re.sub('[A-Z]+', get_column_letter(last), end or first)}"

    def _holds(self, area: Area) -> bool:
        return area.left <= self._column <= area.right and area.top <= self._row <= area.bottom

    def _areas(self, part: str) -> list[Area]:
        return [_area(match[2]) for match in _RANGE.finditer(self._text(part))]

    def _table_parts(self) -> list[str]:
        folder, name = posixpath.split(self._sheet)
        return [
            posixpath.normpath(posixpath.join(folder, attribute(match[2], "Target") or "")).lstrip("/")
            for match in _RELATION.finditer(self._text(f"{folder}/_rels/{name}.rels"))
            if (attribute(match[2], "Type") or "").endswith("/table")
        ]

    def _text(self, part: str) -> str:
        return self._parts.get(part, b"").decode(errors="surrogateescape")


def _area(reference: str) -> Area:
    try:
        left, top, right, bottom = range_boundaries(reference)
    except ValueError:  # such as #REF!
        return Area(0, 0, 0, 0)
    return Area(left or 1, top or 1, right or 2**14, bottom or 2**20)


def _with_columns(table: str, titles: list[str]) -> str:
    if not (found := _COLUMNS.search(table)):
        return table
    prefix, _, content = found.groups("")
    ids = [int(attribute(column[2], "id") or 0) for column in _COLUMN.finditer(content)]
    for id_, title in enumerate(titles, start=max(ids, default=0) + 1):
        name = cell_text(title, "of the header").replace('"', "&quot;").replace("\n", "_x000a_")
        content += f'<{prefix}tableColumn id="{id_}" name="{name}"/>'
    return table.replace(
        found[0], f'<{prefix}tableColumns count="{len(ids) + len(titles)}">{content}</{prefix}tableColumns>'
    )
