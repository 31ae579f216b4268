"""What the audit makes of each sentence. It is apart from the audit so that Review can read it without scipy."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus.annotation import UNLABELLED, Annotation
from topiclens.errors import TopicLensError


class Kind(IntEnum):
    """Of an error. Where a sentence has one topic, that can only be wrong."""

    NONE = 0  # nothing was judged
    WRONG = 1  # another topic belongs in its place
    EXTRA = 2
    MISSING = 3

    @classmethod
    def named(cls, name: str) -> "Kind":
        if (found := KINDS.get(name.strip().casefold())) is None:
            kinds = ", ".join([*KINDS, "sentiment"])  # which has an audit of its own
            raise TopicLensError(f"There is no kind of error called {name!r}. The kinds are {kinds}.")
        return found


KINDS = {kind.name.lower(): kind for kind in Kind if kind}


class Reason(IntEnum):
    """Why a gold label is doubted. The values are stored, so they never change."""

    NONE = 0  # unlabelled, or the models agree with it
    WORDS = 1  # it reads like another topic
    SLIP = 2  # it interrupts a passage of the suggested topic
    BOUNDARY = 3  # it seems to belong to the passage next to it
    PASSAGE = 4  # its whole passage reads like another topic
    HABIT = 5  # so does this, and it stands in the doubtful one of its label's two places
    TOO_RARE = 6
    CONTEXT = 7  # not its text, but its place and the labels around it point to the suggested topic
    VOTES = 8  # not its text, but annotators' votes do
    EXTRA = 9  # nothing in it speaks of one of its topics
    MISSING = 10  # it speaks of a topic that it lacks


@dataclass(frozen=True, eq=False)
class Suspicion:
    """What the audit makes of each sentence. Every field is a flat array with one entry a sentence.

    A doubt is one edit: `suggested` takes the place of `label`. Where a corpus allows several topics, each sentence has
    its likeliest edit, doubted or not. `suggested` is `UNLABELLED` for an extra topic, and `label` for a missing one.

    Attributes:
        score: Higher is more suspect. -inf when unlabelled.
        suggested: The likeliest other topic where the gold label is doubted, and elsewhere the gold label.
        reason: A `Reason`.
        too_rare: The gold topic is too rare to judge. Such sentences score below all other labelled ones.
        label: The gold topic that was judged, so that the queue holds still while labels are edited.
        probability: Roughly the chance that the label is wrong. 0 when unlabelled or too rare to judge.
        dissent: How many imported annotators chose `suggested` over the label.
        kind_score: As `score`, for the edit's kind of error alone.
    """

    score: Floats
    suggested: Ints
    reason: Ints
    too_rare: Bools
    label: Ints
    probability: Floats
    dissent: Ints
    kind_score: Floats | None = None

    @property
    def suspect(self) -> Bools:
        """Whether the audit doubts the label, and offers an edit."""
        is_judged = (self.label != UNLABELLED) | (self.reason == Reason.MISSING)
        suspect: Bools = (self.reason != Reason.NONE) & ~self.too_rare & is_judged
        return suspect

    @cached_property
    def kind(self) -> Ints:
        """A `Kind`."""
        cases = [self.score == -np.inf, self.label == UNLABELLED, self.suggested == UNLABELLED]
        return np.select(cases, [Kind.NONE, Kind.MISSING, Kind.EXTRA], Kind.WRONG).astype(np.int8)

    @property
    def topic(self) -> Ints:
        """The one that is doubted: wrong, extra or missing."""
        return np.where(self.kind == Kind.MISSING, self.suggested, self.label)

    def mended(self, sentence: int, annotation: Annotation | None) -> Annotation | None:
        """With the sentence's edit made. It stays as it is if it lacks `label`, or has `suggested` already."""
        doubted, suggested = int(self.label[sentence]), int(self.suggested[sentence])
        if annotation is None or suggested in annotation.topics or doubted not in (*annotation.topics, UNLABELLED):
            return annotation
        topics = (suggested if topic == doubted else topic for topic in (*annotation.topics, UNLABELLED))
        return annotation.with_topics(topic for topic in topics if topic != UNLABELLED)
