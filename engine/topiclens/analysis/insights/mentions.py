"""Mentions as Insights counts them: each says whether its topic and its sentiment are gold or guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from topiclens.analysis.sentiment.mentions import Mentions
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import SENTIMENTS

KINDS = (*SENTIMENTS, "unrated")
"""A mention is unrated where guesses are left out, or sentiment is not shown."""
POSITIVE, NEGATIVE, NEUTRAL, MIXED, UNRATED = range(len(KINDS))

_SAMPLED_TEXTS = 2000
_LEAST_JUDGING = 0.05  # papers, contracts and medical texts have up to 0.03, and customers' reviews about 0.3
_JUDGEMENT = re.compile(
    r"\b(?:good|great|nice(?:ly)?|excellent|amazing|awesome|fantastic|wonderful|superb|perfect(?:ly)?|best|decent|lovely"
    r"|impress(?:ive|ed)|lov(?:e|ed|es)|enjoy\w*|happy|pleas(?:ed|ant)|friendly|delicious|beautiful\w*|(?:un)?comfortable"
    r"|bad(?:ly)?|poor(?:ly)?|terrible|horrible|awful|worst|hat(?:e|ed)|disappoint\w*|annoy\w*|unfortunately|rude|junk"
    r"|mediocre|useless|boring|flimsy|dirty|fun|funny|sucks?|too|really|pretty)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class SourcedMentions:
    """The arrays are those of `Mentions`, but that `sentiments` are indices into `KINDS`."""

    is_opinionated: bool
    """Whether the corpus has sentiment worth showing."""
    sentences: Ints
    topics: Ints
    sentiments: Ints
    confidence: Floats
    starts: Ints
    ends: Ints
    is_sentiment_guessed: Bools
    is_topic_guessed: Bools

    @classmethod
    def of(cls, corpus: Corpus, found: Mentions, is_opinionated: bool) -> "SourcedMentions":
        own = found.sentences, found.topics, found.sentiments, found.confidence, found.starts, found.ends
        return cls(is_opinionated, *own, found.is_guess, ~corpus.annotations.is_labelled[found.sentences])

    def __len__(self) -> int:
        return len(self.sentences)

    def select(self, is_kept: Bools) -> "SourcedMentions":
        if is_kept.all():
            return self
        return SourcedMentions(self.is_opinionated, *(getattr(self, one.name)[is_kept] for one in fields(self)[1:]))

    def without_sentiments(self, is_dropped: Bools) -> "SourcedMentions":
        return replace(
            self,
            sentiments=np.where(is_dropped, UNRATED, self.sentiments),
            confidence=np.where(is_dropped, ~self.is_topic_guessed, self.confidence),
            is_sentiment_guessed=self.is_sentiment_guessed & ~is_dropped,
        )


def judging_share(texts: Sequence[str]) -> float:
    """The share of sentences with one of the everyday English words that pass a judgement, in an even sample.

    A sentiment lexicon cannot tell this: it takes the "pain" of a medical text for a complaint.
    """
    sample = texts[:: max(1, len(texts) // _SAMPLED_TEXTS)]
    return sum(bool(_JUDGEMENT.search(text)) for text in sample) / max(len(sample), 1)


def reads_as_opinions(corpus: Corpus) -> bool:
    """Whether guessed sentiments would mean anything: they do for English reviews, and not for papers or contracts."""
    return judging_share(corpus.texts) >= _LEAST_JUDGING
