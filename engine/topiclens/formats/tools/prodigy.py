"""Prodigy's JSON Lines. Only accepted tasks assert their labels; the others keep their text."""

from collections.abc import Iterator
from itertools import compress, pairwise

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.files.json_values import listed_objects
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, shown
from topiclens.formats.sentiments import are_sentiments
from topiclens.formats.tables import flat
from topiclens.formats.tools import tasks
from topiclens.formats.tools.answers import Choice
from topiclens.formats.tools.offsets import Mark, resolve

_OWN_KEYS = ("meta", "answer", "tokens", "spans", "accept", "label", "options", "config", "id")


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    found, second = [], []
    for file in flat.files(sources, context):
        records = [placed.record for placed in file]
        chosen = (context.options.columns or {}).get("label", "label")
        is_answered = chosen in _OWN_KEYS and any(
            not one.keys().isdisjoint(("spans", "accept", "label")) for one in records
        )
        context.followed |= {"label"} if is_answered else set()
        answered = flat.answered_tasks(file, list(map(_data, records)), context, ["label"] * is_answered)
        for task, record in zip(answered, records, strict=True):
            if not _is_accepted(record, task.place, context):
                task.spans, task.choices, task.sentiments = {}, {}, {}
            elif is_answered:
                _add_answer(task, record, context)
            found.append(task)
            second.append(are_sentiments(_options(record, task.place).values()))
    # Lines whose options are sentiments ask a second question, if other lines give topics.
    if not all(second):
        for task in compress(found, second):
            task.sentiments = {name: [Choice(*pair) for pair in pairs] for name, pairs in task.choices.items()}
            task.choices = {}
    return tasks.drafts(tasks.merged(found, context, same_annotator=True), context)


def _options(record: Record, place: str) -> dict[str, str]:
    """The name of each option, by its id. A numbered one is named by its text."""
    options = record["options"] if isinstance(record.get("options"), list) else []
    names = ((as_name(one.get("id"), "an id", place), one.get("text")) for one in options if isinstance(one, dict))
    return {id_: (id_.isdigit() and as_name(text, "an option", place)) or id_ for id_, text in names if id_}


def _data(record: Record) -> Record:
    meta = record["meta"] if isinstance(record.get("meta"), dict) else {}
    return meta | {key: value for key, value in record.items() if key not in _OWN_KEYS and not key.startswith("_")}


def _is_accepted(record: Record, place: str, context: Context) -> bool:
    answer = (as_name(record.get("answer"), "an answer", place) or "").lower()
    if answer not in ("accept", "reject", "ignore", ""):
        raise TopicLensError(f"{place}: the answer is {shown(answer)}, but must be accept, reject or ignore.")
    if answer != "accept":
        context.warn("a task that was not accepted gives no label.", place)
    return answer == "accept"


def _add_answer(task: tasks.Task, record: Record, context: Context) -> None:
    place, text = task.place, task.text
    annotator = as_name(record.get("_annotator_id") or record.get("_session_id"), "a session", place) or "unnamed"
    task.signature = {} if annotator == "unnamed" else {"annotator": annotator}
    tokens = listed_objects(record.get("tokens"), "tokens", place)
    spans = listed_objects(record.get("spans"), "spans", place)
    marks = [_mark(span, tokens, place) for span in spans if span.get("answer", "accept") == "accept"]
    task.spans[annotator] = resolve(text, marks, "code-points", place, context)
    given, options = record.get("accept", record.get("label")), _options(record, place)
    names = (as_name(item, "a label", place) for item in (given if isinstance(given, list) else [given]))
    task.choices[annotator] = [] if marks else [(options.get(name, name), None) for name in names if name]


def _mark(span: Record, tokens: list[Record], place: str) -> Mark:
    start, end = span.get("start"), span.get("end")
    first, last = span.get("token_start"), span.get("token_end")
    copy = span.get("text")
    if isinstance(first, int) and isinstance(last, int) and 0 <= first <= last < len(tokens):
        ends = tokens[first].get("start"), tokens[last].get("end")
        if start is None:
            start, end = ends
        if not copy and (start, end) == ends:
            copy = _spelt(tokens[first : last + 1])
    return Mark.of(start, end, span.get("label"), copy, place)


def _spelt(tokens: list[Record]) -> str | None:
    """The text that `tokens` cover, which shows whether the offsets still fit the task's text."""
    if not all(isinstance(token.get("text"), str) for token in tokens):
        return None
    gaps = ["", *("" if left.get("end") == right.get("start") else " " for left, right in pairwise(tokens))]
    return "".join(gap + token["text"] for gap, token in zip(gaps, tokens, strict=True))
