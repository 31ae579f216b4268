"""The cells of a workbook's sheets, as text. Time and memory go by the filled cells, however far apart they stand."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from topiclens.errors import TopicLensError
from topiclens.formats import limits
from topiclens.formats.files.text import repair
from topiclens.formats.options import Context
from topiclens.formats.tables.cells import restore
from topiclens.formats.tables.table import BrokenCell
from topiclens.progress import tracked

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384

_WIDEST_GAP = 50
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_FIXED_POINT = re.compile(r"[#,0]*\.(0+)(?:_.)?(?:;.*)?")
_STRICT = re.compile(rb'="http://purl\.oclc\.org/ooxml/(\w+)/')
_DECIMAL = re.compile(r"\d+\.\d+")


@dataclass
class Sheet:
    """A sheet that holds something. Rows and columns count from 1.

    Attributes:
        part: Its file within the workbook.
        cells: The stripped text of each filled cell, by row and column.
    """

    part: str
    is_hidden: bool
    cells: dict[int, dict[int, str]]

    @cached_property
    def columns(self) -> list[int]:
        """The sheet's column for each column of its table. A very wide gap is closed."""
        columns = [0]
        for column in sorted({column for row in self.cells.values() for column in row}):
            columns += range(columns[-1] + 1, column + 1) if column - columns[-1] <= _WIDEST_GAP else [column]
        return columns[1:]

    def rows(self, name: str) -> Iterator[tuple[int, list[str]]]:
        """The number and the cells of each filled row, up to its last filled cell."""
        filled, area = sum(map(len, self.cells.values())), len(self.cells) * len(self.columns)
        if area > max(limits.SPARSE_SHEET_CELLS, 50 * filled):
            raise TopicLensError(
                f"{name}: the cells are scattered over {len(self.cells):,} rows and {len(self.columns):,} columns. "
                "Copy the table to a sheet of its own."
            )
        widths = {column: width for width, column in enumerate(self.columns, start=1)}
        for number, row in self.cells.items():
            yield number, [row.get(column, "") for column in self.columns[: widths[max(row)]]]


