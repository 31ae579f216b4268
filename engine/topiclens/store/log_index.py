"""The log by sentence: which decisions name it, which of them are undone, and which sentences have fared alike."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints, run_starts
from topiclens.corpus.keys import KeyIndex
from topiclens.store.batches import Batches, details_of
from topiclens.store.log import SAMPLES, Action

GOLD = ""
"""The layer of the decisions that make gold. Each blind sample has its own, under its origin."""


class Deed(NamedTuple):
    """All that `resolve` reads of a decision."""

    reviewer: str
    origin: str
    action: Action
    rest: Hashable


class LogIndex:
    def __init__(self, batches: Batches, keys: KeyIndex, lapsed: Collection[int], size: int) -> None:
        self._batches, self._keys, self._lapsed = batches, keys, lapsed
        self.sentences: list[int | None] = []
        """By row. None if this version does not have it."""
        self.latest: dict[str, dict[int, int]] = {layer: {} for layer in (GOLD, *SAMPLES)}
        """By layer and sentence, the row of its latest decision."""
        self.undone: set[int] = set()
        self.changed_by = np.zeros(size, np.int64)
        """By sentence, the last batch that decided it, or undid or redid a decision on it."""
        self.spanned: set[int] = set()
        """The sentences of whose spans a decision speaks, if only to say that there are none."""
        self._followed = 0
        self._previous: list[int] = []  # by row: the one before it on the same sentence, in the same layer, or -1
        self._deed_of: list[int] = []
        self._deeds: dict[Deed, int] = {}
        self._standing = Counter[int]()  # by deed: how many such are not undone
        self._split: set[int] = set()
        self._case_of = ~np.arange(size)  # until it is decided, each sentence is a case of its own
        self._cases: dict[Hashable, int] = {}

    def follow(self) -> Ints:
        """Take in the new batches, and return the sentences whose state they may have changed."""
        heads, start = self._batches.heads, self._followed
        self._follow_decisions(len(self.sentences), start)
        for place, target in enumerate(heads.targets[start:], start):
            if target is not None:
                self._switch(target, heads.kinds[place] == "undo", heads.ids[place])
        self._followed = len(heads.ids)
        return np.flatnonzero(self.changed_by >= heads.ids[start])

    def rows(self, layer: str, sentence: int) -> Iterator[int]:
        """Newest first."""
        row = self.latest[layer].get(sentence, -1)
        while row >= 0:
            yield row
            row = self._previous[row]

    def deeds(self) -> list[Deed]:
        """Each kind of decision that stands in the log and is not undone, whatever its sentence."""
        return [deed for deed, number in self._deeds.items() if self._standing[number]]

    def sort_into_cases(self, sentences: Sequence[int], beginnings: Iterable[Hashable]) -> None:
        """A case holds all that `resolve` and the merges read of a sentence. A long log has few different ones.

        The `beginnings` stand for what each came with. A merge of spans reads the text, so a split sentence is alone.
        """
        latest, previous, batch_of, deed_of = (
            self.latest[GOLD],
            self._previous,
            self._batches.rows.batches,
            self._deed_of,
        )
        cases, undone, split, numbers = self._cases, self.undone, self._split, []
        for at, came in zip(sentences, beginnings, strict=True):
            case: tuple[Hashable, ...] = (came, at if at in split else None)
            row = latest[at]
            while row >= 0:
                if batch_of[row] not in undone:
                    case += (deed_of[row],)
                row = previous[row]
            numbers.append(cases.setdefault(case, len(cases)))
        self._case_of[sentences] = numbers

    def alike(self, sentences: Iterable[int], last_batch: int | None) -> list[list[int]]:
        numbers = np.fromiter(sentences, np.int64)
        cases = self._case_of[numbers]
        if last_batch is not None:
            batch_of = self._batches.rows.batches
            logs = (map(batch_of.__getitem__, self.rows(GOLD, at)) for at in numbers.tolist())
            made = [sum(one <= last_batch and one not in self.undone for one in log) for log in logs]
            cases = cases * (max(made, default=0) + 1) + np.array(made, np.int64)
        order = np.argsort(cases, kind="stable")
        listed = numbers[order].tolist()
        return [listed[start:stop] for start, stop in pairwise(run_starts(cases[order]).tolist())]

    def _follow_decisions(self, first: int, first_place: int) -> None:
        heads, rows = self._batches.heads, self._batches.rows
        batch_of = np.array(rows.batches[first:], np.int64)
        places = (first_place + np.searchsorted(heads.ids[first_place:], batch_of)).tolist()
        origins = list(map(heads.origins.__getitem__, places))
        sentences = self._keys.find_all(rows.documents[first:], rows.text_hashes[first:], rows.occurrences[first:])
        self.sentences += sentences
        self._note_deeds(first, map(heads.reviewers.__getitem__, places), origins)
        layers, gold, previous = self.latest, self.latest[GOLD], self._previous
        for row, (at, origin) in enumerate(zip(sentences, origins, strict=True), first):
            if at is None:
                previous.append(-1)
            else:
                latest = layers.get(origin, gold)
                previous.append(latest.get(at, -1))
                latest[at] = row
        numbers = np.array([-1 if at is None else at for at in sentences], np.int64)
        np.maximum.at(self.changed_by, numbers[numbers >= 0], batch_of[numbers >= 0])
        said = rows.details[first:]
        if spans := {text: new.spans for text in set(said) if (new := details_of(text).new) and new.spans is not None}:
            for at, text in zip(sentences, said, strict=True):
                if at is not None and text in spans:
                    self.spanned.add(at)
                    if spans[text]:
                        self._split.add(at)

    def _note_deeds(self, first: int, reviewers: Iterable[str], origins: Iterable[str]) -> None:
        rows, deeds = self._batches.rows, self._deeds
        have_lapsed = map(self._lapsed.__contains__, rows.ids[first:])
        spelt = list(zip(reviewers, origins, rows.details[first:], have_lapsed, strict=True))
        numbers = {}
        for reviewer, origin, text, has_lapsed in set(spelt):
            one = details_of(text)
            deed = Deed(reviewer, origin, one.action, (one.overrules, one.cancels, one.new, has_lapsed))
            numbers[reviewer, origin, text, has_lapsed] = deeds.setdefault(deed, len(deeds))
        self._deed_of += map(numbers.__getitem__, spelt)
        self._standing.update(self._deed_of[first:])

    def _switch(self, target: int, is_off: bool, batch: int) -> None:
        change = (target in self.undone) - is_off
        (self.undone.add if is_off else self.undone.discard)(target)
        for row in self._batches.rows_of(target):
            self._standing[self._deed_of[row]] += change
            if (at := self.sentences[row]) is not None:
                self.changed_by[at] = max(batch, self.changed_by[at])
