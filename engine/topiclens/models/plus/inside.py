"""The score of each class for each clause, given what the chain over sentences found.

The terms for words and for neighbours sum to zero over a sentence. So they say only *where* a topic lies: among
the paths that keep one topic throughout, the sentence's own probabilities decide.
"""

import numpy as np

from topiclens.arrays import Floats, Ints, owners
from topiclens.models.plus.clauses import Clauses
from topiclens.models.transitions import smooth

_WORDS, _SENTENCE, _NEIGHBOURS = 2.7, 2.0, 0.7
_LEAST_PROBABILITY = 1e-4  # however sure the sentence's topic is, a telling clause can still leave it


def word_shares(clauses: Clauses) -> Floats:
    """Shape (clauses, 1): each clause's share of the words of its sentence."""
    sentence_lengths = np.diff(clauses.starts[clauses.sentence_starts])
    return np.asarray(np.diff(clauses.starts) / sentence_lengths[owners(clauses.sentence_starts)])[:, None]


def neighbour_scores(probabilities: Floats, document_starts: Ints, successions: Floats, clauses: Clauses) -> Floats:
    """A first clause tends to carry on from the sentence before, and a last clause to lead into the next."""
    before = np.log(np.roll(probabilities, 1, axis=0) @ smooth(successions, 0))
    after = np.log(np.roll(probabilities, -1, axis=0) @ smooth(successions.T, 0))
    before[document_starts[:-1]] = after[document_starts[1:] - 1] = 0
    scores = np.zeros((len(clauses.links), len(successions)))
    scores[clauses.sentence_starts[:-1]] += before
    scores[clauses.sentence_starts[1:] - 1] += after
    return scores


def clause_scores(word_scores: Floats, neighbours: Floats, probabilities: Floats, clauses: Clauses) -> Floats:
    """e[c] + share[c] · (log P(sentence) − Σ e), where e is a clause's own evidence and the sum is its sentence's."""
    evidence = _WORDS * word_scores + _NEIGHBOURS * neighbours
    spread = _SENTENCE * np.log(probabilities + _LEAST_PROBABILITY)
    spread -= np.add.reduceat(evidence, clauses.sentence_starts[:-1])
    return np.asarray(evidence + word_shares(clauses) * spread[owners(clauses.sentence_starts)])
