"""Whether texts are in the default encoder's language. Its vocabulary cannot tell: it spells out German and Arabic."""

import re
from collections.abc import Sequence

_SAMPLED_TEXTS = 500
_FEWEST_CHARACTERS = 1000
_LEAST_SHARE = 0.08  # English prose has about 0.25, and other languages next to none
_COMMONEST = re.compile(r"the|and|of|to|it|that|this|with|for|not|are|have|but|you|they|from|very|be|my|were|is")


def looks_english(texts: Sequence[str], least_share: float = _LEAST_SHARE) -> bool:
    """By the share of the commonest English words in an even sample."""
    words = " ".join(texts[:: max(1, len(texts) // _SAMPLED_TEXTS)]).lower().split()
    return sum(bool(_COMMONEST.fullmatch(word)) for word in words) > least_share * len(words)


def looks_foreign(texts: Sequence[str]) -> bool:
    """Whether there is enough text to tell that it is not English. A few terse notes may lack the commonest words."""
    return sum(map(len, texts[:_SAMPLED_TEXTS])) > _FEWEST_CHARACTERS and not looks_english(texts, _LEAST_SHARE / 2)
