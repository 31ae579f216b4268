"""How two annotations differ. Agreement, conflicts, changes, the error estimate and the scores all ask here."""

from collections.abc import Iterable
from enum import IntFlag, auto
from itertools import combinations
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools, Ints
from topiclens.corpus.annotation import NO_SENTIMENT, UNLABELLED, Annotation, Annotations


class Difference(IntFlag):
    NONE = 0
    LABELLED = auto()
    """Only one of the two is there. Nothing else is compared then."""
    TOPICS = auto()
    """As sets."""
    MAIN = auto()
    SENTIMENT = auto()
    """Of a topic to which both give one."""
    SENTIMENT_GIVEN = auto()
    """Only one gives a sentiment to a topic that both have."""
    SPANS = auto()


DISAGREEMENT = Difference.TOPICS | Difference.SENTIMENT
"""What two sources cannot both be right about."""
CONFLICT = DISAGREEMENT | Difference.SPANS
"""What two reviewers must settle."""
RELABELLING = ~Difference.SPANS
"""What makes a review a change of the label."""


class Swaps(NamedTuple):
    """The cells of a confusion matrix that sentences count in. `UNLABELLED` stands for nothing."""

    sentences: Ints
    ours: Ints
    theirs: Ints


def difference(ours: Annotation | None, theirs: Annotation | None) -> Difference:
    if ours == theirs:
        return Difference.NONE
    if ours is None or theirs is None:
        return Difference.LABELLED
    found = Difference.TOPICS * (set(ours.topics) != set(theirs.topics)) | Difference.MAIN * (ours.main != theirs.main)
    if ours.sentiments or theirs.sentiments:
        other = dict(theirs.pairs())
        for topic, sentiment in ours.pairs():
            if other.get(topic, sentiment) != sentiment:
                is_silent = NO_SENTIMENT in (sentiment, other[topic])
                found |= Difference.SENTIMENT_GIVEN if is_silent else Difference.SENTIMENT
    return Difference(found | Difference.SPANS * ((ours.spans or ()) != (theirs.spans or ())))


def all_agree(annotations: Iterable[Annotation | None], by: Difference = DISAGREEMENT | Difference.LABELLED) -> bool:
    return not any(difference(ours, theirs) & by for ours, theirs in combinations(set(annotations), 2))


def differences(ours: Annotations, theirs: Annotations) -> Ints:
    """The `difference` of each sentence."""
    found = (ours.main != theirs.main) * np.int8(Difference.MAIN)
    if ours.is_plain and theirs.is_plain:
        found |= (found != 0) * np.int8(Difference.TOPICS)
    else:
        here, there = shared_topics(ours, theirs)
        sentences = ours.sentences[here]
        shared = np.bincount(sentences, minlength=len(ours))
        found[(shared != ours.sizes) | (shared != theirs.sizes)] |= Difference.TOPICS.value
        first, second = ours.sentiments[here], theirs.sentiments[there]
        is_silent = (first == NO_SENTIMENT) | (second == NO_SENTIMENT)
        found[sentences[(first != second) & ~is_silent]] |= Difference.SENTIMENT.value
        found[sentences[(first != second) & is_silent]] |= Difference.SENTIMENT_GIVEN.value
    respanned = [at for at in {*ours.spans, *theirs.spans} if ours.spans.get(at, ()) != theirs.spans.get(at, ())]
    found[respanned] |= Difference.SPANS.value
    found[ours.is_labelled != theirs.is_labelled] = Difference.LABELLED
    return np.asarray(found)


def differ(ours: Annotations, theirs: Annotations, by: Difference = DISAGREEMENT) -> Bools:
    return np.asarray(differences(ours, theirs) & by.value != 0)


def topic_sets(n_topics: int, *sources: Annotations) -> tuple[list[Ints], list[frozenset[int]]]:
    """Each source's sets of topics as numbers, for counting votes, and the set that each number stands for.

    A single topic has its own number, and an unlabelled sentence has `UNLABELLED`.
    """
    known = {frozenset([topic]): topic for topic in range(n_topics)}
    numbered: list[Ints] = [source.main.astype(np.int64) for source in sources]
    for source, numbers in zip(sources, numbered, strict=True):
        for at in np.flatnonzero(source.is_labelled & (source.sizes != 1)).tolist():
            topics = frozenset(source.topics[source.starts[at] : source.starts[at + 1]].tolist())
            numbers[at] = known.setdefault(topics, len(known))
    return numbered, list(known)


def shared_topics(ours: Annotations, theirs: Annotations) -> tuple[Ints, Ints]:
    """Where the topics that both give to a sentence stand in `ours.topics`, and where in `theirs.topics`."""
    first, second = (one.sentences.astype(np.int64) << 16 | one.topics for one in (ours, theirs))
    _, here, there = np.intersect1d(first, second, assume_unique=True, return_indices=True)
    return here, there


def swaps(ours: Annotations, theirs: Annotations) -> Swaps:
    """For the sentences that both label, in order.

    A topic that both give is paired with itself. The others are paired in their order, and what is left over with
    nothing, so each topic of each side counts once. Where neither gives a topic, nothing is paired with nothing.
    """
    is_both = ours.is_labelled & theirs.is_labelled
    if ours.is_plain and theirs.is_plain:
        return Swaps(np.flatnonzero(is_both), ours.main[is_both], theirs.main[is_both])
    here, there = shared_topics(ours, theirs)
    left = [np.delete(np.arange(len(one.topics)), shared) for one, shared in ((ours, here), (theirs, there))]
    counts = [
        np.bincount(one.sentences[own], minlength=len(ours)) for one, own in zip((ours, theirs), left, strict=True)
    ]
    rows = np.maximum(*counts) + (ours.sizes + theirs.sizes == 0)
    firsts = np.cumsum(rows) - rows
    sides = []
    for one, own, count in zip((ours, theirs), left, counts, strict=True):
        side, sentences = np.full(rows.sum(), UNLABELLED, np.int16), one.sentences[own]
        side[firsts[sentences] + np.arange(len(own)) - (np.cumsum(count) - count)[sentences]] = one.topics[own]
        sides.append(np.concatenate([ours.topics[here], side]))
    sentences = np.concatenate([ours.sentences[here], np.repeat(np.arange(len(ours)), rows)])
    order = np.argsort(sentences, kind="stable")
    order = order[is_both[sentences[order]]]
    return Swaps(sentences[order], sides[0][order], sides[1][order])
