"""A linear support vector machine."""

from dataclasses import dataclass

from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.models.linear import LinearModel, unit_scale
from topiclens.models.settings import Weighting


@dataclass(kw_only=True)
class Svm(LinearModel):
    """One topic against the rest, with squared hinge loss and C = 1, and with the settings of `MaxEnt`.

    Its probabilities are a softmax of its margins, and are not calibrated.
    """

    name = "svm"

    features: Weighting = "presence"

    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        from sklearn.svm import LinearSVC  # slow to import, and pages only decode

        # The dual solver draws from one random generator for the whole process, so parallel folds would not repeat.
        scale = unit_scale(bags)
        classifier = LinearSVC(dual=False).fit(bags * scale, classes)
        return classifier.coef_ * scale, classifier.intercept_
