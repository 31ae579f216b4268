"""The sentence that best shows what a change of topic looks like, chosen by rule."""

from collections.abc import Callable
from math import dist
from typing import NamedTuple

import numpy as np

from topiclens.analysis.evaluation.sweep import Predictions
from topiclens.analysis.sentence_predictions import document_of_texts
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.annotation import SENTIMENTS, Annotations
from topiclens.corpus.tokens import split_words
from topiclens.models.base import Model
from topiclens.models.settings import PAPER_ALPHA
from topiclens.palette import topic_colour
from topiclens.progress import tracked

_CANDIDATES = 40
_SHORTEST_PART = 5  # words
_LENGTHS = (50, 150)  # characters: two clauses that a slide can show large
_UNLIKE_COLOURS = 140  # apart in RGB: a projector washes out finer differences
_CONTRASTS = ("but", "although", "though", "while", "whereas", "yet")
_CONTEXT = 200  # sentences on either side, so that a very long document costs no more than a long one


class SentenceContext(NamedTuple):
    """A model, the sentences that it reads together, and the place among them of the one in question."""

    model: Model
    texts: list[str]
    place: int
    into: Ints
    """For each of the model's topics, the topic that it has since been merged into, or itself."""

    def nearby(self) -> "SentenceContext":
        start = max(0, self.place - _CONTEXT)
        return self._replace(texts=self.texts[start : self.place + _CONTEXT + 1], place=self.place - start)

    def weights(self, words: list[str]) -> Floats:
        """Shape (words, topics). A merged topic has the larger weight of its parts.

        A word unseen in training, and a topic that was not learned, have minus infinity.
        """
        rows = np.array([self.model.vocabulary_.get(word, -1) for word in words])
        learned, table = self.model.classes_, np.full((len(self.into), len(words)), -np.inf)
        np.maximum.at(table, self.into[learned], self.model.word_weights()[rows][:, learned].T)
        table[:, rows < 0] = -np.inf
        return table.T


def clearest_sentence(corpus: Corpus, predictions: Predictions, context: Callable[[int], SentenceContext]) -> int:
    """Of the sentences likeliest to hold one change, the clearest case. Without any change, still some sentence."""
    lengths = np.fromiter(map(len, corpus.texts), int, len(corpus.texts))
    wishes = (
        predictions.change_percent,
        _is_contrast(corpus.annotations),
        predictions.topics == corpus.labels,
        (_LENGTHS[0] <= lengths) & (lengths <= _LENGTHS[1]),
        predictions.changes == 1,
        predictions.changes > 0,
    )
    candidates: list[int] = np.lexsort([-wish.astype(int) for wish in wishes])[:_CANDIDATES].tolist()
    return max(
        tracked(candidates, len(candidates)), key=lambda at: _clarity(context(at).nearby(), int(corpus.labels[at]))
    )


def _is_contrast(annotations: Annotations) -> Bools:
    """Two topics, of which one is praised and the other is not liked. Nobody needs that change explained."""

    def has(name: str) -> Bools:
        felt = annotations.sentences[annotations.sentiments == SENTIMENTS.index(name)]
        return np.bincount(felt, minlength=len(annotations)) > 0

    is_contrast: Bools = (annotations.sizes == 2) & has("positive") & has("negative")
    return is_contrast


def _clarity(context: SentenceContext, label: int) -> tuple[float, ...]:
    """Larger is clearer: one change, the label on one side, two clauses in unlike colours, a telling word in each."""
    document, text = document_of_texts(context.texts), context.texts[context.place]
    tokens, [decoding] = document.tokens, context.model.decode(document, [PAPER_ALPHA], "posterior")
    own = slice(*tokens.starts[context.place : context.place + 2])
    path = context.into[decoding.word_topics[own]]
    cuts = np.flatnonzero(np.diff(path)) + 1
    if len(cuts) != 1:
        return (0, len(cuts) > 0)
    cut, weights = cuts[0], np.nan_to_num(context.weights(split_words(text))[:, path[[0, -1]]], neginf=0)
    lead = weights[:, 0] - weights[:, 1]
    return (
        1,
        label in (path[0], path[-1], UNLABELLED),
        len(text) <= _LENGTHS[1],
        _SHORTEST_PART <= cut <= len(path) - _SHORTEST_PART,
        bool(tokens.is_clause_mark[own][cut - 1 : cut + 1].any() or tokens.is_conjunction[own][cut]),
        split_words(text)[cut] in _CONTRASTS,
        dist(*(bytes.fromhex(topic_colour(int(topic))[1:]) for topic in path[[0, -1]])) >= _UNLIKE_COLOURS,
        min(lead[:cut].max(), -lead[cut:].min()),
    )
