"""CoNLL: one word a line with its tag last, in IOB1, IOB2, IOE, IOBES or BILOU."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import Any

from topiclens.corpus import Corpus, Record
from topiclens.corpus.records import NOT_GOLD
from topiclens.corpus.tokens import word_offsets
from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import numbered_lines
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, in_blocks, shown, tidy_text
from topiclens.formats.tools.spans import label_of, spans_to_write

_START = "-DOCSTART-"
_TAG = re.compile(r"O|([BIESLU])-(.*\S.*)")


def matches(lines: list[str]) -> bool:
    rows = [_columns(line) for line in lines if not line.startswith("# ")]
    tagged = sum(len(row) > 1 and " " not in row[0] and bool(_TAG.fullmatch(row[-1])) for row in rows)
    return any(line.startswith(_START) for line in lines) or tagged > 0.7 * len(rows)


def _columns(line: str) -> list[str]:
    line = line.strip()
    if "\t" in line:
        return [cell.strip() for cell in line.split("\t")]
    cells = line.split()
    # A topic may hold spaces where its tag's column is certain: after Label Studio's fillers, or after the word.
    if cells[1:3] == ["-X-", "_"] and len(cells) > 4 and _TAG.fullmatch(tag := " ".join(cells[3:])):
        return [cells[0], tag]
    if len(cells) > 2 and not any(map(_TAG.fullmatch, cells[2:])) and _TAG.fullmatch(tag := " ".join(cells[1:])):
        return [cells[0], tag]
    return cells


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        documents: list[list[Record]] = [[]]
        words: list[tuple[str, str, str | None]] = []
        for number, line in numbered_lines(source.text + "\n"):
            row = _columns(line)
            if not row or row[0] == _START:
                if words:
                    documents[-1].append(_sentence(words))
                    words = []
                if row:
                    documents.append([])
            elif len(row) > 1 and (tag := _TAG.fullmatch(row[-1])):
                topic = as_name(tag[2], "a label", source.line(number))
                words.append((tidy_text(row[0]), tag[1] or "O", topic))
            elif not line.startswith("#"):
                raise TopicLensError(
                    f"{source.line(number)}: expected a word and then a tag such as B-Display or O, not {shown(line)}."
                )
        yield from in_blocks(source, documents)


def _sentence(words: list[tuple[str, str, str | None]]) -> Record:
    spans: list[list[Any]] = []
    offset, open_topic = 0, None
    for word, prefix, topic in words:
        if topic is not None and topic == open_topic and prefix in "IEL":
            spans[-1][1] = offset + len(word)
        elif topic is not None:
            spans.append([offset, offset + len(word), topic])
        open_topic = topic if prefix in "BI" else None
        offset += len(word) + 1
    text = " ".join(word for word, _, _ in words)
    return {"text": text, "label": label_of(text, spans), **({"spans": spans} if spans else {})}


def write(corpus: Corpus) -> bytes:
    """Two columns parted by a tab, so that topics may hold spaces, in IOB2."""
    return _write(corpus, f"{_START}\tO\n\n", {})


def write_for_spacy(corpus: Corpus) -> bytes:
    """With the one line that spaCy takes for the start of a document, and no space in a topic."""
    return _write(corpus, f"{_START} -X- O O\n\n", names_for_spacy(corpus))


def write_for_doccano(corpus: Corpus) -> bytes:
    """With no line between documents, since doccano would make a task of it."""
    return _write(corpus, "", {})


def names_for_spacy(corpus: Corpus) -> dict[str, str]:
    """For each topic with a space, a name with underscores that no other topic has."""
    spans = (span for extras in corpus.sentence_extras.values() for span in extras.get("spans") or ())
    taken, names = {*corpus.topics, *(span[2] for span in spans)}, {}
    for topic in sorted(taken):
        if (name := "_".join(topic.split())) != topic:
            while name in taken:
                name += "_"
            taken.add(name)
            names[topic] = name
    return names


def _write(corpus: Corpus, opening: str, names: dict[str, str]) -> bytes:
    blocks = []
    for document in corpus.documents():
        blocks.append(opening)
        blocks += [_block(sentence, names) for sentence in document["sentences"] if sentence["text"].strip()]
    return "".join(blocks).encode()


def _block(sentence: Record, names: dict[str, str]) -> str:
    text, label = sentence["text"], sentence["label"]
    offsets = [(start, end) for start, end in word_offsets(text) if text[start:end].strip()]
    if label is None or sentence.get("status") in NOT_GOLD:
        tags = ["O"] * len(offsets)
    else:
        tags = _span_tags(sentence, offsets) or [f"B-{label}", *[f"I-{label}"] * (len(offsets) - 1)]
    if names:
        tags = [tag[:2] + names.get(tag[2:], tag[2:]) for tag in tags]
    return "".join([f"{text[start:end]}\t{tag}\n" for (start, end), tag in zip(offsets, tags, strict=True)]) + "\n"


def _span_tags(sentence: Record, offsets: list[tuple[int, int]]) -> list[str] | None:
    """A word has one tag, so of overlapping spans the first keeps it. None if that would change the label."""
    if not sentence.get("spans"):
        return None
    starts, ends = zip(*offsets, strict=True)
    tags = ["O"] * len(offsets)
    for start, end, topic in spans_to_write(sentence):
        free = [word for word in range(bisect_right(ends, start), bisect_left(starts, end)) if tags[word] == "O"]
        for word in free:
            tags[word] = f"{'B' if word == free[0] else 'I'}-{topic}"
    ranked = Counter(tag[2:] for tag in tags if tag != "O").most_common(1)
    return tags if ranked and ranked[0][0] == sentence["label"] else None
