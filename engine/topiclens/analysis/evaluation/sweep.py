"""Predictions for a whole corpus at several steps of α, kept by sentence so that they stay small."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topiclens.analysis.changes import ChangeFinder
from topiclens.arrays import Bools, Floats, Ints, members, run_starts
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.models.base import Model
from topiclens.models.predictions import predicted_annotations
from topiclens.models.settings import LARGEST_SET, Decoder

_DECODED_AT_ONCE = 3_000_000  # words times steps
_MOST_WORDS = 300_000  # a model's own tables grow with the words, however few the steps


@dataclass(frozen=True, eq=False)
class Sweep:
    """The arrays have shape (steps, sentences)."""

    topics: Ints
    changes: Ints
    """Changes inside the sentence, without the boundary shifts."""
    shifts: Ints
    change_percent: Ints
    """The probability that the sentence holds a change, from 0 to 100."""
    is_calibrated: Bools
    """Whether `change_percent` says how often that is so. If not, it only ranks."""
    sets: Ints
    """Shape (steps, sentences, topics), as a `Decoding` has them. It is 0 wide for one topic a sentence."""

    @classmethod
    def empty(cls, steps: int, sentences: int, with_sets: bool = False) -> "Sweep":
        shape = steps, sentences
        changes, shifts, percents = np.zeros((3, *shape), np.uint8)
        sets = np.full((*shape, LARGEST_SET * with_sets), UNLABELLED, np.int16)
        return cls(np.zeros(shape, np.int16), changes, shifts, percents, np.zeros(shape, bool), sets)

    def at(self, step: int) -> "Predictions":
        sets = self.sets[step] if self.sets.size else None
        return Predictions(
            self.topics[step], self.changes[step], self.change_percent[step], self.is_calibrated[step], sets
        )

    def fill(self, model: Model, corpus: Corpus, documents: Ints, alphas: Sequence[float], decoder: Decoder) -> None:
        """Decode some documents of `corpus`, and put in their sentences."""
        words = np.diff(corpus.tokens.starts[corpus.starts])
        documents = documents[np.argsort(words[documents], kind="stable")]  # like lengths decode best together
        at_once = min(_DECODED_AT_ONCE // max(len(alphas), 1), _MOST_WORDS)
        pieces = run_starts(np.cumsum(words[documents]) // at_once)
        for piece in np.split(documents, pieces[1:-1]):
            part, sentences = corpus.select(piece), members(corpus.starts, piece)
            finder = ChangeFinder(part.tokens)
            for step, decoding in enumerate(model.decode(part, alphas, decoder)):
                found = finder.find(decoding.word_topics)
                self.topics[step, sentences] = decoding.sentence_topics
                if self.sets.size:
                    sets = decoding.sentence_topics[:, None] if decoding.sets is None else decoding.sets
                    self.sets[step, sentences, : sets.shape[1]] = sets
                self.change_percent[step, sentences] = percent(decoding.change_probability)
                self.is_calibrated[step, sentences] = decoding.is_change_calibrated
                for table, chosen in ((self.changes, ~found.is_shift), (self.shifts, found.is_shift)):
                    table[step, sentences] = np.bincount(found.sentences[chosen], minlength=len(sentences)).clip(0, 255)


@dataclass(frozen=True, eq=False)
class Predictions:
    """One step of a sweep."""

    topics: Ints
    """Each sentence's main topic. One that is predicted to have none has the topic that came nearest."""
    changes: Ints
    change_percent: Ints
    is_calibrated: Bools
    sets: Ints | None = None

    @cached_property
    def annotations(self) -> Annotations:
        """All the topics that are predicted for each sentence: one, several or none."""
        return predicted_annotations(self.topics, self.sets)

    def annotations_at(self, sentences: Ints) -> Annotations:
        return predicted_annotations(self.topics[sentences], None if self.sets is None else self.sets[sentences])


def percent(probabilities: Floats) -> Ints:
    return np.rint(100 * probabilities).clip(0, 100).astype(np.uint8)
