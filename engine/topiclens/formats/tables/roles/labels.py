"""The column of labels, as people and annotation tools name it, and those that go with it."""

import re

from topiclens.errors import TopicLensError
from topiclens.formats.records import shown
from topiclens.formats.tables.columns import as_cell, is_our_export, named, plain_name
from topiclens.formats.tables.guessing import Column, is_prose
from topiclens.formats.tables.roles.assignment import Assignment
from topiclens.formats.tables.roles.choice import ask_for_label
from topiclens.formats.tables.roles.topic_columns import topic_roles
from topiclens.formats.tools.answers import OFF, ON, holds_spans, is_choice, parsed

_TOOLS_KEYS = ("entities", "label", "labels", "annotations", "spans", "cats", "ents")
_RESPONSES = re.compile(r"(?:responses\.|Answer\.|OUTPUT:).+|.+\.responses")


def label_by_name(table: Assignment) -> None:
    if "topiclens_label" in table.free():  # the gold labels, in a table that we gave back
        table.mapping["label"] = "topiclens_label"
        return
    if questions := _questions(table):
        questions = [name for name in questions if not table.holds_sentiments(name)] or questions
        if len(questions) > 1 and all(table.is_flag(name, ON | OFF) for name in questions):
            table.mapping |= topic_roles(questions)
            return
        if len(questions) > 1:
            ask_for_label(questions, table.names, table.place)
        table.take("label", questions)
        return
    called = named("label", table.free())
    if any({"topic", "aspect", "category"} & set(Column(name, []).words) for name in table.free()):
        called = [name for name in called if not named("sentiment", [name])]
    if table.keyed:  # The tools write each of their keys, whether it was used or not.
        keys = [key for key in _TOOLS_KEYS if key != "spans" or "spans" in table.chosen]
        called = [key for key in keys if table.values.get(key)] + [
            name for name in called if table.values[name] or name in ("label", "labels")
        ]
    table.take("label", called)


def _questions(table: Assignment) -> list[str]:
    """The fields that may hold annotators' answers, in an export of Argilla or Label Studio."""
    free = [name for name in table.free() if table.values[name] and plain_name(name) not in ("id", "annotator")]
    if not table.from_label_studio:
        responses = list(filter(_RESPONSES.fullmatch, free))
        return [name for name in responses if Column(name, []).hints[0] != "other"] or responses
    # JSON_MIN has the answers between the task's id and its annotator, unless the keys were sorted since.
    order = list(table.spelt)
    if table.keyed and "id" in order and order.index("annotator") < order.index("annotationid"):
        between = order[order.index("id") : order.index("annotator")]
        free = [name for name in free if plain_name(name) in between] or free
    unanswered = [at for at, id_ in enumerate(table.fields[table.spelt["annotationid"]]) if id_ in (None, "")]
    free = [name for name in free if not any(table.fields[name][at] for at in unanswered)]
    if spans := [name for name in free if holds_spans(table.fields[name])]:
        return spans
    called = named("label", free)
    return [name for name in free if name in called or any(is_choice(parsed(one)) for one in table.fields[name])] or [
        name for name in free if table.keyed and len(free) == 1 and not is_prose(table.values[name])
    ]


def verdicts(table: Assignment) -> None:
    """Label Sleuth has a row for each text and category, and its "label" says whether the category applies."""
    pair = {"label": table.spelt.get("categoryname", ""), "applies": table.spelt.get("label", "")}
    if (
        all(table.values.get(name) for name in pair.values())
        and table.is_flag(pair["applies"], ("true", "false"))
        and table.mapping.get("label") in pair.values()
        and table.chosen.get("label") != pair["applies"]
    ):
        table.mapping |= pair
        table.is_guess |= "label" not in table.chosen


def beside_the_label(table: Assignment) -> None:
    """The sentiment of the topics, and the list of them all beside the main one."""
    label, free = table.mapping.get("label", ""), table.free()
    if label == "label" and "labels" in free and "labels" not in table.chosen:
        rows = zip(map(as_cell, table.fields[label]), table.fields["labels"], strict=True)
        pairs = [(main, parsed(listed)) for main, listed in rows if listed]
        agree = sum(isinstance(listed, list) and main == as_cell(next(iter(listed), "")) for main, listed in pairs)
        table.take("labels", ["labels"] * (agree > len(pairs) / 2 or is_our_export(table.names)))
    has_topics = (table.is_labelled() or "label" in table.chosen) and not (label and table.holds_sentiments(label))
    if has_topics and "sentiment" not in table.chosen:
        second = [name for name in free if _RESPONSES.fullmatch(name) or table.from_label_studio]
        table.take("sentiment", list(filter(table.holds_sentiments, named("sentiment", free) + second)))
    if (name := table.mapping.get("sentiment")) and set(table.values[name]) == {"0", "1"}:
        raise TopicLensError(
            f"{table.place}: {shown(name)} holds only 0 and 1, so 0 could be negative or neutral. "
            "Write the words, or -1 for negative."
        )
