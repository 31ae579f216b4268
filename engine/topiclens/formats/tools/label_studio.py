"""Label Studio's JSON, and its flattened JSON_MIN. Its CSV is read as any table."""

import re
from collections.abc import Iterator
from typing import Any

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.files.json_values import listed_objects
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, unique_names
from topiclens.formats.tables import flat, roles
from topiclens.formats.tools import tasks
from topiclens.formats.tools.answers import answers
from topiclens.formats.tools.offsets import Mark, resolve
from topiclens.formats.tools.spans import Span

_ADDRESS = re.compile(r"(?:(?:https?|s3|gs|azure-blob)://|/data/(?:upload|local-files)/)\S+")

_KINDS = ("labels", "choices", "taxonomy")


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    found: list[tasks.Task] = []
    is_flat = False
    for file in flat.files(sources, context):
        file = [_with_id(placed) for placed in file]
        rows = [placed for placed in file if not isinstance(placed.record.get("data"), dict)]
        if nested := [placed for placed in file if isinstance(placed.record.get("data"), dict)]:
            found += _tasks(nested, context)
        if rows:
            found += flat.read_objects(rows, "code-points", context)
            is_flat = True
    return tasks.drafts(tasks.merged(map(_with_text, found)) if is_flat or len(sources) > 1 else found, context)


def _with_id(placed: flat.Placed) -> flat.Placed:
    id_ = as_name(placed.record.get("id"), "an id", placed.place)
    return placed if id_ is None else placed._replace(place=f"{placed.place} (task {id_})")


def _with_text(task: tasks.Task) -> tasks.Task:
    if _ADDRESS.fullmatch(task.text) and task.ranges is None:
        raise TopicLensError(
            f"{task.place}: the task holds only the address of its text. Export it with the text itself."
        )
    return task


def _tasks(file: list[flat.Placed], context: Context) -> Iterator[tasks.Task]:
    data, place = [placed.record["data"] for placed in file], file[0].source.name
    answered = [_controls(annotation, one.place) for one in file for annotation in _annotations(one.record, one.place)]
    controls = list(dict.fromkeys(name for given in answered for name in given))
    names, is_first = list(dict.fromkeys([*flat.fields_of(data[:100]), *filter(None, controls)])), not context.columns
    chosen = context.options.columns or {}
    if "label" in chosen:
        wanted = [
            roles.find(name.strip(), "label", names, place) for name in (chosen["label"] or "").split(",") if name
        ]
        read = [name for name in wanted if name in controls]
    else:
        _ask_between(answered, names, place)
        read = controls
    is_labelled = bool(read) or all(tasks.OWN_KEY in one for one in data)
    for task, placed in zip(flat.answered_tasks(file, data, context, is_labelled), file, strict=True):
        yield _answered(_with_text(task), placed.record, read, context)
    if is_first:
        context.columns += [name for name in controls if name and name not in context.columns]
        context.mapping |= {"label": read[0]} if len(read) == 1 and read[0] else {}


def _annotations(record: Record, place: str) -> list[Record]:
    return listed_objects(record.get("annotations", record.get("completions")), "annotations", place)


def _controls(annotation: Record, place: str) -> dict[str, bool]:
    """The controls with which an annotation gave labels, and for each whether it marks spans."""
    return {
        str(result.get("from_name") or ""): "labels" in value
        for result in listed_objects(annotation.get("result"), "result", place)
        if isinstance(value := result.get("value"), dict) and not value.keys().isdisjoint(_KINDS)
    }


def _ask_between(answered: list[dict[str, bool]], names: list[str], place: str) -> None:
    """Ask if annotators answered two questions about one text. Spans go before a choice."""
    likely = [[name for name, marks in given.items() if marks] or list(given) for given in answered]
    if rivals := list(dict.fromkeys(name for controls in likely if len(controls) > 1 for name in controls)):
        roles.ask_for_label(rivals, names, place)


def _answered(task: tasks.Task, record: Record, controls: list[str], context: Context) -> tasks.Task:
    place = task.place
    given = _annotations(record, place)
    annotations = [item for item in given if not (item.get("was_cancelled") or item.get("skipped"))]
    if len(annotations) < len(given):
        context.warn("an annotation that was skipped gives no label.", place)
    names = unique_names([_annotator(item.get("completed_by"), place) for item in annotations])
    for name, annotation in zip(names, annotations, strict=True):
        task.spans[name], task.choices[name] = _results(annotation, task, controls, context)
        if annotation.get("ground_truth") and task.trusted is None:
            task.trusted = name
    if len(names) == 1 and names != ["unnamed"] and task.ranges is None:
        task.signature = {"annotator": names[0]}
    predictions = record.get("predictions")
    if task.ranges is not None and isinstance(predictions, list):
        # Some exports list only the predictions' keys.
        for prediction in [item for item in predictions if isinstance(item, dict)][:1]:
            task.predicted, _ = _results(prediction, task, None, context)
    elif predictions:
        context.warn("predictions are not gold labels, and were left out.", place)
    return task


def _annotator(value: Any, place: str) -> str:
    if isinstance(value, dict):
        value = value.get("email") or value.get("id")
    return as_name(value, "an annotator", place) or "unnamed"


def _results(
    annotation: Record, task: tasks.Task, controls: list[str] | None, context: Context
) -> tuple[list[Span], list[str]]:
    """The spans and choices that were made with `controls`, or with any."""
    place, choices = task.place, []
    marks: list[Mark] = []
    of_spans: list[Mark] = []
    for result in listed_objects(annotation.get("result"), "result", place):
        value = result.get("value")
        if not isinstance(value, dict):
            context.warn("a result that is neither a span nor a choice was left out.", place)
        elif "paragraphlabels" in value or "hypertextlabels" in value or "startOffset" in value:
            raise TopicLensError(f"{place}: spans on Paragraphs or HyperText cannot be read; only those on Text can.")
        elif value.keys().isdisjoint(_KINDS):
            context.warn("a result that is neither a span nor a choice was left out.", place)
        elif controls is None or str(result.get("from_name") or "") in controls:
            for _, answer in answers(value, place, context):
                if isinstance(answer, str):
                    choices.append(answer)
                else:
                    (marks if "labels" in value else of_spans).append(answer)
    if marks and of_spans:
        context.warn("a choice about a span was left out, since the span has a label.", place)
    marks = marks or of_spans
    if marks and choices:
        context.warn("a choice for the whole text was left out, since its spans give the labels.", place)
    return resolve(task.text, marks, "code-points", place, context), [] if marks else choices
