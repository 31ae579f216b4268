"""Cross-validation by document."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from topiclens.analysis.evaluation.folds import FOLDS, Folds, assign_folds, each_fold
from topiclens.analysis.evaluation.metrics import majority_scores, score
from topiclens.arrays import Bools, Ints, Progress, offsets
from topiclens.corpus import Corpus, require_corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.order import standard_order
from topiclens.models.base import Model
from topiclens.models.baselines.keywords import Keywords
from topiclens.models.settings import Decoder

_LIGHT = 10_000_000  # sentences times topics, up to which one more fold at a time takes a few hundred megabytes

_Model = TypeVar("_Model", bound=Model)


def fit_fold(model: _Model, corpus: Corpus, folds: Folds, fold: int) -> _Model:
    """A copy of `model`, fitted on what lies outside `fold`."""
    return replace(model).fit_topics(_outside(corpus, folds, fold))


def _outside(corpus: Corpus, folds: Folds, fold: int) -> Corpus:
    parts = folds.parts(corpus)
    order = standard_order(parts)
    return parts.select(order[folds.of_part[order] != fold])


def out_of_fold_annotations(
    model: Model,
    corpus: Corpus,
    folds: Folds,
    decoders: Sequence[Decoder],
    progress: Progress | None = None,
) -> list[Annotations]:
    """For each decoder, each sentence's topics according to the model that never saw it."""
    return [annotations for annotations, _ in out_of_fold_choices(model, corpus, folds, decoders, progress)]


def out_of_fold_choices(
    model: Model, corpus: Corpus, folds: Folds, decoders: Sequence[Decoder], progress: Progress | None = None
) -> list[tuple[Annotations, Ints]]:
    """Also each sentence's likeliest topic, which it has even where it is predicted to have none."""
    corpus.tokens  # noqa: B018  (once, for all folds)

    def predict(fold: int) -> list[tuple[Annotations, Ints]]:
        return model.held_out_choices(_outside(corpus, folds, fold), folds.held_out(corpus, fold), decoders)

    is_light = len(corpus.texts) * len(corpus.topics) <= _LIGHT and not model.encoder_
    by_fold = list(each_fold(predict, folds, progress, is_light=is_light))
    places = np.argsort(np.argsort(folds.of_sentence, kind="stable"))
    return [
        (_joined([one for one, _ in parts]).select(places), np.concatenate([one for _, one in parts])[places])
        for parts in zip(*by_fold, strict=True)
    ]


def _joined(parts: Sequence[Annotations]) -> Annotations:
    is_labelled, sizes, topics, sentiments = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("is_labelled", "sizes", "topics", "sentiments")
    )
    return Annotations(is_labelled, offsets(sizes), topics, sentiments)


def out_of_fold_ties(model: Model, corpus: Corpus, folds: Folds) -> Bools | None:
    """For each sentence, whether its word lists left a tie. None for a model that does not count hits."""
    if not isinstance(model, Keywords):
        return None
    ties = np.empty(len(corpus.texts), dtype=bool)
    for fold in range(folds.count):
        held_out = folds.held_out(corpus, fold)
        ties[folds.of_sentence == fold] = fit_fold(model, corpus, folds, fold).ties(held_out)
    return ties


def summarise(corpus: Corpus, predicted: Annotations) -> dict[str, float]:
    scores = score(corpus.annotations, predicted, len(corpus.topics))
    micro = {
        "micro_f1": scores.micro_f1,
        "micro_precision": scores.micro_precision,
        "micro_recall": scores.micro_recall,
    }
    return {
        "accuracy": scores.accuracy,
        "precision": scores.precision,
        "recall": scores.recall,
        "f1": scores.f1,
        "macro_f1": scores.macro_f1,
        "majority_accuracy": majority_scores(corpus.annotations, len(corpus.topics)).accuracy,
        **(micro if corpus.allows_several else {}),
    }


class Evaluation(dict[str, float]):
    """Scores by their names."""

    encoder: str | None = None
    """The sentence encoder that they were reached with."""


def evaluate(model: Model, corpus: Corpus, *, folds: int = FOLDS) -> Evaluation:
    """Cross-validate `model` by document: `accuracy`, weighted `precision`, `recall` and `f1`, `macro_f1`,
    and the `majority_accuracy` of always guessing the largest topic.

    With sets, `accuracy` asks for the exact set, and `micro_f1`, `micro_precision` and `micro_recall` come too.
    The result's attribute `encoder` names the sentence encoder that all folds used.
    """
    require_corpus(corpus)
    _, decoder = model._settings()
    assigned, model = assign_folds(corpus, folds), model.settled_for(corpus)
    scores = Evaluation(summarise(corpus, out_of_fold_annotations(model, corpus, assigned, [decoder])[0]))
    scores.encoder = model.encoder_
    return scores
