"""The mentions that a question is about. A figure counts a `Part` of them, and its quotes are that same part."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topiclens.analysis.insights.columns import Column, Columns
from topiclens.analysis.insights.mentions import KINDS, NEGATIVE, UNRATED, SourcedMentions
from topiclens.analysis.quality.slicing import EMPTY
from topiclens.arrays import Bools, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.groups import split_name

FEW = 5
"""A cell with fewer mentions than this is shown as uncertain."""

_MOST_UNGROUPED = 15
_CATCH_ALLS = frozenset(("none", "other", "others", "misc", "miscellaneous", "no topic", "off topic", "off-topic", "o"))


class Subject(NamedTuple):
    """A topic, or a group of topics."""

    key: str
    name: str
    topics: tuple[int, ...]

    @property
    def is_catch_all(self) -> bool:
        """Such as "Other". It is counted, but comes last and is never the answer."""
        return self.name.casefold() in _CATCH_ALLS


class Question(NamedTuple):
    """All that narrows or divides the mentions."""

    topic: str | None = None
    """The key of a `Subject`."""
    by: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    """Columns, each with the value that it must have."""
    search: str = ""
    is_gold_only: bool = False
    with_sentiment: bool | None = None
    """None shows it where it is worth showing."""


class Part(NamedTuple):
    """A bar, a piece of one, or a cell. What is None is not narrowed."""

    subject: Subject | None = None
    value: int | None = None
    sentiment: int | None = None


def subjects_of(names: Sequence[str], groups: Sequence[str]) -> dict[str, Subject]:
    """By key: each group of several topics, and each topic."""
    members: dict[str, list[int]] = {}
    for topic, group in enumerate(groups):
        members.setdefault(group, []).append(topic)
    grouped = [Subject(f"group:{name}", name, tuple(own)) for name, own in members.items() if name and len(own) > 1]
    return {one.key: one for one in (*grouped, *(Subject(str(at), name, (at,)) for at, name in enumerate(names)))}


@dataclass(frozen=True, eq=False)
class Selection:
    corpus: Corpus
    question: Question
    mentions: SourcedMentions
    subjects: dict[str, Subject]
    column: Column | None
    has_sentiment: bool

    @classmethod
    def of(
        cls, corpus: Corpus, mentions: SourcedMentions, groups: Sequence[str], columns: Columns, question: Question
    ) -> "Selection":
        subjects = subjects_of(corpus.topics, groups)
        if not (mentions.is_opinionated if question.with_sentiment is None else question.with_sentiment):
            mentions = mentions.without_sentiments(np.ones(len(mentions), bool))
        if question.is_gold_only:
            mentions = mentions.without_sentiments(mentions.is_sentiment_guessed).select(~mentions.is_topic_guessed)
        has_sentiment = bool((mentions.sentiments != UNRATED).any())
        kept = np.ones(len(mentions), bool)
        if subject := subjects.get(question.topic or ""):
            kept &= np.isin(mentions.topics, subject.topics)
        for name, value in question.where:
            kept &= columns[name].of_sentence[mentions.sentences] == columns[name].numbers.get(value, -1)
        if wanted := question.search.casefold():
            kept[kept] = [wanted in corpus.texts[at].casefold() for at in mentions.sentences[kept].tolist()]
        column = columns[question.by] if question.by else None
        return cls(corpus, question, mentions.select(kept), subjects, column, has_sentiment)

    @property
    def subject(self) -> Subject | None:
        """The one that is asked about."""
        return self.subjects.get(self.question.topic or "")

    @cached_property
    def values(self) -> Ints:
        """Each mention's value in the column."""
        sentences = self.mentions.sentences
        return self.column.of_sentence[sentences] if self.column else np.zeros(len(sentences), np.int32)

    def holds(self, part: Part) -> Bools:
        held = np.ones(len(self.mentions), bool)
        if part.subject is not None:
            held &= np.isin(self.mentions.topics, part.subject.topics, kind="table")
        if part.value is not None:
            held &= self.values == part.value
        if part.sentiment is not None:
            held &= self.mentions.sentiments == part.sentiment
        return held

    def quotes(self, part: Part) -> Ints:
        """Indices into `mentions`: the surest first, and otherwise as in the corpus."""
        found = np.flatnonzero(self.holds(part))
        return found[np.argsort(-self.mentions.confidence[found], kind="stable")]

    def counts(self, part: Part) -> Ints:
        """How many mentions have each of `KINDS`."""
        return np.bincount(self.mentions.sentiments[self.holds(part)], minlength=len(KINDS))

    @cached_property
    def by_topic(self) -> Ints:
        """Shape (topics, kinds)."""
        return _tally(self.mentions.topics, self.mentions.sentiments, len(self.corpus.topics))

    def by_value(self, subject: Subject | None = None) -> Ints:
        """Shape (values, kinds)."""
        held, size = self.holds(Part(subject)), len(self.column.values) if self.column else 1
        return _tally(self.values[held], self.mentions.sentiments[held], size)

    def total(self, subject: Subject) -> Ints:
        return np.asarray(self.by_topic[list(subject.topics)].sum(axis=0))

    @cached_property
    def rows(self) -> list[Subject]:
        """What is mentioned, the most first. Many topics are gathered into their groups, until one is asked about."""
        topics = [self.subjects[str(topic)] for topic in np.flatnonzero(self.by_topic.any(axis=1))]
        if len(topics) > _MOST_UNGROUPED and self.subject is None:
            # A group with most of the mentions would be every answer, and so tell nothing.
            minor = (one for one in self.subjects.values() if 2 * self.total(one).sum() <= len(self.mentions))
            groups = {topic: one for one in minor if len(one.topics) > 1 for topic in one.topics}
            topics = list(dict.fromkeys(groups.get(one.topics[0], one) for one in topics))
        return sorted(topics, key=lambda one: (one.is_catch_all, -self.total(one).sum()))

    def label(self, subject: Subject) -> str:
        """Its name, without that of the group which is asked about."""
        group, rest = split_name(subject.name)
        return rest if self.subject and group.casefold() == self.subject.name.casefold() else subject.name

    def ranked_values(self, sentiment: int | None = NEGATIVE, subject: Subject | None = None) -> list[int]:
        """Those with mentions, by how many have this sentiment. In a tie, the larger share is first."""
        counts = self.by_value(subject)
        totals = counts.sum(axis=1)
        order = np.lexsort(
            (totals, -(counts[:, sentiment] if sentiment is not None and self.has_sentiment else totals))
        )
        is_empty = order == (self.column.numbers.get(EMPTY, -1) if self.column else -1)
        order = np.concatenate([order[~is_empty], order[is_empty]])
        return list(order[totals[order] > 0].tolist())

    def listed_values(self, sentiment: int | None = NEGATIVE) -> list[int]:
        """As a grid has them: numbers and dates in their own order, and names ranked."""
        ranked = self.ranked_values(sentiment)
        return sorted(ranked) if self.column and self.column.kind != "names" else ranked

    def grid(self, rows: Sequence[Subject], values: Sequence[int]) -> Ints:
        """Shape (rows, values, kinds)."""
        places = np.full(len(self.column.values) if self.column else 1, len(values))
        places[list(values)] = np.arange(len(values))
        width, topics = len(values) + 1, len(self.corpus.topics)
        cells = self.mentions.topics.astype(np.int64) * width + places[self.values]
        counts = _tally(cells, self.mentions.sentiments, topics * width).reshape(topics, width, -1)[:, :-1]
        return np.array([counts[list(row.topics)].sum(axis=0) for row in rows])

    def title(self, part: Part) -> str:
        """Such as "Sound · Acme 32"."""
        subject = part.subject or self.subject
        value = [self.column.title(part.value)] if self.column and part.value is not None else []
        return " · ".join([subject.name if subject else "All topics", *value])


def _tally(keys: Ints, sentiments: Ints, size: int) -> Ints:
    cells = keys.astype(np.int64) * len(KINDS) + sentiments
    return np.bincount(cells, minlength=size * len(KINDS)).reshape(size, len(KINDS))
