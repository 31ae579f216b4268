"""How the gold labels are spread: over sentences and openings (the paper's Figure 1a), and one after another."""

import numpy as np

from topiclens.arrays import Bools, Ints
from topiclens.corpus.corpus import UNLABELLED, Corpus


def sentence_counts(corpus: Corpus) -> Ints:
    """The sentences of each topic."""
    return _count(corpus.labels, len(corpus.topics))


def opening_counts(corpus: Corpus) -> Ints:
    """The documents that open with each topic. One whose first sentence is unlabelled counts for none."""
    return _count(corpus.labels[corpus.starts[:-1]], len(corpus.topics))


def per_document(corpus: Corpus, by_sentence: Bools | Ints) -> Ints:
    """The sum over each document's sentences."""
    return np.asarray(np.add.reduceat(by_sentence, corpus.starts[:-1], dtype=np.int64))


def sentences_after(corpus: Corpus, before: int, topic: int) -> Ints:
    """The sentences of `topic` that directly follow one of `before` in their document."""
    follows = np.r_[False, corpus.labels[:-1] == before] & (corpus.labels == topic)
    follows[corpus.starts[:-1]] = False
    return np.flatnonzero(follows)


def _count(labels: Ints, n_topics: int) -> Ints:
    return np.bincount(labels[labels != UNLABELLED], minlength=n_topics)
