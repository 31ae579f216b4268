"""What one source says of a sentence, alone and for a whole corpus. Where it says nothing, there is None."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from topiclens.arrays import Bools, Ints, members, offsets, owners

UNLABELLED = -1
"""In the place of a main topic, where there is none."""
SENTIMENTS = ("positive", "negative", "neutral", "mixed")
NO_SENTIMENT = -1

Span: TypeAlias = tuple[int, int, int]
"""Start, end and topic."""


class Annotation(NamedTuple):
    topics: tuple[int, ...]
    """The main one first. Empty is an answer too: the sentence has no topic."""
    sentiments: tuple[int, ...] = ()
    """For each topic an index into `SENTIMENTS`, or `NO_SENTIMENT`. Empty if no topic has one."""
    spans: tuple[Span, ...] | None = None
    """None if nobody has looked for a change of topic. Empty says that there is none."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]], spans: tuple[Span, ...] | None = None) -> "Annotation":
        """From topics with their sentiments. A topic that comes twice keeps its first place, and may become mixed."""
        found: dict[int, int] = {}
        for topic, sentiment in pairs:
            found[topic] = _joined(found.get(topic, NO_SENTIMENT), sentiment)
        has_sentiment = any(sentiment != NO_SENTIMENT for sentiment in found.values())
        return cls(tuple(found), tuple(found.values()) if has_sentiment else (), spans)

    @property
    def main(self) -> int:
        return self.topics[0] if self.topics else UNLABELLED

    def with_spans(self, spans: tuple[Span, ...] | None) -> "Annotation":
        return Annotation(self.topics, self.sentiments, spans)

    def with_topics(self, topics: Iterable[int]) -> "Annotation":
        """A topic that stays keeps its sentiment."""
        known = dict(self.pairs())
        return Annotation.of(((topic, known.get(topic, NO_SENTIMENT)) for topic in topics), self.spans)

    def pairs(self) -> list[tuple[int, int]]:
        """Each topic with its sentiment."""
        return list(zip(self.topics, self.sentiments or (NO_SENTIMENT,) * len(self.topics), strict=True))


def single(topic: int, spans: tuple[Span, ...] | None = None) -> Annotation | None:
    """The annotation with just that topic. None for `UNLABELLED`."""
    return None if topic == UNLABELLED else Annotation((topic,), (), spans)


def main_of(annotation: Annotation | None) -> int:
    return annotation.main if annotation else UNLABELLED


