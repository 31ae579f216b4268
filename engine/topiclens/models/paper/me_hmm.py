"""ME+HMM (Ferner and Wegenkittl): a MaxEnt's weights as the emissions of an HMM over words."""

from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.corpus import Corpus
from topiclens.models.paper.maxent import MaxEnt
from topiclens.models.paper.word_hmm import WordHmm
from topiclens.models.settings import Weighting


def emissions_from_weights(weights: Floats, word_counts: Floats) -> Floats:
    """Equation 13, in logs: b[k, j] ∝ exp(λ[k, j]) · p[k], normalised over the words k.

    The intercept μ[j] is the same for every word, so it cancels.
    """
    scores = weights + np.log(word_counts)[:, None]
    scores -= scores.max(axis=0)
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=0)))


@dataclass(kw_only=True)
class MeHmm(WordHmm):
    """The paper's model.

    Args:
        alpha: The pseudo-count added to transitions and the start. Larger values change topic more readily.
        decoder: "posterior" or "viterbi".
        features: What the MaxEnt sees: "tfidf", "counts" or "presence".
        min_df: Words in fewer training sentences than this count as unseen.
    """

    name = "me-hmm"

    features: Weighting = "tfidf"
    min_df: int = 1

    def _log_emissions(self, corpus: Corpus, classes: Ints) -> Floats:
        maxent = MaxEnt(features=self.features, min_df=self.min_df).fit_topics(corpus)
        self.vocabulary_, self.weights_ = maxent.vocabulary_, maxent._word_weights()
        return emissions_from_weights(self.weights_, maxent.word_counts_)

    def _word_weights(self) -> Floats:
        return self.weights_
