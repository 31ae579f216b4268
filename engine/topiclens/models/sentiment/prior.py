"""The guess before any sentiment is labelled. Its weights were fitted to reviews of laptops and of restaurants."""

import numpy as np

from topiclens.arrays import Floats
from topiclens.models.sentiment.features import Cues

_WORDS = {"nearby_valence": 2.4, "clause_valence": 0.9, "clause_negation": -2.0, "contrast": -1.0}
_WORDS_MOOD = {"mood_valence": 3.0}
_ENCODER = {"nearby_valence": 2.2, "clause_praise": 4.0, "sentence_praise": 1.9, "contrast": -1.0}
_ENCODER_MOOD = {"mood_valence": 2.0}
_CLEAR = 1.0
_MIXED = -4.0


def leaning(cues: Cues, has_encoder: bool) -> Floats:
    """The log odds of praise against complaint.

    The document's mood counts only as far as the sentence leans by itself, so a plain fact stays neutral in any review.
    """
    own, mood = (
        sum(weight * getattr(cues, name) for name, weight in weights.items())
        for weights in ((_ENCODER, _ENCODER_MOOD) if has_encoder else (_WORDS, _WORDS_MOOD))
    )
    return np.asarray(own + np.tanh(mood) * np.minimum(np.abs(own), 1))


def prior_logits(leanings: Floats) -> Floats:
    """A column for each of `SENTIMENTS`. Neutral wins unless the leaning is clear, and mixed never does."""
    ones = np.ones_like(leanings)
    return np.c_[leanings / 2, -leanings / 2, _CLEAR / 2 * ones, _MIXED * ones].astype(np.float32)
