"""PubMed-RCT: `###id` opens a document, and each line after it is a label, a tab and a sentence."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import QUOTED, numbered_lines, unquoted
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, tidy_text
from topiclens.formats.tables.guessing import is_prose
from topiclens.formats.tables.nested import give_roles

_PLAIN_OPENING = re.compile(r"###\w+[,;]*")
_LABELLED = re.compile(r'"?\w[\w/-]*"?[,;]\S')
_SAMPLE = 2000


class _Row(NamedTuple):
    """A line, parted at its first tab."""

    place: str
    first: str
    rest: str


def matches(lines: list[str]) -> bool:
    openings = [line for line in lines if unquoted(line).lstrip().startswith("###") and "\t" not in line.strip()]
    tabbed = sum("\t" in line.strip() for line in lines)
    if len(openings) > 1 and all(map(_PLAIN_OPENING.fullmatch, openings)):
        # With another separator it is still this format, and `read` names the fault.
        tabbed += sum(bool(_LABELLED.match(line)) for line in lines)
    return bool(openings) and tabbed > 0 and tabbed >= (len(lines) - len(openings)) / 2


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        documents = _documents(source)
        rows = [row for _, listed in documents for row in listed]
        if _is_usual(rows[:_SAMPLE]):
            sentences = iter([_sentence(row, context) for row in rows])
        else:
            sentences = iter(_by_roles(source, rows, context))
        for draft, listed in documents:
            for row, sentence in zip(listed, sentences, strict=False):
                if sentence["text"]:
                    draft.sentences.append(sentence)
                else:
                    context.warn("a sentence with no text was left out.", row.place)
            yield draft


def _documents(source: Source) -> list[tuple[Draft, list[_Row]]]:
    documents: list[tuple[Draft, list[_Row]]] = []
    for number, line in numbered_lines(source.text):
        if not line.strip():
            continue
        place = source.line(number)
        first, tab, rest = line.partition("\t")
        if (opening := unquoted(first).lstrip()).startswith("###") and not rest.strip():
            documents.append((Draft(source, place, as_name(opening[3:], "an id", place), []), []))
        elif not documents:
            raise TopicLensError(f"{place}: expected ### and a document's id before the first sentence.")
        elif not tab:
            raise TopicLensError(f"{place}: expected a label, a tab and a sentence.")
        else:
            documents[-1][1].append(_Row(place, first, rest))
    return documents


def _is_usual(rows: list[_Row]) -> bool:
    """Whether the lines are a label and a sentence: not the other way round, and with no further column."""
    is_swapped = is_prose([row.first for row in rows]) and not is_prose([row.rest for row in rows])
    return not is_swapped and sum("\t" in row.rest.strip() for row in rows) <= len(rows) / 2


def _sentence(row: _Row, context: Context) -> Record:
    text = row.rest
    # Quotation marks are literal, unless a spreadsheet has plainly added them.
    if (quoted := QUOTED.fullmatch(text.strip())) and ('""' in quoted[1] or QUOTED.fullmatch(row.first)):
        text = quoted[1].replace('""', '"')
    if "\t" in text.strip():
        context.warn("a second tab, and what follows it, was read as part of the sentence.", row.place)
    return {"text": tidy_text(text), "label": as_name(unquoted(row.first), "a label", row.place)}


def _by_roles(source: Source, rows: list[_Row], context: Context) -> list[Record]:
    """The cells get their roles as in any table without a header."""
    cells = [[row.first, *row.rest.split("\t")] for row in rows]
    names = [f"column {at + 1}" for at in range(max(map(len, cells)))]
    columns = [[row[at] for row in cells[:_SAMPLE] if at < len(row)] for at in range(len(names))]
    short = [at for at, column in enumerate(columns) if not is_prose(column)]
    if short:  # The label is the first that is more than numbers.
        names[next((at for at in short if any(map(str.isalpha, "".join(columns[at])))), short[0])] = "label"
    sentences = [
        {name: tidy_text(unquoted(cell)) for name, cell in zip_longest(names, row, fillvalue="")} for row in cells
    ]
    give_roles(source, [(row.place, [one]) for row, one in zip(rows, sentences, strict=True)], context)
    return [{key: value for key, value in one.items() if value != "" or key == "text"} for one in sentences]
