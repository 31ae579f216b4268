"""Roles for columns whose names say nothing."""

from topiclens.formats.options import ROLES, ColumnsError
from topiclens.formats.records import listing
from topiclens.formats.tables.columns import NESTED, named, plain_name
from topiclens.formats.tables.guessing import Column, guess, guess_by_elimination, is_prose
from topiclens.formats.tables.roles.assignment import Assignment
from topiclens.formats.tables.roles.choice import ask_for_label
from topiclens.formats.tables.roles.topic_columns import first_and_further, one_hot, topic_roles
from topiclens.formats.tools.answers import holds_spans


def text_by_content(table: Assignment) -> str:
    free = {name: table.values[name] for name in table.free() if NESTED not in table.values[name]}
    prose = [name for name, values in free.items() if is_prose(values)]
    if not prose and table.keyed:
        prose = [name for name in free if len(table.names) == 1 or any(" " in value for value in free[name])]
        prose = prose or named("text", list(free))
    prose = [name for name in prose if {"date", "time"}.isdisjoint(Column(name, []).words)] or prose
    most = max((len(set(free[name])) for name in prose), default=0)
    prose = [name for name in prose if len(set(free[name])) > most / 2]  # a long title is repeated
    documents = table.values.get(table.mapping.get("document", ""), []) if "document" not in table.chosen else []
    if is_prose(documents) and len(set(documents)) > 2 * most:  # what is called a document can be its text
        return table.mapping.pop("document")
    if len(prose) != 1:
        raise ColumnsError(
            f"{table.place}: cannot tell which column holds the text. The columns are {listing(table.names, 30)}. "
            "Choose the text column.",
            table.names,
            candidates=prose,
        )
    return prose[0]


def label_by_shape(table: Assignment) -> None:
    """Spans under any name, a nested field that is called a label, or a column of 0 and 1 for each topic."""
    free = [name for name in table.free() if "other" not in Column(name, []).hints]
    shaped = [name for name in free if holds_spans(table.fields[name])]
    shaped = shaped or [name for name in free if "." in name and named("label", [name.rpartition(".")[2]])]
    if len(shaped) > 1:
        ask_for_label(shaped, table.names, table.place)
    table.take("label", shaped)
    if not shaped and (ticked := one_hot(table) or first_and_further(table)):
        others = [one for one in table.columns(ticked) if not table.holds_sentiments(one.name)]
        rival = guess({"text": table.column(table.mapping["text"])}, others, {"label"}).get("label")
        if rival and Column(rival, []).hints[0] != "label":
            ask_for_label([rival, ",".join(ticked)], table.names, table.place)
        table.mapping |= {"label": rival} if rival else topic_roles(ticked)
    table.is_guess |= table.is_labelled()


def rest_by_content(table: Assignment, nameless: bool) -> None:
    wanted = {"label", "document", "position"} - table.mapping.keys() - table.chosen.keys()
    if table.is_labelled():
        wanted.discard("label")
    bare_id = "document" not in table.chosen and plain_name(table.mapping.get("document", "")) == "id"
    if not (wanted or bare_id) or not table.free() or (table.keyed and "label" not in wanted):
        return
    known = {role: table.column(name) for role, name in table.mapping.items() if role in ROLES}
    if bare_id and len(known["document"].distinct) == len(known["text"].cells):
        wanted.add("document")  # it numbers the rows, and another column may gather them
    free = [column for column in table.columns() if column.values and NESTED not in column.distinct]
    found = guess(known, free, wanted)
    if nameless and "label" in wanted and "label" not in found:
        left = guess_by_elimination(known["text"], [column for column in free if column.name != found.get("position")])
        if "label" in left or not found:
            found.pop("document", None)
            found |= {role: name for role, name in left.items() if role in wanted}
    if found and ("label" in found or not table.keyed):
        table.mapping |= found
        table.is_guess = True
