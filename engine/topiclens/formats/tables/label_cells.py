"""What the label cells of a file hold. One cell says little, so each rule looks at the whole column."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from topiclens.errors import TopicLensError
from topiclens.formats.options import Context
from topiclens.formats.records import shown
from topiclens.formats.sentiments import ABSENT, are_sentiments, meaning_of, sentiment_of
from topiclens.formats.tables.columns import (
    NUMBER,
    TOPIC,
    VOTE,
    Fields,
    as_cell,
    as_mark,
    is_our_export,
    of_kind,
    plain_name,
)
from topiclens.formats.tools.answers import OFF, ON, Choice, are_annotations, parsed

_PAIR = re.compile(r"([{(\[]?)(.+)(#|: ?|= ?| ?\()([^#:=(){}\[\]]+)([})\]]?)")
_VECTOR = re.compile(r"[01](?:(?:[,;] ?| )[01]){2,}")
_BETWEEN = re.compile(r"\s*[;,|]\s*")
_OFFSETS = re.compile(r"(?<!\S)-?\d+,-?\d+(?!\S)")


def labels_in(
    fields: Fields, mapping: Mapping[str, str], place_of: Callable[[int], str], context: Context
) -> list[Any]:
    """For each record, its label as `answers` takes it. An empty list is no topic."""
    if topics := {topic: list(map(as_cell, fields[name])) for topic, name in of_kind(TOPIC, mapping).items()}:
        return _of_columns(topics, place_of, context)
    if "label" not in mapping:
        return [None] * len(fields[mapping["text"]])
    if "applies" in mapping:
        rows = zip(fields[mapping["label"]], fields[mapping["applies"]], strict=True)
        return [value if as_cell(cell).lower() in ON else None for value, cell in rows]
    values = answers_in(fields, mapping["label"], place_of, context)
    if "labels" in mapping:
        return list(map(_main_first, values, map(parsed, fields[mapping["labels"]])))
    # Annotation tools write an empty list for a text that nobody has opened.
    is_text = any(isinstance(cell, str) and cell for cell in fields[mapping["label"]])
    is_answer = (is_text or mapping["label"] == "labels") and "Comments" not in fields
    if is_answer and context.options.empty_means != "unlabelled" and any(values) and not are_annotations(values):
        return values
    return [None if value == [] else value for value in values]


def votes_in(
    fields: Fields, mapping: Mapping[str, str], place_of: Callable[[int], str], context: Context
) -> dict[str, list[Any]]:
    """The same for each annotator who has a column."""
    return {who: answers_in(fields, name, place_of, context.apart()) for who, name in of_kind(VOTE, mapping).items()}


def answers_in(fields: Fields, name: str, place_of: Callable[[int], str], context: Context) -> list[Any]:
    """The cells of a column, with lists in place of those that hold several topics or a sentiment."""
    if f"{name}.users" in fields:
        return by_user(fields, name)
    values = fields[name]
    texts = dict.fromkeys(value for value in values if isinstance(value, str) and value)
    read = {text: found for text in texts if not isinstance(found := parsed(text), str)}
    if texts and all(map(_VECTOR.fullmatch, texts)) and len({*map(len, texts)}) == 1:
        read = {text: [int(mark) for mark in text if mark in "01"] for text in texts}
    if not is_our_export(fields) and (names := [text for text in texts if text not in read]):
        read |= _paired(names, lambda text: place_of(values.index(text)), context) or _joined(
            names, name, "Comments" in fields, context
        )
        if all(_OFFSETS.search(text) and re.search(r"[^\W\d]", text) for text in names):
            context.warn(f"labels such as {shown(names[0])} hold offsets, so they may not be your topics.", name)
    values = [read.get(value, value) if isinstance(value, str) else value for value in values] if read else values
    return _places(values, context) or values


def by_user(fields: Fields, name: str) -> list[Any]:
    """A column's cells. Argilla's list each user's answer, and the columns beside it say whose, and if submitted."""
    nothing = [None] * len(fields[name])
    columns = (map(parsed, fields.get(name + ending, nothing)) for ending in ("", ".users", ".status"))
    found = []
    for given, users, statuses in zip(*columns, strict=True):
        if isinstance(given, list) and isinstance(users, list) and len(given) == len(users):
            said = statuses if isinstance(statuses, list) and len(statuses) == len(users) else [None] * len(users)
            keys = ("value", "user_id", "status")
            found.append([dict(zip(keys, one, strict=True)) for one in zip(given, users, said, strict=True)])
        else:
            found.append(given)
    return found


def _main_first(label: Any, labels: Any) -> Any:
    """As in a sentence's record: a main topic that the list lacks takes the place of its first."""
    if not isinstance(labels, list) or not (main := as_cell(label)):
        return labels if isinstance(labels, list) else label
    return [label, *labels[main not in map(as_cell, labels) :]]


