"""The sentences that are judged for a change of topic, and how many more it takes to calibrate changes."""

from collections import Counter
from math import ceil

import numpy as np

from topiclens.analysis.evaluation.folds import FOLDS
from topiclens.arrays import Bools
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.judged import still_needed
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.project import Project
from topiclens.store.gold_spans import GoldSpans, edited_spans, with_spans


def judged_corpus(project: Project) -> Corpus:
    """`project.corpus`, with its words, and with the gold spans as they are now."""
    corpus = project.tokenised()
    if project.shows_imported:
        return corpus
    judged = with_spans(corpus, edited_spans(project.ledger))
    vars(judged)["tokens"] = corpus.tokens
    return judged


def came_judged(project: Project) -> Bools:
    """The sentences that were delivered with gold spans, which are the only fair test of finding changes.

    Reviewers judge the changes that a model offers, so among theirs it would never be seen to miss one.
    """
    ledger = project.ledger
    found = np.zeros(len(ledger.source.texts), dtype=bool)
    for at, extras in ledger.source.sentence_extras.items():
        was_reviewed = extras.get("status") == "changed"  # in a download that has come back
        found[at] = ledger.source_spans(at) is not None and not was_reviewed
    return found


def judgements_needed(project: Project, in_use: PredictionsInUse) -> int:
    """How many more sentences must be judged, at the least, if each fold's model is to see enough of them."""
    since = in_use.spans_since_training
    kinds = _kinds_learned(in_use.of_training()) + Counter(map(_kind, since.values()))
    kinds -= Counter(_kind(_learned(in_use, at)) for at in since)
    mixed, whole = (kinds[kind] * (FOLDS - 1) // FOLDS for kind in ("mixed", "whole"))
    return ceil(still_needed(mixed, whole) * FOLDS / (FOLDS - 1))


def why_ranked(project: Project, in_use: PredictionsInUse) -> str:
    """What it would take to show a change with a percentage."""
    if in_use.model == DEFAULT_MODEL and (needed := judgements_needed(project, in_use)):
        more = f"{needed:,} more judged sentence{'s' * (needed > 1)}"
        return f"A percentage takes at least {more}, some split (+) and some whole (−), and a retraining."
    if in_use.model == DEFAULT_MODEL and in_use.spans_since_training:
        return "Retrain to learn from the judged sentences, which may now be enough for a percentage."
    return f"Only {MODELS[DEFAULT_MODEL].title} gives percentages: at the lowest α, once enough sentences are judged."


@remembered
def _kinds_learned(in_use: PredictionsInUse) -> Counter[str]:
    judged = {*in_use.project.ledger.source.sentence_extras, *in_use.training.spans}
    return Counter(_kind(_learned(in_use, at)) for at in judged)


def _learned(in_use: PredictionsInUse, at: int) -> GoldSpans:
    ledger, training = in_use.project.ledger, in_use.training
    return None if training.labels[at] == UNLABELLED else training.spans.get(at, ledger.source_spans(at))


def _kind(spans: GoldSpans) -> str:
    return "open" if spans is None else "mixed" if len({topic for *_, topic in spans}) > 1 else "whole"
