"""Cross-validation by document."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from topiclens.analysis.folds import FOLDS, assign_folds, each_fold
from topiclens.analysis.metrics import score
from topiclens.arrays import Bools, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.models.base import Model, require_corpus
from topiclens.models.keywords import Keywords
from topiclens.models.settings import Decoder

_Model = TypeVar("_Model", bound=Model)


def fit_fold(model: _Model, corpus: Corpus, fold_of: Ints, fold: int) -> _Model:
    """A copy of `model`, fitted on the documents outside `fold`."""
    return replace(model).fit(corpus.select(np.flatnonzero(fold_of != fold)))


def out_of_fold_topics(
    model: Model,
    corpus: Corpus,
    fold_of: Ints,
    decoders: Sequence[Decoder],
    progress: Progress | None = None,
) -> Ints:
    """Shape (decoders, sentences): each sentence's topic according to the model that never saw its document."""
    alpha, _ = model._settings()
    corpus.tokens  # noqa: B018  (once, for all folds)

    def predict(fold: int) -> list[Ints]:
        fitted, held_out = (
            fit_fold(model, corpus, fold_of, fold),
            corpus.select(np.flatnonzero(fold_of == fold)),
        )
        return [fitted.decode(held_out, [alpha], decoder)[0].sentence_topics for decoder in decoders]

    topics = np.empty((len(decoders), len(corpus.texts)), dtype=np.int16)
    for fold, predicted in enumerate(each_fold(predict, fold_of)):
        topics[:, fold_of[corpus.document_of] == fold] = predicted
        if progress:
            progress((fold + 1) / (fold_of.max() + 1))
    return topics


def out_of_fold_ties(model: Model, corpus: Corpus, fold_of: Ints) -> Bools | None:
    """For each sentence, whether its word lists left a tie. None for a model that does not count hits."""
    if not isinstance(model, Keywords):
        return None
    ties = np.empty(len(corpus.texts), dtype=bool)
    for fold in np.unique(fold_of).tolist():
        held_out = corpus.select(np.flatnonzero(fold_of == fold))
        ties[fold_of[corpus.document_of] == fold] = fit_fold(model, corpus, fold_of, fold).ties(held_out)
    return ties


def summarise(corpus: Corpus, predicted: Ints) -> dict[str, float]:
    scores = score(corpus.labels, predicted, len(corpus.topics))
    return {
        "accuracy": scores.accuracy,
        "precision": scores.precision,
        "recall": scores.recall,
        "f1": scores.f1,
    }


def evaluate(model: Model, corpus: Corpus, *, folds: int = FOLDS) -> dict[str, float]:
    """Cross-validate `model` by document: `accuracy`, and weighted `precision`, `recall` and `f1`."""
    require_corpus(corpus)
    _, decoder = model._settings()
    return summarise(corpus, out_of_fold_topics(model, corpus, assign_folds(corpus, folds), [decoder])[0])
