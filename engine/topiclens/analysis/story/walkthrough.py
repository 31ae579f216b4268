"""A short passage at each stage of the paper's method: weights, each word alone, transitions and decoding."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topiclens.analysis.sentence_predictions import document_of_texts
from topiclens.analysis.story.showcase import SentenceContext
from topiclens.arrays import Floats, Ints, offsets
from topiclens.corpus import UNLABELLED
from topiclens.corpus.tokens import word_offsets
from topiclens.models.paper.word_hmm import WordHmm
from topiclens.models.settings import ALPHAS, PAPER_ALPHA

_LONGEST = 250  # characters: what a slide can show large
_LONGEST_WORD = 30
_TOP_WORDS = 6
_LEADING_TOPICS = 4


@dataclass(frozen=True, eq=False)
class Walkthrough:
    """Arrays run over the words shown. Those are decoded with the text around them, and not alone."""

    words: list[str]
    """As they were written, each with the space that follows it."""
    focus: slice
    """The words of the chosen sentence."""
    is_cut: bool
    """Whether that sentence is too long to show whole."""
    sentence_topic: int
    """The most frequent topic of all its words."""
    pair: tuple[int, int]
    """Its two most frequent topics in their order, or its only one and the topic that its words weigh most for next."""
    weights: Floats
    """Shape (words, 2): what each word adds to the two of `pair`. NaN for a word unseen in training."""
    top_words: list[list[tuple[str, float]]]
    """For the two of `pair`, the words of the whole vocabulary that add most."""
    alone: Ints
    """The topic for which each word weighs most, or -1 for an unseen word."""
    transitions: Ints
    """Shape (topics, topics): how often a word of the column's topic follows one of the row's in training."""
    probabilities: Floats
    """Shape (words, topics), at the paper's α."""
    viterbi: Ints
    """At the paper's α."""
    posterior: Ints
    """Shape (steps of α, words)."""

    @property
    def leading_topics(self) -> list[int]:
        """The two of `pair`, and then those that come nearest to having a word."""
        peaks = self.probabilities.max(axis=0)
        likeliest = [topic for topic in np.argsort(-peaks, kind="stable").tolist() if peaks[topic] > 0]
        return list(dict.fromkeys([*self.pair, *likeliest]))[:_LEADING_TOPICS]

    @property
    def stay_share(self) -> float:
        """Of the words in training that follow another, those that keep its topic."""
        return float(self.transitions.trace() / max(self.transitions.sum(), 1))


def count_changes(topics: Ints) -> int:
    """How often the topic differs from the one before. Words without one are passed over."""
    return int(np.count_nonzero(np.diff(topics[topics != UNLABELLED])))


def walk_through(context: SentenceContext) -> Walkthrough | None:
    """None if the model has fewer than two topics to tell apart."""
    model, texts, place, into = context = context.nearby()
    assert isinstance(model, WordHmm)
    if len(np.unique(into[model.classes_])) < 2:
        return None
    document = document_of_texts(texts)
    tokens, written = document.tokens, [word for text in texts for word in _written(text)]
    posterior = np.array([into[one.word_topics] for one in model.decode(document, ALPHAS, "posterior")])
    [viterbi] = model.decode(document, [PAPER_ALPHA], "viterbi")
    shown = _window(offsets(np.array([len(word) for word in written])), tokens.starts, place, posterior[0])
    start, stop = tokens.starts[place : place + 2].tolist()
    focus = slice(max(start, shown.start) - shown.start, min(stop, shown.stop) - shown.start)
    weights = context.weights([tokens.vocabulary[word] for word in tokens.ids[shown].tolist()])
    is_seen = np.isfinite(weights.max(axis=1))
    pair = _pair(posterior[0, shown][focus], weights[focus][is_seen[focus]], np.unique(into[model.classes_]))
    merging = np.eye(len(into))[into]
    return Walkthrough(
        words=written[shown],
        focus=focus,
        is_cut=focus.stop - focus.start < stop - start,
        sentence_topic=int(np.bincount(posterior[0, start:stop]).argmax()),
        pair=pair,
        weights=np.where(is_seen[:, None], weights[:, pair], np.nan),
        top_words=[_top_words(context, topic) for topic in pair],
        alone=np.where(is_seen, weights.argmax(axis=1), UNLABELLED),
        transitions=(merging[model.classes_].T @ model.transition_counts_ @ merging[model.classes_]).astype(int),
        probabilities=model.word_probabilities(document, PAPER_ALPHA)[shown] @ merging,
        viterbi=into[viterbi.word_topics[shown]],
        posterior=posterior[:, shown],
    )


def _written(text: str) -> list[str]:
    words, text = word_offsets(text), text + " "
    return [
        text[start : min(stop, start + _LONGEST_WORD)] + "…" * (stop - start > _LONGEST_WORD) + " " * (after > stop)
        for (start, stop), (after, _) in pairwise([*words, (len(text), 0)])
    ]


def _window(characters: Ints, starts: Ints, place: int, path: Ints) -> slice:
    """The words of a sentence and of the neighbours that fit, or those around the first change of a long one."""
    first, last = starts[place : place + 2]
    if characters[last] - characters[first] > _LONGEST:
        cuts = first + 1 + np.flatnonzero(np.diff(path[first:last]))
        middle = characters[cuts[0] if len(cuts) else first]
        begin = np.clip(middle - _LONGEST // 2, characters[first], characters[last] - _LONGEST)
        return slice(int(characters.searchsorted(begin)), int(characters.searchsorted(begin + _LONGEST, "right")) - 1)
    edges, low, high = characters[starts], place, place + 1
    while True:
        before = low > 0 and edges[high] - edges[low - 1] <= _LONGEST
        low -= int(before)
        after = high + 1 < len(edges) and edges[high + 1] - edges[low] <= _LONGEST
        high += int(after)
        if not (before or after):
            return slice(int(starts[low]), int(starts[high]))


def _pair(path: Ints, weights: Floats, learned: Ints) -> tuple[int, int]:
    votes = np.bincount(path, minlength=weights.shape[1])[learned]
    two = learned[np.lexsort([-weights[:, learned].sum(axis=0), -votes])[:2]].tolist()
    first, second = sorted(two, key=[*path.tolist(), *two].index)
    return first, second


def _top_words(context: SentenceContext, topic: int) -> list[tuple[str, float]]:
    model = context.model
    column = model.word_weights()[:, model.classes_[context.into[model.classes_] == topic]].max(axis=1)
    words = {number: word for word, number in model.vocabulary_.items()}
    return [(words[at], float(column[at])) for at in np.argsort(-column, kind="stable")[:_TOP_WORDS] if column[at] > 0]
