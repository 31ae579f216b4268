"""Which row of a table is its header, and which column holds what."""

import itertools
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from topiclens.errors import TopicLensError
from topiclens.formats.options import ColumnsError, Context
from topiclens.formats.records import STATUSES, listing

VOTE = "vote:"
HEADER_ROWS = 30

# The likeliest name comes first. "sentence" and "review" stand twice, and their content decides.
_NAMES = {
    "text": "text sentencetext sentence sentences reviewtext content body utterance segment clause passage paragraph "
    "satz texte phrase texto frase testo tekst zin текст 文本 review comment message abstract",
    "label": "label goldlabel gold topic topiclabel topicname labelname labels topics category class aspect tag "
    "annotation theme code cats target topicid labelid thema kategorie étiquette catégorie sujet etiqueta tema "
    "categoría метка тема 标签 sentiment",
    "document": "document documentid docid doc reviewid review documentname docname documentno documentnumber "
    "reviewno reviewnumber abstractid articleid article filename file dokument documento документ id",
    "position": "position sentenceindex sentencenumber sentenceno sentencenum sentenceidx sentenceid sentid sentidx "
    "sentno sentence pos order seq sequence linenumber lineno line index idx nr satznr satznummer",
    "annotator": "annotator annotatorid annotatorname rater coder labeller labeler labelledby labeledby annotatedby "
    "worker workerid",
    "status": "status",
    "original_label": "originallabel",
    "predicted": "predicted",
    "spans": "spans",
    "comment": "comment comments",
}
_RANKS = {role: {name: rank for rank, name in enumerate(names.split())} for role, names in _NAMES.items()}
_VOTE_COLUMN = re.compile(
    r"(?:label|topic)[\W_]+(.+)|((?:annotator|rater|coder|label)[\W_]*\w+)|(.+?)[\W_]+label", re.I
)
_NOT_AN_ANNOTATOR = re.compile(
    r"id|name|text|score|confidence|code|num\w*|original|old|new|pred\w*|model|sugg\w*", re.I
)
_NUMBER = re.compile(r"-?\d+(?:\.0*)?")


class Row(NamedTuple):
    """`number` is the line of a text file, or the row of a sheet."""

    number: int
    cells: list[str]


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name[:200]).casefold())


def key_for(role: str, record: Mapping[str, Any], context: Context) -> str | None:
    """The key of a JSON object that has `role`."""
    chosen = context.options.columns or {}
    if role in chosen:
        return chosen[role] if chosen[role] in record else None
    for key in _named(role, list(record)):
        value = record[key]
        if (
            (role == "text" and isinstance(value, str))
            or (role == "position" and isinstance(value, int | float | str) and _NUMBER.fullmatch(str(value)))
            or (role in ("document", "annotator") and key != "id" and isinstance(value, int | float | str))
            or role == "label"
        ):
            return key
    return None


def _named(role: str, names: list[str]) -> list[str]:
    ranks = _RANKS[role]
    return sorted((name for name in names if plain_name(name) in ranks), key=lambda name: ranks[plain_name(name)])


def header_score(cells: list[str], context: Context) -> int:
    """How many cells are the name of a column that TopicLens knows or was told of. The text counts twice."""
    names = {plain_name(cell) for cell in cells if len(cell) < 60 and not cell.rstrip().endswith((".", ":", "!", "?"))}
    told = {plain_name(name) for name in (context.options.columns or {}).values() if name}
    known = {name for name in names if name in told or any(name in ranks for ranks in _RANKS.values())}
    return len(known) + any(name in _RANKS["text"] for name in known)


def find_header(rows: list[Row], context: Context) -> tuple[int, bool]:
    """Where the table starts, below any title, and whether that row is a header. `rows` has no empty ones."""
    head = rows[:HEADER_ROWS]
    filled = [sum(map(bool, row.cells)) for row in head]
    scores = [header_score(row.cells, context) for row in head]
    widest = max(set(filled), key=lambda width: (filled.count(width) * min(width, 2), width))
    start = next(at for at, width in enumerate(filled) if width >= widest)
    best = max(range(len(head)), key=lambda at: (scores[at], filled[at], -at))
    # Below the start, one known name is as likely a label, such as "Content", as a header.
    if scores[best] >= 3 or (scores[best] and best <= start and filled[best] >= widest):
        return best, True
    return start, not any(_is_prose([cell]) for cell in head[start].cells)


