"""The usual names of a table's columns, and which row is its header."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from topiclens.formats.options import Context
from topiclens.formats.review import BEYOND_MAIN
from topiclens.formats.tables.guessing import Column, is_prose

VOTE = "vote:"
TOPIC = "topic:"
NUMBER = re.compile(r"\d*\.?\d+(?:e[+-]?\d+)?")
_WITH_A_UNIT = re.compile(r"[$€£¥]? ?([01])(?:[.,]0+)?(?: ?[$€£¥]| [a-z]{1,3})?")
HEADER_ROWS = 30
NESTED = "\0"
"""What `as_cell` gives for a list or an object."""

Fields: TypeAlias = dict[str, list[Any]]
"""A file's records by column: for each name, the value of every record."""

# The likeliest name comes first. "sentence" and "review" stand twice, and their content decides.
NAMES = {
    "text": "text sentencetext sentence sentences reviewtext reviewbody content body utterance segment clause passage "
    "paragraph satz texte phrase texto frase testo tekst zin текст 文本 review comment message abstract",
    "label": "topiclenslabel label goldlabel gold givenlabel topic topiclabel topicname labelname labels topics "
    "category class aspect tag annotation theme code cats target topicid labelid aspects opinions "
    "thema kategorie étiquette catégorie "
    "sujet etiqueta tema categoría метка тема 标签 sentiment",
    "document": "document documentid docid doc reviewid review documentname docname documentno documentnumber "
    "reviewno reviewnumber abstractid articleid article filename file dokument dokumentname documento документ id",
    "position": "position sentenceindex sentencenumber sentenceno sentencenum sentenceidx sentenceid sentid sentidx "
    "sentno sentence pos order seq sequence linenumber lineno line index idx nr satznr satznummer anfang beginning",
    "annotator": "annotator annotatorid annotatorname rater coder labeller labeler labelledby labeledby annotatedby "
    "worker workerid raterid coderid labellerid labelerid turkerid judge judgeid contributorid",
    "sentiment": "topiclenssentiment sentiment sentiments polarity polarities",
    "status": "topiclensstatus status",
    "original_label": "topiclensoriginallabel originallabel",
    "predicted": "topiclenspredicted predicted",
    "probability": "topiclensprobability probability",
    "set_aside_label": "topiclenssetasidelabel setasidelabel",
    "set_aside_spans": "topiclenssetasidespans setasidespans",
    "conflict_choices": "topiclensconflictchoices conflictchoices",
    **{role: f"topiclens{role} {role}".replace("_", "") for role in BEYOND_MAIN},
    "spans": "topiclensspans spans",
    "comment": "topiclenscomment comment comments",
}
_RANKS = {role: {name: rank for rank, name in enumerate(names.split())} for role, names in NAMES.items()}
_WRAPPER = re.compile(r"(?:meta|metadata|fields|data|inputs?|row|assignment)[.:](?!id$|status$)", re.IGNORECASE)
_NAMES_A_TEXT = re.compile(
    r"text|senten|comment|review|remark|feedback|answer|response|quot|statement|tweet|descri|note|question|wording"
    r"|instruction|excerpt|extract|headline|message|said|utterance|snippet|input|verbatim|query|request|complaint"
    r"|words|customer|verdict|name|title|content|assigned|result|value|original|entry",
    re.IGNORECASE,
)


class Row(NamedTuple):
    """`number` is the line of a text file, or the row of a sheet."""

    number: int
    cells: list[str]


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name[:200]).casefold())


def named(role: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that are usual for `role`, the likeliest first. `meta.review` counts as a late `review`."""
    ranks, found = _RANKS[role], {}
    for name in names:
        wrapper = _WRAPPER.match(name)
        if (plain := plain_name(name[wrapper.end() :] if wrapper else name)) in ranks:
            found[name] = bool(wrapper), ranks[plain]
    return sorted(found, key=found.__getitem__)


def of_kind(kind: str, mapping: Mapping[str, str]) -> dict[str, str]:
    """The column of each annotator for `VOTE`, or of each topic for `TOPIC`."""
    return {role.removeprefix(kind): name for role, name in mapping.items() if role.startswith(kind)}


def is_our_export(names: Iterable[str]) -> bool:
    """Such a table needs no guess: a cell is one name unless it is a list, and a row is a sentence."""
    return list(names)[:4] == ["document", "position", "text", "label"]


def as_cell(value: Any) -> str:
    """A value as a table would show it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list | dict):
        return NESTED if value else ""
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else str(value)


@lru_cache(maxsize=4096)
def as_mark(cell: str) -> str:
    """One spelling for what marks a topic's column: in lower case, and a number short and without a unit."""
    word = unicodedata.normalize("NFKC", cell).lower()
    if mark := _WITH_A_UNIT.fullmatch(word):
        return mark[1]
    return f"{float(word):g}" if NUMBER.fullmatch(word) else word


