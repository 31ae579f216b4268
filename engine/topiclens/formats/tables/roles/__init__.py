"""The one step that gives a file's fields their roles: the user's choice, else by name, else by content."""

from collections.abc import Iterable

from topiclens.formats.options import CHOOSE_COLUMNS, ROLES, Context
from topiclens.formats.records import listing, shown
from topiclens.formats.tables.columns import NAMES, TOPIC, VOTE, Fields, named, of_kind, plain_name
from topiclens.formats.tables.guessing import is_prose
from topiclens.formats.tables.roles.assignment import Assignment
from topiclens.formats.tables.roles.by_content import label_by_shape, rest_by_content, text_by_content
from topiclens.formats.tables.roles.by_name import repeats_texts, suits
from topiclens.formats.tables.roles.choice import as_chosen, ask_for_label, find
from topiclens.formats.tables.roles.labels import beside_the_label, label_by_name, verdicts
from topiclens.formats.tables.roles.votes import CORRECTED, votes_by_name
from topiclens.formats.tools.answers import holds_spans

__all__ = ["CORRECTED", "ask_for_label", "assign", "find"]


def assign(
    fields: Fields, place: str, context: Context, keyed: bool = False, skip: Iterable[str] = ()
) -> dict[str, str]:
    """The field for each role but those in `skip`. `keyed` is for JSON objects, each a text with an id of its own."""
    is_ours = named("original_label", fields) and named("status", fields)
    skip = {*skip, *(NAMES.keys() - ROLES if keyed and not is_ours else ())}
    chosen = {**(context.options.columns or {}), **dict.fromkeys(skip)}
    mapping = _settle(Assignment(fields, chosen, place, context, keyed))
    context.followed.update("label" if role.startswith(TOPIC) else role for role in mapping)
    if not context.columns:
        context.columns, context.mapping = list(fields), mapping
    return mapping


def _settle(table: Assignment) -> dict[str, str]:
    as_chosen(table)
    wants_label = "label" not in table.chosen and not of_kind(TOPIC, table.mapping)
    for role in NAMES:
        if role == "label" and wants_label:
            label_by_name(table)
        elif role not in table.chosen and role not in ("label", "sentiment"):
            table.take(role, [name for name in named(role, table.free()) if suits(table, role, name)])
    nameless = not (table.keyed or table.mapping.keys() - table.chosen.keys() or "text" in table.chosen)
    if "text" not in table.mapping:
        table.mapping["text"], table.is_guess = text_by_content(table), True
    if "annotator" not in table.mapping and "annotator" not in table.chosen:
        table.take("annotator", [name for name in table.free() if repeats_texts(table, name)])
    if wants_label and "label" not in table.mapping:
        label_by_shape(table)
    verdicts(table)
    if not any(role.startswith(VOTE) for role in table.chosen):
        votes_by_name(table)
    rest_by_content(table, nameless)
    beside_the_label(table)
    _report(table, wants_label)
    return table.mapping


def _report(table: Assignment, wants_label: bool) -> None:
    mapping, free = table.mapping, [name for name in table.free() if table.values[name] and plain_name(name) != "id"]
    notes = []
    if table.is_guess:
        taken = [f"{shown(mapping[role])} as the {role}" for role in ROLES if role in mapping]
        if topics := of_kind(TOPIC, mapping).values():
            taken.append(f"{listing(topics)} as a column for each topic")
        notes.append(f"the columns were guessed: {', '.join(taken)}")
    is_empty = "label" in mapping and not table.values[mapping["label"]] and "predicted" not in mapping
    if wants_label and free and (is_empty or not table.is_labelled()):
        notes.append(f"no column gives labels. They might be in {listing(free)}")
    elif wants_label and "label" in mapping:
        called = named("label", free)
        if table.from_label_studio and not table.keyed:  # its CSV does not tell the answers from the uploaded columns
            called = [name for name in free if not is_prose(table.values[name])]
        if rivals := [name for name in free if name in called or holds_spans(table.fields[name])]:
            notes.append(f"the labels were read from {shown(mapping['label'])}, and not from {listing(rivals)}")
    for note in notes:
        table.context.warn(f"{note}. {CHOOSE_COLUMNS}", table.place)
