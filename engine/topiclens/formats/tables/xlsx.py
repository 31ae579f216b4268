"""Excel workbooks."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any
from xml.sax.saxutils import escape

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats.files.archives import is_workbook
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, listing, shown
from topiclens.formats.tables import table
from topiclens.formats.tables.cells import protect
from topiclens.formats.tables.columns import HEADER_ROWS, Row, header_score
from topiclens.formats.tables.own_rows import rows_of
from topiclens.formats.tables.sheets import MOST_ROWS, Sheet, sheets_of
from topiclens.progress import phase

LONGEST_CELL = 32_767

# XML cannot hold control characters, so a workbook spells them _x000D_, and that spelling itself _x005F_x000D_.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# XlsxWriter misses such a spelling where it runs into the next. Cut into runs of rich text, the cell has none.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # which it escapes twice in rich text
_RUNS_ON = re.compile(r"_x[0-9A-Fa-f]{4}(_x[0-9A-Fa-f]{4}_|[\x00-\x08\x0b-\x1f\ufffe\uffff])")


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


def write(corpus: Corpus) -> bytes:
    with phase(0, 0.4):  # packing the rows takes the rest
        return write_rows(rows_of(corpus), len(corpus.texts))


def write_rows(lines: Iterable[Sequence[Any]], sentences: int) -> bytes:
    """The first line is the header. The same rows give the same bytes."""
    from xlsxwriter import Workbook
    from xlsxwriter.utility import xl_rowcol_to_cell

    if sentences >= MOST_ROWS:
        raise TopicLensError(f"A sheet holds {MOST_ROWS - 1:,} sentences, not {sentences:,}. Write CSV.")
    book = Workbook(content := io.BytesIO(), {"in_memory": True})  # or the text would pass through temporary files
    book.set_properties({"created": datetime(1980, 1, 1)})
    sheet = book.add_worksheet("Sentences")
    sheet.freeze_panes(1, 0)
    for columns, width in ("A:A", 24), ("C:C", 100), ("D:I", 20):
        sheet.set_column(columns, width)
    # The quote prefix keeps a cell text even after someone edits it.
    styles = {(b, q): book.add_format({"bold": b, "quote_prefix": q}) for b in (False, True) for q in (False, True)}
    for row, line in enumerate(lines):
        for column, value in enumerate(line):
            if isinstance(value, int):
                sheet.write_number(row, column, value)
            elif value:
                if len(value) > LONGEST_CELL // 2:  # XlsxWriter would cut it in silence
                    _require_fit(value, xl_rowcol_to_cell(row, column))
                style = styles[row == 0, protect(value) != value]
                if (found := _RUNS_ON.search(value)) and _CONTROL.search(value):
                    raise TopicLensError(f"Cell {xl_rowcol_to_cell(row, column)} cannot hold {found[0]!r}. Write CSV.")
                if found:
                    sheet.write_rich_string(row, column, style, *re.split("(?<=_)(?=x)", value), style)
                else:
                    sheet.write_string(row, column, value, style)
    book.close()
    return content.getvalue()


def cell_text(text: str, place: str) -> str:
    """`text` as a sheet's XML spells it, for the cell at `place`."""
    _require_fit(text, place)
    return escape(_TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text))


def _require_fit(text: str, place: str) -> None:
    if len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
        raise TopicLensError(f"Cell {place} would be over Excel's {LONGEST_CELL:,} characters. Write CSV.")
