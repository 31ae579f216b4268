"""Whether a column with the name of a role holds what that role needs."""

import re

from topiclens.corpus.records import STATUSES
from topiclens.formats.review import BEYOND_MAIN, BY_STATUS, as_probability
from topiclens.formats.tables.columns import NESTED, as_cell, plain_name
from topiclens.formats.tables.guessing import WHOLE_NUMBER, Column, is_prose
from topiclens.formats.tables.roles.assignment import Assignment

_ROW_NUMBERS = ("index", "idx")
_PEOPLE = ("user", "userid", "username", "participant", "participantid", "reviewer")
"""They may have labelled a text, or written it."""
_REFERENCE = re.compile(r"(?:§ ?|[^\W\d]{1,3}[-_]?)?-?\d[\d._-]*(?:\(?\w\))?")  # such as 12, 4.2(a) or S3


def suits(table: Assignment, role: str, name: str) -> bool:
    values, plain = table.values[name], plain_name(name)

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(value)) for value in values) > len(values) / 2

    if role == "spans" and table.keyed:
        return "label" in table.mapping
    if role in BEYOND_MAIN:
        main = role.rpartition("_")[0]
        is_beside = "status" in table.mapping and not table.mapping.keys().isdisjoint((main, f"{main}_label"))
        return (is_beside or main == "topiclens") and all(one.startswith(("[", "{", NESTED)) for one in values)
    if role in BY_STATUS:
        return _is_ours(table, role, name)
    if NESTED in values or (table.keyed and plain == "id"):
        return False
    if role == "text":
        vague = plain in ("review", "comment", "abstract")
        return is_prose(values) if vague else plain == "text" or not mostly(_REFERENCE)
    if role == "document":
        return not (values and Column(name, values).is_flag)
    if role == "position":
        is_leftover = plain in _ROW_NUMBERS and len(set(values)) == len(values)  # from a larger table
        return mostly(WHOLE_NUMBER) and not is_leftover and (not table.keyed or "document" in table.mapping)
    if role == "status":
        statuses = {value.lower() for value in values}
        return statuses <= set(STATUSES) or "predicted" in statuses
    if role == "spans":
        is_own = all(value.startswith("[") and "{" not in value[:3] for value in values)
        return is_own and (
            "label" in table.mapping or "label" in table.chosen or "status" in table.mapping or not values
        )
    return True


def _is_ours(table: Assignment, role: str, name: str) -> bool:
    """A column of such a name may be another model's, and is then metadata like any other."""
    if role == "predicted":
        return NESTED not in table.values[name]
    if "status" not in table.mapping:
        return False
    if role != "probability":
        return True
    pairs = zip(table.fields[table.mapping["status"]], map(as_cell, table.fields[name]), strict=True)
    return "predicted" in table.mapping and (
        plain_name(name) != role
        or all(
            as_cell(status).lower() == "predicted" and as_probability(cell) is not None
            for status, cell in pairs
            if cell
        )
    )


def repeats_texts(table: Assignment, name: str) -> bool:
    """Whether a column names people, and many texts come again under another of them."""
    if plain_name(name) not in _PEOPLE or NESTED in table.values[name]:
        return False
    texts = list(map(as_cell, table.fields[table.mapping["text"]]))
    return len({*zip(texts, map(as_cell, table.fields[name]), strict=True)}) >= 1.25 * len(set(texts))