def _is_prose(values: list[str]) -> bool:
    sentences = sum(
        value.count(" ") >= 3 or (value.endswith((".", "!", "?", "。")) and len(value) > 4) for value in values
    )
    return sentences > len(values) / 2


def assign(names: list[str], rows: list[Row], place: str, context: Context) -> dict[str, str]:
    """The column for each role: the user's choice, else by name, else by content."""
    values = {
        name: [row.cells[at] for row in rows[:2000] if at < len(row.cells) and row.cells[at]]
        for at, name in enumerate(names)
    }
    chosen = context.options.columns or {}
    mapping = {role: _find(name, role, names, place) for role, name in chosen.items() if name}

    def free() -> list[str]:
        return [name for name in names if name not in mapping.values()]

    for role in _NAMES:
        if role not in chosen:
            fitting = [name for name in _named(role, free()) if _suits(role, name, values[name])]
            mapping |= {role: fitting[0]} if fitting else {}
    unnamed = not (mapping.keys() - chosen.keys()) and "text" not in chosen
    if "text" not in mapping:
        prose = [name for name in free() if _is_prose(values[name])]
        if len(prose) != 1:
            raise ColumnsError(
                f"{place}: cannot tell which column holds the text. The columns are {listing(names, 30)}. "
                "Choose the text column.",
                names,
            )
        mapping["text"] = prose[0]
        context.warn(f"the text was taken from the column {listing(prose)}.", place)
    if not any(role.startswith(VOTE) for role in chosen):
        mapping |= _vote_columns(free())
    if unnamed:
        guessed = _by_content({name: values[name] for name in free() if values[name]})
        for role in [role for role in guessed if role not in chosen]:
            mapping[role] = guessed[role]
            context.warn(f"the {role} was taken from the column {listing([guessed[role]])}.", place)
    if unused := [name for name in free() if values[name]]:
        labelled = any(role in ("label", "predicted") or role.startswith(VOTE) for role in mapping)
        advice = "" if labelled or "label" in chosen else " If one of them holds the labels, choose it."
        context.warn(f"columns that were not read: {listing(unused)}.{advice}", place)
    return mapping


def _find(wanted: str, role: str, names: list[str], place: str) -> str:
    if role not in _NAMES and not (role.startswith(VOTE) and role[len(VOTE) :].strip()):
        raise TopicLensError(f"A column cannot be the {role!r}. The roles are {listing(_NAMES)}.")
    alike = [name for name in names if plain_name(name) == plain_name(wanted)]
    if wanted not in names and len(alike) != 1:
        raise ColumnsError(f"{place}: there is no column {listing([wanted])}. There are {listing(names, 30)}.", names)
    return wanted if wanted in names else alike[0]


def _suits(role: str, name: str, values: list[str]) -> bool:
    numeric = sum(bool(_NUMBER.fullmatch(value)) for value in values) > len(values) / 2
    if role == "text":
        vague = plain_name(name) in ("review", "comment", "abstract")
        return _is_prose(values) if vague else plain_name(name) == "text" or not numeric
    if role == "position":
        return numeric
    if role == "status":
        statuses = {value.lower() for value in values}
        return statuses <= set(STATUSES) or "predicted" in statuses
    if role == "spans":
        return all(value.startswith("[") and "{" not in value[:3] for value in values)
    return True


def _vote_columns(names: list[str]) -> dict[str, str]:
    if own := {VOTE + name[len(VOTE) :].strip(): name for name in names if name.lower().startswith(VOTE) and name[5:]}:
        return own
    matches = [(name, match) for name in names if (match := _VOTE_COLUMN.fullmatch(name))]
    annotators = {next(filter(None, match.groups())): name for name, match in matches}
    found = {VOTE + who: name for who, name in annotators.items() if not _NOT_AN_ANNOTATOR.fullmatch(who)}
    return found if len(found) > 1 else {}


def _by_content(values: dict[str, list[str]]) -> dict[str, str]:
    """Beside the text, one column is the label. Of two, the first whose values each come in one run is the document."""
    names = list(values)
    if len(names) == 1:
        return {"label": names[0]}
    runs = [name for name in names if len(list(itertools.groupby(values[name]))) == len(set(values[name]))]
    if len(names) == 2 and runs:
        return {"document": runs[0], "label": names[1 - names.index(runs[0])]}
    return {}
