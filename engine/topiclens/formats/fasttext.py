"""fastText: one sentence a line, with `__label__name` anywhere on it. A blank line ends a document."""

import re
from collections.abc import Iterator

from topiclens.corpus import Record
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, tidy_text, unmarked
from topiclens.formats.sources import Source
from topiclens.formats.text import numbered_lines

_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def matches(lines: list[str]) -> bool:
    labelled = sum(bool(_LABEL.search(line.lstrip('"'))) for line in lines)
    return labelled > len(lines) / 4 or any(line.startswith("__label__") for line in lines)


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        blocks: list[list[Record]] = [[]]
        for number, line in numbered_lines(source.text):
            if not line.strip():
                blocks.append([])
            elif sentence := _sentence(line.strip(), source.line(number), context):
                blocks[-1].append(sentence)
        blocks = [block for block in blocks if block]
        if len(blocks) == 1:
            yield from unmarked(source, blocks[0], context)
        else:
            yield from (Draft(source, source.name, None, block) for block in blocks)


def _sentence(line: str, place: str, context: Context) -> Record | None:
    # doccano passes its lines through a CSV writer, and adds comments.
    if "__label__" in line and (quoted := _QUOTED.fullmatch(line)):
        line = quoted[1].replace('""', '"')
    labels = list(dict.fromkeys(_LABEL.findall(line)))
    text, *comments = re.split(r"(?<!\S)__comment__", _LABEL.sub("", line))
    if not text.strip():
        context.warn("a sentence with no text was left out.", place)
        return None
    sentence: Record = {"text": tidy_text(text), "label": as_name(labels[0], "a label", place) if labels else None}
    if len(labels) > 1:
        context.warn('of several labels, the first is the gold label; all are kept under "labels".', place)
        sentence["labels"] = labels
    if comments:
        sentence["comment"] = "\n".join(comment.strip() for comment in comments)
    return sentence
