"""Which of two sources is better, from blind answers where they disagree. It holds whenever the reviewer stops."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Self

from topiclens.analysis.intervals import confidence_sequence
from topiclens.corpus.annotation import NO_SENTIMENT, Annotation


class Outcome(Enum):
    OURS = auto()
    THEIRS = auto()
    BOTH = auto()
    """Either could be right, or the reviewer cannot tell."""
    NEITHER = auto()
    """The answer is no nearer to one than to the other, as a third topic is."""


class Dispute(NamedTuple):
    """What two annotations differ in. It is the same whichever of them comes first."""

    topics: frozenset[int]
    """Those that only one gives."""
    sentiments: frozenset[int]
    """The topics to which they give different sentiments."""

    @classmethod
    def of(cls, ours: Annotation, theirs: Annotation) -> Self:
        first, second = dict(ours.pairs()), dict(theirs.pairs())
        shared = (topic for topic in first.keys() & second.keys() if NO_SENTIMENT not in (first[topic], second[topic]))
        differing = frozenset(topic for topic in shared if first[topic] != second[topic])
        return cls(frozenset(first.keys() ^ second.keys()), differing)


def outcome(ours: Annotation, theirs: Annotation, answer: Annotation | None) -> Outcome:
    """The side that the answer follows on more of the points in dispute."""
    if answer is None:
        return Outcome.BOTH
    dispute, said = Dispute.of(ours, theirs), dict(answer.pairs())

    def points(side: dict[int, int]) -> int:
        of_topics = sum((topic in side) == (topic in said) for topic in dispute.topics)
        return of_topics + sum(side[topic] == said.get(topic) for topic in dispute.sentiments)

    lead = points(dict(ours.pairs())) - points(dict(theirs.pairs()))
    return Outcome.OURS if lead > 0 else Outcome.THEIRS if lead else Outcome.NEITHER


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    def times(self, factor: float) -> "Interval":
        return Interval(self.estimate * factor, *sorted((self.low * factor, self.high * factor)))


@dataclass(frozen=True)
class Tally:
    """Of a random sample of the disagreements. Every answer counts in each share, also one that favours no side."""

    counts: Counter[Outcome]

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Self:
        return cls(Counter(outcomes))

    @property
    def answers(self) -> int:
        return self.counts.total()

    def share(self, which: Outcome) -> Interval:
        count = self.counts[which]
        return Interval(count / max(self.answers, 1), *confidence_sequence({1: count, 0: self.answers - count}))

    @cached_property
    def lead(self) -> Interval:
        """The share of the disagreements that we win, less the share that they win."""
        won, lost = self.counts[Outcome.OURS], self.counts[Outcome.THEIRS]
        low, high = confidence_sequence({1: won, 0: lost, 0.5: self.answers - won - lost})
        return Interval((won - lost) / max(self.answers, 1), 2 * low - 1, 2 * high - 1)

    @property
    def winner(self) -> Outcome | None:
        return Outcome.OURS if self.lead.low >= 0 else Outcome.THEIRS if self.lead.high <= 0 else None
