"""Wrong, extra and missing topics: the odds of each kind of error, and the one edit that would mend it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logsumexp, softmax

from topiclens.analysis.audit.scoring import LEAST_CHANCE, chance_wrong
from topiclens.analysis.audit.set_models import indicators
from topiclens.analysis.audit.set_scores import SIZES, SetScores, score_sets
from topiclens.analysis.audit.sources import Ballot, from_sets
from topiclens.analysis.evaluation.folds import Folds
from topiclens.analysis.suspicion import Kind, Reason, Suspicion
from topiclens.arrays import Bools, Floats, Ints, Progress
from topiclens.corpus import UNLABELLED, Corpus

_KINDS = (Kind.WRONG, Kind.EXTRA, Kind.MISSING)

_CELLS = 1_000_000  # sentences × topics that are worked on together
_USUAL_RATE, _USUAL_SENTENCES = 0.02, 100  # the prior of each kind's rate, and what it weighs
_STEPS, _MOST_RATIOS = 50, 20_000


class Edits(NamedTuple):
    """Each has shape (sentences, kinds). The edit is the likeliest of its kind."""

    log_ratios: Floats
    """log P(annotation | an error of that kind) / P(annotation | no error). -inf where there can be none."""
    removed: Ints
    added: Ints
    is_better: Bools
    """Whether the edit makes a likelier set."""
    reads_so: Bools
    """Whether the text alone favours the added topic over the removed one."""


def rank_edits(
    corpus: Corpus,
    trusted: Bools,
    folds: Folds,
    encoder: str | None,
    outside: Sequence[Floats],
    cast: Sequence[Ballot],
    only: Kind | None,
    report: Progress,
) -> Suspicion:
    """As `rank_errors`. The score is the log odds of an error.

    No topic is too rare to judge: an error seldom draws a rare one, so it takes much evidence to doubt it.
    """
    has, labelled = indicators(corpus), corpus.annotations.is_labelled
    scores = score_sets(corpus, has, trusted, folds, encoder, outside, report)
    has, rows = has[:, :-1], np.arange(len(has))
    edits, votes = _all_edits(scores, has), None
    if cast:
        votes, context = from_sets(corpus, cast, has, logsumexp(edits.log_ratios, axis=1)), scores.context
        evidence = votes.log_likelihoods
        edits = _all_edits(replace(scores, context=lambda rows: context(rows) + evidence[rows]), has)
    rates = error_rates(edits.log_ratios[labelled])
    odds = np.where(labelled[:, None], edits.log_ratios + np.log(rates / (1 - rates.sum())), -np.inf)
    if only:
        odds[:, np.not_equal(_KINDS, only)] = -np.inf
    score, best = logsumexp(odds, axis=1), (rows, odds.argmax(axis=1))
    kind, is_judged = np.array(_KINDS)[best[1]], score > -np.inf

    # The models learn annotators' common errors as if they were right, so the rates are too low to decide alone.
    chance = np.maximum(expit(score), chance_wrong(edits.log_ratios[best]))
    doubted = is_judged & edits.is_better[best] & (chance > LEAST_CHANCE)
    dissent = votes.counts[rows, edits.added[best]] if votes else np.zeros(len(rows), np.int16)
    dissent[~is_judged | (kind == Kind.EXTRA)] = 0
    reason = np.select(
        [~doubted, kind == Kind.EXTRA, kind == Kind.MISSING, edits.reads_so[best], dissent > 0],
        [Reason.NONE, Reason.EXTRA, Reason.MISSING, Reason.WORDS, Reason.VOTES],
        Reason.CONTEXT,
    )
    report(1.0)
    return Suspicion(
        score.astype(np.float32),
        np.where(is_judged, edits.added[best], UNLABELLED).astype(np.int16),
        reason.astype(np.int8),
        np.zeros(len(rows), bool),
        np.where(is_judged, edits.removed[best], UNLABELLED).astype(np.int16),
        expit(score).astype(np.float32),
        dissent,
        odds[best].astype(np.float32),
    )


def _all_edits(scores: SetScores, has: Bools) -> Edits:
    counts = has.sum(axis=0)
    parts = [
        likeliest_edits(scores, part, has[part], counts / counts.sum())
        for part in np.array_split(np.arange(len(has)), min(1 + has.size // _CELLS, len(has)))
    ]
    return Edits(*map(np.concatenate, zip(*parts, strict=True)))


def likeliest_edits(scores: SetScores, rows: Ints, has: Bools, shares: Floats) -> Edits:
    """Of the sentences `rows`, which have the topics `has`. A topic whose share is 0 is never added.

    An error drops any of the true topics alike, and draws a false one by its share. So for a set S, the ratios are

        wrong:    Σ share(a) / |S| · P(S - a + b) / P(S), over the topics a that it has, and b that it lacks
        extra:    Σ share(a) · P(S - a) / P(S)
        missing:  Σ 1 / (|S| + 1) · P(S + b) / P(S).
    """
    sizes, text, everyone = has.sum(axis=1), scores.text(rows), np.arange(len(rows))
    own = text + scores.context(rows) + has @ scores.affinity
    absent = np.where(has | (shares == 0), -np.inf, own)
    adding = absent + scores.one_more[rows, np.minimum(sizes, SIZES - 1), None]

    cells = at, doubted = np.nonzero(has)
    instead = absent[at] - scores.affinity[doubted]
    dropping, swapping, drawn = (np.full(has.shape, -np.inf) for _ in range(3))
    dropping[cells] = -own[cells] - scores.one_more[rows[at], np.minimum(sizes[at] - 1, SIZES - 1)]
    swapping[cells], drawn[cells] = logsumexp(instead, axis=1) - own[cells], np.log(shares[doubted])
    wrong, extra = swapping + drawn - np.log(np.maximum(sizes, 1))[:, None], dropping + drawn
    missing = adding - np.log1p(sizes)[:, None]

    old, surplus, lacking = wrong.argmax(axis=1), extra.argmax(axis=1), adding.argmax(axis=1)
    rivals = absent - scores.affinity[old]
    new, nothing = rivals.argmax(axis=1), np.full(len(rows), UNLABELLED)
    gains = rivals[everyone, new] - own[everyone, old], dropping[everyone, surplus], adding[everyone, lacking]
    return Edits(
        np.column_stack([logsumexp(terms, axis=1) for terms in (wrong, extra, missing)]),
        np.column_stack([old, surplus, nothing]),
        np.column_stack([new, nothing, lacking]),
        np.column_stack(gains) > 0,
        np.tile((text[everyone, new] > text[everyone, old])[:, None], len(_KINDS)),
    )


def error_rates(log_ratios: Floats) -> Floats:
    """The share of sentences with each kind of error, as the weights of a mixture, by expectation-maximisation."""
    ratios = np.pad(log_ratios[:: 1 + len(log_ratios) // _MOST_RATIOS], ((0, 0), (0, 1)))
    rates: Floats = np.full(log_ratios.shape[1], _USUAL_RATE)
    for _ in range(_STEPS):
        expected = softmax(ratios + np.log([*rates, 1 - rates.sum()]), axis=1)[:, :-1].sum(axis=0)
        rates = (expected + _USUAL_RATE * _USUAL_SENTENCES) / (len(ratios) + _USUAL_SENTENCES)
    return rates
