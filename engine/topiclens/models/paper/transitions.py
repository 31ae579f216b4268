"""Word-to-word transitions and the start, counted from sentence labels (section 4.2)."""

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.corpus import UNLABELLED


def count_successions(classes: Ints, document_starts: Ints, n_classes: int) -> Floats:
    """How often a sentence of class `j` follows one of class `i` in a document. Unlabelled ones break the chain."""
    follows = (classes[:-1] != UNLABELLED) & (classes[1:] != UNLABELLED)
    follows[document_starts[1:-1] - 1] = False
    pairs = classes[:-1][follows].astype(np.int64) * n_classes + classes[1:][follows]
    return np.bincount(pairs, minlength=n_classes**2).reshape(n_classes, n_classes).astype(float)


def count_transitions(classes: Ints, sentence_lengths: Ints, document_starts: Ints, n_classes: int) -> Floats:
    """How often a word of class `j` follows one of class `i`, when each word has its sentence's class."""
    labelled = classes != UNLABELLED
    inside = np.bincount(classes[labelled], sentence_lengths[labelled] - 1, n_classes)
    return count_successions(classes, document_starts, n_classes) + np.diag(inside)


def count_starts(classes: Ints, document_starts: Ints, n_classes: int) -> Floats:
    """How many documents open with each class."""
    first = classes[document_starts[:-1]]
    return np.bincount(first[first != UNLABELLED], minlength=n_classes).astype(float)


def smooth(counts: Floats, alpha: float) -> Floats:
    """Equation 14: (a_ij + α) / Σ_j (a_ij + α)."""
    return np.asarray((counts + alpha) / (counts + alpha).sum(axis=-1, keepdims=True))
