"""Two topics side by side: the evidence that annotators tell them apart, or do not."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from topiclens.analysis.evaluation.metrics import Scores, score
from topiclens.arrays import Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.counts import sentence_counts
from topiclens.corpus.tokens import Tokens

SUSPECTED_PAIR = ("Summary/Verdict", "Introduction")
"""The two that the paper suspects of being confused."""

POSITION_BINS = 10


def opening_pair(corpus: Corpus, predicted: Ints | None) -> tuple[int, int] | None:
    """The pair to look at first: the paper's, else the most confused. The first is the one more often mistaken.

    None if it takes predictions to tell, or if fewer than two topics have sentences.
    """
    used = sentence_counts(corpus) > 0
    if all(name in corpus.topics and used[corpus.topics.index(name)] for name in SUSPECTED_PAIR):
        return corpus.topics.index(SUSPECTED_PAIR[0]), corpus.topics.index(SUSPECTED_PAIR[1])
    if predicted is None or used.sum() < 2:
        return None
    confusion = score(corpus.annotations, Annotations.of_labels(predicted), len(corpus.topics)).confusion
    is_pair = np.triu(np.outer(used, used), 1)
    first, second = divmod(int(np.where(is_pair, confusion + confusion.T, -1).argmax()), len(used))
    return (first, second) if confusion[first, second] >= confusion[second, first] else (second, first)


def position_counts(corpus: Corpus, topic: int) -> Ints:
    """The topic's sentences in each tenth of a document."""
    bins = (corpus.positions[corpus.annotations.has(topic)] * POSITION_BINS).astype(int)
    return np.bincount(bins, minlength=POSITION_BINS)


class Twins(NamedTuple):
    """The sentences that have one text, under each label."""

    first: list[int]
    second: list[int]


def labelled_both_ways(corpus: Corpus, first: int, second: int) -> list[Twins]:
    """Texts that are identical but for case and spacing, and have one topic here and the other there.

    The most frequent come first.
    """
    by_text: defaultdict[str, Twins] = defaultdict(lambda: Twins([], []))
    one, other = corpus.annotations.has(first), corpus.annotations.has(second)
    sides = [np.flatnonzero(one & ~other), np.flatnonzero(other & ~one)]
    marks = [_fingerprints(corpus.tokens, sentences) for sentences in sides]
    for side, sentences in enumerate(sides):
        for at in sentences[np.isin(marks[side], marks[1 - side])].tolist():
            by_text[" ".join(corpus.texts[at].casefold().split())][side].append(at)
    twins = [found for found in by_text.values() if found.first and found.second]
    return sorted(twins, key=lambda one: -len(one.first) - len(one.second))


def _fingerprints(tokens: Tokens, sentences: Ints) -> Ints:
    """A number from each sentence's length and a few of its words. Equal sentences get the same, and others seldom."""
    starts = tokens.starts[sentences]
    marks = lengths = tokens.lengths[sentences]
    for sixth in range(6):
        marks = marks * 1_000_003 + tokens.ids[starts + lengths * sixth // 6]  # overflow does no harm
    return marks


def if_merged(gold: Annotations, predicted: Annotations, n_topics: int, first: int, second: int) -> Scores:
    """The scores of the same predictions if the two topics counted as one. Nothing is retrained."""
    numbers = np.arange(n_topics)
    numbers[second] = first
    return score(gold.renumbered(numbers), predicted.renumbered(numbers), n_topics)
