"""Linear discriminant analysis of embeddings, with the covariance shrunk towards a sphere."""

import numpy as np

from topiclens.arrays import Floats, Ints

_SHRINKAGE_EXAMPLES = 2000  # examples at which the sphere and the measured covariance count the same
_MOST_EXAMPLES = 20_000  # for the covariance; the means take all
_AT_ONCE = 20_000


def fit_lda(vectors: Floats, rows: Ints, classes: Ints, n_classes: int) -> Floats:
    """Shape (dimensions + 1, classes), the last row being the intercepts. `classes` are those of `vectors[rows]`.

    Its scores are log P(vector | class) but for a constant, with no prior. A class without an example scores as
    the average one does.
    """
    sums, counts = np.zeros((n_classes, vectors.shape[1])), np.bincount(classes, minlength=n_classes)
    for start in range(0, len(rows), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        sums += np.eye(n_classes, dtype=np.float32)[classes[part]].T @ vectors[rows[part]].astype(np.float32)
    centre = sums.sum(axis=0) / len(rows)
    # Each class has one more example at the centre, or one with few would lie far from everything.
    means = (sums + centre) / (counts[:, None] + 1)
    some = slice(None, None, 1 + len(rows) // _MOST_EXAMPLES)
    residuals = vectors[rows[some]].astype(np.float32) - means.astype(np.float32)[classes[some]]
    covariance = residuals.T @ residuals / len(residuals)
    shrinkage = _SHRINKAGE_EXAMPLES / (_SHRINKAGE_EXAMPLES + len(rows))
    sphere = max(float(covariance.trace()), 1e-6) / len(covariance) * np.eye(len(covariance))
    weights = np.linalg.solve((1 - shrinkage) * covariance + shrinkage * sphere, (means - centre).T)
    return np.vstack([weights, -((means + centre) * weights.T).sum(axis=1) / 2]).astype(np.float32)


def linear_scores(vectors: Floats, weights: Floats) -> Floats:
    """Shape (vectors, classes). Vectors in half precision are widened a few at a time."""
    parts = np.array_split(vectors, 1 + len(vectors) // _AT_ONCE)
    return np.vstack([part.astype(np.float32) @ weights[:-1] + weights[-1] for part in parts])
