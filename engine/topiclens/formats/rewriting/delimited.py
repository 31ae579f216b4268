"""Editing CSV and TSV. Whatever is not edited, and is no formula, keeps its quotes, spaces and line ends."""

import re

from topiclens.formats.options import Original
from topiclens.formats.rewriting.characters import bytes_of, text_of
from topiclens.formats.rewriting.table import Cells
from topiclens.formats.tables.cells import as_text, protect, restore
from topiclens.progress import tracked

_LINE_END = re.compile(r"\r\n|\r|\n")
_NO_FORMULA = re.compile(r"[+-]|[+-]?[0-9]+(?:\.[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'["\r\n]|[,;\t|]\s*[=+\-@]')
# The file's own text gets an apostrophe only where it could do something: "- light" and "+49 30" stay as they are.
_RUNS = re.compile(r'[\ufeff\s]*+"?\s*+(?==|[+\-@](?:.*?\w\(|[^|]*+\|.*!))', re.DOTALL)
_RUNS_AS_TITLE = re.compile(r'[\ufeff\s]*+"?\s*+(?=[=+\-@](?![0-9.]*"?\s*$))')


class DelimitedTable:
    def __init__(self, original: Original) -> None:
        self.columns, self._original = original.columns, original
        self._separator, self._is_quoted = original.dialect
        self._places = {name: at for at, name in enumerate(self.columns)}
        self._rows: dict[int, list[str]] = {}
        self._ends: dict[int, str] = {}
        self._cut(text_of(original))
        if self._separator == "\t" and original.name.lower().endswith(".csv") and self._is_one_column():
            self._use_commas()

    def cell(self, row: int, column: str) -> str:
        fields, at = self._rows.get(row, []), self._places[column]
        return self._value(fields[at]) if at < len(fields) else ""

    def write(self, cells: Cells, added: list[str]) -> bytes:
        top, last = self._original.header or min(cells), max(cells)
        header = self._rows[top] if self._original.header else None
        titles = header and [self._value(field) for field in header]
        all_quoted = all(field.startswith('"') for field in self._rows[top] if field)
        width = max(len(fields) for number, fields in self._rows.items() if top <= number <= last)
        places = self._places | {name: width + at for at, name in enumerate(added)}
        line_end, lines = next(filter(str.isspace, self._ends.values()), "\n"), []
        for number, old in tracked(self._rows.items(), len(self._rows)):
            versions = cells.get(number, [{}])
            if titles and number >= top and number not in cells and list(map(self._value, old)) == titles:
                versions = [{name: name for name in added}]  # tables that were joined end to end repeat their header
            runs = _RUNS_AS_TITLE if number == self._original.header or old == header else _RUNS
            for at, values in enumerate(versions, start=1):
                fields = list(old)
                if values or (number >= top and len(fields) > 1):
                    fields += [""] * (width + len(added) - len(fields))
                for name, value in values.items():
                    field, text = fields[places[name]], as_text(value)
                    if text != self._value(field):
                        in_quotes = field.lstrip().startswith('"') if field else all_quoted
                        fields[places[name]] = self._field(text, in_quotes)
                fields = [self._defused(one, found.end()) if (found := runs.match(one)) else one for one in fields]
                lines.append(self._separator.join(fields) + (self._ends[number] if at == len(versions) else line_end))
        return bytes_of(self._original, self._mark + "".join(lines))

    def _cut(self, text: str) -> None:
        """Into rows of raw fields, by the line on which each row starts."""
        plain = rf"[^{re.escape(self._separator)}\r\n]*+"
        pattern = rf'(?:\ufeff? *+"(?:[^"]++|"")*+")?{plain}' if self._is_quoted else plain
        field = re.compile(pattern)
        row = re.compile(rf"((?:{pattern})(?:{re.escape(self._separator)}(?:{pattern}))*+)(\r\n|\r|\n|\x1a?\Z)")
        body = text.lstrip("\ufeff")
        self._mark, number = text[: len(text) - len(body)], 1
        rows = row.findall(body.removesuffix("\x1a"))
        for line, end in tracked(rows, len(rows), 0.2, 1):
            fields, at = [] if '"' in line else line.split(self._separator), 0
            while '"' in line and at <= len(line) and (match := field.match(line, at)):
                fields.append(match[0])
                at = match.end() + 1
            self._rows[number], self._ends[number] = fields, end
            number += 1 + len(_LINE_END.findall(line))
        if body.endswith("\x1a"):
            self._ends[max(self._ends)] += "\x1a"

    def _is_one_column(self) -> bool:
        return all(len(fields) < 2 for fields in self._rows.values())

    def _use_commas(self) -> None:
        """One column is read as if tabs parted it from others, so a comma in it may so far have had no quotes."""
        for fields in self._rows.values():
            if fields and re.search('[,"]', fields[0]) and not (self._is_quoted and fields[0].lstrip().startswith('"')):
                fields[0] = '"' + fields[0].replace('"', '""') + '"'
        self._separator, self._is_quoted = ",", True

    def _value(self, field: str) -> str:
        field = field.lstrip("\ufeff").strip()
        if self._is_quoted and field.startswith('"'):
            field = field[1:-1].replace('""', '"').strip()
        return restore(field)

    def _defused(self, field: str, sign: int) -> str:
        """In a file without quoting, a quotation mark is text, and an apostrophe after it would stay in the text."""
        return field if '"' in field[:sign] and not self._is_quoted else f"{field[:sign]}'{field[sign:]}"

    def _field(self, text: str, in_quotes: bool) -> str:
        text = text if _NO_FORMULA.fullmatch(text) else protect(text)
        if not self._is_quoted:  # a spreadsheet would take the quote off "=1+1"
            return re.sub(r"[\t\r\n]+", " ", re.sub(r'^"(?=\s*[=+\-@])', "'\"", text))
        if (in_quotes and text) or self._separator in text or _NEEDS_QUOTES.search(text):
            return '"' + text.replace('"', '""') + '"'
        return text
