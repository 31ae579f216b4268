"""Scorecards: how each annotator's labels compare with the others', with reviewed labels and with blind answers."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.analysis.evaluation.metrics import confusion_matrix
from topiclens.analysis.quality.agreement import Ratings, cohens_kappa
from topiclens.analysis.quality.error_rate import Estimate, estimate, estimate_sentiment
from topiclens.arrays import Bools, Ints
from topiclens.corpus.annotation import UNLABELLED, Annotations
from topiclens.corpus.comparison import topic_sets


class Agreement(NamedTuple):
    sentences: int
    share: float
    kappa: float | None
    differing: int
    """The sentences on which they do not all agree."""


class Scorecard(NamedTuple):
    """A part is None where there is no sentence to compare on."""

    name: str
    labels: int
    others: Agreement | None
    """Over every pair of one of their labels and another annotator's label for the same sentence."""
    reviewed: Agreement | None
    blind: Estimate | None


class SentimentCard(NamedTuple):
    """Over the topics to which both sides gave a sentiment."""

    others: Agreement | None
    """Its `sentences` are topics of sentences."""
    blind: Estimate | None


class Ground(IntEnum):
    """Who would give a sentence another topic, the weightiest first."""

    REVIEWER = 0
    OTHERS = 1


class Example(NamedTuple):
    sentence: int
    given: int
    instead: int
    """A topic that only they gave, and one that only the other side gave. `UNLABELLED` where there is none."""
    ground: Ground
    backers: int
    """The other annotators who gave it `instead`."""
    others: int
    """All the other annotators who labelled it."""
    sets: tuple[frozenset[int], frozenset[int]]
    """All their topics, and all the other side's."""


class Mixup(NamedTuple):
    given: int
    instead: int
    counts: list[int]
    """Of examples, by `Ground`."""


class _Sets(NamedTuple):
    """As `topic_sets` numbers them."""

    given: Ints
    reviewed: Ints
    topics: list[frozenset[int]]


