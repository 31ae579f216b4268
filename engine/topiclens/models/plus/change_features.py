"""What suggests that a sentence changes topic, and where. The `detector` weighs it."""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints, offsets, owners
from topiclens.corpus.tokens import Tokens
from topiclens.models.numerics.kernels import kernel
from topiclens.models.numerics.logit import log_odds
from topiclens.models.plus.chain import RESTART
from topiclens.models.plus.clauses import FIRM, Clauses
from topiclens.models.plus.transitions import HIGHEST_RATE

_USUAL_WORDS = 20
_LEAST = 0.01  # no model is surer than this that a topic changes, or that it does not
_LINKING_VERBS = frozenset(
    {"is", "are", "was", "were", "isn", "aren", "wasn", "weren", "looks", "feels", "seems", "sounds"}
)
_MOST_STATEMENTS = 3


class CutFeatures(NamedTuple):
    """A cut is named by the clause that it opens."""

    cuts: Ints
    sentence_of: Ints
    table: Floats
    cues: list[tuple[str, str]]
    """The words before and after each cut."""


def features_of_sentences(
    clauses: Clauses, of_clauses: Floats, changes: Floats, log_probs: Floats, shares: Floats, rate: float
) -> dict[str, Floats]:
    """From each clause's probabilities, the clause chain's `changes`, and the sentences' log probabilities.

    `shares` are those of the classes in training, and `rate` is that of a change at a firm cut in any sentence.
    """
    starts = clauses.sentence_starts
    lengths, is_cut = np.diff(clauses.starts[starts]), np.diff(starts) > 1
    is_faint = np.bincount(owners(starts)[clauses.links == FIRM], minlength=len(lengths)) == 0
    common = np.empty(log_probs.shape, of_clauses.dtype)
    _least_of_each(of_clauses, starts, common)
    return {
        "intercept": np.ones(len(lengths)),
        "has a cut": is_cut.astype(float),
        "rate": np.full(len(lengths), np.log(rate / HIGHEST_RATE)),
        "rate with no mark": is_faint * np.log(rate / HIGHEST_RATE),
        "length": np.log(lengths) - 3,
        "shortness": _USUAL_WORDS / np.maximum(lengths, 4),
        "chain": is_cut * log_odds(changes, _LEAST),
        "disagreement": is_cut * log_odds(1 - np.einsum("sk->s", common), _LEAST),
        "common topic's share": common @ shares,
        "uncertainty": log_odds(1 - np.exp(log_probs.max(axis=1)), _LEAST),
    }


def statements(tokens: Tokens) -> Floats:
    """Each sentence's count of linking verbs. "The picture is sharp and the stand is weak" says something twice."""
    before = offsets(tokens.where(_LINKING_VERBS.__contains__))
    return np.minimum(np.diff(before[tokens.starts]), _MOST_STATEMENTS).astype(float)


def features_of_cuts(
    tokens: Tokens, clauses: Clauses, chained: Floats, alone: Floats, uncertainty: Floats
) -> CutFeatures:
    """From the clauses' probabilities in the chain and `alone`, and each sentence's `uncertainty`."""
    cuts = np.flatnonzero(clauses.links != RESTART)
    sentence_of, words = owners(clauses.sentence_starts)[cuts], clauses.starts[cuts]
    lengths = np.log(np.diff(clauses.starts))
    columns = [
        np.ones(len(cuts)),
        log_odds(1 - (chained[cuts - 1] * chained[cuts]).sum(axis=1), _LEAST),
        log_odds(1 - (alone[cuts - 1] * alone[cuts]).sum(axis=1), _LEAST),
        np.abs(alone[cuts - 1] - alone[cuts]).sum(axis=1),
        uncertainty[sentence_of],
        clauses.links[cuts] == FIRM,
        lengths[cuts - 1] - 2,
        lengths[cuts] - 2,
    ]
    names = tokens.vocabulary
    cues = [(f"{names[a]} ", f" {names[b]}") for a, b in zip(tokens.ids[words - 1], tokens.ids[words], strict=True)]
    return CutFeatures(cuts, sentence_of, np.column_stack(columns), cues)


@kernel
def _least_of_each(rows: Floats, starts: Ints, least: Floats) -> None:
    """As `np.minimum.reduceat`, which is slow on short runs of rows."""
    for run in range(len(least)):
        for k in range(least.shape[1]):
            least[run, k] = rows[starts[run], k]
        for row in range(starts[run] + 1, starts[run + 1]):
            for k in range(least.shape[1]):
                least[run, k] = rows[row, k] if rows[row, k] < least[run, k] else least[run, k]
