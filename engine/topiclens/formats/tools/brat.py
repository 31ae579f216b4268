"""brat's standoff format: a text in `name.txt`, and its spans in `name.ann`."""

import re
from collections.abc import Iterator

from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import numbered_lines, unix_text
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, shown
from topiclens.formats.tools import annotated
from topiclens.formats.tools.offsets import Mark, resolve

_SPAN = re.compile(r"T\S*\s+(\S+)\s+(\d+\s\d+(?:;\d+\s\d+)*)(?:[\t ](.*))?")
_OTHER = re.compile(r"(?:[REAMN#]\S*|\*)\t|[REAMN#]\d+ ")


def is_annotations(source: Source) -> bool:
    return source.name.lower().endswith(".ann")


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    standoff = {source.name[:-4]: source for source in sources if is_annotations(source)}
    files = []
    for source in sources:
        if source.extension == ".txt":
            files.append(_annotated(source, standoff.pop(source.name[:-4], None), context))
        elif not is_annotations(source) and not source.name.endswith(".conf"):
            context.warn("a file that is neither brat's .txt nor its .ann was left out.", source.name)
    for stem, source in standoff.items():
        raise TopicLensError(f"{source.name} holds brat's spans, but not their text. Import it with {stem}.txt.")
    return annotated.drafts(files, context)


def _annotated(source: Source, standoff: Source | None, context: Context) -> annotated.Annotated:
    if standoff is None:
        context.warn("a text with no .ann file beside it is unlabelled.", source.name)
        return annotated.Annotated(source, source.text, [])
    marks = list(_marks(standoff, context))
    # Git and editors change line ends after the spans were counted, and brat counts a byte-order mark.
    unix = unix_text(source.text)
    texts = [lead + text for lead in ("", " ") for text in (source.text, unix, unix.replace("\n", "\r\n"))]
    text = max(texts, key=lambda text: sum(text[mark.start : mark.end] == mark.copy for mark in marks))
    return annotated.Annotated(source, text, resolve(text, marks, "code-points", standoff.name, context))


def _marks(source: Source, context: Context) -> Iterator[Mark]:
    for number, line in numbered_lines(source.text):
        place = source.line(number)
        if span := _SPAN.fullmatch(line.lstrip()):
            # The copy of a span in several pieces has one space between them.
            copy, pieces = span[3] or "", span[2].split(";")
            for piece in pieces:
                start, end = piece.split()
                mark = Mark.of(start, end, span[1], copy, place)
                length = mark.end - mark.start
                yield mark._replace(copy=copy[:length] or None) if len(pieces) > 1 else mark
                copy = copy[length + 1 :]
        elif _OTHER.match(line.lstrip()):
            context.warn("relations, events, attributes and notes give no label, and were left out.", place)
        elif line.strip():
            raise TopicLensError(f"{place}: expected a span such as T1, a tab and Display 0 14, not {shown(line)}.")
