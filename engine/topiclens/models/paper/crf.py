"""The paper's linear-chain CRF over words (section 5.4). CRFsuite trains it; the HMM kernels decode it."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from topiclens.arrays import Floats, Ints, run_starts
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.errors import TopicLensError
from topiclens.models.base import Model
from topiclens.models.features import learn_vocabulary, word_ids
from topiclens.models.numerics.decoding import (
    Chains,
    Sequences,
    posterior,
    relative_emissions,
    state_probabilities,
    viterbi,
)
from topiclens.models.predictions import Decoding, most_frequent_topics
from topiclens.models.registry import how_to_install
from topiclens.models.settings import Decoder

# CRFsuite holds the GIL, so two folds at once would take no less time and twice the memory.
_training = threading.Lock()


@dataclass(kw_only=True)
class Crf(Model):
    """A word's features are itself and the word before, or the beginning of the document. Viterbi decodes.

    It offers no `transitions`. Its weights mean nothing apart from the words': a change that training never saw
    keeps weight 0, above most of those that it did see.

    Args:
        c2: The coefficient of L2 regularisation.
        iterations: The most steps of L-BFGS.
        min_df: Words in fewer training sentences than this count as unseen.
    """

    name = "crf"

    c2: float = 100
    iterations: int = 100
    min_df: int = 1

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        if message := how_to_install("crf"):
            raise TopicLensError(message)
        self.vocabulary_, _ = learn_vocabulary(corpus.tokens, np.flatnonzero(classes != UNLABELLED), self.min_df)
        n_classes = len(self.classes_)
        # For the word itself and for the one before: the vocabulary, an unseen word, and the beginning.
        self.weights_ = np.zeros((2, len(self.vocabulary_) + 2, n_classes), np.float32)
        self.transition_weights_ = np.zeros((n_classes, n_classes))
        with _training:
            trained = self._train(corpus, classes)
            for (feature, label), weight in trained.state_features_.items():
                self.weights_["wp".index(feature[0]), int(feature[1:]), int(label)] = weight
            for (before, after), weight in trained.transition_features_.items():
                self.transition_weights_[int(before), int(after)] = weight

    def _train(self, corpus: Corpus, classes: Ints) -> Any:
        from sklearn_crfsuite import CRF

        words, previous = self._words(corpus)
        labels, unseen = np.repeat(classes, corpus.tokens.lengths), len(self.vocabulary_)
        # As in the HMMs, an unlabelled sentence breaks the chain.
        cuts = run_starts((labels != UNLABELLED).view(np.int8), corpus.tokens.starts[corpus.starts]).tolist()
        chains = [slice(start, stop) for start, stop in pairwise(cuts) if labels[start] != UNLABELLED]

        def features() -> Iterator[list[list[str]]]:
            # By number: the weights come back through a text dump, which not every word would survive.
            for chain in chains:
                pairs = zip(words[chain].tolist(), previous[chain].tolist(), strict=True)
                yield [[f"w{word}"] * (word != unseen) + [f"p{before}"] * (before != unseen) for word, before in pairs]

        trainer = CRF(algorithm="lbfgs", c2=self.c2, max_iterations=self.iterations)
        return trainer.fit(features(), (list(map(str, labels[chain].tolist())) for chain in chains))

    def _words(self, corpus: Corpus) -> tuple[Ints, Ints]:
        """Each word and the one before it, as rows of `weights_`."""
        words = word_ids(corpus.tokens, self.vocabulary_)
        previous = np.roll(words, 1)
        previous[corpus.tokens.starts[corpus.starts[:-1]]] = len(self.vocabulary_) + 1
        return words, previous

    def _as_hmm(self, corpus: Corpus) -> tuple[Chains, Sequences]:
        """Equation 3 is a product like an HMM's, in which each pair of words is one symbol.

        Its factors do not sum to 1, which the kernels do not need: they rescale at each step.
        """
        (words, previous), size = self._words(corpus), self.weights_.shape[1]
        pairs, symbols = np.unique(previous.astype(np.int64) * size + words, return_inverse=True)
        emissions = relative_emissions(self.weights_[0, pairs % size] + self.weights_[1, pairs // size])
        transitions = np.exp(self.transition_weights_ - self.transition_weights_.max())
        chains = Chains(np.ones((1, len(transitions))), transitions[None], emissions)
        return chains, Sequences(symbols, corpus.tokens.starts[corpus.starts], corpus.tokens.starts)

    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        problem = self._as_hmm(corpus)
        [path], [changes] = viterbi(*problem), posterior(*problem).change_probabilities
        return [Decoding(path, most_frequent_topics(path, corpus.tokens.starts), changes)] * len(alphas)

    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        return state_probabilities(*self._as_hmm(corpus))

    def _word_weights(self) -> Floats:
        """A word's weights for its own topic, without those for the topic of the word after it."""
        return np.asarray(self.weights_[0, :-2])
