"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import limits
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import first_lines
from topiclens.formats.options import Context
from topiclens.formats.records import Draft
from topiclens.formats.tables import table
from topiclens.formats.tables.cells import protected_csv, restore
from topiclens.formats.tables.columns import Row, header_score
from topiclens.formats.tables.own_rows import rows_of
from topiclens.progress import tracked

_SEPARATORS = "\t,;|"
_EXCEL_HINT = re.compile(r'\s*"?sep=([^\w\s"]|\t)"?[ ,;]*(?=[\r\n])', re.IGNORECASE)
_QUOTED_FIELD = re.compile(r'(?<![^\t\r\n]) *+"((?:[^"]++|"")*+)"(?![^\t\r\n])')


def sniff(lines: list[str], context: Context) -> tuple[str, int, int]:
    """The likeliest separator, the score of the best header under it, and how many lines agree on their width."""

    def judge(separator: str) -> tuple[int, int]:
        rows = [next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True)) for line in lines]
        rows = [row for row in rows if len(row) > 1]
        widths = Counter(map(len, rows)).most_common(1)
        return max((header_score(row, context) for row in rows), default=0), widths[0][1] if widths else 0

    scores = {separator: judge(separator) for separator in _SEPARATORS}
    # A lone known name may be a word of the text, such as "review" between two commas.
    best = max(scores, key=lambda separator: (scores[separator][0] >= 3 and scores[separator][0], scores[separator][1]))
    return best, *scores[best]


def separator_of(source: Source, context: Context) -> str:
    if hint := _EXCEL_HINT.match(source.text):
        return hint[1]
    lines = first_lines(source.text)
    separator, score, _ = sniff(lines, context)
    if score < 3 and lines and separator not in lines[0] and header_score(lines[:1], context) > 1:
        # One column, whose commas are text. Tabs are read with or without quoting.
        return "\t"
    return separator


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        separator = separator_of(source, context)
        yield from table.read(source, read_rows(source, separator, context), source.name, "line", context)


def read_rows(source: Source, separator: str, context: Context) -> list[Row]:
    """Those that are not empty."""
    csv.field_size_limit(limits.BYTES)
    text = source.text[hint.end() :] if (hint := _EXCEL_HINT.match(source.text)) else source.text
    quoted = separator != "\t" or _tabs_are_quoted(text)
    context.dialect = separator, quoted
    return list(_rows(source, text, separator, quoted, context))


def _tabs_are_quoted(text: str) -> bool:
    """Spreadsheets quote tab-separated fields; scripts mostly do not, and their quotation marks are text."""
    fields = _QUOTED_FIELD.findall(text)
    if not _QUOTED_FIELD.match(text) and any(_holds_rows(field, "\t") for field in fields):
        return False
    rest = _QUOTED_FIELD.sub("", text)
    return '"' not in rest or (any('""' in field for field in fields) and not re.search(r'(?<![^\t\r\n]) *+"', rest))


def _holds_rows(field: str, separator: str) -> bool:
    """Whether a quoted field looks like rows that a stray quotation mark has swallowed."""
    if "\n" not in field and "\r" not in field:
        return False
    lines = field.splitlines()
    tight = re.compile(re.escape(separator) + "(?! )")
    # The quote may stand in the first column or the last, and then one end holds no separator.
    return len(lines) > 1 and any(all(map(tight.search, part)) for part in (lines[1:], lines[:-1]))


def _rows(source: Source, text: str, separator: str, quoted: bool, context: Context) -> Iterator[Row]:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for fields in tracked(reader, text.count("\n"), 0, 0.3):
            cells = [restore(cell) if "'" in cell else cell for cell in map(str.strip, fields)]
            while cells and not cells[-1]:
                cells.pop()
            if reader.line_num > line and any(_holds_rows(cell, separator) for cell in cells):
                context.warn("a quoted field runs over lines that look like rows. Is a quote stray?", source.line(line))
            if cells:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise TopicLensError(
            f"{source.line(line)}: a field opens with a double quote that does not close at its end. "
            'Put the whole field in quotes, and write a quote inside it twice ("").'
        ) from error


def write(corpus: Corpus) -> bytes:
    rows = rows_of(corpus)
    return protected_csv(next(rows), rows)
