"""The guess before any sentiment is labelled. Its weights were fitted to reviews of laptops and of restaurants."""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.models.sentiment.features import Cues


class _Weights(NamedTuple):
    own: dict[str, float]
    mood: dict[str, float]
    intercept: float
    clear: float
    """The log odds below which a guess stays neutral."""


_WORDS_ALONE = _Weights(
    {"nearby_valence": 3.8, "clause_valence": 1.1, "clause_negation": -3.0, "contrast": -1.0},
    {"mood_valence": 3.6, "mood_negation": -5.1},
    intercept=0.0,
    clear=0.4,
)
_WITH_ENCODER = _Weights(
    {"nearby_valence": 2.8, "clause_valence": 0.5, "clause_negation": -0.6, "contrast": -1.0}
    | {"clause_praise": 3.5, "sentence_praise": 1.7},
    {"mood_valence": 3.3, "mood_negation": -0.9, "mood_praise": 3.1, "neighbours_praise": 3.1},
    intercept=-0.3,
    clear=0.9,
)
_MOST_MOOD = 1.5
_MIXED = -4.0
_USUAL_FEELING = 0.3  # the median of customers' reviews
_COOL, _RESERVED = 0.24, 0.18  # where few of them lie, and where a report does that is mostly fact
_USUAL_SENTENCES = 10  # a document counts as usual for so many sentences more, so that a short one stays near it
_RESERVED_CLEAR = 0.7
_PRAISE = "clause_praise", "sentence_praise", "mood_praise", "neighbours_praise"


def reserve(praise: Floats, starts: Ints) -> Floats:
    """For each document, from 0 to 1, how far its sentences keep from both praise and complaint."""
    feeling = np.add.reduceat(np.abs(praise), starts[:-1]) + _USUAL_SENTENCES * _USUAL_FEELING
    feeling /= np.diff(starts) + _USUAL_SENTENCES
    return np.asarray(np.clip((_COOL - feeling) / (_COOL - _RESERVED), 0, 1))


def prior_logits(cues: Cues, reserves: Floats, has_encoder: bool, is_foreign: bool) -> Floats:
    """A column for each of `SENTIMENTS`. Neutral wins unless the leaning is clear, and mixed never does.

    The document's mood counts only as far as the sentence leans by itself, so that it gives a plain fact no side.
    Text that is not English leans nowhere: in German, "die" is no complaint.

    A customer who mentions a fan or a battery with no word of praise is mostly complaining, and both the intercept and
    the encoder lean that way. In a reserved document most sentences are facts. So there the intercept goes, praise
    counts from that of the other sentences, and a leaning must be clearer. Only an encoder tells the `reserves`.
    """
    weights, ones = _WITH_ENCODER if has_encoder else _WORDS_ALONE, np.ones_like(cues.contrast)
    cues = cues._replace(**{name: getattr(cues, name) - reserves * cues.mood_praise for name in _PRAISE})
    own, mood = (sum(value * getattr(cues, name) for name, value in part.items()) for part in weights[:2])
    own += weights.intercept * (1 - reserves)
    leaning = (own + _MOST_MOOD * np.tanh(mood / _MOST_MOOD) * np.minimum(np.abs(own), 1)) * (not is_foreign)
    clear = weights.clear + _RESERVED_CLEAR * reserves * has_encoder
    return np.asarray(np.c_[leaning / 2, -leaning / 2, clear / 2, _MIXED * ones], np.float32)
