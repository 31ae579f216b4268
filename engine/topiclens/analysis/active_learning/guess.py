"""What the default model makes of a corpus that has few labels, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from topiclens.analysis.sentence_predictions import SentencePrediction, decode_sentences
from topiclens.arrays import Floats, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.models.predictions import predicted_annotations
from topiclens.models.settings import PAPER_ALPHA

if TYPE_CHECKING:
    from topiclens.models.plus.model import MeHmmPlus


class TopicDescriptions(NamedTuple):
    """What a model is told, besides the labels."""

    descriptions: tuple[tuple[str, str], ...]
    """The name and the description of each topic that it may choose."""
    encoder: str | None = None

    def fit(self, corpus: Corpus) -> "MeHmmPlus":
        from topiclens.models.plus.model import MeHmmPlus

        return MeHmmPlus(encoder=self.encoder, descriptions=dict(self.descriptions)).fit_topics(corpus)


@dataclass(frozen=True, eq=False)
class Guess:
    settings: TopicDescriptions
    corpus: Corpus
    """Under the labels that it learned from."""
    model: "MeHmmPlus"
    topics: Ints
    """The main ones. A sentence that is guessed to have none has the topic that came nearest."""
    probabilities: Floats
    """Shape (sentences, topics)."""
    probability: Floats
    """That the guess for each sentence is right, in all its topics."""
    sets: Ints | None
    _predictions: dict[int, list[SentencePrediction]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, corpus: Corpus, settings: TopicDescriptions) -> "Guess":
        model = settings.fit(corpus)
        return cls(settings, corpus, model, *model.predict_sentences(corpus))

    @property
    def confidence(self) -> Ints:
        return as_confidence(self.probability)

    @cached_property
    def annotations(self) -> Annotations:
        return predicted_annotations(self.topics, self.sets)

    def decode(self, documents: Sequence[int]) -> None:
        """Decode these for `predictions`, which is quicker for several at once."""
        if new := sorted(set(documents) - self._predictions.keys()):
            chosen = self.corpus.select(new)
            found = decode_sentences(self.model, chosen, [PAPER_ALPHA], "posterior")
            self._predictions.update(
                {one: found[chosen.starts[at] : chosen.starts[at + 1]] for at, one in enumerate(new)}
            )

    def predictions(self, document: int) -> list[SentencePrediction]:
        self.decode([document])
        return self._predictions[document]


def as_confidence(probability: Floats) -> Ints:
    """In whole percent, rounded down."""
    return np.asarray(100 * probability.astype(float).round(4) + 1e-9, np.int64)
