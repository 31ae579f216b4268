"""Real quotes: each with its clause, and a few that stand for many."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.insights.mentions import KINDS
from topiclens.analysis.insights.selection import Part, Selection, Subject

_CANDIDATES = 200
_REPEAT = 0.6  # the cosine above which one quote repeats another
_USUAL_WORDS = 5, 25


class Quote(NamedTuple):
    sentence: int
    topic: int
    sentiment: int
    """An index into `KINDS`."""
    before: str
    clause: str
    after: str
    value: str
    """In the column that is compared by, or empty."""
    guessed: str
    """What about it is a guess, in words. Empty if it is all gold."""

    @property
    def kind(self) -> str:
        return KINDS[self.sentiment]


class Point(NamedTuple):
    """A pro or a con."""

    quote: Quote
    part: Part
    """All the mentions that it stands for."""
    mentions: int


def quote(selection: Selection, mention: int) -> Quote:
    mentions, column = selection.mentions, selection.column
    sentence, start, end = int(mentions.sentences[mention]), mentions.starts[mention], mentions.ends[mention]
    text = selection.corpus.texts[sentence]
    guessed = ["topic"] * bool(mentions.is_topic_guessed[mention])
    guessed += ["sentiment"] * bool(mentions.is_sentiment_guessed[mention])
    return Quote(
        sentence,
        int(mentions.topics[mention]),
        int(mentions.sentiments[mention]),
        text[:start],
        text[start:end],
        text[end:],
        column.title(selection.values[mention]) if column else "",
        f"{' and '.join(guessed)} guessed" if guessed else "",
    )


def typical_points(selection: Selection, part: Part, most: int = 3) -> list[Point]:
    """A quote from each of the topics that have most of these mentions, and more from each where topics are few."""
    sizes = np.bincount(selection.mentions.topics[selection.holds(part)])
    topics = [selection.subjects[str(topic)] for topic in np.argsort(-sizes, kind="stable") if sizes[topic]]
    topics = ([one for one in topics if not one.is_catch_all] or topics)[: 2 * most]
    ranked: dict[Subject, list[Quote]] = {}
    points: list[Point] = []
    for turn in range(most):
        for topic in topics:
            own = part._replace(subject=topic)
            if topic not in ranked:
                ranked[topic] = _typical(selection, own, most)
            said = {point.quote.clause.casefold() for point in points}
            fresh = [one for one in ranked[topic][turn:] if one.clause.casefold() not in said]
            points += [Point(one, own, int(sizes[one.topic])) for one in fresh[:1]]
            if len(points) == most:
                return points
    return points


def _typical(selection: Selection, part: Part, most: int) -> list[Quote]:
    """Maximal marginal relevance (Carbonell and Goldstein, 1998) over the clauses' words, among the surest."""
    from sklearn.feature_extraction.text import HashingVectorizer

    found = selection.quotes(part)
    confidence = selection.mentions.confidence[found]
    found = found[confidence >= np.median(confidence)] if len(found) > 2 * most else found
    found = found[:: -(-len(found) // _CANDIDATES)]
    quotes = [quote(selection, mention) for mention in found.tolist()]
    words = HashingVectorizer(stop_words="english", binary=True, alternate_sign=False, n_features=2**16)
    vectors = words.transform([one.clause for one in quotes])
    likeness = (vectors @ vectors.T).toarray()
    lengths = np.array([len(f"{one.before}{one.clause}{one.after}".split()) for one in quotes]).clip(1)
    readable = np.minimum(lengths / _USUAL_WORDS[0], _USUAL_WORDS[1] / lengths).clip(max=1)
    # The rest of a sentence may say the opposite of its clause.
    readable *= np.array([len(one.clause.split()) for one in quotes]).clip(1) / lengths
    typical = (likeness.sum(axis=1) - likeness.diagonal() + 0.01) * readable * selection.mentions.confidence[found]
    chosen, repeats = list[Quote](), np.zeros(len(quotes))
    while len(chosen) < most and (repeats < _REPEAT).any():
        best = int(np.where(repeats < _REPEAT, typical * (1 - repeats), -1).argmax())
        chosen.append(quotes[best])
        repeats = np.maximum(repeats, likeness[best])
        repeats[best] = 1
    return chosen
