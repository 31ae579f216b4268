"""How much each word praises or complains, by VADER's lexicon (Hutto and Gilbert, 2014)."""

from functools import cache

import numpy as np

from topiclens.arrays import Floats
from topiclens.corpus.tokens import Tokens


@cache
def _lexicon() -> dict[str, float]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return dict(SentimentIntensityAnalyzer().lexicon)


def valences(tokens: Tokens) -> Floats:
    return np.array([_lexicon().get(word, 0) for word in tokens.vocabulary], np.float32)[tokens.ids]
