"""The paper's standard HMM (section 5.2)."""

from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.models.features import class_totals, learn_vocabulary
from topiclens.models.paper.transitions import smooth
from topiclens.models.paper.word_hmm import WordHmm
from topiclens.models.settings import PAPER_ALPHA


@dataclass(kw_only=True)
class Hmm(WordHmm):
    """Emissions are each topic's relative word frequencies, under the paper's pseudo-count whatever `alpha` is."""

    name = "hmm"

    min_df: int = 1

    def _log_emissions(self, corpus: Corpus, classes: Ints) -> Floats:
        rows = np.flatnonzero(classes != UNLABELLED)
        self.vocabulary_, counts = learn_vocabulary(corpus.tokens, rows, self.min_df)
        return np.log(smooth(class_totals(counts, classes[rows], len(self.classes_)), PAPER_ALPHA)).T

    def _word_weights(self) -> Floats:
        """A word's log emission probability, above its mean over the topics."""
        log_emissions = np.log(self.emissions_[:-1])
        return np.asarray(log_emissions - log_emissions.mean(axis=1, keepdims=True))
