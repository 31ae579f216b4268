"""The confusion matrix at each step of α, and the sentences behind a cell."""

from collections.abc import Callable, Iterable

import numpy as np

from topiclens.analysis.evaluation.metrics import Scores, score
from topiclens.arrays import Ints
from topiclens.corpus.annotation import UNLABELLED, Annotations
from topiclens.corpus.comparison import swaps


def scores_by_step(gold: Annotations, predicted: Iterable[Annotations | None], n_topics: int) -> list[Scores | None]:
    """The scores of each step's predictions, or None for a step that has none yet."""
    return [None if one is None else score(gold, one, n_topics) for one in predicted]


def cell_sentences(gold: Annotations, predicted: Callable[[Ints], Annotations], row: int, column: int) -> Ints:
    """The sentences that the matrix counts under gold label `row` and prediction `column`. `UNLABELLED` is nothing.

    `predicted` is asked only for the sentences that can be in that row.
    """
    among = np.flatnonzero(gold.is_labelled if row == UNLABELLED else gold.has(row))
    found = swaps(gold.select(among), predicted(among))
    return np.asarray(among[found.sentences[(found.ours == row) & (found.theirs == column)]])


def involvement(steps: Iterable[Scores]) -> Ints:
    """For each topic, the most sentences that its row or its column holds at any step.

    A topic that has lost its sentences since training is still predicted, and so still needs its column.
    """
    return np.asarray(np.max([np.maximum(one.support, one.predicted) for one in steps], axis=0))


def largest_topics(sizes: Ints, most: int) -> Ints:
    """The topics that have any size, in their order. Of more than `most`, the largest."""
    largest = np.argsort(-sizes, kind="stable")[:most]
    return np.sort(largest[sizes[largest] > 0])
