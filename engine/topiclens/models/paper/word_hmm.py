"""An HMM with a state for each topic and a step for each word. Subclasses supply the emissions."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.models.base import SequenceModel
from topiclens.models.features import word_ids
from topiclens.models.numerics.decoding import (
    Chains,
    Sequences,
    posterior,
    relative_emissions,
    state_probabilities,
    viterbi,
)
from topiclens.models.paper.transitions import count_starts, count_transitions, smooth
from topiclens.models.predictions import Decoding, most_frequent_topics
from topiclens.models.settings import Decoder


@dataclass(kw_only=True)
class WordHmm(SequenceModel):
    @abstractmethod
    def _log_emissions(self, corpus: Corpus, classes: Ints) -> Floats:
        """Learn `vocabulary_`, and return log P(word | class) of shape (vocabulary, classes)."""

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        n_classes = len(self.classes_)
        unseen = np.zeros((1, n_classes))  # equally likely under every topic
        self.emissions_ = relative_emissions(np.vstack([self._log_emissions(corpus, classes), unseen]))
        self.transition_counts_ = count_transitions(classes, corpus.tokens.lengths, corpus.starts, n_classes)
        self.start_counts_ = count_starts(classes, corpus.starts, n_classes)

    def _transitions(self, alpha: float) -> Floats:
        return smooth(self.transition_counts_, alpha)

    def _chains(self, alphas: Sequence[float]) -> Chains:
        starts = np.array([smooth(self.start_counts_, alpha) for alpha in alphas])
        return Chains(starts, np.array([self._transitions(alpha) for alpha in alphas]), self.emissions_)

    def _sequences(self, corpus: Corpus) -> Sequences:
        tokens = corpus.tokens
        return Sequences(word_ids(tokens, self.vocabulary_), tokens.starts[corpus.starts], tokens.starts)

    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        chains, sequences = self._chains(alphas), self._sequences(corpus)
        paths, change_probabilities = posterior(chains, sequences)
        if decoder == "viterbi":
            paths = viterbi(chains, sequences)
        return [
            Decoding(path, most_frequent_topics(path, corpus.tokens.starts), change)
            for path, change in zip(paths, change_probabilities, strict=True)
        ]

    def held_out_choices(
        self, training: Corpus, held_out: Corpus, decoders: Sequence[Decoder]
    ) -> list[tuple[Annotations, Ints]]:
        fitted = replace(self).fit_topics(training)
        fitted._require_ready(self.alpha)
        given = fitted._chains([self.alpha]), fitted._sequences(held_out)
        paths = (viterbi(*given) if decoder == "viterbi" else posterior(*given).paths for decoder in decoders)
        return [fitted._choices(most_frequent_topics(path, held_out.tokens.starts)) for [path] in paths]

    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        return state_probabilities(self._chains([alpha]), self._sequences(corpus))
