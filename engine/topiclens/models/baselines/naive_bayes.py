"""Multinomial Naive Bayes with add-one smoothing, as Pang, Lee and Vaithyanathan (2002) used it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topiclens.arrays import Floats, Ints
from topiclens.models.linear import LinearModel
from topiclens.models.paper.transitions import smooth
from topiclens.models.settings import Weighting


def class_totals(bags: sparse.csr_matrix, classes: Ints, n_classes: int) -> Floats:
    """Shape (classes, columns): the sum of each class's bags."""
    members = np.ones(len(classes)), (classes, np.arange(len(classes)))
    return np.asarray((sparse.csr_matrix(members, (n_classes, len(classes))) @ bags).toarray())


@dataclass(kw_only=True)
class NaiveBayes(LinearModel):
    """P(c | sentence) ∝ P(c) · Π_i P(f_i | c)^n_i, with the settings of `MaxEnt`."""

    name = "naive-bayes"

    features: Weighting = "presence"

    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        log_likelihoods = np.log(smooth(class_totals(bags, classes, len(self.classes_)), 1))
        # Centring changes no probability, and a weight's sign then says whether the word speaks for the topic.
        return log_likelihoods - log_likelihoods.mean(axis=0), np.log(np.bincount(classes) / len(classes))

    def _probabilities(self, scores: Floats) -> Floats:
        return np.asarray(softmax(scores, axis=1))
