"""Topics inside a sentence, in two forms: spans of code points as files hold them, and runs of words as pages do."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TypeAlias

from topiclens.corpus.annotation import UNLABELLED
from topiclens.corpus.annotation import Span as Span
from topiclens.corpus.tokens import word_offsets

Run: TypeAlias = tuple[int, int]
"""First word and topic. A run lasts until the next one, or to the end of the sentence."""


def runs_of(word_topics: Sequence[int]) -> list[Run]:
    return [(next(run)[0], topic) for topic, run in groupby(enumerate(word_topics), key=lambda word: word[1])]


def spans_to_runs(text: str, spans: Sequence[Span]) -> list[Run]:
    """A word has the topic of the first span that covers its first character, or none."""
    starts = (start for start, _ in word_offsets(text))
    return runs_of([next((topic for a, b, topic in spans if a <= start < b), UNLABELLED) for start in starts])


def runs_to_spans(text: str, runs: Sequence[Run]) -> list[Span]:
    words = word_offsets(text)
    stops = [*(first for first, _ in runs[1:]), len(words)]
    spans = ((words[first][0], words[stop - 1][1], topic) for (first, topic), stop in zip(runs, stops, strict=True))
    return [(start, end, topic) for start, end, topic in spans if topic != UNLABELLED and end > start]


def main_topic(text: str, spans: Sequence[Span]) -> int:
    """The topic that covers most words. A tie goes to the first."""
    words: Counter[int] = Counter()
    for start, end, topic in spans:
        words[topic] += len(text[start:end].split())
    return words.most_common(1)[0][0]
