"""Prodigy's JSON Lines. Only accepted tasks assert their labels; the others keep their text."""

from collections.abc import Iterator
from itertools import pairwise

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats import tasks
from topiclens.formats.json_values import listed_objects, objects
from topiclens.formats.offsets import Mark, resolve
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, shown
from topiclens.formats.sources import Source


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    found = [_task(source, place, record, context) for source in sources for place, record in objects(source, context)]
    return tasks.drafts(tasks.merged(found, same_annotator=True), context)


def _task(source: Source, place: str, record: Record, context: Context) -> tasks.Task:
    text = tasks.take_text(record, place, context)
    meta = record["meta"] if isinstance(record.get("meta"), dict) else {}
    task = tasks.Task.of(source, place, text, meta, meta.pop("id", record.get("id")), context)
    answer = (as_name(record.get("answer"), "an answer", place) or "").lower()
    if answer not in ("accept", "reject", "ignore", ""):
        raise TopicLensError(f"{place}: the answer is {shown(answer)}, but must be accept, reject or ignore.")
    if answer != "accept":
        context.warn("a task that was not accepted gives no label.", place)
        return task
    annotator = as_name(record.get("_annotator_id") or record.get("_session_id"), "a session", place) or "unnamed"
    tokens = listed_objects(record.get("tokens"), "tokens", place)
    spans = listed_objects(record.get("spans"), "spans", place)
    marks = [_mark(span, tokens, place) for span in spans if span.get("answer", "accept") == "accept"]
    task.spans[annotator] = resolve(text, marks, "code-points", place, context)
    task.choices[annotator] = [] if marks else tasks.as_choices(record.get("accept", record.get("label")), place)
    return task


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
