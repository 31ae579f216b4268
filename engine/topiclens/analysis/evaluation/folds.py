"""Folds. A model that saw a label agrees with it, so nothing is judged by one that saw it, or a near copy of it."""

import heapq
import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from topiclens.arrays import Ints, Progress, members, run_starts
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.counts import per_document
from topiclens.corpus.order import standard_order
from topiclens.errors import TooFewLabelsError, TopicLensError
from topiclens.memory import release_unused
from topiclens.progress import phase, reporting

FOLDS = 5

_LARGEST_SHARE = 0.8  # of the labels; without a larger document, too few would be left to learn from
_LONGEST_STRETCH = 10
_STRETCHES_A_FOLD = 5

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Folds:
    """Folds are made of *parts*: whole documents or, where those are too few, short stretches of them.

    Attributes:
        starts: Part `p` holds the sentences `starts[p]` to `starts[p + 1]`.
        of_part: The fold of each part.
        groups: For each document, a number that it shares with its near copies.
    """

    starts: Ints
    of_part: Ints
    groups: Ints

    @property
    def count(self) -> int:
        return int(self.of_part.max()) + 1

    @cached_property
    def of_sentence(self) -> Ints:
        return np.repeat(self.of_part, np.diff(self.starts))

    @property
    def cuts_documents(self) -> bool:
        return len(self.of_part) > len(self.groups)

    @property
    def near_copies(self) -> int:
        """How many documents would go if one of each group were kept."""
        return len(self.groups) - int(self.groups.max()) - 1

    def parts(self, corpus: Corpus) -> Corpus:
        """The same sentences, with each part as a document."""
        return corpus.cut(self.starts) if self.cuts_documents else corpus

    def held_out(self, corpus: Corpus, fold: int) -> Corpus:
        return self.parts(corpus).select(np.flatnonzero(self.of_part == fold))

    def notes(self) -> list[str]:
        """What a reader of the scores should know about these folds, as sentences."""
        notes = []
        if copies := self.near_copies:
            are = "is a copy or near copy of another" if copies == 1 else "are copies or near copies of others"
            notes.append(f"{copies:,} of the {len(self.groups):,} documents {are}. Copies stay in one fold.")
        if self.cuts_documents:
            notes.append(
                "Too few different documents have labels to hold whole ones out, so the folds are short stretches "
                "of sentences. Expect lower scores on a new document."
            )
        return notes


def require_two_topics(corpus: Corpus, name: str = "this corpus") -> None:
    found = np.unique(corpus.annotations.topics)
    if len(found) < 2:
        has = f"only the topic {corpus.topics[found[0]]!r}" if len(found) else "no labelled sentence"
        raise TooFewLabelsError(f"A model needs sentences of at least two topics, and {name} has {has}.")


def assign_folds(corpus: Corpus, folds: int = FOLDS, fewest_documents: int = 2) -> Folds:
    """At most `folds` folds, each with a label. They depend neither on the documents' ids nor on their order.

    Documents stay whole if `fewest_documents` different ones have labels, and none has nearly all of them.
    """
    from topiclens.analysis.evaluation.copies import copy_groups  # needs scipy, and pages only read folds

    if folds < 2:
        raise TopicLensError(f"Cross-validation needs at least 2 folds, not {folds}.")
    require_two_topics(corpus)
    order = standard_order(corpus)
    groups = copy_groups(corpus, order)
    labels = np.bincount(groups, per_document(corpus, corpus.labels != UNLABELLED))
    if np.count_nonzero(labels) >= fewest_documents and labels.max() <= _LARGEST_SHARE * labels.sum():
        return Folds(corpus.starts, _deal(np.bincount(groups), labels, folds)[groups], groups)
    order = members(corpus.starts, order)
    of_sentence = _by_stretch(corpus, order, copy_groups(corpus.cut(np.arange(len(order) + 1)), order), folds)
    starts = run_starts(of_sentence, corpus.starts)
    return Folds(starts, of_sentence[starts[:-1]], groups)


def _deal(sizes: Ints, labels: Ints, folds: int) -> Ints:
    """The fold of each group. Each goes to the smallest fold so far: labelled groups first, and large ones first."""
    filled = [(0, fold) for fold in range(min(folds, int(np.count_nonzero(labels))))]
    fold_of, order = np.empty(len(sizes), np.int64), np.lexsort((-sizes, labels == 0))
    for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        documents, fold = filled[0]
        fold_of[group] = fold
        heapq.heapreplace(filled, (documents + size, fold))
    return fold_of


def _by_stretch(corpus: Corpus, order: Ints, groups: Ints, folds: int) -> Ints:
    """The fold of each sentence. Stretches along `order` take turns, and a labelled near copy follows the first."""
    labelled = order[corpus.labels[order] != UNLABELLED]
    _, firsts, group_of = np.unique(groups[labelled], return_index=True, return_inverse=True)
    if len(firsts) < 2:
        raise TooFewLabelsError(
            "Each sentence is judged by a model trained on others, so at least two different sentences "
            "need labels, and this corpus has one."
        )
    is_first = np.zeros(len(order), bool)
    is_first[labelled[firsts]] = True
    length = np.clip(len(firsts) // (_STRETCHES_A_FOLD * folds), 1, _LONGEST_STRETCH)
    fold_of = np.empty(len(order), np.int64)
    fold_of[order] = np.maximum(np.cumsum(is_first[order]) - 1, 0) // length % folds
    fold_of[labelled] = fold_of[labelled[firsts]][group_of]
    return fold_of


def each_fold(
    work: Callable[[int], _Result], folds: Folds, progress: Progress | None = None, *, is_light: bool = False
) -> Iterator[_Result]:
    """`work(fold)` for each fold in order, run in parallel.

    Threads share the corpus without a copy, and the fitting and decoding kernels release the GIL. `progress` hears of
    the phases inside the folds too, since on many cores all of them end together.

    If a fold `is_light` on memory, those that would be left over share the cores with the others: five folds on two
    cores run as three and two, and no core idles through a third round.
    """
    from joblib import Parallel, cpu_count, delayed
    from threadpoolctl import threadpool_limits

    shares, telling = [0.0] * folds.count, threading.Lock()

    def tell(fold: int, done: float) -> None:
        with telling:
            shares[fold] = done
            if progress:
                progress(sum(shares) / folds.count)

    def reported(fold: int) -> _Result:
        with reporting(partial(tell, fold)), phase(0, 0.85):  # training; decoding takes the rest
            result = work(fold)
        release_unused()
        tell(fold, 1)
        return result

    release_unused()
    cores = min(folds.count, cpu_count())
    threads = math.ceil(folds.count / (folds.count // cores)) if is_light else cores
    pool = Parallel(n_jobs=threads, prefer="threads", return_as="generator")
    try:
        with threadpool_limits(1, "blas"):  # its idle threads spin, and would take the cores from the folds
            yield from pool(delayed(reported)(fold) for fold in range(folds.count))
    finally:
        with telling:  # after one fold has failed, the others must not say that the work goes on
            progress = None
