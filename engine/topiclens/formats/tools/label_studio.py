"""Label Studio's JSON, and its flattened JSON_MIN. Its CSV is read as any table."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from topiclens.corpus import Record
from topiclens.corpus.said import Pairs
from topiclens.errors import TopicLensError
from topiclens.formats.files.json_values import listed_objects
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_integer, as_name, unique_names
from topiclens.formats.tables import flat, roles
from topiclens.formats.tables.columns import named
from topiclens.formats.tools import tasks
from topiclens.formats.tools.answers import Choice, answers, holds_sentiments
from topiclens.formats.tools.offsets import Mark, resolve
from topiclens.formats.tools.spans import Span

_ADDRESS = re.compile(r"(?:(?:https?|s3|gs|azure-blob)://|/data/(?:upload|local-files)/)\S+")

_KINDS = ("labels", "choices", "taxonomy")


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    found: list[tasks.Task] = []
    is_flat = False
    for file in flat.files(sources, context):
        file = list(map(_with_id, file))
        rows = [placed for placed in file if not isinstance(placed.record.get("data"), dict)]
        if nested := [_paragraphs_as_text(one) for one in file if isinstance(one.record.get("data"), dict)]:
            found += _tasks(nested, context)
        if rows:
            found += flat.read_objects(rows, "code-points", context)
            is_flat = True
    return tasks.drafts(
        tasks.merged(map(_with_text, found), context) if is_flat or len(sources) > 1 else found, context
    )


def _with_id(placed: flat.Placed) -> flat.Placed:
    id_ = as_name(placed.record.get("id"), "an id", placed.place)
    return placed if id_ is None else placed._replace(place=f"{placed.place} (task {id_})")


def _paragraphs_as_text(placed: flat.Placed) -> flat.Placed:
    """Join a list of paragraphs by blank lines, and count the offsets of their spans through the whole."""
    data, place = placed.record["data"], placed.place
    for key, value in data.items():
        texts = [one.get("text") if isinstance(one, dict) else None for one in value] if isinstance(value, list) else []
        if not texts or not all(isinstance(text, str) for text in texts):
            continue
        marks = [one["value"] for one in _all_results(placed) if "paragraphlabels" in one["value"]]
        if not marks and any(isinstance(data[name], str) for name in named("text", data)):
            continue
        data[key] = "\n\n".join(map(str, texts))
        starts = dict(enumerate(accumulate((len(str(text)) + 2 for text in texts[:-1]), initial=0)))
        for mark in marks:
            for end in ("start", "end"):
                if (start := starts.get(as_integer(mark.get(end), "a paragraph", place))) is None:
                    raise TopicLensError(f"{place}: a span is in paragraph {mark[end]}, but there are {len(texts)}.")
                mark[end] = start + as_integer(mark.pop(f"{end}Offset", None), "an offset", place)
            mark["labels"] = mark.pop("paragraphlabels")
            if "\n" in data[key][mark["start"] : mark["end"]]:
                mark.pop("text", None)  # its copy joins the paragraphs in another way
    return placed


def _all_results(placed: flat.Placed) -> Iterator[Record]:
    for annotation in _annotations(placed.record, placed.place):
        results = listed_objects(annotation.get("result"), "result", placed.place)
        yield from (result for result in results if isinstance(result.get("value"), dict))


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
    second = _sentiment_control(file, controls, names, chosen)
    if "label" in chosen:
        wanted = [
            roles.find(name.strip(), "label", names, place) for name in (chosen["label"] or "").split(",") if name
        ]
        read = [name for name in wanted if name in controls]
    else:
        _ask_between([{name: one[name] for name in one if name != second} for one in answered], names, place)
        read = [name for name in controls if name != second]
    is_labelled = bool(read) or all(tasks.OWN_KEY in one for one in data)
    roles_of_controls = ["label"] * is_labelled + ["sentiment"] * (second is not None)
    context.followed.update(roles_of_controls)
    for task, placed in zip(flat.answered_tasks(file, data, context, roles_of_controls), file, strict=True):
        yield _answered(_with_text(task), placed.record, read, second, context)
    if is_first:
        context.columns += [name for name in controls if name and name not in context.columns]
        context.mapping |= {"label": read[0]} if len(read) == 1 and read[0] else {}
        context.mapping |= {"sentiment": second} if second else {}


def _sentiment_control(
    file: list[flat.Placed], controls: list[str], names: list[str], chosen: Mapping[str, str | None]
) -> str | None:
    """The one that was chosen, or else one beside the topics' whose answers are all sentiments."""
    if "sentiment" in chosen:
        name = chosen["sentiment"] and roles.find(chosen["sentiment"], "sentiment", names, file[0].source.name)
        return name if name and name in controls else None
    given: dict[str, list[Any]] = {name: [] for name in controls if name != chosen.get("label")}
    for result in (result for placed in file for result in _all_results(placed)):
        given.get(str(result.get("from_name") or ""), []).append(result["value"].get("choices", "?"))
    found = [name for name, values in given.items() if holds_sentiments(values)]
    return found[0] if len(found) == 1 < len(controls) else None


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


def _answered(
    task: tasks.Task, record: Record, controls: list[str], second: str | None, context: Context
) -> tasks.Task:
    place = task.place
    given = _annotations(record, place)
    annotations = [item for item in given if not (item.get("was_cancelled") or item.get("skipped"))]
    if len(annotations) < len(given):
        context.warn("an annotation that was skipped gives no label.", place)
    names = unique_names([_annotator(item.get("completed_by"), place) for item in annotations])
    for name, annotation in zip(names, annotations, strict=True):
        task.spans[name], task.choices[name] = _results(annotation, task, controls, context)
        for result in annotation.get("result") or ():
            if second and result.get("from_name") == second:
                task.sentiments.setdefault(name, []).extend(
                    one for _, one in answers(result.get("value"), place, context)
                )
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
) -> tuple[list[Span], Pairs]:
    """The spans and choices that were made with `controls`, or with any."""
    place = task.place
    choices: Pairs = []
    marks: list[Mark] = []
    of_spans: list[Mark] = []
    for result in listed_objects(annotation.get("result"), "result", place):
        value = result["value"] if isinstance(result.get("value"), dict) else {}
        if "paragraphlabels" in value or "hypertextlabels" in value or "startOffset" in value:
            raise TopicLensError(f"{place}: spans can be read only on Text, or on Paragraphs that have a text.")
        if value.keys().isdisjoint(_KINDS):
            context.warn("a result that is neither a span nor a choice was left out.", place)
        elif controls is None or str(result.get("from_name") or "") in controls:
            for _, answer in answers(value, place, context):
                if isinstance(answer, Choice):
                    choices.append(answer)
                else:
                    (marks if "labels" in value else of_spans).append(answer)
    if marks and of_spans:
        context.warn("a choice about a span was left out, since the span has a label.", place)
    marks = marks or of_spans
    if marks and choices:
        context.warn("a choice for the whole text was left out, since its spans give the labels.", place)
    return resolve(task.text, marks, "code-points", place, context), [] if marks else choices
