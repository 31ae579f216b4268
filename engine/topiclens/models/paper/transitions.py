"""Word-to-word transitions and the start, counted from sentence labels (section 4.2)."""

import numpy as np

from topiclens.arrays import Floats, Ints, owners
from topiclens.corpus import UNLABELLED


def labelled_pairs(classes: Ints, document_starts: Ints, longest_gap: int) -> tuple[Ints, Ints]:
    """Each labelled sentence and its document's next, with at most `longest_gap` unlabelled ones between them."""
    labelled = np.flatnonzero(classes != UNLABELLED)
    is_near = (np.diff(labelled) <= longest_gap + 1) & (np.diff(owners(document_starts)[labelled]) == 0)
    return labelled[:-1][is_near], labelled[1:][is_near]


def count_sentence_transitions(classes: Ints, document_starts: Ints, n_classes: int, longest_gap: int = 0) -> Floats:
    """How often a sentence of class `j` follows one of class `i`. A pair that lies `d` sentences apart counts 1 / d."""
    first, second = labelled_pairs(classes, document_starts, longest_gap)
    pairs = classes[first].astype(np.int64) * n_classes + classes[second]
    return np.bincount(pairs, 1 / (second - first), n_classes**2).reshape(n_classes, n_classes).astype(float)


def count_transitions(classes: Ints, sentence_lengths: Ints, document_starts: Ints, n_classes: int) -> Floats:
    """How often a word of class `j` follows one of class `i`, when each word has its sentence's class."""
    labelled = classes != UNLABELLED
    inside = np.bincount(classes[labelled], sentence_lengths[labelled] - 1, n_classes)
    return count_sentence_transitions(classes, document_starts, n_classes) + np.diag(inside)


def count_starts(classes: Ints, document_starts: Ints, n_classes: int) -> Floats:
    """How many documents open with each class."""
    first = classes[document_starts[:-1]]
    return np.bincount(first[first != UNLABELLED], minlength=n_classes).astype(float)


def smooth(counts: Floats, alpha: float) -> Floats:
    """Equation 14: (a_ij + α) / Σ_j (a_ij + α)."""
    return np.asarray((counts + alpha) / (counts + alpha).sum(axis=-1, keepdims=True))