def _of_columns(columns: dict[str, list[str]], place_of: Callable[[int], str], context: Context) -> list[Any]:
    """A column for each topic holds marks or sentiments. Columns that hold neither hold the topics' names."""
    counts = Counter(as_mark(cell) for cells in columns.values() for cell in cells)
    filled = counts.keys() - OFF - ABSENT - {"-"}
    is_polar = any(meaning_of(word) for word in filled - ON) or "-2" in counts
    has_names = not is_polar and len(filled) > 1 and not any(one in ON or NUMBER.fullmatch(one) for one in filled)
    if is_polar:
        context.spelling["polarity_columns"] = True
        if sum(counts[word] for word in ABSENT) >= counts["0"]:
            filled.add("0")  # something else says "not this topic", so 0 is neutral
        if counts["+"]:
            filled.add("-")
    elif has_names:
        context.spelling["name_columns"] = True
    found: list[list[Choice]] = [[] for _ in next(iter(columns.values()))]
    for topic, cells in columns.items():
        for at, cell in enumerate(cells):
            if (word := as_mark(cell)) not in filled:
                continue
            if is_polar and (word not in ON or meaning_of(word)):
                found[at].append(Choice(topic, sentiment_of(cell, place_of(at), context)))
            elif has_names:
                found[at].append(Choice(cell))
            elif word in ON or (float(word) >= 0.5 if NUMBER.fullmatch(word) else len(filled) == 1):
                found[at].append(Choice(topic))
            elif not NUMBER.fullmatch(word):
                raise TopicLensError(
                    f"{place_of(at)}: {shown(cell)} does not say if {shown(topic)} applies. Write 1 or 0."
                )
    return [choices or None for choices in found]


def _paired(texts: list[str], place_of: Callable[[str], str], context: Context) -> dict[str, list[Choice]]:
    """Cells such as `Food:positive; Price:negative`, if most of their items end in a sentiment."""
    if not re.search("[#:=(]", "".join(texts)):
        return {}
    items = {text: [(item, _PAIR.fullmatch(item)) for item in _BETWEEN.split(text) if item] for text in texts}
    known = [pair for listed in items.values() for _, pair in listed if pair and meaning_of(pair[4])]
    if len(known) <= sum(map(len, items.values())) / 2 or not are_sentiments(pair[4].strip() for pair in known):
        return {}
    context.spelling["pair"] = list(known[0].group(1, 3, 5))
    if between := next(filter(None, map(_BETWEEN.search, texts)), None):
        context.spelling["separator"] = between[0]
        if all(text.endswith(between[0].strip()) for text in texts):
            context.spelling["ending"] = between[0].strip()
    topics = {pair[2] for pair in known}

    def choice(text: str, item: str, pair: re.Match[str] | None) -> Choice:
        if pair and (pair[2] in topics or meaning_of(pair[4])):
            return Choice(pair[2], sentiment_of(pair[4], "" if meaning_of(pair[4]) else place_of(text), context))
        return Choice(item.strip("{}[]"))

    return {text: [choice(text, *one) for one in listed] for text, listed in items.items()}


def _joined(texts: list[str], column: str, is_doccano: bool, context: Context) -> dict[str, list[str]]:
    """Cells such as `Food, Price`, if most parts are topics by themselves. `FOOD#QUALITY` is then one topic."""
    for separator in filter("".join(texts).__contains__, ";|,#"):
        split = {text: [part.strip() for part in text.split(separator) if part.strip()] for text in texts}
        joined = {text: parts for text, parts in split.items() if len(parts) > 1}
        names = {part for parts in joined.values() for part in parts}
        known = {parts[0] for parts in split.values() if len(parts) == 1}
        if separator == "#":
            is_list = bool(known) and (is_doccano or names <= known)
        elif separator == "," and all(map(str.isdigit, names)):  # unless that is a decimal comma
            is_list = (
                all(len(set(parts)) == len(parts) for parts in joined.values()) and len({*map(len, split.values())}) > 1
            )
            known = names
        else:
            # A topic may never stand alone, but unlike the parts of one name, it stands now first and now later.
            known |= {parts[0] for parts in joined.values()} & {one for parts in joined.values() for one in parts[1:]}
            is_plural = plain_name(column).endswith(("labels", "topics", "tags", "codes", "categories", "aspects"))
            is_list = len(names & known) > len(names) / 2 or (is_plural and bool(separator != "," or names & known))
        if joined and is_list:
            gap = re.search(rf"\s*{re.escape(separator)}\s*", next(iter(joined)))
            context.spelling.setdefault("separator", gap[0] if gap else separator)
            is_sure = separator != ","  # a comma also stands within names
            found = {text: parts for text, parts in split.items() if parts and parts != [text]}
            return {text: parts for text, parts in found.items() if is_sure or not known.isdisjoint(parts)}
    return {}


def _places(values: list[Any], context: Context) -> list[Any]:
    """For lists of 0 and 1 that are all of one length, the places of their ones. Else nothing."""
    filled = [value for value in values if value]
    if not filled or not all(isinstance(value, list) and len(value) == len(filled[0]) > 1 for value in filled):
        return []
    if not {as_cell(mark) for value in filled for mark in value} <= {"0", "1", ""}:
        return []
    context.spelling["vector"] = len(filled[0])
    context.warn("The labels are lists of 0 and 1, so each topic is named by its place in them, from 0.")
    return [[at for at, mark in enumerate(value or ()) if as_cell(mark) == "1"] or None for value in values]
