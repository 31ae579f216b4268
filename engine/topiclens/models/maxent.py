"""MaxEnt, the paper's baseline (section 5.1)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.models.linear import LinearModel


@dataclass(kw_only=True)
class MaxEnt(LinearModel):
    """Logistic regression on each sentence's bag of words, one topic against the rest.

    Args:
        features: "tfidf" (L2-normalised), "counts" or "presence".
        min_df: Words in fewer training sentences than this are ignored.
    """

    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        from sklearn.linear_model import SGDClassifier  # slow to import, and pages only decode

        fitted = SGDClassifier(loss="log_loss", alpha=1e-5, class_weight="balanced", max_iter=1000, random_state=0).fit(
            bags, classes
        )
        return fitted.coef_, fitted.intercept_

    def _probabilities(self, scores: Floats) -> Floats:
        # Each topic's own sigmoid, normalised. Two topics share one score, which was halved between them.
        log_sigmoid = -np.logaddexp(0, -scores * (2 if scores.shape[1] == 2 else 1))
        odds = np.exp(log_sigmoid - log_sigmoid.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
