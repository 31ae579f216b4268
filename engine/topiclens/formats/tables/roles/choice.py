"""The columns that a user has chosen, or is asked to choose."""

from typing import NoReturn

from topiclens.errors import TopicLensError
from topiclens.formats.options import ColumnsError, NoSuchColumnError
from topiclens.formats.records import listing
from topiclens.formats.tables.columns import NAMES, TOPIC, VOTE, plain_name
from topiclens.formats.tables.roles.assignment import Assignment
from topiclens.formats.tables.roles.topic_columns import topic_roles

_LATER_ROLES = ("applies", "gold", "labels")


def as_chosen(table: Assignment) -> None:
    for role, name in table.chosen.items():
        is_of_one = role.startswith((VOTE, TOPIC)) and role.partition(":")[2].strip()
        if name and not (is_of_one or role in (*NAMES, *_LATER_ROLES)):
            raise TopicLensError(f"A column cannot be the {role!r}. The roles are {listing(NAMES)}.")
        if role == "label" and name and "," in name and name not in table.names:
            table.mapping |= topic_roles([find(one.strip(), role, table.names, table.place) for one in name.split(",")])
        elif name:
            table.mapping[role] = find(name, role, table.names, table.place)


def find(wanted: str, role: str, names: list[str], place: str) -> str:
    """The one of `names` that a user means by `wanted`."""
    alike = [name for name in names if plain_name(name) == plain_name(wanted)]
    if wanted not in names and len(alike) != 1:
        message = f"{place}: there is no column {listing([wanted])}. There are {listing(names, 30)}."
        raise NoSuchColumnError(message, names, role)
    return wanted if wanted in names else alike[0]


def ask_for_label(candidates: list[str], names: list[str], place: str) -> NoReturn:
    raise ColumnsError(
        f"{place}: the labels could be in any of {listing(candidates)}. Choose one.", names, "label", candidates
    )
