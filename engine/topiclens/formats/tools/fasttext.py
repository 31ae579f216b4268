"""fastText: one sentence a line, with `__label__name` anywhere on it. A blank line ends a document."""

import re
from collections.abc import Iterator

from topiclens.corpus import Record
from topiclens.corpus.said import as_keys
from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import unix_text
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, in_blocks, shown, tidy_text

_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")
# doccano passes its lines through a CSV writer, which quotes those with a comma, a quotation mark or a line break.
_ROW = re.compile(r'^[ \t]*"((?:[^"]|"")*+)"[ \t]*$|^.*$', re.MULTILINE)
_UNQUOTED_COMMA = re.compile(r"^__label__.*,", re.MULTILINE)
_NEXT_WORDS = re.compile(r"(?<!\S)__label__(\S+)(?= (\S+)(?: (\S+))?)")


def matches(lines: list[str]) -> bool:
    labelled = sum(bool(_LABEL.search(line.lstrip('"'))) for line in lines)
    return labelled > len(lines) / 4 or any(line.startswith("__label__") for line in lines)


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        blocks: list[list[Record]] = [[]]
        rows = list(_rows(source.text))
        padded = all(line.endswith(" ") or " __comment__" in line for _, line in rows if line)
        if padded and not _UNQUOTED_COMMA.search(source.text):
            _check_doccano_labels(source, rows, context)
        for number, line in rows:
            if not line.strip():
                blocks.append([])
            elif sentence := _sentence(line.strip(), source.line(number), context):
                blocks[-1].append(sentence)
        yield from in_blocks(source, list(filter(None, blocks)))


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Each example, unquoted, with the number of its first line."""
    number = 1
    for row in _ROW.finditer(unix_text(text)):
        inner = row[1] or ""
        unlabelled = inner.startswith(" ") and (inner.endswith(" ") or "__comment__" in inner)
        if unlabelled or inner.startswith("__label__") or ("__label__" in inner and "\n" not in inner):
            yield number, inner.replace('""', '"')
        else:
            yield from enumerate(row[0].split("\n"), start=number)
        number += row[0].count("\n") + 1


def _check_doccano_labels(source: Source, rows: list[tuple[int, str]], context: Context) -> None:
    """Refuse a label that seems to go on after a space: doccano writes it so, and nothing marks its end."""
    uses: dict[str, list[tuple[int, str, str]]] = {}
    for number, line in rows:
        for label, word, following in _NEXT_WORDS.findall(line):
            uses.setdefault(label, []).append((number, word, following))
    for label, found in uses.items():
        number, word, _ = found[0]
        if context.options.format or word.startswith("__") or any(other != word for _, other, _ in found):
            continue
        opens_text = all(following[:1].isupper() or following.startswith("__label__") for _, _, following in found)
        if opens_text and (word.islower() or len(found) > 2):
            raise TopicLensError(
                f"{source.line(number)}: the label seems to be {shown(f'{label} {word}')}, but fastText ends a label "
                f"at a space. Export JSONL from doccano instead. If it is {shown(label)}, choose the format fastText."
            )
    context.warn("a label ends at its first space. If yours hold spaces, export JSONL from doccano.", source.name)


def _sentence(line: str, place: str, context: Context) -> Record | None:
    labels = list(dict.fromkeys(_LABEL.findall(line)))
    text, *comments = re.split(r"(?<!\S)__comment__", _LABEL.sub("", line))
    if not text.strip():
        context.warn("a sentence with no text was left out.", place)
        return None
    names = filter(None, (as_name(label, "a label", place) for label in labels))
    sentence: Record = {"text": tidy_text(text), **as_keys([(name, None) for name in names] or None)}
    if comments:
        sentence["comment"] = "\n".join(comment.strip() for comment in comments)
    return sentence
