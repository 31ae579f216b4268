"""What a model makes of a corpus, as arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints, offsets, run_starts
from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import NO_SENTIMENT, Annotations


@dataclass(frozen=True)
class Decoding:
    """What a model makes of a corpus. Topics are indices into the training corpus's topics."""

    word_topics: Ints
    sentence_topics: Ints
    change_probability: Floats
    """For each sentence, the probability that its words are not all of one topic. See `is_change_calibrated`."""
    probability: Floats | None = None
    """For each sentence, how often a label that is given this figure is right. None if that is not known.

    Of a set, it is the probability that no topic is wrong and none is missing.
    """
    is_change_calibrated: bool = False
    """If not, `change_probability` only ranks the sentences, and must not be shown as a percentage."""
    sets: Ints | None = None
    """Shape (sentences, `LARGEST_SET`): all of each sentence's topics, the main one first, and then `UNLABELLED`.

    None if the model predicts one topic a sentence. Where a set is empty, `sentence_topics` and `word_topics` have
    the topic that came nearest.
    """

    @property
    def annotations(self) -> Annotations:
        return predicted_annotations(self.sentence_topics, self.sets)


class SentenceGuesses(NamedTuple):
    """As a `Decoding`, without the words."""

    topics: Ints
    probabilities: Floats
    """Shape (sentences, topics)."""
    probability: Floats
    """That what is predicted for the sentence is right."""
    sets: Ints | None = None


def predicted_annotations(topics: Ints, sets: Ints | None) -> Annotations:
    """From what a `Decoding` holds. Every sentence has an answer, which may be that it has no topic."""
    if sets is None:
        return Annotations.of_labels(topics)
    is_there = sets != UNLABELLED
    found = sets[is_there].astype(np.int16)
    sentiments = np.full(len(found), NO_SENTIMENT, np.int8)
    return Annotations(np.ones(len(sets), bool), offsets(is_there.sum(axis=1)), found, sentiments)


def without_repeats(sets: Ints) -> Ints:
    """Sets whose topics have been given other numbers, with only the first of any that now come twice."""
    repeats = np.tril(sets[..., :, None] == sets[..., None, :], -1).any(axis=-1)
    kept = np.where(repeats, UNLABELLED, sets)
    return np.take_along_axis(kept, np.argsort(kept == UNLABELLED, axis=-1, kind="stable"), axis=-1)


def most_frequent_topics(word_topics: Ints, sentence_starts: Ints) -> Ints:
    """Each sentence gets the most frequent topic of its words (section 5); a tie goes to the lower index."""
    runs = run_starts(word_topics, sentence_starts)
    sentence_of_run = np.searchsorted(sentence_starts, runs[:-1], side="right") - 1
    votes = np.zeros((len(sentence_starts) - 1, word_topics.max(initial=0) + 1), dtype=np.int32)
    np.add.at(votes, (sentence_of_run, word_topics[runs[:-1]]), np.diff(runs).astype(np.int32))
    return np.asarray(votes.argmax(axis=1))