@dataclass(frozen=True, eq=False)
class Annotators:
    """`reviewed` and `answers`, the blind sample's, cover the corpus. Votes are counted by sets of topics."""

    ratings: Ratings
    reviewed: Annotations
    answers: Annotations

    @cached_property
    def scorecards(self) -> dict[str, Scorecard]:
        return {name: self._scorecard(name) for name in self.ratings.names}

    def sentiment_card(self, name: str) -> SentimentCard | None:
        """None if they gave no sentiment."""
        rated = self.ratings.of_sentiment
        if not (rated.raters == rated.names.index(name)).any():
            return None
        nobody, own = Annotations.at({}, int(rated.sentences.max()) + 1), self._rows(name)
        answers = self.answers.select(self.ratings.sentences[own])
        others = Annotators(rated, nobody, nobody)._scorecard(name).others
        return SentimentCard(others, estimate_sentiment(self.ratings.annotations.select(own), answers))

    def examples(self, name: str) -> list[Example]:
        """Their labels that are settled against them, by `Ground` and then the clearest first.

        A reviewer's word is final, also where it bears them out. Without one, more than half of all who labelled the
        sentence must agree on another topic. Blind answers have no say: a sample whose errors were sent back to be
        mended would flatter the next delivery.
        """
        sentences, given = self._work(name)
        votes = self._others_votes(sentences, given)
        others, favourite = _flat(votes.sum(axis=1)), _flat(votes.argmax(axis=1))
        has_majority = 2 * _flat(votes.max(axis=1).toarray()) > others + 1
        reviewed = self._sets.reviewed[sentences]
        applies = [reviewed != UNLABELLED, has_majority & (favourite != given)]
        instead = np.select(applies, [reviewed, favourite], given)
        grounds = np.select(applies, [ground.value for ground in Ground])
        backers = _flat(votes[np.arange(len(given)), instead])
        order = np.lexsort((sentences, -backers, grounds))
        rows = np.column_stack((sentences, given, instead, grounds, backers, others))
        return self._examples(rows[order[(instead != given)[order]]])

    def sentences_of(self, name: str) -> Ints:
        """Those that they labelled, in reading order."""
        return np.sort(self._work(name)[0])

    def dissent(self, name: str) -> list[Example]:
        """Their labels that another annotator differs from, those with most backers of one other topic first."""
        sentences, given = self._work(name)
        votes = self._others_votes(sentences, given)
        against = votes - votes.multiply(self._one_hot(given))
        backers, grounds = _flat(against.max(axis=1).toarray()), np.full(len(given), Ground.OTHERS)
        columns = sentences, given, _flat(against.argmax(axis=1)), grounds, backers, _flat(votes.sum(axis=1))
        order = np.lexsort((sentences, -backers))
        return self._examples(np.column_stack(columns)[order[backers[order] > 0]])

    def _scorecard(self, name: str) -> Scorecard:
        sentences, given = self._work(name)
        votes, own = self._others_votes(sentences, given), self._one_hot(given)
        others, backers = _flat(votes.sum(axis=1)), _flat(votes.multiply(own).sum(axis=1))
        reviewed, answers = self._sets.reviewed[sentences], self.answers.select(sentences)
        is_reviewed, annotations = reviewed != UNLABELLED, self.ratings.annotations.select(self._rows(name))
        with_others = (own.T @ votes).toarray()
        with_reviewed = confusion_matrix(given[is_reviewed], reviewed[is_reviewed], len(self._sets.topics))
        return Scorecard(
            name,
            len(given),
            _agreement(with_others, others > 0, others > backers),
            _agreement(with_reviewed, is_reviewed, is_reviewed & (reviewed != given)),
            estimate(annotations, answers) if answers.is_labelled.any() else None,
        )

    def _examples(self, rows: Ints) -> list[Example]:
        def only(ours: int, theirs: int) -> int:
            return min(sets[ours] - sets[theirs], default=UNLABELLED)

        sets = self._sets.topics
        return [
            Example(at, only(own, new), only(new, own), Ground(ground), backers, others, (sets[own], sets[new]))
            for at, own, new, ground, backers, others in rows.tolist()
        ]

    def _rows(self, name: str) -> Ints:
        return np.flatnonzero(self.ratings.raters == self.ratings.names.index(name))

    def _work(self, name: str) -> tuple[Ints, Ints]:
        """The sentences that they labelled, and their sets of topics."""
        own = self._rows(name)
        return self.ratings.sentences[own], self._sets.given[own]

    @cached_property
    def _sets(self) -> _Sets:
        (given, reviewed), topics = topic_sets(self.ratings.n_topics, self.ratings.annotations, self.reviewed)
        return _Sets(given, reviewed, topics)

    def _others_votes(self, sentences: Ints, given: Ints) -> sparse.csr_matrix:
        """Shape (sentences, topics), without the one vote for each of `given`."""
        return self._votes[sentences] - self._one_hot(given)

    @cached_property
    def _votes(self) -> sparse.csr_matrix:
        """Shape (sentences of the corpus, topics)."""
        given, shape = self._sets.given, (len(self.reviewed), len(self._sets.topics))
        return sparse.csr_matrix((np.ones_like(given), (self.ratings.sentences, given)), shape)

    def _one_hot(self, labels: Ints) -> sparse.csr_matrix:
        shape = len(labels), len(self._sets.topics)
        return sparse.csr_matrix((np.ones_like(labels), (np.arange(len(labels)), labels)), shape)


def mixups(examples: list[Example]) -> list[Mixup]:
    """The commonest first."""
    grounds = Counter((one.given, one.instead, one.ground) for one in examples)
    pairs = Counter((one.given, one.instead) for one in examples).most_common()
    return [Mixup(given, instead, [grounds[given, instead, one] for one in Ground]) for (given, instead), _ in pairs]


def _agreement(table: Ints, is_compared: Bools, differs: Bools) -> Agreement | None:
    if not is_compared.any():
        return None
    share = float(table.trace() / table.sum())
    return Agreement(int(is_compared.sum()), share, cohens_kappa(table), int(differs.sum()))


def _flat(column: object) -> Ints:
    return np.asarray(column, dtype=np.int64).ravel()
