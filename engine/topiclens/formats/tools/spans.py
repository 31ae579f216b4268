"""The rule between spans and sentence labels, in both directions."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from topiclens.corpus import Record
from topiclens.corpus.tokens import word_offsets


class Span(NamedTuple):
    start: int
    end: int
    topic: str


def label_of(text: str, spans: Sequence[Sequence[Any]]) -> str | None:
    """The topic whose spans touch most of the sentence's words; of equals, the one that starts first."""
    if len({span[2] for span in spans}) < 2:
        return spans[0][2] if spans else None
    starts, ends = zip(*word_offsets(text), strict=True)
    words: dict[str, set[int]] = {}
    for start, end, topic in sorted(spans, key=lambda span: span[0]):
        words.setdefault(topic, set()).update(range(bisect_right(ends, start), bisect_left(starts, end)))
    return max(words, key=lambda topic: len(words[topic]))


def by_sentence(text: str, ranges: list[tuple[int, int]], spans: list[Span]) -> list[list[list[Any]]]:
    """For each sentence, the parts of `spans` inside it, counted from its start and without space at their ends."""
    parts: list[list[list[Any]]] = [[] for _ in ranges]
    ends = [end for _, end in ranges]
    for span in sorted(dict.fromkeys(spans), key=lambda span: span.start):
        for number in range(bisect_right(ends, span.start), len(ranges)):
            first, last = ranges[number]
            if first >= span.end:
                break
            start, end = max(first, span.start), min(last, span.end)
            if (piece := text[start:end]).strip():
                lead = len(piece) - len(piece.lstrip())
                parts[number].append([start + lead - first, start + len(piece.rstrip()) - first, span.topic])
    return parts


def spans_agree(sentence: Record) -> bool:
    """Whether the sentence's label is the topic of one of its spans. It may not be once a reviewer has changed it."""
    return any(span.topic == sentence["label"] for span in _inked(sentence))


def spans_to_write(sentence: Record) -> list[Span]:
    """The sentence's own spans if they agree with its label, else one over all of it."""
    text = sentence["text"]
    if sentence["label"] is None or not text.strip():
        return []
    if sentence.get("spans") and spans_agree(sentence):
        return _inked(sentence)
    return [Span(len(text) - len(text.lstrip()), len(text.rstrip()), sentence["label"])]


def _inked(sentence: Record) -> list[Span]:
    text = sentence["text"]
    return [Span(*span) for span in by_sentence(text, [(0, len(text))], [Span(*s) for s in sentence["spans"]])[0]]
