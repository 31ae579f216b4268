"""Three witnesses to a gold label, each blind where another sees. All return log P(topic).

The *reading* sees no label in the document, the *neighbours* expose a lone slip but vouch for a wholly
mislabelled passage, and the *passage* does the reverse.
"""

import numpy as np
from scipy.special import log_softmax

from topiclens.analysis.audit.clues import Clue, association, combine, given, one_hot, shares
from topiclens.analysis.topics.passages import Passages, run_means
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.models.numerics.kernels import kernel

_REACHES = (0.0, 0.6, 0.9)  # how slowly context fades: the next sentence, the next few, the next ten or so
_IMPOSSIBLE = np.float32(-30)


def by_reading(corpus: Corpus, evidence: Floats, trusted: Bools) -> Floats:
    """Each sentence's topic from its words and the words around it.

    `evidence` has shape (sentences, topics): log P(topic | words) / P(topic), out of fold.
    """
    is_first = np.zeros(len(evidence) + 1, dtype=bool)
    is_first[corpus.starts] = True
    backwards, is_last = evidence[::-1].copy(), is_first[:0:-1].copy()

    def before(reach: float) -> Clue:
        return lambda rows: fading_mean(evidence, is_first, reach)[rows]

    def after(reach: float) -> Clue:
        return lambda rows: fading_mean(backwards, is_last, reach)[::-1][rows]

    clues = [given(evidence), _prior(corpus.labels, trusted, len(corpus.topics))]
    clues += [side(reach) for reach in _REACHES for side in (before, after)]
    return _normalised(combine(clues, corpus.labels, trusted))


def by_neighbours(corpus: Corpus, reading: Floats, trusted: Bools) -> Floats:
    """Each sentence's topic from the reading, its position, and the other gold labels of its document."""
    labels, topics = corpus.labels, len(corpus.topics)
    nearby = {step: labels_at(corpus, step) for step in (-2, -1, 1, 2)}
    between = np.where(nearby[-1] == nearby[1], nearby[1], UNLABELLED)
    used, prior = _document_counts(corpus), shares(labels[trusted], topics)

    def same_as(others: Ints) -> Clue:
        return lambda rows: one_hot(others[rows], topics)

    def in_document(rows: Ints) -> Floats:
        return np.asarray(np.log((used[corpus.document_of[rows]] - one_hot(labels[rows], topics)) / prior + 2))

    clues = [given(reading), _prior(labels, trusted, topics), in_document]
    clues += [association(cases, labels, trusted, topics) for cases in (_tenths(corpus), *nearby.values())]
    clues += [same_as(others) for others in (between, *nearby.values())]
    return _normalised(combine(clues, labels, trusted))


def by_passage(corpus: Corpus, passages: Passages, evidence: Floats, trusted: Bools) -> tuple[Floats, Floats]:
    """Each passage's topic from its pooled words, its length and position, and the passages beside it.

    Its label differs from those beside it by definition, so it is judged among the other topics: that is
    the first result. The second is over all topics, since the right label may well be a neighbour's.
    """
    labels, topics = passages.labels, len(corpus.topics)
    first, last, lengths = passages.starts[:-1], passages.starts[1:] - 1, passages.lengths
    prior = shares(corpus.labels[trusted], topics)
    trusted = trusted[first]
    previous, following = labels_at(corpus, -1)[first], labels_at(corpus, 1)[last]
    bar = _IMPOSSIBLE * np.maximum(one_hot(previous, topics), one_hot(following, topics))
    mean, tenths, used = run_means(evidence, passages.starts), _tenths(corpus), _document_counts(corpus)

    def elsewhere(rows: Ints) -> Floats:
        return np.asarray(used[passages.documents[rows]] - one_hot(labels[rows], topics) * lengths[rows, None])

    def beside(others: Ints) -> Clue:
        clue = association(others, labels, trusted, topics)
        return lambda rows: clue(rows) * (1 - one_hot(others[rows], topics))

    clues: list[Clue] = [
        given(mean),
        lambda rows: mean[rows] * np.sqrt(lengths[rows, None]),
        given(np.log(run_means(np.exp(evidence), passages.starts) + 1e-12)),
        lambda rows: np.tile(np.log(prior), (len(rows), 1)),
        _prior(labels, trusted, topics),
        lambda rows: np.log1p(elsewhere(rows)),
        lambda rows: np.minimum(elsewhere(rows), 1),
        beside(previous),
        beside(following),
    ]
    doublings = np.log2(lengths).astype(int)
    clues += [association(cases, labels, trusted, topics) for cases in (tenths[first], tenths[last], doublings)]
    scores = combine(clues, labels, trusted, bar)
    return _normalised(scores + bar), _normalised(scores)


def labels_at(corpus: Corpus, step: int) -> Ints:
    """The gold label `step` sentences on. Past the topics come two more: outside the document, and unlabelled."""
    topics, there = len(corpus.topics), np.arange(len(corpus.labels)) + step
    inside = (there >= corpus.starts[corpus.document_of]) & (there < corpus.starts[corpus.document_of + 1])
    labels = np.roll(corpus.labels, -step)
    return np.where(inside, np.where(labels == UNLABELLED, topics + 1, labels), topics)


@kernel
def fading_mean(values: Floats, is_first: Bools, reach: float) -> Floats:
    """The exponentially weighted mean of the rows before each row, within its document."""
    means = np.zeros_like(values)
    for row in range(1, len(values)):
        if not is_first[row]:
            for topic in range(values.shape[1]):
                means[row, topic] = reach * means[row - 1, topic] + (1 - reach) * values[row - 1, topic]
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


def _prior(labels: Ints, trusted: Bools, topics: int) -> Clue:
    logs = np.log(shares(labels[trusted], topics))
    return lambda rows: np.tile(logs, (len(rows), 1))


def _normalised(scores: Floats) -> Floats:
    return np.asarray(log_softmax(scores, axis=1))
