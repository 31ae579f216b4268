"""Ridge regression on embeddings with a Gaussian kernel, by Nyström's method.

scikit-learn's `Nystroem` keeps training vectors as its landmarks. Each one here is the mean of several, so that a saved
model holds no sentence's own vector.
"""

import numpy as np
from scipy import linalg

from topiclens.arrays import Floats, Ints

_MOST_LANDMARKS, _NEIGHBOURS = 1200, 5
_SHARPNESS, _PENALTY, _JITTER = 2.0, 0.4, 1e-3
_AT_ONCE = 4000


class KernelRidge:
    """The examples' features, made once for all folds."""

    def __init__(self, vectors: Floats) -> None:
        self.landmarks = _landmarks(vectors)
        gram = _kernel(self.landmarks, self.landmarks) + _JITTER * np.eye(len(self.landmarks), dtype=np.float32)
        self._root = linalg.cholesky(gram, lower=True)
        self._features = linalg.solve_triangular(self._root, _kernel(vectors, self.landmarks).T, lower=True).T
        self._moments = self._features.T @ self._features + _PENALTY * np.eye(len(gram), dtype=np.float32)

    def fit(self, train: Ints, targets: Floats) -> Floats:
        """Weights of shape (landmarks, targets), from the examples `train`."""
        left_out = np.delete(self._features, train, axis=0)
        system = linalg.cho_factor(self._moments - left_out.T @ left_out)
        weights = linalg.cho_solve(system, self._features[train].T @ targets)
        return np.asarray(linalg.solve_triangular(self._root.T, weights), np.float32)


def kernel_scores(vectors: Floats, landmarks: Floats, weights: Floats) -> Floats:
    parts = np.array_split(vectors, 1 + len(vectors) // _AT_ONCE)
    return np.vstack([_kernel(part, landmarks) @ weights for part in parts])


def _kernel(vectors: Floats, landmarks: Floats) -> Floats:
    """Both have length 1, so their squared distance is 2 − 2 · their product."""
    return np.asarray(np.exp(_SHARPNESS * (vectors.astype(np.float32) @ landmarks.T - 1)))


def _landmarks(vectors: Floats) -> Floats:
    random, wide = np.random.default_rng(0), vectors.astype(np.float32)
    wide = wide[list({row.tobytes(): at for at, row in enumerate(vectors)}.values())]  # copies count once
    seeds = wide[random.permutation(len(wide))[: min(_MOST_LANDMARKS, len(wide) // 2 + 1)]]
    count = min(_NEIGHBOURS, len(wide))
    sums = wide[np.argpartition(-(seeds @ wide.T), count - 1, axis=1)[:, :count]].sum(axis=1)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6))
