"""Which sentence of a newer version is which sentence of an older one.

Only equal texts are matched, and only where documents or neighbours leave no choice. The cost is linear.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from topiclens.corpus.corpus import Corpus
from topiclens.progress import tracked

NOWHERE = -1

_MOST_CANDIDATES = 6
_DEEPEST = 4  # gaps within gaps; without a limit the cost could be quadratic
_ENOUGH_LANDMARKS = 3
_NUMBERED = re.compile(r"(.*-)?([0-9]+)")


class Match:
    """A *landmark* is a sentence whose text stands exactly once in each version.

    Attributes:
        places: For each sentence of `old`, its number in `new`, or `NOWHERE`. No two share a place.
    """

    def __init__(self, old: Corpus, new: Corpus) -> None:
        self._old, self._new = old, new
        self._old_document: list[int] = old.document_of.tolist()
        self._new_document: list[int] = new.document_of.tolist()
        self.places = [NOWHERE] * len(old.texts)
        self._sources = [NOWHERE] * len(new.texts)
        self._landmarks = self._unique(range(len(old.texts)), range(len(new.texts)))
        self._partners, self._ids_hold = self._pair_documents()
        for document, partner in tracked(self._partners.items(), len(self._partners), 0.4, 0.9):
            self._align(old.sentences_of(document), new.sentences_of(partner))
        if NOWHERE in self.places and NOWHERE in self._sources:
            self._match_across_documents()

    def candidates(self, sentence: int) -> list[int]:
        """For a sentence without a place, the few nearest free sentences of `new` that it might be."""
        free = self._free.get(self._old.texts[sentence], [])
        low, high = 0, len(free)
        if (
            sentence not in self._landmarks
            and (partner := self._partners.get(self._old_document[sentence])) is not None
        ):
            within = self._new.sentences_of(partner)
            low, high = bisect_left(free, within.start), bisect_left(free, within.stop)
        middle = bisect_left(free, self._expected[sentence], low, high)
        first = max(low, min(middle - _MOST_CANDIDATES // 2, high - _MOST_CANDIDATES))
        return free[first : min(high, first + _MOST_CANDIDATES)]

    @cached_property
    def _free(self) -> dict[str, list[int]]:
        free = defaultdict(list)
        for at, source in enumerate(self._sources):
            if source == NOWHERE:
                free[self._new.texts[at]].append(at)
        return free

    @cached_property
    def _expected(self) -> list[int]:
        """Where each sentence would be, had it moved with the last one that has a place."""
        return list(accumulate(self.places, lambda last, place: last + 1 if place == NOWHERE else place))

    def _pair_documents(self) -> tuple[dict[int, int], bool]:
        """The document of `new` that each one of `old` has become, and whether ids mostly tell that."""
        old, new = self._old, self._new
        numbers = {document_id: number for number, document_id in enumerate(new.ids)}
        by_text = _once_in_each(_documents(old), _documents(new))
        copies = set(by_text.values())
        links = {(self._old_document[a], self._new_document[b]) for a, b in self._landmarks.items()}
        for a, b in _exclusive(links):
            if (
                a not in by_text
                and b not in copies
                and _are_alike(old.texts_of(a), new.texts_of(b), old.ids[a] == new.ids[b])
            ):
                by_text[a] = b
        # Ids say nothing once a document turns up under the id of another, or where they only count the documents.
        old_ids = set(old.ids)
        if any(
            old.ids[a] != new.ids[b] and old.ids[a] in numbers and new.ids[b] in old_ids for a, b in by_text.items()
        ):
            return by_text, False
        counted = _counted(new.ids)
        same_id = {a: numbers[one] for a, one in enumerate(old.ids) if one in numbers}
        by_id = {a: b for a, b in same_id.items() if old.ids[a] not in counted}
        if ids_hold := 2 * len(by_id) >= len(old.ids):  # then another id is another document, unless a landmark says no
            by_id, by_text = same_id, {a: b for a, b in by_text.items() if (a, b) in links}
        taken = set(by_id.values())
        return {a: b for a, b in by_text.items() if b not in taken} | by_id, ids_hold

    def _match_across_documents(self) -> None:
        """Align what is left as one run of sentences, as when a sheet's rows become documents of their own."""
        before, partnered, landmarks = list(self.places), set(self._partners.values()), set(self._landmarks.values())
        self._align(
            [
                at
                for at, place in enumerate(before)
                if place != NOWHERE or at in self._landmarks or self._old_document[at] not in self._partners
            ],
            [
                at
                for at, source in enumerate(self._sources)
                if source != NOWHERE or at in landmarks or self._new_document[at] not in partnered
            ],
        )
        found = [(at, place) for at, place in enumerate(self.places) if place != before[at]]
        olds = self._recognised(self._old, ((self._old_document[a], a in self._landmarks) for a, _ in found))
        news = self._recognised(self._new, ((self._new_document[b], a in self._landmarks) for a, b in found))
        for a, b in found:
            if self._old_document[a] not in olds or self._new_document[b] not in news:
                self.places[a] = self._sources[b] = NOWHERE

    def _recognised(self, corpus: Corpus, found: Iterable[tuple[int, bool]]) -> set[int]:
        """The documents of which enough was found. Unrelated ones share a "Thank you." too."""
        sentences, landmarks = Counter[int](), Counter[int]()
        for document, is_landmark in found:
            sentences[document] += 1
            landmarks[document] += is_landmark
        return {
            document
            for document, number in sentences.items()
            if landmarks[document] >= _ENOUGH_LANDMARKS
            or (landmarks[document] and 2 * number > len(corpus.sentences_of(document)))
            or (not self._ids_hold and number == len(corpus.sentences_of(document)))
        }

    def _align(self, olds: Sequence[int], news: Sequence[int], depth: int = 0) -> None:
        """Match the texts that stand once on each side, then the repeated ones between the same two neighbours."""
        old_texts, new_texts = self._old.texts, self._new.texts
        shared = {old_texts[at] for at in olds} & {new_texts[at] for at in news}
        olds, news = [at for at in olds if old_texts[at] in shared], [at for at in news if new_texts[at] in shared]
        if [old_texts[at] for at in olds] == [new_texts[at] for at in news]:
            self._join(zip(olds, news, strict=True))
            return
        self._join(self._unique(olds, news).items())
        old_gaps = _gaps((at, self.places[at]) for at in olds)
        new_gaps = _gaps((at, NOWHERE if self._sources[at] == NOWHERE else at) for at in news)
        if (NOWHERE, NOWHERE) in old_gaps:
            self._join_ends(olds, news)
        elif depth < _DEEPEST:
            for neighbours in old_gaps.keys() & new_gaps.keys():
                self._align(old_gaps[neighbours], new_gaps[neighbours], depth + 1)

    def _join_ends(self, olds: Sequence[int], news: Sequence[int]) -> None:
        """If one run was put in or taken out, match what lies before and after every place where it could be."""
        fronts, backs = list(zip(olds, news, strict=False)), list(zip(olds[::-1], news[::-1], strict=False))
        front, back = (
            next((at for at, (a, b) in enumerate(pairs) if self._old.texts[a] != self._new.texts[b]), len(pairs))
            for pairs in (fronts, backs)
        )
        if front + back >= len(fronts):
            self._join(fronts[: len(fronts) - back] + backs[: len(fronts) - front])

    def _unique(self, olds: Iterable[int], news: Iterable[int]) -> dict[int, int]:
        return _once_in_each(((at, self._old.texts[at]) for at in olds), ((at, self._new.texts[at]) for at in news))

    def _join(self, pairs: Iterable[tuple[int, int]]) -> None:
        for a, b in pairs:
            if self.places[a] == self._sources[b] == NOWHERE:
                self.places[a], self._sources[b] = b, a


