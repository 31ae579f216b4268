"""How much each word praises or complains: VADER's lexicon (Hutto and Gilbert, 2014), for all words at once."""

from functools import cache

import numpy as np
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from topiclens.arrays import Bools, Floats, Ints, owners
from topiclens.corpus.tokens import Tokens

_NEGATIONS = frozenset({*NEGATE, "no", "t", "hardly", "barely"})  # "isn't" is three words
_CONTRASTS = frozenset({"but", "yet", "however", "although", "though", "whereas", "except"})
_REACH = 4  # words after a negation
_NEGATED = -0.75


@cache
def _lexicon() -> dict[str, float]:
    words = SentimentIntensityAnalyzer().lexicon
    return {word: value for word, value in words.items() if word not in _NEGATIONS}


def negations(tokens: Tokens) -> Bools:
    return tokens.where(_NEGATIONS.__contains__)


def contrasts(tokens: Tokens) -> Bools:
    return tokens.where(_CONTRASTS.__contains__)


def negated(tokens: Tokens, clause_starts: Ints) -> Bools:
    """For each word, whether it closely follows a negation in its clause."""
    places = np.arange(len(tokens.ids))
    last = np.r_[-1, np.maximum.accumulate(np.where(negations(tokens), places, -1))[:-1]]
    return np.asarray((last >= clause_starts[owners(clause_starts)]) & (places - last <= _REACH))


def valences(tokens: Tokens, is_negated: Bools) -> Floats:
    """For each word, from -4 to 4."""
    used, places = np.unique(tokens.ids, return_inverse=True)
    values = np.array([_lexicon().get(tokens.vocabulary[word], 0) for word in used.tolist()], np.float32)[places]
    return np.where(is_negated, _NEGATED * values, values)
