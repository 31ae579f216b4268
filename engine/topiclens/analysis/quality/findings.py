"""What the audit found in a corpus, or in one slice of it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topiclens.analysis.audit.habits import find_habits
from topiclens.analysis.quality.shares import Slice, slices_of
from topiclens.analysis.quality.slicing import Slicing
from topiclens.analysis.suspicion import KINDS, Kind, Reason, Suspicion
from topiclens.analysis.topics.passages import Passages, Place
from topiclens.arrays import Bools, Ints
from topiclens.corpus import UNLABELLED, Corpus

_EXAMPLES = 3
_READABLE = range(25, 220)  # characters, for an example
_TRIED = 30


class Confusion(NamedTuple):
    """The suspects that are labelled `topic`, and for which the audit suggests `suggested`.

    `suggested` is `UNLABELLED` where the topic is extra, and `topic` is where the suggested one is missing.
    """

    topic: int
    suggested: int
    suspects: int
    reviewed: int
    examples: list[int]


class HabitFound(NamedTuple):
    """`topic` is used in two places of documents, and in one of them it reads like `suggested`.

    The counts are those of that `Confusion`, wherever its sentences stand.
    """

    topic: int
    suggested: int
    suspects: int
    reviewed: int
    examples: list[int]
    sentence: str
    opens: bool
    """Whether that place is the opening."""
    is_open: bool
    """Whether most of what stands in that place has yet to be reviewed."""


@dataclass(frozen=True, eq=False)
class Findings:
    """A suspect label is one that the audit doubts. That is a model's opinion, and no error rate.

    Attributes:
        corpus: Under the labels that were judged.
        is_reviewed: For each sentence.
        within: For each sentence, whether it is in the slice that the figures are of. None is the whole corpus.
        is_settled: For each sentence, whether a review had settled it before the audit. Then it is not suspect.
    """

    corpus: Corpus
    suspicion: Suspicion
    is_reviewed: Bools
    within: Bools | None = None
    is_settled: Bools | None = None

    @cached_property
    def labels(self) -> Ints:
        """The main topics. Sentences outside the slice have none."""
        return self.corpus.labels if self.within is None else np.where(self.within, self.corpus.labels, UNLABELLED)

    @cached_property
    def is_judged(self) -> Bools:
        """In the slice, and labelled, if only with "no topic"."""
        is_labelled = self.corpus.annotations.is_labelled
        return is_labelled if self.within is None else is_labelled & self.within

    @cached_property
    def is_suspect(self) -> Bools:
        is_doubted = self.suspicion.suspect & self.is_judged
        return is_doubted if self.is_settled is None else is_doubted & ~self.is_settled

    @cached_property
    def suspects(self) -> Ints:
        """The most suspect first."""
        found = np.flatnonzero(self.is_suspect)
        return found[np.argsort(-self.suspicion.score[found], kind="stable")]

    @cached_property
    def total(self) -> Slice | None:
        """All of it as one slice. None if it has no label."""
        everything = np.arange(len(self.labels))
        return next(iter(self._slices(Slicing("", [""], everything, np.zeros_like(everything)))), None)

    def slices(self, slicing: Slicing) -> list[Slice]:
        """The largest share first. A column that only names its rows has none."""
        return [] if slicing.names_rows else self._slices(slicing)

    def _slices(self, slicing: Slicing) -> list[Slice]:
        strata = np.where(self.is_judged & (self.labels == UNLABELLED), len(self.corpus.topics), self.labels)
        return slices_of(slicing, self.corpus.document_of, strata, self.is_suspect, self.is_reviewed)

    @cached_property
    def kinds(self) -> dict[str, int]:
        """How many suspects there are of each kind. Empty where a sentence has one topic."""
        counts = np.bincount(self.suspicion.kind[self.suspects], minlength=len(Kind))
        return {name: int(counts[kind]) for name, kind in KINDS.items() if self.corpus.allows_several}

    @cached_property
    def topics(self) -> dict[int, Slice]:
        """By number, the largest share first. Topics that are too rare to judge are left out.

        Of the sentences that have a topic, its suspects are those in which it is that topic that is doubted.
        """
        names, at, topics = self.corpus.topics, self.corpus.annotations.sentences, self.corpus.annotations.topics
        judged = np.flatnonzero(self.is_judged[at] & ~self.suspicion.too_rare[at])
        slicing = Slicing("topic", list(map(str, range(len(names)))), judged, topics[judged])
        is_doubted = self.is_suspect[at] & (self.suspicion.label[at] == topics)
        found = slices_of(slicing, self.corpus.document_of[at], topics, is_doubted, self.is_reviewed[at])
        return {int(one.value): one._replace(value=names[int(one.value)]) for one in found}

    @property
    def too_rare(self) -> list[int]:
        """The topics with too few sentences to be judged. None of their labels counts as suspect."""
        return sorted(set(self.labels[self.suspicion.too_rare].tolist()) - {UNLABELLED})

    def examples_of(self, topic: int) -> list[int]:
        """Of its commonest confusion."""
        own = self.suspects[self.suspicion.label[self.suspects] == topic]
        return [at for one in self._confusions(own, 1) for at in one.examples]

    def confusions(self, most: int) -> list[Confusion]:
        """The commonest first."""
        return self._confusions(self.suspects, most)

    @cached_property
    def habits(self) -> list[HabitFound]:
        """One for each topic that has one, the largest first."""
        habitual, found = self.suspects[self.suspicion.reason[self.suspects] == Reason.HABIT], []
        for topic, _ in Counter(self.labels[habitual].tolist()).most_common():
            [there] = self._confusions(own := habitual[self.labels[habitual] == topic], 1)
            is_alike = (self.labels == topic) & (self.suspicion.suggested == there.suggested)
            [anywhere] = self._confusions(self.suspects[is_alike[self.suspects]], 1)
            confusion, passages = anywhere._replace(examples=there.examples), Passages.of(self.corpus)
            opens = bool(np.mean(passages.places[passages.of_sentence[own]] == Place.OPENING) > 0.5)
            is_open = 2 * there.reviewed < there.suspects
            found += [HabitFound(*confusion, one.sentence, opens, is_open) for one in find_habits(self.corpus, topic)]
        return found

    def _confusions(self, suspects: Ints, most: int) -> list[Confusion]:
        doubted, offered, found = self.suspicion.label[suspects], self.suspicion.suggested[suspects], []
        for (topic, suggested), count in Counter(zip(doubted.tolist(), offered.tolist(), strict=True)).most_common(
            most
        ):
            own = suspects[(doubted == topic) & (offered == suggested)]
            found.append(Confusion(topic, suggested, count, int(self.is_reviewed[own].sum()), self._examples(own)))
        return found

    def _examples(self, suspects: Ints) -> list[int]:
        """Among the most suspect: different texts, of a readable length and not yet reviewed where there are such."""
        texts, first = self.corpus.texts, suspects[:_TRIED].tolist()
        distinct = {texts[at].casefold(): at for at in reversed(first)}.values()
        ranked = sorted(
            distinct, key=lambda at: (len(texts[at]) not in _READABLE, self.is_reviewed[at], first.index(at))
        )
        return ranked[:_EXAMPLES]
