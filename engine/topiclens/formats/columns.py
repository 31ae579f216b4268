"""Which row of a table is its header, and which column holds what."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from topiclens.corpus.records import STATUSES
from topiclens.errors import TopicLensError
from topiclens.formats.guessing import WHOLE_NUMBER, Column, guess, guess_by_elimination, is_prose
from topiclens.formats.options import CHOOSE_COLUMNS, ROLES, ColumnsError, Context
from topiclens.formats.records import listing, shown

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
_REFERENCE = re.compile(r"(?:§ ?|[^\W\d]{1,3}[-_]?)?-?\d[\d._-]*(?:\(?\w\))?")  # such as 12, 4.2(a) or S3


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
            or (role == "position" and isinstance(value, int | float | str) and WHOLE_NUMBER.fullmatch(str(value)))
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
    # Below the start or beside a sentence, one known name is as likely a label, such as "pos", as a header.
    has_sentence = any(cell.count(" ") >= 3 and cell.endswith((".", "!")) for cell in head[best].cells)
    if scores[best] >= 3 or (scores[best] and best <= start and filled[best] >= widest and not has_sentence):
        return best, True
    return start, not any(is_prose([cell]) for cell in head[start].cells)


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
    nameless = not (mapping.keys() - chosen.keys()) and "text" not in chosen
    guessed = {} if "text" in mapping else {"text": _text_column({name: values[name] for name in free()}, names, place)}
    mapping |= guessed
    if not any(role.startswith(VOTE) for role in chosen):
        mapping |= _vote_columns(free())
    guessed |= _by_content(names, rows, mapping, chosen, nameless)
    mapping |= guessed
    if guessed:
        taken = ", ".join(f"{shown(mapping[role])} as the {role}" for role in ROLES if role in mapping)
        context.warn(f"the columns were guessed: {taken}. {CHOOSE_COLUMNS}", place)
    if unused := [name for name in free() if values[name]]:
        advice = "" if _is_labelled(mapping) or "label" in chosen else f" No column gives labels. {CHOOSE_COLUMNS}"
        context.warn(f"columns that were not read: {listing(unused)}.{advice}", place)
    return mapping


def _is_labelled(mapping: dict[str, str]) -> bool:
    return any(role in ("label", "predicted") or role.startswith(VOTE) for role in mapping)


def _text_column(free: dict[str, list[str]], names: list[str], place: str) -> str:
    prose = [name for name, values in free.items() if is_prose(values)]
    if len(prose) > 1:  # a long title reads like prose too, but it is repeated
        prose = [name for name in prose if len(set(free[name])) > len(free[name]) / 2]
    if len(prose) != 1:
        raise ColumnsError(
            f"{place}: cannot tell which column holds the text. The columns are {listing(names, 30)}. "
            "Choose the text column.",
            names,
        )
    return prose[0]


def _by_content(
    names: list[str], rows: list[Row], mapping: dict[str, str], chosen: Mapping[str, str | None], nameless: bool
) -> dict[str, str]:
    """Columns for the roles that neither the user nor a name has settled. `nameless` says that no name was known."""
    wanted = {"label", "document", "position"} - mapping.keys() - chosen.keys()
    if _is_labelled(mapping):
        wanted.discard("label")
    bare_id = "document" not in chosen and plain_name(mapping.get("document", "")) == "id"
    if not (wanted or bare_id) or set(names) <= set(mapping.values()):
        return {}
    text = names.index(mapping["text"])
    filled = [cells for _, cells in rows if text < len(cells) and cells[text]]
    columns = {
        name: Column(name, [cells[at] if at < len(cells) else "" for cells in filled]) for at, name in enumerate(names)
    }
    known = {role: columns[name] for role, name in mapping.items()}
    free = [column for name, column in columns.items() if name not in mapping.values() and column.values]
    if bare_id and len(known["document"].distinct) == len(filled):
        wanted.add("document")  # it numbers the rows, and another column may gather them
    found = guess(known, free, wanted)
    if nameless and "label" in wanted and "label" not in found:
        left = guess_by_elimination([column for column in free if column.name != found.get("position")])
        if "label" in left or not found:
            found.pop("document", None)
            found |= {role: name for role, name in left.items() if role in wanted}
    return found


def _find(wanted: str, role: str, names: list[str], place: str) -> str:
    if role not in _NAMES and not (role.startswith(VOTE) and role[len(VOTE) :].strip()):
        raise TopicLensError(f"A column cannot be the {role!r}. The roles are {listing(_NAMES)}.")
    alike = [name for name in names if plain_name(name) == plain_name(wanted)]
    if wanted not in names and len(alike) != 1:
        raise ColumnsError(f"{place}: there is no column {listing([wanted])}. There are {listing(names, 30)}.", names)
    return wanted if wanted in names else alike[0]


def _suits(role: str, name: str, values: list[str]) -> bool:
    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(value)) for value in values) > len(values) / 2

    if role == "text":
        vague = plain_name(name) in ("review", "comment", "abstract")
        return is_prose(values) if vague else plain_name(name) == "text" or not mostly(_REFERENCE)
    if role == "position":
        return mostly(WHOLE_NUMBER)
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
