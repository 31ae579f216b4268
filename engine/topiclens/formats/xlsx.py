"""Excel workbooks."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import limits, table
from topiclens.formats.archives import is_workbook, pack
from topiclens.formats.cells import protect
from topiclens.formats.columns import HEADER_ROWS, Row, header_score
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, listing, shown
from topiclens.formats.sources import Source
from topiclens.formats.text import repair

MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767

# XML cannot hold control characters, so a workbook spells them _x000D_, and that spelling itself _x005F_x000D_.
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        sheets = _sheets(source, context)
        if not sheets:
            continue
        title = context.options.sheet or max(sheets, key=lambda title: _promise(sheets[title], context))
        if title not in sheets:
            raise TopicLensError(f"{source.name} has no data in a sheet {shown(title)}. It has {listing(sheets)}.")
        others = [other for other in sheets if other != title]
        context.sheets = context.sheets or [title, *others]
        if others and not context.options.sheet:
            context.warn(f"the sheet {shown(title)} was read, and not {listing(others)}.", source.name)
        name = f"{source.name}, sheet {shown(title)}" if others else source.name
        yield from table.read(source, sheets[title], name, "row", context)


def _promise(rows: list[Row], context: Context) -> tuple[int, int]:
    return min(3, max(header_score(row.cells, context) for row in rows[:HEADER_ROWS])), len(rows)


def _sheets(source: Source, context: Context) -> dict[str, list[Row]]:
    if not is_workbook(source.content):
        raise TopicLensError(f"{source.name} is not an .xlsx workbook.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl reports each feature that it skips.
            sheets = _cells(source, computed=False)
            formulas = [(title, row, at) for title, rows in sheets.items() for row, at in _formulas(rows)]
            results = _cells(source, computed=True) if formulas else {}
    except TopicLensError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise.
        raise TopicLensError(f"{source.name} is damaged. Open it in a spreadsheet and save it again.") from error
    for title, row, at in formulas:
        # A formula that was never computed is text that a script began with "=".
        if (result := results[title].get(row, [])[at : at + 1]) and result[0] is not None:
            sheets[title][row][at] = result[0]
    found = {}
    for title, rows in sheets.items():
        texts = (Row(n, [_text(value, source.name, context) for value in values]) for n, values in rows.items())
        if filled := [row for row in texts if any(row.cells)]:
            found[title] = [Row(number, _trimmed(cells)) for number, cells in filled]
    return found


class _Formula(str):
    pass


def _formulas(rows: dict[int, list[Any]]) -> Iterator[tuple[int, int]]:
    return ((row, at) for row, values in rows.items() for at, value in enumerate(values) if type(value) is _Formula)


def _cells(source: Source, computed: bool) -> dict[str, dict[int, list[Any]]]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(source.content), read_only=True, data_only=computed, keep_links=False)
    sheets: dict[str, dict[int, list[Any]]] = {}
    count = 0
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Many programs state them wrongly.
        rows = sheets[sheet.title] = {}
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            count += len(cells)
            if number > MOST_ROWS or count > limits.SHEET_CELLS:
                raise TopicLensError(
                    f"{source.name} has more than the limit of {MOST_ROWS:,} rows or {limits.SHEET_CELLS:,} cells."
                )
            if values := _trimmed([_value(cell, computed) for cell in cells], None):
                rows[number] = values
    return sheets


def _value(cell: Any, computed: bool) -> Any:
    if cell.data_type == "f":
        return _Formula(cell.value if isinstance(cell.value, str) else "")
    if cell.data_type == "e":
        return table.BrokenCell(cell.value)
    return "" if computed and cell.data_type == "str" and cell.value is None else cell.value


def _trimmed(values: list[Any], empty: Any = "") -> list[Any]:
    while values and values[-1] == empty:
        values.pop()
    return values


def _text(value: Any, place: str, context: Context) -> str:
    if isinstance(value, table.BrokenCell):
        return value
    if isinstance(value, str):
        if "_x" in value:
            value = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
            value = value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
            value = repair(value, place, context)
        return str(value).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
    '<sheets><sheet name="Sentences" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_RELATION}/worksheet" Target="worksheets/sheet1.xml"/>'
    f'<Relationship Id="rId2" Type="{_RELATION}/styles" Target="styles.xml"/></Relationships>',
    # Style 1 is bold. Style 2 keeps a cell text even after someone edits it.
    "xl/styles.xml": f'<styleSheet {_MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="3"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/><xf xfId="0" quotePrefix="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}
_SHEET = (
    f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<cols><col min="1" max="1" width="24" customWidth="1"/><col min="3" max="3" width="100" customWidth="1"/>'
    '<col min="4" max="9" width="20" customWidth="1"/></cols><sheetData>'
)


def write(corpus: Corpus) -> bytes:
    """Written directly: openpyxl stamps the time into the file, refuses control characters, and is far slower."""
    from openpyxl.utils import get_column_letter

    if len(corpus.texts) >= MOST_ROWS:
        raise TopicLensError(f"A sheet holds {MOST_ROWS - 1:,} sentences, not {len(corpus.texts):,}. Write CSV.")
    rows = []
    letters: list[str] = []
    for number, row in enumerate(table.rows_of(corpus), start=1):
        letters = letters or [get_column_letter(at + 1) for at in range(len(row))]
        cells = [_cell(value, letter, number) for letter, value in zip(letters, row, strict=True) if value != ""]
        rows.append(f'<row r="{number}">{"".join(cells)}</row>')
    parts = {**_PARTS, "xl/worksheets/sheet1.xml": f"{_SHEET}{''.join(rows)}</sheetData></worksheet>"}
    declaration = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return pack((name, declaration + part.encode()) for name, part in parts.items())


def _cell(value: str | int, letter: str, row: int) -> str:
    if isinstance(value, int):
        return f'<c r="{letter}{row}"><v>{value}</v></c>'
    if len(value) > LONGEST_CELL // 2 and len(value.encode("utf-16-le")) > 2 * LONGEST_CELL:
        raise TopicLensError(f"Cell {letter}{row} would be over Excel's {LONGEST_CELL:,} characters. Write CSV.")
    style = ' s="1"' if row == 1 else ' s="2"' if protect(value) != value else ""
    text = escape(_TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value))
    return f'<c r="{letter}{row}"{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
