"""The passages of one topic that open a document, by how much they read like another topic."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from topiclens.analysis.audit.maxent import fit_predict_maxent, word_bags
from topiclens.analysis.topics.passages import Passages, Place, run_means
from topiclens.arrays import members, offsets
from topiclens.corpus import Corpus
from topiclens.corpus.tokens import Tokens

_MOST_EXAMPLES = 6000  # of each topic: a reviewer is waiting, and two topics need no more


@dataclass(frozen=True)
class Opening:
    """The sentences `start` to `stop`. `score` is 0 if they read like their label, 1 if like the other topic."""

    start: int
    stop: int
    score: float


def rank_openings(corpus: Corpus, label: int, other: int) -> list[Opening]:
    """The passages of `label` that open a document, those most like `other` first.

    The model learns `other` against the rest of `label`, so it never sees an opening that it scores. With
    nothing to learn one of the two from, every score is 0.5.
    """
    passages = Passages.of(corpus)
    opens = (passages.labels == label) & (passages.places == Place.OPENING)
    chosen = passages.openings(label)
    test, shuffle = members(passages.starts, chosen), np.random.default_rng(0)
    sides = [
        shuffle.permutation(np.flatnonzero((corpus.labels == topic) & ~opens[passages.of_sentence]))
        for topic in (label, other)
    ]
    sides = [side[:_MOST_EXAMPLES] for side in sides]
    sizes, lengths = [len(side) for side in sides], passages.lengths[chosen]
    scores = np.full(len(chosen), 0.5)
    if len(chosen) and min(sizes) and label != other:
        rows = np.concatenate([*sides, test])
        bags = word_bags(Tokens.of(corpus.texts[at] for at in rows.tolist()))
        # The smaller side is repeated, so that 0.5 means as like one topic as the other.
        turns = np.arange(max(sizes))
        train = np.r_[turns % sizes[0], sizes[0] + turns % sizes[1]]
        logs = fit_predict_maxent(bags, np.repeat([0, 1], sizes), 2, train, np.arange(sum(sizes), len(rows)))
        # Sentences of one passage are not independent, so n of them count as √n.
        scores = expit(run_means((logs[:, 1] - logs[:, 0]).astype(float), offsets(lengths)) * np.sqrt(lengths))
    starts = passages.starts[chosen]
    return [
        Opening(int(starts[at]), int(starts[at] + lengths[at]), float(scores[at]))
        for at in np.argsort(-scores, kind="stable")
    ]