def _once_in_each(olds: Iterable[tuple[int, object]], news: Iterable[tuple[int, object]]) -> dict[int, int]:
    """From old number to new number, for the values that each side has exactly once."""
    old: dict[object, int] = {}
    new: dict[object, int] = {}
    for numbers, side in ((old, olds), (new, news)):
        for at, value in side:
            numbers[value] = NOWHERE if value in numbers else at
    return {at: new[value] for value, at in old.items() if at != NOWHERE and new.get(value, NOWHERE) != NOWHERE}


def _documents(corpus: Corpus) -> Iterable[tuple[int, tuple[str, ...]]]:
    return enumerate(tuple(corpus.texts[start:stop]) for start, stop in pairwise(corpus.starts.tolist()))


def _exclusive(links: set[tuple[int, int]]) -> list[tuple[int, int]]:
    """The links whose two ends have no other link."""
    olds, news = Counter(a for a, _ in links), Counter(b for _, b in links)
    return [(a, b) for a, b in links if olds[a] == news[b] == 1]


def _are_alike(old: list[str], new: list[str], has_same_id: bool) -> bool:
    """Whether two documents share most sentences. Under one id, two sentences or half of the shorter will do."""
    shared = (Counter(old) & Counter(new)).total()
    return 2 * shared > max(len(old), len(new)) or (has_same_id and 2 * shared >= min(len(old), len(new), 4))


def _counted(ids: Sequence[str]) -> set[str]:
    """The ids that readers make up for documents that have none: 1, 2, 3 or file-1, file-2, file-3."""
    seen, counted = Counter[str | None](), set()
    for document_id in ids:
        if parts := _NUMBERED.fullmatch(document_id):
            seen[parts[1]] += 1
            if parts[2] == str(seen[parts[1]]):
                counted.add(document_id)
    return counted


def _gaps(sentences: Iterable[tuple[int, int]]) -> dict[tuple[int, int], list[int]]:
    """The runs of sentences without a place, by the places of their two neighbours. An end is `NOWHERE`."""
    gaps, last = {}, NOWHERE
    run: list[int] = []
    for at, place in sentences:
        if place == NOWHERE:
            run.append(at)
            continue
        if run:
            gaps[last, place], run = run, []
        last = place
    if run:
        gaps[last, NOWHERE] = run
    return gaps
