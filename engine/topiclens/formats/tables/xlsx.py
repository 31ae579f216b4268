"""Excel workbooks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any
from xml.sax.saxutils import escape

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats.files.archives import is_workbook, pack
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, listing, shown
from topiclens.formats.tables import table
from topiclens.formats.tables.cells import protect
from topiclens.formats.tables.columns import HEADER_ROWS, Row, header_score
from topiclens.formats.tables.sheets import MOST_ROWS, Sheet, sheets_of

LONGEST_CELL = 32_767

# XML cannot hold control characters, so a workbook spells them _x000D_, and that spelling itself _x005F_x000D_.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        if not is_workbook(source.content):
            raise TopicLensError(f"{source.name} is not an .xlsx workbook.")
        if not (sheets := sheets_of(source.name, source.content, context)):
            continue
        title = context.options.sheet or max(sheets, key=lambda title: _promise(sheets[title], context))
        if title not in sheets:
            raise TopicLensError(f"{source.name} has no data in a sheet {shown(title)}. It has {listing(sheets)}.")
        others = [other for other in sheets if other != title]
        context.sheets = context.sheets or [title, *others]
        if others and not context.options.sheet:
            context.warn(f"the sheet {shown(title)} was read, and not {listing(others)}.", source.name)
        name = f"{source.name}, sheet {shown(title)}" if others else source.name
        yield from table.read(source, [Row(*row) for row in sheets[title].rows(name)], name, "row", context)


def _promise(sheet: Sheet, context: Context) -> tuple[bool, int, int]:
    """A visible sheet comes first, then one with a known header, then the longest."""
    scores = (header_score(list(row.values()), context) for row in islice(sheet.cells.values(), HEADER_ROWS))
    return not sheet.is_hidden, min(3, max(scores)), len(sheet.cells)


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
    # Style 1 is bold. Style 2 keeps a cell text even after someone edits it, and 3 does both.
    "xl/styles.xml": f'<styleSheet {_MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="4"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/><xf xfId="0" quotePrefix="1"/>'
    '<xf xfId="0" fontId="1" applyFont="1" quotePrefix="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}
_SHEET = (
    f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<cols><col min="1" max="1" width="24" customWidth="1"/><col min="3" max="3" width="100" customWidth="1"/>'
    '<col min="4" max="9" width="20" customWidth="1"/></cols><sheetData>'
)


def write(corpus: Corpus) -> bytes:
    return write_rows(table.rows_of(corpus), len(corpus.texts))


def write_rows(lines: Iterable[Sequence[Any]], sentences: int) -> bytes:
    """Written directly: openpyxl stamps the time into the file, refuses control characters, and is far slower."""
    from openpyxl.utils import get_column_letter

    if sentences >= MOST_ROWS:
        raise TopicLensError(f"A sheet holds {MOST_ROWS - 1:,} sentences, not {sentences:,}. Write CSV.")
    rows = []
    letters: list[str] = []
    for number, row in enumerate(lines, start=1):
        letters = letters or [get_column_letter(at + 1) for at in range(len(row))]
        cells = [_cell(value, letter, number) for letter, value in zip(letters, row, strict=True) if value != ""]
        rows.append(f'<row r="{number}">{"".join(cells)}</row>')
    parts = {**_PARTS, "xl/worksheets/sheet1.xml": f"{_SHEET}{''.join(rows)}</sheetData></worksheet>"}
    declaration = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return pack((name, declaration + part.encode()) for name, part in parts.items())


def _cell(value: str | int, letter: str, row: int) -> str:
    if isinstance(value, int):
        return f'<c r="{letter}{row}"><v>{value}</v></c>'
    number = (row == 1) + 2 * (protect(value) != value)
    style = f' s="{number}"' if number else ""
    text = cell_text(value, f"{letter}{row}")
    return f'<c r="{letter}{row}"{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def cell_text(text: str, place: str) -> str:
    """`text` as a sheet's XML spells it, for the cell at `place`."""
    if len(text) > LONGEST_CELL // 2 and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
        raise TopicLensError(f"Cell {place} would be over Excel's {LONGEST_CELL:,} characters. Write CSV.")
    return escape(_TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text))
