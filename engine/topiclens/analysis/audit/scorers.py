"""Three scorers of a gold label, each with other features. All return log P(topic).

The *text* scorer sees no label in the document. The *neighbours* scorer exposes a lone slip but agrees with a wholly
mislabelled passage, and the *passage* scorer does the reverse.
"""

import numpy as np
from scipy.special import log_softmax

from topiclens.analysis.audit.stacking import Feature, association, one_hot, precomputed, shares, stack
from topiclens.analysis.topics.passages import Passages, run_means
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.models.numerics.kernels import kernel

_DECAYS = (0.0, 0.6, 0.9)  # how slowly context fades: the next sentence, the next few, the next ten or so
_IMPOSSIBLE = np.float32(-30)


def by_text(corpus: Corpus, log_ratios: Floats, trusted: Bools) -> Floats:
    """Each sentence's topic from its words and the words around it.

    `log_ratios` has shape (sentences, topics): log P(topic | words) / P(topic), out of fold.
    """
    is_first = np.zeros(len(log_ratios) + 1, dtype=bool)
    is_first[corpus.starts] = True
    backwards, is_last = log_ratios[::-1].copy(), is_first[:0:-1].copy()

    def before(decay: float) -> Feature:
        return lambda rows: exponential_mean(log_ratios, is_first, decay)[rows]

    def after(decay: float) -> Feature:
        return lambda rows: exponential_mean(backwards, is_last, decay)[::-1][rows]

    features = [precomputed(log_ratios), _prior(corpus.labels, trusted, len(corpus.topics))]
    features += [side(decay) for decay in _DECAYS for side in (before, after)]
    return _normalised(stack(features, corpus.labels, trusted))


def by_neighbours(corpus: Corpus, text: Floats, trusted: Bools) -> Floats:
    """Each sentence's topic from the `text` scorer, its position, and the other gold labels of its document."""
    labels, topics = corpus.labels, len(corpus.topics)
    nearby = {step: labels_at(corpus, step) for step in (-2, -1, 1, 2)}
    between = np.where(nearby[-1] == nearby[1], nearby[1], UNLABELLED)
    used, prior = _document_counts(corpus), shares(labels[trusted], topics)

    def same_as(others: Ints) -> Feature:
        return lambda rows: one_hot(others[rows], topics)

    def in_document(rows: Ints) -> Floats:
        return np.asarray(np.log((used[corpus.document_of[rows]] - one_hot(labels[rows], topics)) / prior + 2))

    features = [precomputed(text), _prior(labels, trusted, topics), in_document]
    features += [association(cases, labels, trusted, topics) for cases in (_tenths(corpus), *nearby.values())]
    features += [same_as(others) for others in (between, *nearby.values())]
    return _normalised(stack(features, labels, trusted))


def by_passage(corpus: Corpus, passages: Passages, log_ratios: Floats, trusted: Bools) -> tuple[Floats, Floats]:
    """Each passage's topic from its pooled words, its length and position, and the passages beside it.

    Its label differs from those beside it by definition, so it is judged among the other topics: that is
    the first result. The second is over all topics, since the right label may well be a neighbour's.
    """
    labels, topics = passages.labels, len(corpus.topics)
    first, last, lengths = passages.starts[:-1], passages.starts[1:] - 1, passages.lengths
    prior = shares(corpus.labels[trusted], topics)
    trusted = trusted[first]
    previous, following = labels_at(corpus, -1)[first], labels_at(corpus, 1)[last]
    offset = _IMPOSSIBLE * np.maximum(one_hot(previous, topics), one_hot(following, topics))
    mean, tenths, used = run_means(log_ratios, passages.starts), _tenths(corpus), _document_counts(corpus)

    def elsewhere(rows: Ints) -> Floats:
        return np.asarray(used[passages.documents[rows]] - one_hot(labels[rows], topics) * lengths[rows, None])

    def beside(others: Ints) -> Feature:
        feature = association(others, labels, trusted, topics)
        return lambda rows: feature(rows) * (1 - one_hot(others[rows], topics))

    features: list[Feature] = [
        precomputed(mean),
        lambda rows: mean[rows] * np.sqrt(lengths[rows, None]),
        precomputed(np.log(run_means(np.exp(log_ratios), passages.starts) + 1e-12)),
        lambda rows: np.tile(np.log(prior), (len(rows), 1)),
        _prior(labels, trusted, topics),
        lambda rows: np.log1p(elsewhere(rows)),
        lambda rows: np.minimum(elsewhere(rows), 1),
        beside(previous),
        beside(following),
    ]
    doublings = np.log2(lengths).astype(int)
    features += [association(cases, labels, trusted, topics) for cases in (tenths[first], tenths[last], doublings)]
    scores = stack(features, labels, trusted, offset)
    return _normalised(scores + offset), _normalised(scores)


def labels_at(corpus: Corpus, step: int) -> Ints:
    """The gold label `step` sentences on. Past the topics come two more: outside the document, and unlabelled."""
    topics, there = len(corpus.topics), np.arange(len(corpus.labels)) + step
    inside = (there >= corpus.starts[corpus.document_of]) & (there < corpus.starts[corpus.document_of + 1])
    labels = np.roll(corpus.labels, -step)
    return np.where(inside, np.where(labels == UNLABELLED, topics + 1, labels), topics)


@kernel
def exponential_mean(values: Floats, is_first: Bools, decay: float) -> Floats:
    """The exponentially weighted mean of the rows before each row, within its document."""
    means = np.zeros_like(values)
    for row in range(1, len(values)):
        if not is_first[row]:
            for topic in range(values.shape[1]):
                means[row, topic] = decay * means[row - 1, topic] + (1 - decay) * values[row - 1, topic]
    return means


def _tenths(corpus: Corpus) -> Ints:
    """The tenth of its document that each sentence lies in. First and last sentences count apart."""
    tenths = (10 * corpus.positions).astype(np.int64)
    tenths[corpus.starts[1:] - 1] = 11
    tenths[corpus.starts[:-1]] = 10
    return tenths


def _document_counts(corpus: Corpus) -> Floats:
    labelled = corpus.labels != UNLABELLED
    counts = np.zeros((len(corpus.ids), len(corpus.topics)), np.float32)
    np.add.at(counts, (corpus.document_of[labelled], corpus.labels[labelled]), 1)
    return counts


def _prior(labels: Ints, trusted: Bools, topics: int) -> Feature:
    logs = np.log(shares(labels[trusted], topics))
    return lambda rows: np.tile(logs, (len(rows), 1))


def _normalised(scores: Floats) -> Floats:
    return np.asarray(log_softmax(scores, axis=1))
