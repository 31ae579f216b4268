"""What brat and WebAnno share: a file is one annotator's spans on one text."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, unique_names
from topiclens.formats.tools import tasks
from topiclens.formats.tools.spans import Span

_CURATOR = "CURATION_USER"


class Annotated(NamedTuple):
    """`ranges` are the sentences, where the file marks them."""

    source: Source
    text: str
    spans: list[Span]
    ranges: list[tuple[int, int]] | None = None


def drafts(files: list[Annotated], context: Context) -> Iterator[Draft]:
    """A document for each file, or for each set of files in which several annotators labelled one text."""
    by_text: dict[str, list[Annotated]] = {}
    for file in files:
        by_text.setdefault(file.text, []).append(file)
    found = []
    for copies in by_text.values():
        if shared := _annotators([PurePosixPath(copy.source.name) for copy in copies]):
            found.append(_task(shared[0], dict(zip(shared[1], copies, strict=True))))
        else:
            found += [_task(copy.source.id, {"": copy}) for copy in copies]
    return tasks.drafts(found, context)


def _annotators(paths: list[PurePosixPath]) -> tuple[str, list[str]] | None:
    """The document's id and who wrote each file, for `kim/review.txt` or for `review.txt/kim.tsv`."""
    if len(paths) > 1 and len({path.name for path in paths}) == 1:
        return paths[0].stem, unique_names([path.parent.name or "unnamed" for path in paths])
    if len(paths) > 1 and len({path.parent.name for path in paths}) == 1 and paths[0].parent.suffix:
        return paths[0].parent.stem, unique_names([path.stem for path in paths])
    return None


def _task(id_: str, copies: dict[str, Annotated]) -> tasks.Task:
    first = next(iter(copies.values()))
    task = tasks.Task(first.source, first.source.name, first.text, {}, id_, ranges=first.ranges)
    task.spans = {name: copy.spans for name, copy in copies.items()}
    task.trusted = _CURATOR if _CURATOR in copies else None
    return task
