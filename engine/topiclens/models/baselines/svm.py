"""A linear support vector machine."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topiclens.arrays import Floats, Ints
from topiclens.models.linear import LinearModel, unit_scale
from topiclens.models.settings import Weighting


@dataclass(kw_only=True)
class Svm(LinearModel):
    """One topic against the rest, with squared hinge loss and C = 1, and with the settings of `MaxEnt`."""

    name = "svm"

    features: Weighting = "presence"

    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        from sklearn.svm import LinearSVC  # slow to import, and pages only decode

        # The dual solver draws from one random generator for the whole process, so parallel folds would not repeat.
        scale = unit_scale(bags)
        classifier = LinearSVC(dual=False).fit(bags * scale, classes)
        return classifier.coef_ * scale, classifier.intercept_

    def _probabilities(self, scores: Floats) -> Floats:
        """An SVM has none. The softmax of its margins ranks the topics as it does, and is not calibrated."""
        return np.asarray(softmax(scores, axis=1))
