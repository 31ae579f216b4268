"""What a label field can hold: a name, several names, scores, spans, or each annotator's answer."""

import ast
import json
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.files.json_values import check_depth
from topiclens.formats.options import Context
from topiclens.formats.records import as_name
from topiclens.formats.tables.columns import TOPIC, Fields, as_cell
from topiclens.formats.tools.offsets import Mark, resolve
from topiclens.formats.tools.spans import label_of
from topiclens.formats.tools.tasks import SEVERAL_LABELS

Answer: TypeAlias = tuple[str | None, str | Mark]
"""An annotator, if the field names one, and the topic or span that they gave."""

ON = frozenset(("1", "1.0", "true", "yes", "y", "x"))
OFF = frozenset(("0", "0.0", "false", "no", "n", ""))
_OPENINGS = ("[", "{")


def parsed(value: Any) -> Any:
    """The list or object that a cell spells, in JSON or as pandas writes it; any other value as it is."""
    if isinstance(value, str) and value.startswith(_OPENINGS):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python remarks on stray backslashes.
            # NumPy leaves out the commas, and Python would join the names.
            return json.loads(json.dumps(ast.literal_eval(value.replace("' '", "', '"))))
    return value


def is_span(item: Any) -> bool:
    if isinstance(item, list):
        return [type(part) for part in item] == [int, int, str]
    return isinstance(item, dict) and _has_offsets(item) and not item.keys().isdisjoint(("label", "labels", "taxonomy"))


def _has_offsets(item: Mapping[str, Any]) -> bool:
    return not item.keys().isdisjoint(("start", "start_offset", "end", "end_offset"))


def holds_spans(values: list[Any]) -> bool:
    first = parsed(next((value for value in values if value and value != "[]"), None))
    return isinstance(first, list) and bool(first) and all(map(is_span, first))


def is_choice(value: Any) -> bool:
    """Whether `value` is a choice as Label Studio writes it."""
    value = value[0] if isinstance(value, list) and value else value
    return isinstance(value, dict) and ("choices" in value or "taxonomy" in value)


def are_scores(value: Mapping[str, Any]) -> bool:
    return all(score is None or (isinstance(score, int | float) and 0 <= score <= 1) for score in value.values())


def labels_in(fields: Fields, mapping: Mapping[str, str]) -> list[Any]:
    """For each record, what its label field holds, or the topics whose columns are ticked."""
    if topics := {role[len(TOPIC) :]: fields[name] for role, name in mapping.items() if role.startswith(TOPIC)}:
        rows = zip(*topics.values(), strict=True)
        return [[name for name, cell in zip(topics, row, strict=True) if is_on(cell)] for row in rows]
    if "label" not in mapping:
        return [None] * len(fields[mapping["text"]])
    values = fields[mapping["label"]]
    if "applies" in mapping:
        return [value if is_on(cell) else None for value, cell in zip(values, fields[mapping["applies"]], strict=True)]
    if users := fields.get(mapping["label"] + ".users"):  # Argilla's flat records
        return [_by_user(parsed(given), parsed(names)) for given, names in zip(values, users, strict=True)]
    texts = {value for value in values if isinstance(value, str)}
    read = {text: parsed(text) for text in texts if text.startswith(_OPENINGS)}
    if list(fields)[:4] != ["document", "position", "text", "label"]:  # which is our own export
        read |= _joined_by_hash(texts - read.keys() - {""}, "Comments" in fields)
    return [read.get(value, value) if isinstance(value, str) else value for value in values] if read else values


def are_annotations(labels: list[Any]) -> bool:
    """Whether what `labels_in` gave has spans or annotators' answers, and not just names."""
    return any(
        isinstance(item, list) or (isinstance(item, dict) and not is_choice(item))
        for value in labels
        if isinstance(value, list)
        for item in value
    )


def is_on(cell: Any) -> bool:
    return as_cell(cell).lower() in ON


def _by_user(given: Any, users: Any) -> Any:
    if isinstance(given, list) and isinstance(users, list) and len(given) == len(users):
        return [{"value": value, "user_id": user} for value, user in zip(given, users, strict=True)]
    return given


def _joined_by_hash(labels: set[str], is_doccano: bool) -> dict[str, list[str]]:
    """doccano's CSV joins a text's labels with #. FOOD#QUALITY is one label, if its parts never stand alone."""
    joined = {label: parts for label in labels if len(parts := label.split("#")) > 1 and all(parts)}
    alone = labels - joined.keys()
    return joined if alone and (is_doccano or all(alone.issuperset(parts) for parts in joined.values())) else {}


def set_label(sentence: Record, value: Any, place: str, context: Context) -> None:
    """Give a sentence what its label field holds."""
    given = [answer for _, answer in answers(value, place, context)]
    names = list(dict.fromkeys(name for name in given if isinstance(name, str)))
    sentence["label"] = names[0] if names else None
    if len(names) > 1:
        context.warn(SEVERAL_LABELS, place)
        sentence["labels"] = names
    if marks := [mark for mark in given if isinstance(mark, Mark)]:
        sentence["spans"] = [list(span) for span in resolve(sentence["text"], marks, "code-points", place, context)]
        sentence["label"] = label_of(sentence["text"], sentence["spans"])


def answers(value: Any, place: str, context: Context) -> list[Answer]:
    if not isinstance(value, list | dict):
        return [(None, name)] if (name := as_name(value, "a label", place)) else []
    check_depth(value, place)
    return list(_answers(value, None, place, context))


def _answers(value: Any, user: str | None, place: str, context: Context) -> Iterator[Answer]:
    if isinstance(value, list):
        for item in value:
            if not isinstance(item, list):
                yield from _answers(item, user, place, context)
            elif len(item) == 3:
                yield user, Mark.of(item[0], item[1], item[2], None, place)
            else:
                raise TopicLensError(f"{place}: a span must be [start, end, label].")
    elif isinstance(value, dict):
        yield from _of_object(value, user, place, context)
    elif name := as_name(value, "a label", place):
        yield user, name


def _of_object(item: dict[str, Any], user: str | None, place: str, context: Context) -> Iterator[Answer]:
    key = next((key for key in ("taxonomy", "choices", "labels", "label", "value", "name") if key in item), None)
    if key is None and not _has_offsets(item):
        if not are_scores(item):
            raise TopicLensError(f"{place}: a label must be a name, a list of names or spans, or scores from 0 to 1.")
        likely = [name for name, score in item.items() if score is not None and score >= 0.5]
        yield from _answers(sorted(likely, key=lambda name: -item[name]), user, place, context)
        return
    user = as_name(item.get("user", item.get("user_id")), "a user", place) or user
    given = item[key] if key else None
    if key == "taxonomy" and isinstance(given, list):
        given = [" > ".join(map(str, path)) if isinstance(path, list) else path for path in given]
    if "user" in item and isinstance(given, int):
        context.warn("This older doccano export gives labels as numbers; their names are in its label file.")
    if _has_offsets(item):
        start, end = item.get("start_offset", item.get("start")), item.get("end_offset", item.get("end"))
        for topic in given if isinstance(given, list) else [given]:
            yield user, Mark.of(start, end, topic, item.get("text"), place)
    elif item.get("status") not in ("discarded", "draft"):
        yield from _answers(given, user, place, context)
