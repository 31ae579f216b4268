"""The paper's Table 2 for any corpus."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from topiclens.analysis.evaluation.comparison import fold_accuracies, paired_difference, spread, tie_share
from topiclens.analysis.evaluation.cross_validation import out_of_fold_annotations, out_of_fold_ties, summarise
from topiclens.analysis.evaluation.folds import Folds
from topiclens.analysis.evaluation.metrics import score
from topiclens.analysis.evaluation.published import MEASURES, published_scores
from topiclens.arrays import Bools, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.models.base import Model
from topiclens.models.registry import MODELS
from topiclens.models.settings import DECODERS, Decoder


class Row(NamedTuple):
    """One model's out-of-fold topics under one decoder, which is None where there is no choice."""

    model: str
    decoder: Decoder | None
    predicted: Annotations
    ties: Bools | None = None

    @property
    def topics(self) -> Ints:
        """Each sentence's main topic, or `UNLABELLED` where it is predicted to have none."""
        return self.predicted.main


def decoders_of(model: str) -> tuple[Decoder | None, ...]:
    return DECODERS if MODELS[model].sequential else (None,)


def cross_validate(name: str, model: Model, corpus: Corpus, folds: Folds, progress: Progress) -> list[Row]:
    decoders = decoders_of(name)
    predicted = out_of_fold_annotations(
        model, corpus, folds, [decoder or DECODERS[0] for decoder in decoders], progress
    )
    ties = out_of_fold_ties(model, corpus, folds)
    return [Row(name, decoder, topics, ties) for decoder, topics in zip(decoders, predicted, strict=True)]


def row_data(corpus: Corpus, folds: Folds, row: Row, with_published: bool) -> dict[str, Any]:
    """As `topiclens evaluate --json` prints it. A topic's accuracy is its recall."""
    scores = score(corpus.annotations, row.predicted, len(corpus.topics))
    by_fold = fold_accuracies(corpus, row.topics, folds.of_sentence)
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
    return {**data, **summary, "rarely_predicted": rare}


def rarely_predicted_text(rare: Sequence[dict[str, Any]]) -> str:
    """The `rarely_predicted` of a row, in words."""
    return ", ".join(f"{one['topic']} ({one['predicted']:,} predicted, {one['sentences']:,} gold)" for one in rare)


def table_data(corpus: Corpus, folds: Folds, rows: Sequence[Row], with_published: bool) -> dict[str, Any]:
    """Every row, and the first one's lead over each of the others."""
    sizes = score(corpus.annotations, corpus.annotations, len(corpus.topics)).support.tolist()
    differences = []
    for row in rows[1:]:
        lead = paired_difference(corpus, rows[0].topics, row.topics, folds.groups)
        interval = {"difference": lead.difference, "low": lead.low, "high": lead.high}
        differences.append({**_names(rows[0]), "over": _names(row), **interval})
    return {
        "results": [row_data(corpus, folds, row, with_published) for row in rows],
        "differences": differences,
        "topic_sentences": {topic: size for topic, size in zip(corpus.topics, sizes, strict=True) if size},
        "near_copies": folds.near_copies,
        "folds_by": "stretch" if folds.cuts_documents else "document",
    }


def _names(row: Row) -> dict[str, Any]:
    return {"model": row.model, "decoder": row.decoder}
