"""A sentence that shows what a change of topic looks like, chosen from the predictions alone."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from topiclens.analysis.reading import read_document
from topiclens.analysis.sweep import Predictions
from topiclens.corpus import Corpus
from topiclens.corpus.tokens import Tokens
from topiclens.models.base import Model
from topiclens.models.settings import PAPER_ALPHA

_CANDIDATES = 30
_SHORTEST_PART = 6


class MixedSentence(NamedTuple):
    sentence: int
    topics: tuple[int, int]


def clearest_mixed(
    corpus: Corpus, predictions: Predictions, model_without: Callable[[int], Model | None]
) -> MixedSentence | None:
    """The likeliest single change that falls between two whole clauses, one of them on the gold label's topic."""
    single = np.flatnonzero(predictions.changes == 1)
    likeliest = single[np.argsort(-predictions.change_percent[single].astype(int), kind="stable")]
    for at in likeliest[:_CANDIDATES].tolist():
        document = int(corpus.document_of[at])
        if (model := model_without(document)) is None:
            continue
        readings = read_document(model, corpus.texts_of(document), [PAPER_ALPHA], "posterior")
        [(_, runs)] = readings[at - corpus.starts[document]].outcomes
        is_mark = Tokens.of([corpus.texts[at]]).is_clause_mark
        if len(runs) == 2 and _SHORTEST_PART <= (cut := runs[1].first_word) <= len(is_mark) - _SHORTEST_PART:
            topics = runs[0].topic, runs[1].topic
            if is_mark[cut - 1 : cut + 1].any() and corpus.labels[at] in topics:
                return MixedSentence(at, topics)
    return None
