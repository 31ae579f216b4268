"""How likely a set of topics is for a sentence, beside the sets that differ from it by one topic.

The log odds of a topic, given the sentence's other topics, are

    own score of the topic + Σ affinity with each other topic + what it costs to have one more than so many.

These are the conditionals of one distribution over sets, so they compare any two. They are linear in features whose
weights all topics share, and are fitted as one logistic regression: by pseudo-likelihood (Besag, 1975).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topiclens.analysis.audit.base_models import out_of_fold
from topiclens.analysis.audit.set_models import kinships, set_models
from topiclens.analysis.audit.stacking import Feature, one_hot, precomputed
from topiclens.analysis.evaluation.folds import Folds
from topiclens.arrays import Bools, Floats, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.models.numerics.logit import fit_conditional_logit

SIZES = 4
"""Sentences with three other topics or more count alike."""

_CELLS, _ABSENT = 400_000, 30_000  # rows × topics to draw from, and the absent topics that are kept of those
_IN_DOCUMENT, _IN_PLACE = 10, 100  # sentences of the usual mix of topics, added to a count


@dataclass(frozen=True, eq=False)
class SetScores:
    """The terms of the log odds. `text` and `context` add up to a topic's own score."""

    text: Feature
    context: Feature
    affinity: Floats
    """Shape (topics, topics)."""
    one_more: Floats
    """Shape (sentences, `SIZES`), by the number of other topics."""


def score_sets(
    corpus: Corpus,
    has: Bools,
    trusted: Bools,
    folds: Folds,
    encoder: str | None,
    outside: Sequence[Floats],
    report: Progress,
) -> SetScores:
    """`has` is the corpus's `indicators`, and `outside` is as for `rank_errors`. It learns from the `trusted`."""
    labelled, topics = corpus.annotations.is_labelled, len(corpus.topics)
    rates = ((has[:, :-1].sum(axis=0) + 0.5) / (labelled.sum() + 1)).astype(np.float32)
    models, kin = set_models(corpus, has, encoder), kinships(corpus.topics)
    report(0.3)
    everyone = [model for kind in models for model in kind]
    scores = out_of_fold(everyone, topics + 1, trusted, folds, lambda done: report(0.3 + 0.55 * done))
    multinomial, ridge, by_name = np.split(scores, np.cumsum([len(kind) for kind in models[:2]]))

    text = [_same(np.log(rates @ alike)) for alike in (np.eye(topics, dtype=np.float32), *kin)]
    text += [precomputed(one) for one in (*scores[..., :-1], *outside)]
    text += [_of_kin(one[:, :-1], alike) for one in multinomial for alike in kin]
    text += [_ridge_logs(one[:, :-1], rates, alike) for one in ridge for alike in (None, *kin)]
    context = _context(corpus, has[:, :-1], labelled, rates, kin)
    pairs = [alike - np.eye(topics, dtype=np.float32) for alike in kin]
    lengths, no_topic = np.log1p(corpus.tokens.lengths), scores[: len(scores) - len(by_name), :, -1]
    traits = np.column_stack([np.ones(len(has)), lengths - lengths.mean(), *no_topic])

    together = [_with_others(has[:, :-1], pair) for pair in pairs]
    weights = _fit([*text, *context, *together], traits, has[:, :-1], trusted)
    of_text, of_context, of_pairs, of_sizes = np.split(weights, np.cumsum([len(text), len(context), len(pairs)]))
    affinity = np.tensordot(of_pairs, np.reshape(pairs, (-1, topics, topics)), 1)
    one_more = traits @ of_sizes.reshape(SIZES, -1).T
    return SetScores(_weighted(text, of_text), _weighted(context, of_context), affinity, one_more)


def _fit(features: Sequence[Feature], traits: Floats, has: Bools, labelled: Bools) -> Floats:
    """A weight for each feature, and then for each size and trait. Absent topics are many, so a sample stands in."""
    draw = np.random.default_rng(0)
    rows = draw.permutation(np.flatnonzero(labelled))[: max(_CELLS // has.shape[1], 2000)]
    own = has[rows]
    kept = min(1.0, _ABSENT / own.size)
    cells = places, _ = np.nonzero((own | (draw.random(own.shape) < kept)) & has.any(axis=0))
    sizes = one_hot(np.minimum(own.sum(axis=1)[places] - own[cells], SIZES - 1), SIZES)
    by_size = (sizes[:, :, None] * traits[rows[places], None, :]).reshape(len(places), -1)
    table = np.column_stack([*(feature(rows)[cells] for feature in features), by_size])
    offset = np.tile([0, -np.log(kept)], (len(table), 1))
    return fit_conditional_logit(np.stack([np.zeros_like(table), table], axis=1), own[cells].astype(np.int64), offset)


def _context(corpus: Corpus, has: Bools, labelled: Bools, rates: Floats, kin: list[Floats]) -> list[Feature]:
    """The topics of the sentences on both sides, of the rest of the document, and of those in the same place."""
    document_of, last = corpus.document_of, len(has) - 1
    place = np.zeros(len(has), np.int64)
    place[corpus.starts[1:] - 1], place[corpus.starts[:-1]] = 1, 2

    def beside(step: int) -> Feature:
        def feature(rows: Ints) -> Floats:
            there = np.clip(rows + step, 0, last)
            return np.asarray(has[there] & ((there != rows) & (document_of[there] == document_of[rows]))[:, None], "f4")

        return feature

    def others_with(cases: Ints) -> Feature:
        counts, (sentences, topics) = np.zeros((int(cases.max()) + 1, has.shape[1]), np.float32), np.nonzero(has)
        np.add.at(counts, (cases[sentences], topics), 1)
        return lambda rows: counts[cases[rows]] - has[rows]

    def lift(cases: Ints, others: Feature, added: int) -> Feature:
        sizes = np.bincount(cases, labelled)[cases, None] - 1 + added
        return lambda rows: np.log((others(rows) / rates + added) / sizes[rows])

    def kin_beside(alike: Floats) -> Feature:
        return lambda rows: np.minimum((before(rows) + after(rows)) @ alike, 1)

    before, after, in_document = beside(-1), beside(1), others_with(document_of)
    lifts = lift(document_of, in_document, _IN_DOCUMENT), lift(place, others_with(place), _IN_PLACE)
    return [before, after, *lifts, lambda rows: np.minimum(in_document(rows), 1), *map(kin_beside, kin)]


def _same(values: Floats) -> Feature:
    return lambda rows: np.tile(values, (len(rows), 1))


def _of_kin(log_probs: Floats, alike: Floats) -> Feature:
    return lambda rows: np.log(np.exp(log_probs[rows]) @ alike + 1e-9)


def _ridge_logs(scores: Floats, rates: Floats, alike: Floats | None) -> Feature:
    """The logarithm of a ridge score, or of its sum over kin. A score can be below 0, so it is bent away from there."""

    def pooled(values: Floats) -> Floats:
        return values if alike is None else values @ alike

    bend = 0.06 * np.sqrt(pooled(rates)) + 0.01
    return lambda rows: np.arcsinh(pooled(scores[rows]) / bend) + np.log(bend / 2)


def _with_others(has: Bools, pairs: Floats) -> Feature:
    return lambda rows: has[rows] @ pairs


def _weighted(features: Sequence[Feature], weights: Floats) -> Feature:
    return lambda rows: np.asarray(sum(weight * one(rows) for weight, one in zip(weights, features, strict=True)))
