"""Multinomial logistic regression that starts from given logits, which scikit-learn's cannot."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from topiclens.arrays import Floats, Ints

_STEPS = 60


class Examples(NamedTuple):
    bags: sparse.csr_matrix
    dense: Floats
    prior: Floats
    """Logits of shape (examples, classes)."""

    def select(self, rows: Ints) -> "Examples":
        return Examples(self.bags[rows], self.dense[rows], self.prior[rows])


class Regression(NamedTuple):
    columns: Ints
    """In order, those of the bags that have weights."""
    weights: Floats
    """A row for each of `columns`, and then for each dense feature."""

    @classmethod
    def fit(cls, examples: Examples, classes: Ints, penalty: float = 1.0) -> "Regression":
        """Every weight is drawn towards 0, also the intercept. So a few labels move the prior only a little."""
        columns, counts = np.unique(examples.bags.indices, return_counts=True)
        columns = columns[counts > (len(classes) > 1000)]  # among many, what is seen once adds only size
        bags, dense, prior = examples.bags[:, columns], examples.dense, examples.prior
        wanted = np.eye(prior.shape[1], dtype=np.float32)[classes]

        def loss(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(-1, prior.shape[1]).astype(np.float32)
            logs = special.log_softmax(prior + bags @ weights[: len(columns)] + dense @ weights[len(columns) :], axis=1)
            errors = np.exp(logs) - wanted
            gradient = np.r_[bags.T @ errors, dense.T @ errors].ravel() + penalty * flat
            return float(penalty * flat @ flat / 2 - (logs * wanted).sum(dtype=float)), gradient

        start = np.zeros((len(columns) + dense.shape[1]) * prior.shape[1])
        found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS, "maxcor": 5})
        return cls(columns, found.x.reshape(-1, prior.shape[1]).astype(np.float32))

    def logits(self, examples: Examples) -> Floats:
        of_bags, of_dense = np.split(self.weights, [len(self.columns)])
        return np.asarray(examples.prior + examples.bags[:, self.columns] @ of_bags + examples.dense @ of_dense)
