"""MaxEnt, the paper's baseline (section 5.1)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.models.linear import LinearModel, unit_scale
from topiclens.models.numerics.descent import MOST_EPOCHS, PENALTY, one_against_rest

_MANY = 1_000_000  # sentences times topics, from which a pass for each topic takes seconds


def _descend(bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
    topics = classes.max() + 1
    if topics > 2 and topics * len(classes) >= _MANY:
        random = np.random.default_rng(0)
        return one_against_rest(bags, classes, (random.permutation(len(classes)) for _ in range(MOST_EPOCHS)))

    from sklearn.linear_model import SGDClassifier  # slow to import, and pages only decode

    # The topics train in threads, which keeps every core busy through the last fold and changes no weight.
    classifier = SGDClassifier(
        loss="log_loss", alpha=PENALTY, class_weight="balanced", max_iter=MOST_EPOCHS, random_state=0, n_jobs=-1
    ).fit(bags, classes)
    return classifier.coef_, classifier.intercept_


@dataclass(kw_only=True)
class MaxEnt(LinearModel):
    """Logistic regression on each sentence's bag of words, one topic against the rest.

    Args:
        features: "tfidf" (L2-normalised), "counts" or "presence".
        min_df: Words in fewer training sentences than this are ignored.
        bigrams: Whether pairs of neighbouring words are features too.
        position: Whether each word also counts as one of its document's first quarter, middle half or last quarter.
        max_words: Keep only this many of the commonest words, and at most as many features of each other kind.
    """

    name = "maxent"

    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        if self.features == "tfidf":
            return _descend(bags, classes)
        # The paper's settings suit vectors of length 1. On raw counts they give weights so large that a few words
        # take all of a topic's emission probability, so the typical vector is scaled to that length.
        scale = unit_scale(bags)
        weights, intercepts = _descend(bags * scale, classes)
        return weights * scale, intercepts

    def _probabilities(self, scores: Floats) -> Floats:
        # Each topic's own sigmoid, normalised. Two topics share one score, which was halved between them.
        log_sigmoid = -np.logaddexp(0, -scores * (2 if scores.shape[1] == 2 else 1))
        odds = np.exp(log_sigmoid - log_sigmoid.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