@dataclass(frozen=True, eq=False)
class Annotations:
    """An `Annotation` or None for each sentence, as flat arrays with offsets."""

    is_labelled: Bools
    starts: Ints
    """Sentence `s` has `topics[starts[s]:starts[s + 1]]`."""
    topics: Ints
    sentiments: Ints
    """One for each of `topics`."""
    spans: Mapping[int, tuple[Span, ...]] = field(default_factory=dict)
    """By sentence, where they are not None."""

    @classmethod
    def of(cls, annotations: Iterable[Annotation | None]) -> "Annotations":
        listed = list(annotations)
        given = [one for one in listed if one]
        return cls(
            np.array([one is not None for one in listed], bool),
            offsets([len(one.topics) if one else 0 for one in listed]),
            np.array([topic for one in given for topic in one.topics], np.int16),
            np.array([said for one in given for said in one.sentiments or (NO_SENTIMENT,) * len(one.topics)], np.int8),
            {at: one.spans for at, one in enumerate(listed) if one and one.spans is not None},
        )

    @classmethod
    def of_labels(cls, labels: Ints) -> "Annotations":
        """One topic a sentence, or `UNLABELLED`."""
        is_labelled = labels != UNLABELLED
        topics = labels[is_labelled].astype(np.int16)
        made = cls(is_labelled, offsets(is_labelled), topics, np.full(len(topics), NO_SENTIMENT, np.int8))
        vars(made).update(main=labels.astype(np.int16), is_plain=True)
        return made

    @classmethod
    def at(cls, annotations: Mapping[int, Annotation | None], length: int) -> "Annotations":
        """From those of some sentences. The others are unlabelled."""
        return cls.of_labels(np.full(length, UNLABELLED)).replaced(annotations)

    def __len__(self) -> int:
        return len(self.is_labelled)

    def __getitem__(self, sentence: int) -> Annotation | None:
        if not self.is_labelled[sentence]:
            return None
        own = slice(self.starts[sentence], self.starts[sentence + 1])
        topics, sentiments = tuple(self.topics[own].tolist()), tuple(self.sentiments[own].tolist())
        has_sentiment = sentiments.count(NO_SENTIMENT) < len(sentiments)
        return Annotation(topics, sentiments if has_sentiment else (), self.spans.get(sentence))

    def listed(self) -> list[Annotation | None]:
        """Quicker than asking for each: the sentences that have just one topic share their `Annotation`."""
        shared = {topic: single(topic) for topic in np.unique(self.main).tolist()}
        found = [shared[topic] for topic in self.main.tolist()]
        for at in {*self.beyond_main.tolist(), *self.spans}:
            found[at] = self[at]
        return found

    @cached_property
    def sizes(self) -> Ints:
        """How many topics each sentence has."""
        return np.diff(self.starts)

    @cached_property
    def sentences(self) -> Ints:
        """The sentence of each of `topics`."""
        return owners(self.starts)

    @cached_property
    def main(self) -> Ints:
        """The main topic of each sentence, or `UNLABELLED`."""
        main = np.full(len(self), UNLABELLED, np.int16)
        main[self.sizes > 0] = self.topics[self.starts[:-1][self.sizes > 0]]
        return main

    @cached_property
    def is_plain(self) -> bool:
        """Whether `main` tells all: each labelled sentence has one topic, and no sentiment. Much is quicker then."""
        return np.array_equal(self.sizes, self.is_labelled) and bool((self.sentiments == NO_SENTIMENT).all())

    @property
    def beyond_main(self) -> Ints:
        """The sentences of which `main` does not tell all: they have several topics, none, or a sentiment."""
        found = self.is_labelled & (self.sizes != 1)
        found[self.sentences[self.sentiments != NO_SENTIMENT]] = True
        return np.flatnonzero(found)

    def has(self, topic: int) -> Bools:
        found = np.zeros(len(self), bool)
        found[self.sentences[self.topics == topic]] = True
        return found

    def select(self, sentences: Ints) -> "Annotations":
        kept = members(self.starts, sentences)
        with_spans = np.flatnonzero(np.isin(sentences, list(self.spans))).tolist()
        return Annotations(
            self.is_labelled[sentences],
            offsets(self.sizes[sentences]),
            self.topics[kept],
            self.sentiments[kept],
            {at: self.spans[int(sentences[at])] for at in with_spans},
        )

    def only(self, is_kept: Bools) -> "Annotations":
        """The other sentences become unlabelled."""
        if is_kept.all():
            return self
        stays, spans = np.repeat(is_kept, self.sizes), {at: one for at, one in self.spans.items() if is_kept[at]}
        starts = offsets(self.sizes * is_kept)
        return Annotations(self.is_labelled & is_kept, starts, self.topics[stays], self.sentiments[stays], spans)

    def renumbered(self, numbers: Ints) -> "Annotations":
        """With `numbers[topic]` for each topic. Topics of one sentence that get one number become one."""
        spans = {at: tuple((a, b, int(numbers[topic])) for a, b, topic in own) for at, own in self.spans.items()}
        moved = replace(self, topics=numbers[self.topics].astype(np.int16), spans=spans)
        places = np.flatnonzero(self.sizes[self.sentences] > 1)
        cells, counts = np.unique(
            self.sentences[places].astype(np.int64) << 16 | moved.topics[places], return_counts=True
        )
        repeating = ((at, moved[at]) for at in (cells[counts > 1] >> 16).tolist())
        return moved.replaced({at: one and Annotation.of(one.pairs(), one.spans) for at, one in repeating})

    def replaced(self, changes: Mapping[int, Annotation | None]) -> "Annotations":
        """With other annotations for some sentences. Each key press calls it, so it hands on what is cached."""
        if not changes:
            return self
        changed = np.array(sorted(changes), np.int64)
        new = Annotations.of(changes[at] for at in changed.tolist())
        is_labelled, sizes, main = self.is_labelled.copy(), self.sizes, self.main.copy()
        is_labelled[changed], main[changed] = new.is_labelled, new.main
        dropped = members(self.starts, changed)
        if np.array_equal(new.sizes, sizes[changed]):
            starts, topics, sentiments = self.starts, self.topics.copy(), self.sentiments.copy()
            topics[dropped], sentiments[dropped] = new.topics, new.sentiments
        else:
            sizes = sizes.copy()
            sizes[changed] = new.sizes
            starts = offsets(sizes)
            places = members(starts, changed) - np.arange(len(new.topics))
            topics = np.insert(np.delete(self.topics, dropped), places, new.topics)
            sentiments = np.insert(np.delete(self.sentiments, dropped), places, new.sentiments)
        spans = {at: spans for at, spans in self.spans.items() if at not in changes}
        spans |= {int(changed[at]): one for at, one in new.spans.items()}
        made = Annotations(is_labelled, starts, topics, sentiments, spans)
        vars(made).update(sizes=sizes, main=main)
        return made


def _joined(first: int, second: int) -> int:
    """Two sentiments about one topic. Neutral gives way, and praise with complaint is mixed."""
    said = {first, second} - {NO_SENTIMENT}
    if len(said) > 1:
        said.discard(SENTIMENTS.index("neutral"))
    return SENTIMENTS.index("mixed") if len(said) > 1 else next(iter(said), NO_SENTIMENT)
