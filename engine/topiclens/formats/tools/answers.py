"""What a label field can hold: names, perhaps with their sentiments, scores, spans, or each annotator's answer."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from topiclens.corpus import Record
from topiclens.corpus.said import Pairs, joined
from topiclens.errors import TopicLensError
from topiclens.formats.files.json_values import check_depth
from topiclens.formats.options import Context
from topiclens.formats.records import annotate, as_name
from topiclens.formats.sentiments import are_sentiments, sentiment_of, with_sentiments
from topiclens.formats.tools.offsets import Mark, resolve
from topiclens.formats.tools.spans import label_of


class Choice(NamedTuple):
    topic: str
    sentiment: str | None = None


Answer: TypeAlias = tuple[str | None, Choice | Mark]
"""An annotator, if the field names one, and the topic or span that they gave."""

ON = frozenset(("1", "1.0", "true", "yes", "y", "x"))
OFF = frozenset(("0", "0.0", "false", "no", "n", ""))
_OPENINGS = ("[", "{")
_NAMES_A_TOPIC = ("taxonomy", "choices", "labels", "label", "value", "name", "topic", "category", "aspect")
_BETWEEN_NUMBERS = re.compile(r"(?<=[\d.])\s+(?=\d[\d.\s]*\]$)")


def parsed(value: Any) -> Any:
    """The list or object that a cell spells, in JSON or as pandas writes it; any other value as it is."""
    if isinstance(value, str) and value.startswith(_OPENINGS):
        with suppress(ValueError, RecursionError):
            return json.loads(value.replace("\xa0", " "))
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python remarks on stray backslashes.
            # NumPy leaves out the commas, and Python would join the names.
            spelt = _BETWEEN_NUMBERS.sub(",", value) if len(value) < 10_000 else value
            return json.loads(json.dumps(ast.literal_eval(spelt.replace("\xa0", " ").replace("' '", "', '"))))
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


def are_pairs(value: Mapping[str, Any]) -> bool:
    """Whether an object gives topics their sentiments, as `{"Food": "positive"}` does."""
    if not value.keys().isdisjoint((*_NAMES_A_TOPIC, "sentiment", "polarity")):
        return False
    words = [word for word in value.values() if word is not None]
    return all(isinstance(word, str) for word in words) and any(are_sentiments([word]) for word in words)


def are_scores(value: Mapping[str, Any]) -> bool:
    return all(score is None or (isinstance(score, int | float) and 0 <= score <= 1) for score in value.values())


def are_annotations(labels: list[Any]) -> bool:
    """Whether any of the labels has spans or annotators' answers, and not just topics."""
    return any(
        (isinstance(item, list) and len(item) == 3)
        or (isinstance(item, dict) and (_has_offsets(item) or "user" in item or "user_id" in item))
        for value in labels
        if isinstance(value, list)
        for item in value
    )


def holds_sentiments(values: list[Any]) -> bool:
    """Whether the answers in these cells are all sentiments."""

    def words(value: Any, depth: int = 0) -> list[str]:
        if isinstance(value, dict):
            value = next((value[key] for key in ("choices", "value") if key in value), list(value.values()))
        if isinstance(value, list):
            return [word for item in value for word in words(item, depth + 1)] if depth < 5 else ["?"]
        return [] if value is None else [word.strip() for word in re.split("[,;|]", str(value))]

    return are_sentiments(word for value in values for word in words(parsed(value)))


def pairs_in(value: Any, place: str, context: Context) -> Pairs | None:
    """The topics in a label field, with their sentiments. None if it is unlabelled."""
    pairs = joined(one for _, one in answers(value, place, context) if isinstance(one, Choice))
    return pairs if pairs or value == [] else None


def sentiments_in(value: Any, place: str, context: Context) -> list[Answer]:
    """As `answers`, for the field of the sentiments, where a gap in a list keeps its place."""
    if isinstance(value := parsed(value), list):
        value = ["none" if item in (None, "") else item for item in value]
    return answers(value, place, context)


