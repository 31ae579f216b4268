"""Folds by document. A model that saw a label agrees with it, so nothing is judged by one that did."""

import hashlib
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from topiclens.arrays import Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.errors import TooFewLabelsError, TopicLensError

FOLDS = 5

_Result = TypeVar("_Result")


def require_two_topics(corpus: Corpus, name: str = "this corpus") -> None:
    found = np.unique(corpus.labels[corpus.labels != UNLABELLED])
    if len(found) < 2:
        has = f"only the topic {corpus.topics[found[0]]!r}" if len(found) else "no labelled sentence"
        raise TooFewLabelsError(f"A model needs sentences of at least two topics, and {name} has {has}.")


def assign_folds(corpus: Corpus, folds: int = FOLDS) -> Ints:
    """The fold of each document. There are fewer folds than asked for when there are fewer labelled documents.

    Documents are dealt out in the order of a hash of their text. That shuffles them, keeps identical
    documents together, and does not depend on their ids or their order.
    """
    if folds < 2:
        raise TopicLensError(f"Cross-validation needs at least 2 folds, not {folds}.")
    require_two_topics(corpus)
    texts = (" ".join(corpus.texts[a:b]) for a, b in zip(corpus.starts, corpus.starts[1:], strict=False))
    digests = [hashlib.sha1(text.encode(errors="replace")).hexdigest() for text in texts]
    has_label = np.maximum.reduceat(corpus.labels, corpus.starts[:-1]) != UNLABELLED
    labelled = {digest for digest, has in zip(digests, has_label, strict=True) if has}
    if len(labelled) < 2:
        raise TooFewLabelsError(
            "Each document is judged by a model trained on the others, so at least two different documents "
            "need labels, and this corpus has one."
        )
    dealt = [*sorted(labelled), *sorted(set(digests) - labelled)]
    fold_of = {digest: turn % min(folds, len(labelled)) for turn, digest in enumerate(dealt)}
    return np.array([fold_of[digest] for digest in digests])


def each_fold(work: Callable[[int], _Result], fold_of: Ints) -> Iterator[_Result]:
    """`work(fold)` for each fold in order, run in parallel.

    Threads share the corpus without a copy, and the fitting and decoding kernels release the GIL.
    """
    folds = int(fold_of.max()) + 1
    pool = Parallel(n_jobs=min(folds, cpu_count()), prefer="threads", return_as="generator")
    with threadpool_limits(1, "blas"):  # its idle threads spin, and would take the cores from the folds
        yield from pool(delayed(work)(fold) for fold in range(folds))
