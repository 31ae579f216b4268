"""Topics from the runs of letters in a sentence's words. With few labels, they find what whole words miss."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from topiclens.arrays import Bools, Floats, Ints
from topiclens.models.features import inverse_frequency

MOST_EXAMPLES = 2500
"""With more labels the CRF's own words and stems are enough, and this fit would be slow."""

_SIZES = (3, 4, 5)
_PENALTY = 2.0
_BALANCE = 0.5  # an example weighs as its class's size to the minus this power
_HINT_WEIGHT = 3.0
_INTERCEPT = 0.1
_LONGEST_WORD = 40


class Letters(NamedTuple):
    columns: dict[str, int]
    idf: Floats

    @classmethod
    def learn(cls, bags: sparse.csr_matrix, words: Sequence[str]) -> "Letters":
        """From the sentences' `bags` of `words`."""
        runs = dict.fromkeys(run for word in words for run in _runs(word))
        columns = {run: column for column, run in enumerate(runs)}
        return cls(columns, inverse_frequency(bags @ cls(columns, np.ones(len(columns), np.float32)).of_words(words)))

    def of_words(self, words: Sequence[str]) -> sparse.csr_matrix:
        """Shape (words, runs): the idf of each known run in each word."""
        found = [[self.columns[run] for run in _runs(word) if run in self.columns] for word in words]
        ids = np.fromiter((column for one in found for column in one), np.int32)
        starts = np.cumsum([0, *map(len, found)])
        return sparse.csr_matrix((self.idf[ids], ids, starts), (len(words), len(self.columns)))


def inverse_norms(bags: sparse.csr_matrix, of_words: sparse.csr_matrix) -> Floats:
    """One over the length of each bag, as if its words shared no run."""
    squares = bags @ np.asarray(of_words.power(2).sum(axis=1)).ravel()
    return np.asarray(1 / np.sqrt(np.maximum(squares, 1)), np.float32)


def fit_duals(products: Floats, classes: Ints, is_hint: Bools, n_classes: int) -> Floats:
    """Ridge regression on each class against the rest, given the examples' inner `products`.

    Returns shape (examples, classes). A sentence's scores are its products with the examples, times that.
    """
    weights = np.bincount(classes)[classes] ** -_BALANCE
    weights = np.where(is_hint, _HINT_WEIGHT, weights / weights.mean())
    system = products + _INTERCEPT + np.diag(_PENALTY / weights)
    return np.asarray(linalg.solve(system, np.eye(n_classes)[classes] - 1 / n_classes, assume_a="pos"), np.float32)


def _runs(word: str) -> Iterator[str]:
    padded = f" {word[:_LONGEST_WORD]} "
    return iter(dict.fromkeys(padded[at : at + size] for size in _SIZES for at in range(len(padded) - size + 1)))