def set_label(sentence: Record, value: Any, place: str, context: Context, sentiment: Any = None) -> None:
    """Give a sentence what its label field holds, and what that of its `sentiment` does."""
    given = [answer for _, answer in answers(value, place, context)]
    pairs: Pairs = [one for one in given if isinstance(one, Choice)]
    if marks := [mark for mark in given if isinstance(mark, Mark)]:
        sentence["spans"] = [list(span) for span in resolve(sentence["text"], marks, "code-points", place, context)]
        pairs = [(topic, None) for topic in [label_of(sentence["text"], sentence["spans"])] if topic]
    if second := [one for _, one in sentiments_in(sentiment, place, context) if isinstance(one, Choice)]:
        pairs = with_sentiments(pairs, [*second], place, context)
    annotate(sentence, joined(pairs) if pairs or value == [] else None)


def answers(value: Any, place: str, context: Context) -> list[Answer]:
    if not isinstance(value, list | dict):
        return [(None, Choice(name))] if (name := as_name(value, "a label", place)) else []
    check_depth(value, place)
    return list(_answers(value, None, place, context))


def _answers(value: Any, user: str | None, place: str, context: Context) -> Iterator[Answer]:
    if isinstance(value, list):
        for item in value:
            if not isinstance(item, list):
                yield from _answers(item, user, place, context)
            elif len(item) == 2 and all(isinstance(part, str) for part in item):
                yield from _answers(Choice(item[0], sentiment_of(item[1], place, context)), user, place, context)
            elif len(item) == 3:
                yield user, Mark.of(item[0], item[1], item[2], None, place)
            else:
                raise TopicLensError(f"{place}: a span must be [start, end, label].")
    elif isinstance(value, dict):
        yield from _of_object(value, user, place, context)
    elif name := as_name(value.topic if isinstance(value, Choice) else value, "a label", place):
        yield user, Choice(name, value.sentiment if isinstance(value, Choice) else None)


def _of_object(item: dict[str, Any], user: str | None, place: str, context: Context) -> Iterator[Answer]:
    key = next((key for key in _NAMES_A_TOPIC if key in item), None)
    if are_pairs(item):
        pairs = [Choice(topic, sentiment_of(word, place, context)) for topic, word in item.items() if word]
        yield from _answers(pairs, user, place, context)
        return
    if (key is None or (key in _NAMES_A_TOPIC[-3:] and are_scores(item))) and not _has_offsets(item):
        if not are_scores(item):
            raise TopicLensError(f"{place}: a label must be a name, a list of names or spans, or scores from 0 to 1.")
        likely = [name for name, score in item.items() if score is not None and score >= 0.5]
        yield from _answers(sorted(likely, key=lambda name: -item[name]), user, place, context)
        return
    user = as_name(item.get("user", item.get("user_id")), "a user", place) or user
    given = item[key] if key else None
    if key in ("taxonomy", "choices") and isinstance(given, list):
        given = [" > ".join(map(str, path)) if isinstance(path, list) else path for path in given]
    if "user" in item and isinstance(given, int):
        context.warn("This older doccano export gives labels as numbers; their names are in its label file.")
    if _has_offsets(item):
        start, end = item.get("start_offset", item.get("start")), item.get("end_offset", item.get("end"))
        for topic in given if isinstance(given, list) else [given]:
            yield user, Mark.of(start, end, topic, item.get("text"), place)
    elif item.get("status") not in ("discarded", "draft", "pending"):
        said = item.get("sentiment", item.get("polarity"))
        for who, one in _answers(given, user, place, context):
            word = said.get(one.topic) if isinstance(said, dict) else said
            if isinstance(one, Choice) and word is not None:
                yield who, Choice(one.topic, sentiment_of(str(word), place, context))
            else:
                yield who, one
