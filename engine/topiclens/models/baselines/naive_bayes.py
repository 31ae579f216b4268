"""Multinomial Naive Bayes with add-one smoothing, as Pang, Lee and Vaithyanathan (2002) used it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.models.features import class_totals
from topiclens.models.linear import LinearModel
from topiclens.models.paper.transitions import smooth
from topiclens.models.settings import Weighting


@dataclass(kw_only=True)
class NaiveBayes(LinearModel):
    """P(c | sentence) ∝ P(c) · Π_i P(f_i | c)^n_i, with the settings of `MaxEnt`."""

    name = "naive-bayes"

    features: Weighting = "presence"

    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        log_likelihoods = np.log(smooth(class_totals(bags, classes, len(self.classes_)), 1))
        # Centring changes no probability, and a weight's sign then says whether the word speaks for the topic.
        return log_likelihoods - log_likelihoods.mean(axis=0), np.log(np.bincount(classes) / len(classes))
