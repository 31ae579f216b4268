"""The paper's Table 2 for any corpus."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from topiclens.analysis.evaluation.comparison import (
    fold_accuracies,
    fold_micro_f1s,
    paired_difference,
    spread,
    tie_share,
)
from topiclens.analysis.evaluation.cross_validation import out_of_fold_choices, out_of_fold_ties, summarise
from topiclens.analysis.evaluation.folds import Folds
from topiclens.analysis.evaluation.metrics import Scores, first_choice_accuracy, majority_scores, score
from topiclens.analysis.evaluation.published import MEASURES, published_scores
from topiclens.arrays import Bools, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.models.base import Model
from topiclens.models.registry import MODELS
from topiclens.models.settings import DECODERS, Decoder

_MOST_NAMED = 20


class Row(NamedTuple):
    """One model's out-of-fold topics under one decoder, which is None where there is no choice."""

    model: str
    decoder: Decoder | None
    predicted: Annotations
    first_choices: Ints
    """Each sentence's likeliest topic, also where it is predicted to have none."""
    ties: Bools | None = None


def decoders_of(model: str) -> tuple[Decoder | None, ...]:
    return DECODERS if MODELS[model].sequential else (None,)


def cross_validate(name: str, model: Model, corpus: Corpus, folds: Folds, progress: Progress) -> list[Row]:
    decoders = decoders_of(name)
    predicted = out_of_fold_choices(model, corpus, folds, [decoder or DECODERS[0] for decoder in decoders], progress)
    ties = out_of_fold_ties(model, corpus, folds)
    return [Row(name, decoder, *choices, ties) for decoder, choices in zip(decoders, predicted, strict=True)]


def row_data(corpus: Corpus, folds: Folds, row: Row, with_published: bool) -> dict[str, Any]:
    """As `topiclens evaluate --json` prints it. A topic's accuracy is its recall."""
    scores = score(corpus.annotations, row.predicted, len(corpus.topics))
    by_fold = fold_accuracies(corpus, row.predicted, folds.of_sentence)
    summary = summarise(corpus, row.predicted)
    data: dict[str, Any] = {
        **_names(row),
        **{measure: summary.pop(measure) for measure in MEASURES},
        "fold_accuracy": by_fold.tolist(),
        "fold_sd": spread(by_fold),
        "topic_accuracy": {corpus.topics[j]: float(scores.topic_recall[j]) for j in np.flatnonzero(scores.support)},
    }
    if row.ties is not None:
        data["ties"] = tie_share(corpus, row.ties)
    if with_published and (published := published_scores(row.model, row.decoder)):
        data["published"] = published
    counts = {"sentences": scores.support, "predicted": scores.predicted}
    rare = [{"topic": corpus.topics[j], **{k: int(v[j]) for k, v in counts.items()}} for j in scores.rarely_predicted]
    of_sets = _set_data(corpus, folds, row, scores) if corpus.allows_several else {}
    return {**data, **summary, "rarely_predicted": rare, **of_sets}


def _set_data(corpus: Corpus, folds: Folds, row: Row, scores: Scores) -> dict[str, Any]:
    by_fold = fold_micro_f1s(corpus, row.predicted, folds.of_sentence)
    by_topic = {"precision": scores.topic_precision, "recall": scores.topic_recall, "f1": scores.topic_f1}
    return {
        "first_choice": first_choice_accuracy(corpus.annotations, row.first_choices),
        "predicts_sets": bool((row.predicted.sizes != 1).any()),
        "fold_micro_f1": by_fold.tolist(),
        "fold_micro_f1_sd": spread(by_fold),
        "topic_scores": {
            corpus.topics[j]: {name: float(own[j]) for name, own in by_topic.items()}
            for j in np.flatnonzero(scores.support)
        },
    }


def majority_data(corpus: Corpus) -> dict[str, Any]:
    """The scores of always guessing the largest topic, under the keys of a row."""
    scores = majority_scores(corpus.annotations, len(corpus.topics))
    largest = int(scores.support.argmax())
    measures = (*MEASURES, "macro_f1", "micro_f1", "micro_precision", "micro_recall")
    first_choice = first_choice_accuracy(corpus.annotations, np.full(len(corpus.texts), largest))
    return {"topic": corpus.topics[largest], "first_choice": first_choice} | {
        one: getattr(scores, one) for one in measures
    }


def rarely_predicted_text(rare: Sequence[dict[str, Any]]) -> str:
    """The `rarely_predicted` of a row, in words. Of many, only the largest are named."""
    named = rare if len(rare) <= _MOST_NAMED else sorted(rare, key=lambda one: -one["sentences"])[: _MOST_NAMED // 4]
    said = ", ".join(f"{one['topic']} ({one['predicted']:,} predicted, {one['sentences']:,} gold)" for one in named)
    return said + f" and {len(rare) - len(named):,} smaller topics" * (len(named) < len(rare))


def table_data(corpus: Corpus, folds: Folds, rows: Sequence[Row], with_published: bool) -> dict[str, Any]:
    """Every row, and the first one's lead over each of the others: in accuracy, or with sets in micro-F1."""
    sizes = score(corpus.annotations, corpus.annotations, len(corpus.topics)).support.tolist()
    differences = []
    for row in rows[1:]:
        lead = paired_difference(corpus, rows[0].predicted, row.predicted, folds.groups)
        interval = {"difference": lead.difference, "low": lead.low, "high": lead.high}
        differences.append({**_names(rows[0]), "over": _names(row), **interval})
    return {
        "results": [row_data(corpus, folds, row, with_published) for row in rows],
        "differences": differences,
        "topic_sentences": {topic: size for topic, size in zip(corpus.topics, sizes, strict=True) if size},
        "near_copies": folds.near_copies,
        "folds_by": "stretch" if folds.cuts_documents else "document",
        **({"majority": majority_data(corpus)} if corpus.allows_several else {}),
    }


def _names(row: Row) -> dict[str, Any]:
    return {"model": row.model, "decoder": row.decoder}