def sheets_of(name: str, content: bytes, context: Context) -> dict[str, Sheet]:
    """The sheets that hold anything, by title."""
    try:
        _check_size(name, content)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl reports each feature that it skips.
            book = _workbook(content)
            return {
                sheet.title: Sheet(sheet._worksheet_path, sheet.sheet_state != "visible", cells)
                for sheet in book.worksheets
                if (cells := _cells(sheet, name, context))
            }
    except (TopicLensError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise.
        raise TopicLensError(f"{name} is damaged. Open it in a spreadsheet and save it again.") from error


def as_transitional(name: str, content: bytes) -> bytes:
    """A Strict Open XML workbook in the usual namespaces, which alone openpyxl knows. Any other as it is."""
    with suppress(zipfile.BadZipFile, KeyError, zlib.error), zipfile.ZipFile(io.BytesIO(content)) as archive:
        with archive.open("xl/workbook.xml") as part:
            if not _STRICT.search(part.read(5000)):
                return content
        _check_size(name, content)
        with zipfile.ZipFile(usual := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for entry in archive.namelist():
                data = archive.read(entry)
                if entry.endswith((".xml", ".rels")):
                    data = _STRICT.sub(rb'="http://schemas.openxmlformats.org/\1/2006/', data)
                    data = data.replace(b' conformance="strict"', b"", 1)
                copy.writestr(entry, data)
        return usual.getvalue()
    return content


def _workbook(content: bytes) -> Any:
    """As `load_workbook`, which drops each "x005F_" from shared strings, so that a literal _x000D_ would be decoded."""
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    class Reader(ExcelReader):  # type: ignore[misc]
        def read_strings(self) -> None:
            if part := self.package.find(SHARED_STRINGS):
                for _, node in iterparse(self.archive.open(part.PartName[1:])):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        text = Text.from_tree(node)
                        runs = "".join(_unescaped(run.t or "") for run in text.r)  # no escape spans two of them
                        self.shared_strings.append((text.t or "") + runs.replace("_x", "_x005F_x"))
                        node.clear()

    reader = Reader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    reader.read()
    return reader.wb


def _check_size(name: str, content: bytes) -> None:
    """Parsed, each tag takes far more than its bytes, so the tags are counted first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
        packed = sum(part.compress_size for part in parts)
        size = min(limits.WORKBOOK_BYTES, max(limits.ANY_WORKBOOK_BYTES, packed * limits.WORKBOOK_RATIO))
        if sum(part.file_size for part in parts) > size:
            raise TopicLensError(f"{name} unpacks to more than the limit of {size / 1e6:,.0f} MB. Save it as CSV.")
        tags = max(limits.ANY_WORKBOOK_TAGS, packed * limits.WORKBOOK_TAGS_A_BYTE)
        for part in parts:
            with archive.open(part) as file:
                while chunk := file.read(1 << 20):
                    if (tags := tags - chunk.count(b"<") + chunk.count(b"</")) < 0:
                        raise TopicLensError(f"{name} unpacks to far more cells than its size allows. Save it as CSV.")


def _cells(sheet: Any, name: str, context: Context) -> dict[int, dict[int, str]]:
    from openpyxl.cell.read_only import ReadOnlyCell

    rows: dict[int, dict[int, str]] = {}
    styles: dict[int, tuple[int, bool]] = {}
    decimals: dict[int, dict[int, int]] = defaultdict(dict)
    count = 0
    with sheet._get_source() as source:
        parser = _parser(sheet, source)
        for number, cells in tracked(parser.parse(), sheet.max_row or MOST_ROWS, 0, 0.9):
            parser.row_dimensions.clear()
            if number > MOST_ROWS or (count := count + len(cells)) > limits.SHEET_CELLS:
                raise TopicLensError(
                    f"{name} has more than the limit of {MOST_ROWS:,} rows or {limits.SHEET_CELLS:,} cells."
                )
            for cell in cells:
                if (value := cell["value"]) is None:
                    continue
                if (style := cell["style_id"]) not in styles:
                    styles[style] = _style(ReadOnlyCell(sheet, **cell)) if style else (0, False)
                places, is_literal = styles[style]
                if cell["data_type"] == "e":
                    text: str = BrokenCell(value)
                else:  # a CSV file of ours that was saved as a workbook still has its apostrophes
                    text = _text(value, name, context) if is_literal else restore(_text(value, name, context))
                if text:
                    rows.setdefault(number, {})[cell["column"]] = text
                    if _DECIMAL.fullmatch(text) and (isinstance(value, float) or text.endswith("0")):
                        decimals[cell["column"]][number] = places if isinstance(value, float) else 0
    _show_last_zeros(rows, decimals)
    if parser.merged_cells:
        _fill_merged(rows, parser.merged_cells.mergeCell)
    return rows


def _parser(sheet: Any, source: Any) -> Any:
    """openpyxl's own rows are padded to their last column, and give a formula or its result but not both."""
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):  # type: ignore[misc]
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            # A formula that was never computed is text that a script began with "=".
            if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
                formula = self.parse_formula(element)
                cell["value"] = formula if isinstance(formula, str) else None
            return cell

    book = sheet.parent
    return Parser(source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)


def _style(cell: Any) -> tuple[int, bool]:
    """How many decimals the cell's format fixes, and whether it is marked as text that needs no apostrophe."""
    try:
        fixed = _FIXED_POINT.fullmatch(cell.number_format)
        return len(fixed[1]) if fixed else 0, bool(cell.style_array.quotePrefix)
    except IndexError:  # some programs name styles that they never wrote
        return 0, False


def _show_last_zeros(rows: dict[int, dict[int, str]], decimals: dict[int, dict[int, int]]) -> None:
    """Where a column's numbers differ in format, as the codes 1.1 and 1.10 do, the format is part of the value."""
    for column, places in decimals.items():
        if len(set(places.values())) > 1:
            for number, wanted in places.items():
                text = rows[number][column]
                rows[number][column] = text.ljust(text.index(".") + 1 + wanted, "0")


def _fill_merged(rows: dict[int, dict[int, str]], merged: list[Any]) -> None:
    """A cell that is merged downwards stands in all its rows, unless it is the text: that would be read twice."""
    lengths: Counter[int] = Counter()
    for row in rows.values():
        for column, text in row.items():
            lengths[column] += len(text)
    numbers, longest = sorted(rows), max(lengths, key=lengths.__getitem__, default=0)
    ends: dict[int, int] = {}
    for area in sorted(merged, key=lambda area: area.min_row):
        column, top = area.min_col, area.min_row
        if column != longest and top > ends.get(column, 0) and (value := rows.get(top, {}).get(column)):
            ends[column] = area.max_row
            for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, area.max_row)]:
                rows[number][column] = value


def _unescaped(text: str) -> str:
    text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _text(value: Any, place: str, context: Context) -> str:
    if isinstance(value, str):
        if "_x" in value:
            value = repair(_unescaped(value), place, context)
        return str(value).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
