"""The table of topics as a file: CSV, TSV or a workbook, with a row for each topic."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from topiclens.errors import TopicLensError
from topiclens.formats import limits
from topiclens.formats.files.archives import is_workbook
from topiclens.formats.files.sources import Source, gather
from topiclens.formats.files.text import decode, encoding_of, first_lines, unix_text
from topiclens.formats.options import Context, Options
from topiclens.formats.tables import delimited
from topiclens.formats.tables.cells import protected_csv
from topiclens.formats.tables.columns import Row
from topiclens.formats.tables.sheets import sheets_of
from topiclens.formats.tables.table import BrokenCell

FIELDS = ("name", "group", "key", "colour", "guideline")
_TITLES = {
    "name": ("name", "topicname", "topic", "topics", "label", "labelname", "labels", "category", "class"),
    "group": ("group", "groupname", "topicgroup", "parent"),
    "key": ("key", "shortcut", "shortcutkey", "hotkey"),
    "colour": ("colour", "color"),
    "guideline": ("guideline", "guidelines", "description", "definition"),
    "count": ("count", "sentences"),
}
MOST_MEGABYTES = 25


class TopicRow(NamedTuple):
    place: str
    cells: dict[str, str]
    """By field, those that are filled. The name always is."""


class TopicFile(NamedTuple):
    rows: list[TopicRow]
    warnings: list[str]


def write_topic_table(rows: Iterable[Mapping[str, object]]) -> bytes:
    columns = (*FIELDS, "count")
    return protected_csv(columns, ([row[column] for column in columns] for row in rows))


def read_topic_table(name: str, content: bytes) -> TopicFile:
    sources, context = gather([(name, content)], name), Context(Options())
    if len(sources) != 1 or not sources[0].content.strip():
        raise TopicLensError(f"{name} must hold one table of topics.")
    if len(sources[0].content) > MOST_MEGABYTES * 2**20:
        raise TopicLensError(f"{name} is too large for a table of topics. The limit is {MOST_MEGABYTES} MB.")
    unit, tables = _tables(sources[0], context)
    # A title may stand above the header, and only the right sheet or separator shows a header at all.
    headers = [(_columns(row.cells), table[at:]) for table in tables for at, row in enumerate(table[:20])]
    if not (headers := [one for one in headers if "name" in one[0]]):
        raise TopicLensError(f"{name} has no column “name”. Its header should be: {', '.join(FIELDS)}.")
    columns, (header, *body) = max(headers, key=lambda one: len(one[0]))
    if unknown := [title for at, title in enumerate(header.cells) if title and at not in columns.values()]:
        context.warn(f"these columns were left out: {', '.join(unknown)}.", name)
    if len(body := [row for row in body if row.cells != header.cells]) > limits.TOPICS:
        raise TopicLensError(f"{name} has {len(body):,} rows, but a corpus can have at most {limits.TOPICS:,} topics.")
    rows = []
    for number, cells in body:
        place = f"{name}, {unit} {number}"
        if unit == "line" and len(cells) > len(header.cells):
            raise TopicLensError(f"{place} has more fields than the header. Quote text that holds the separator.")
        rows += _row(place, {field: cells[at] for field, at in columns.items() if field in FIELDS and at < len(cells)})
    if "count" in columns and rows and [cell.casefold() for cell in rows[-1].cells.values()] in (["total"], ["sum"]):
        context.warn("the row of totals was left out.", rows.pop().place)
    if not rows:
        raise TopicLensError(f"{name} lists no topics under its header.")
    return TopicFile(rows, context.warnings)


def _tables(source: Source, context: Context) -> tuple[str, list[list[Row]]]:
    """What a row is called, and the rows of each sheet."""
    if is_workbook(source.content):
        sheets = sorted(sheets_of(source.name, source.content, context).values(), key=lambda sheet: sheet.is_hidden)
        return "row", [[Row(*row) for row in sheet.rows(source.name)] for sheet in sheets]
    if not (encoding := encoding_of(source.content)):
        raise TopicLensError(f"{source.name} is not CSV, TSV or an .xlsx workbook.")
    decode(source, encoding, context)
    lines = first_lines(source.text) or [""]
    # In a table of one column, commas are text.
    separator = max("\t,;|", key=lambda one: max(_fit(line.split(one)) for line in lines))
    return "line", [delimited.read_rows(source, separator, context)]


def _fit(titles: list[str]) -> int:
    return len(titles) if "name" in _columns(titles) else 0


def _columns(titles: list[str]) -> dict[str, int]:
    plain = [re.sub(r"[\W_]", "", title).casefold() for title in titles]
    found = {field: [plain.index(one) for one in names if one in plain] for field, names in _TITLES.items()}
    return {field: places[0] for field, places in found.items() if places}


def _row(place: str, cells: dict[str, str]) -> list[TopicRow]:
    if broken := [field for field, cell in cells.items() if isinstance(cell, BrokenCell)]:
        raise TopicLensError(f"{place}: the {broken[0]} is the spreadsheet error {cells[broken[0]]}.")
    filled = {field: unix_text(cell) for field, cell in cells.items() if cell}
    if filled and "name" not in filled:
        raise TopicLensError(f"{place} has a {next(iter(filled))}, but no topic's name.")
    return [TopicRow(place, filled)] if filled else []