def is_total(cells: list[str]) -> bool:
    """Whether a table's last row only sums up the others."""
    words = [cell.lower() for cell in cells if cell and not NUMBER.fullmatch(cell.replace(",", ""))]
    return words in (["total"], ["totals"], ["grand total"], ["sum"]) and sum(map(bool, cells)) > 1


def header_score(cells: list[str], context: Context) -> int:
    """How many cells are the name of a column that TopicLens knows or was told of. The text counts twice."""
    names = {plain_name(cell) for cell in cells if len(cell) < 60 and not cell.rstrip().endswith((".", ":", "!", "?"))}
    told = {plain_name(name) for name in (context.options.columns or {}).values() if name}
    known = {name for name in names if name in told or any(name in ranks for ranks in _RANKS.values())}
    return len(known) + any(name in _RANKS["text"] for name in known)


def find_header(rows: list[Row], context: Context) -> tuple[int, bool | None]:
    """Where the table starts, below any title, and whether that row is a header, or None if it could be either."""
    head = rows[:HEADER_ROWS]
    filled = [sum(map(bool, row.cells)) for row in head]
    if len(head) > 1 and head[1].cells[0] and len(head[0].cells) - 1 == filled[0] and not head[0].cells[0]:
        filled[0] += 1  # pandas gives its index no name
    scores = [header_score(row.cells, context) for row in head]
    widest = max(set(filled), key=lambda width: (filled.count(width) * min(width, 2), width))
    start = next(at for at, width in enumerate(filled) if width >= widest)
    best = max(range(len(head)), key=lambda at: (scores[at], filled[at], -at))
    # Below the start or beside a sentence, one known name is as likely a label, such as "pos", as a header.
    has_sentence = any(cell.count(" ") >= 3 and cell.endswith((".", "!")) for cell in head[best].cells)
    is_on_top = best <= start + (scores[best] > 1)  # a row of group names may stand above
    if scores[best] >= 3 or (scores[best] and is_on_top and filled[best] >= widest and not has_sentence):
        return best, True
    return start, _is_header(head[start].cells, [row.cells for row in rows[start + 1 : start + 200]])


def more_headers(header: list[str], body: list[Row]) -> int:
    """How many rows below the header still describe the columns: they repeat its names, or are settings in JSON."""

    def describes(cells: list[str]) -> bool:
        repeated = sum(
            bool(cell) and plain_name(cell) == plain_name(name) for cell, name in zip(cells, header, strict=False)
        )
        return repeated >= 2 or sum(cell.startswith('{"') for cell in cells) > max(1, len(cells) / 2)

    count = max((at for at, row in enumerate(body[:2], start=1) if describes(row.cells)), default=0)
    if len(body) > 3 and not body[0].cells[0] and all(row.cells[0].isdigit() for row in body[1:200]):
        count = count or int(not any(is_prose([cell]) for cell in body[0].cells))  # subheadings, beside no id
    return 0 if any(describes(row.cells) for row in body[2:5]) else count


def _is_header(first: list[str], below: list[list[str]]) -> bool | None:
    """Whether a first row with no usual name is unlike the rows below it. None if it may also be a short sentence."""
    starts = [row[0] for row in below if row[0]]
    if len(starts) > 2 and all(map(str.isdigit, starts)) and first[0][:1].isalpha():  # a word above numbers
        return True
    if any(is_prose([cell]) for cell in first):
        return False
    if [cell for cell in first if cell] == [str(at) for at in range(sum(map(bool, first)))]:  # as pandas numbers them
        return True
    columns = [[row[at] for row in below if at < len(row) and row != first] for at in range(min(len(first), 50))]
    pairs = list(zip(first, columns, strict=False))
    titles = [cell for cell, values in pairs if is_prose(values)]
    likely = None if any(" " in title and not _NAMES_A_TEXT.search(title) for title in titles) else True
    if any(_NAMES_A_TEXT.search(cell) or Column(cell, []).hints[0] for cell in first):
        return likely
    short = [(cell, values) for cell, values in pairs if not is_prose(values)]
    if len(first) < 4 and any(cell and cell in values for cell, values in short):
        return False
    # Where a few labels keep coming back, a cell that is none of them is their heading.
    if any(cell not in values and len(values) >= max(10, 2 * len(set(values))) for cell, values in short):
        return likely
    is_phrase = any(title.partition(" ")[2][:1].islower() for title in titles)
    return False if is_phrase and all(_style(cell) in map(_style, values) for cell, values in short) else likely


def _style(cell: str) -> tuple[bool, ...]:
    return cell[:1].isupper(), cell.isupper(), cell.isdigit(), " " in cell
