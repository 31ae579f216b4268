"""How the gold labels are spread: over sentences and openings (the paper's Figure 1a), and one after another."""

import numpy as np

from topiclens.arrays import Bools, Ints, members
from topiclens.corpus.corpus import Corpus


def sentence_counts(corpus: Corpus) -> Ints:
    """The sentences of each topic. One with several counts for each."""
    return np.bincount(corpus.annotations.topics, minlength=len(corpus.topics))


def opening_counts(corpus: Corpus) -> Ints:
    """The documents that open with each topic. One whose first sentence is unlabelled counts for none."""
    gold = corpus.annotations
    return np.bincount(gold.topics[members(gold.starts, corpus.starts[:-1])], minlength=len(corpus.topics))


def together_counts(corpus: Corpus) -> Ints:
    """For each two topics, the sentences that have both. The diagonal has those in which a topic stands alone."""
    gold, n_topics = corpus.annotations, len(corpus.topics)
    first = np.repeat(gold.topics.astype(np.int64), gold.sizes[gold.sentences])
    second = gold.topics[members(gold.starts, gold.sentences)]
    table = np.bincount(first * n_topics + second, minlength=n_topics**2).reshape(n_topics, n_topics)
    np.fill_diagonal(table, np.bincount(gold.main[gold.sizes == 1], minlength=n_topics))
    return table


def sentences_with_both(corpus: Corpus, first: int, second: int) -> Ints:
    """Those behind a cell of `together_counts`."""
    gold = corpus.annotations
    return np.flatnonzero(gold.has(first) & (gold.sizes == 1 if first == second else gold.has(second)))


def per_document(corpus: Corpus, by_sentence: Bools | Ints) -> Ints:
    """The sum over each document's sentences."""
    return np.asarray(np.add.reduceat(by_sentence, corpus.starts[:-1], dtype=np.int64))


def sentences_after(corpus: Corpus, before: int, topic: int) -> Ints:
    """The sentences of `topic` that directly follow one of `before` in their document."""
    follows = np.r_[False, corpus.annotations.has(before)[:-1]] & corpus.annotations.has(topic)
    follows[corpus.starts[:-1]] = False
    return np.flatnonzero(follows)
