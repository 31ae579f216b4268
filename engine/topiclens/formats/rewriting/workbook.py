"""Editing a workbook's XML. A library that loads and saves it would drop the formulas' results, charts and more."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, count
from typing import Any
from xml.sax.saxutils import escape, unescape

from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from topiclens.errors import TopicLensError
from topiclens.formats.files.archives import pack
from topiclens.formats.options import Context, Options, Original
from topiclens.formats.rewriting.elements import attribute, element
from topiclens.formats.rewriting.labels import WHOLE_NUMBER
from topiclens.formats.rewriting.sorting import Sorting
from topiclens.formats.rewriting.table import Cells
from topiclens.formats.tables.cells import as_text, protect, restore
from topiclens.formats.tables.sheets import MOST_COLUMNS, sheets_of
from topiclens.formats.tables.xlsx import cell_text
from topiclens.progress import tracked

_DATA, _ROW, _CELL, _FORMULA = map(element, ("sheetData", "row", "c", "f"))
_MERGES, _MERGE, _DIMENSION, _CALCULATION = map(element, ("mergeCells", "mergeCell", "dimension", "calcPr"))
_BEFORE_CALCULATION = re.compile(r".*</((?:\w+:)?)(?:sheets|functionGroups|externalReferences|definedNames)>", re.S)
_CHAIN_ENTRY = re.compile(rb"<(?:\w+:)?(?:Override|Relationship)\s[^>]*calcChain[^>]*/>")


class WorkbookTable:
    def __init__(self, original: Original) -> None:
        self.columns, self._original = original.columns, original
        self._sheet = sheets_of(original.name, original.content, Context(Options()))[original.sheet or ""]
        self._places = dict(zip(self.columns, self._sheet.columns, strict=False))
        self._edits: dict[int, dict[int, str]] = {}
        self._shared: dict[str | None, tuple[str, str]] = {}
        self._lost_formula = False
        with zipfile.ZipFile(io.BytesIO(original.content)) as archive:
            self._parts = {name: archive.read(name) for name in archive.namelist()}
        first = min(row for rows in original.rows for row in rows)
        self._top = original.header or first
        self._sorting = Sorting(self._parts, self._sheet.part, first, self._places[original.mapping["text"]])

    def cell(self, row: int, column: str) -> str:
        return self._sheet.cells.get(row, {}).get(self._places[column], "")

    def write(self, cells: Cells, added: list[str]) -> bytes:
        old, header = self._sheet.cells, self._original.header
        emptied = dict.fromkeys(self._original.mapping.values())
        edits = {row: next(iter(versions), emptied) for row, versions in cells.items()}
        places = self._places | dict(zip(added, count(self._first_free(len(added))), strict=False))
        titles = {number: {name: name for name in added} for number, row in old.items() if row == old.get(header or 0)}
        for number, values in (titles | edits).items():
            texts = {places[name]: as_text(value) for name, value in values.items()}
            self._edits[number] = {at: text for at, text in texts.items() if text != old[number].get(at, "")}
        edited = {*added, *chain.from_iterable(edits.values()), self._original.mapping["text"]}
        parts, last = self._parts, max(places[name] for name in edited)
        if self._sorting.right and self._adjoins(last, {places[name] for name in added}):
            names = old.get(header or 0, {}) | {places[name]: name for name in added}
            self._sorting.widen(last, names, self._original.sheet or "")
        xml = _MERGES.sub(self._unmerged, parts[self._sheet.part].decode(errors="surrogateescape"))
        if not (data := _DATA.search(xml)):
            raise TopicLensError(f"{self._original.name} cannot be edited. Save it in a spreadsheet, and import that.")
        head = _DIMENSION.sub(lambda match: _widened(match, max(places.values())), xml[: data.start(3)])
        xml = "".join([head, *self._rows(data[3]), xml[data.end(3) :]])
        parts[self._sheet.part] = xml.encode(errors="surrogateescape")
        if any(_FORMULA.search(part.decode(errors="replace")) for name, part in parts.items() if "sheets/" in name):
            parts["xl/workbook.xml"] = _recalculating(parts["xl/workbook.xml"].decode()).encode()
        if self._lost_formula:  # Excel calls a list of formulas damaged if one is gone, and makes a missing list anew
            parts.pop("xl/calcChain.xml", None)
            for name in ("[Content_Types].xml", "xl/_rels/workbook.xml.rels"):
                parts[name] = _CHAIN_ENTRY.sub(b"", parts[name])
        return pack(parts.items())

    def has_room(self, wanted: int) -> bool:
        """Whether so many added columns would be sorted with their rows."""
        start = self._first_free(wanted)
        return not wanted or self._adjoins(start + wanted - 1, set(range(start, start + wanted)))

    def _first_free(self, wanted: int) -> int:
        """The start of the first gap to the right of the table's own columns that leaves an empty column after ours."""
        used = {column for number, row in self._sheet.cells.items() if number >= self._top for column in row}
        start = 1 + max(self._sorting.right, *(self._places[name] for name in self._original.mapping.values()))
        while not used.isdisjoint(range(start, start + wanted + 1)):
            start += 1
        if start + wanted - 1 > MOST_COLUMNS:
            raise TopicLensError(f"{self._original.name} has no room for {wanted} more columns. Choose another format.")
        return start

    def _adjoins(self, last: int, added: set[int]) -> bool:
        """Whether only the table's own columns lie before `last`, and nothing that must stay put in a sort."""
        right = self._sorting.right or max(self._places[name] for name in self._original.mapping.values())
        known = self._sheet.cells[self._top] if self._sorting.right else set().union(*self._sheet.cells.values())
        return all(at in known or at in added for at in range(right + 1, last + 1)) and self._sorting.can_reach(last)

    def _unmerged(self, merges: re.Match[str]) -> str:
        """Merged cells of which one is edited become single cells, each with its value."""
        kept, last = [], max(self._edits)
        for merge in _MERGE.finditer(merges[3] or ""):
            left, top, right, bottom = range_boundaries(attribute(merge[2], "ref"))
            rows = [number for number in range(top, min(bottom, last) + 1) if number in self._sheet.cells]
            if not any(left <= column <= right for number in rows for column in self._edits.get(number, ())):
                kept.append(merge[0])
                continue
            for number in rows[1:]:
                if text := self._sheet.cells[number].get(left):
                    self._edits.setdefault(number, {}).setdefault(left, text)
        prefix = merges[1]
        return f'<{prefix}mergeCells count="{len(kept)}">{"".join(kept)}</{prefix}mergeCells>' if kept else ""

    def _rows(self, xml: str) -> Iterator[str]:
        number = 0
        for row in tracked(_ROW.finditer(xml), len(self._sheet.cells), 0.15, 0.8):
            prefix, attributes, content = row.groups("")
            number = int(float(attribute(attributes, "r") or number + 1))
            if not (edits := self._edits.get(number, {})) and not self._shared:
                yield row[0]
                continue
            column, cells, styles, texts = 0, {}, {}, set()
            for cell in _CELL.finditer(content):
                letters = (attribute(cell[2], "r") or "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                place, styles[column] = f"{get_column_letter(column)}{number}", attribute(cell[2], "s")
                cells[column] = cell[0] if letters else f'<{prefix}c r="{place}"{cell[0][len(prefix) + 2 :]}'
                if column in edits and attribute(cell[2], "t") in ("s", "str", "inlineStr"):
                    texts.add(column)
                if (column in edits or self._shared) and (formula := _FORMULA.search(cell[0])):
                    cells[column] = cells[column].replace(formula[0], self._formula(formula, place, column in edits))
            for column, text in edits.items():
                left = [styles[at] for at in styles if at < column] if number == self._original.header else []
                style = styles[column] if column in styles else left[-1] if left else None
                is_text = column in texts or number == self._original.header
                cells[column] = _cell(prefix, f"{get_column_letter(column)}{number}", style, text, is_text)
            attributes = re.sub(r"""\sspans=["'][^"']*["']""", "", attributes)
            yield f"<{prefix}row{attributes}>{''.join(cells[at] for at in sorted(cells))}</{prefix}row>"

    def _formula(self, formula: re.Match[str], place: str, is_replaced: bool) -> str:
        """A formula that was filled down is written once. If that cell is replaced, each of the others needs it."""
        prefix, attributes, text = formula.groups("")
        group = attribute(attributes, "si")
        self._lost_formula |= is_replaced
        if is_replaced and text and group is not None:
            self._shared[group] = "=" + unescape(text, {"&quot;": '"', "&apos;": "'"}), place
        if text or group not in self._shared:
            return formula[0]
        return f"<{prefix}f>{escape(Translator(*self._shared[group]).translate_formula(place)[1:])}</{prefix}f>"


def _cell(prefix: str, place: str, style: str | None, text: str, was_text: bool) -> str:
    start = f'<{prefix}c r="{place}"' + (f' s="{style}"' if style else "")
    if not text:
        return f"{start}/>"
    if WHOLE_NUMBER.fullmatch(text) and not was_text:
        return f"{start}><{prefix}v>{text}</{prefix}v></{prefix}c>"
    if text in ("TRUE", "FALSE") and not was_text:
        return f'{start} t="b"><{prefix}v>{int(text == "TRUE")}</{prefix}v></{prefix}c>'
    text = cell_text(text if restore(text) == text else protect(text), place)
    inner = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
    return f'{start} t="inlineStr">{inner}</{prefix}c>'


def _widened(dimension: Any, last: int) -> str:
    _, _, right, bottom = range_boundaries(attribute(dimension[2], "ref") or "A1")
    return f'<{dimension[1]}dimension ref="A1:{get_column_letter(max(right or 1, last))}{bottom or 1}"/>'


def _recalculating(xml: str) -> str:
    """The workbook's settings, asking that formulas which count the labels be computed again on opening."""
    if found := _CALCULATION.search(xml):
        attributes = re.sub(r"""\sfullCalcOnLoad=["']\w*["']""", "", found[2])
        return xml.replace(found[0], f'<{found[1]}calcPr{attributes} fullCalcOnLoad="1"/>')
    return _BEFORE_CALCULATION.sub(lambda match: f'{match[0]}<{match[1]}calcPr fullCalcOnLoad="1"/>', xml, count=1)
