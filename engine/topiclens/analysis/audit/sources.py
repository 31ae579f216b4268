"""Other sources of labels as a check on gold: imported annotators, further columns, and sources that were brought.

What each is worth is learned from the corpus, beside the doubts that the audit has without them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topiclens.analysis.audit.scoring import EVEN_ODDS, chance_wrong
from topiclens.analysis.audit.stacking import one_hot
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.columns import numbered, said_in, same_topics
from topiclens.corpus.comparison import Difference, differ
from topiclens.models.numerics.logit import fit_logistic

_MOST_SKILL = 0.9  # agreeing with gold flatters those whose votes made it
_FULL_SLOPE = 0.25  # of the log odds of dissent on the audit's score. An expert's, on CODA-19, is about twice that
_STEPS, _PRIOR_VOTES = 10, 20  # of expectation-maximisation, and what the prior of a row of confusions weighs


class Ballot(NamedTuple):
    """What one source says of some labelled sentences."""

    sentences: Ints
    said: Annotations
    """One for each of `sentences`."""
    is_vote: bool = False
    """Whether it is an imported annotator, whose votes may have made the label."""


class Evidence(NamedTuple):
    """By sentence and topic: what the sources add to its log odds, and how many of them give it."""

    log_likelihoods: Floats
    counts: Ints


def ballots(corpus: Corpus, others: Sequence[Annotations] = ()) -> list[Ballot]:
    """Of the sentences' `votes` and `sources`, and of `others`.

    Left out are the votes that a correction overruled, and whatever names a topic that is not in use, as after a merge.
    """
    gold, numbers = corpus.annotations, {name: number for number, name in enumerate(corpus.topics)}
    found = []
    for key in ("votes", "sources"):
        for given in said_in(corpus, key).values():
            if key == "votes":
                given = {at: one for at, one in given.items() if _stands(corpus, at)}
            said, spelt = numbered(dict(enumerate(given.values())), len(given))
            known = same_topics(spelt, numbers)
            said = said.renumbered(np.array([known.get(name, len(numbers)) for name in spelt], np.int64))
            found.append(Ballot(np.array(list(given), np.int64), said, key == "votes"))
    found += [Ballot(np.arange(len(one)), one) for one in others]
    usable = []
    for sentences, said, is_vote in found:
        is_kept = said.is_labelled & gold.is_labelled[sentences] & (corpus.allows_several | (said.sizes == 1))
        is_kept[said.sentences[~np.isin(said.topics, gold.topics)]] = False
        if is_kept.any():
            usable.append(Ballot(sentences[is_kept], said.select(np.flatnonzero(is_kept)), is_vote))
    return usable


def _stands(corpus: Corpus, sentence: int) -> bool:
    original = corpus.sentence_extras[sentence].get("original_label")
    return original is None or bool(original == corpus.topics[corpus.labels[sentence]])


def independence(dissents: Bools, score: Floats) -> float:
    """From 0 to 1: whether a source dissents from doubted labels. One that reads for itself does from half."""
    doubt = chance_wrong(score).astype(np.float64) + 1e-12
    return min(1.0, 2 * float(np.average(dissents, weights=doubt)))


def relevance(dissents: Bools, score: Floats) -> float:
    """From 0 to 1: whether its dissent grows with the audit's own doubt. That of gold with noise added does not."""
    features = np.column_stack([np.ones(len(score)), score - score.mean()]).astype(np.float64)
    _, slope = fit_logistic(features, dissents, np.array([0, 2 * _FULL_SLOPE]), np.array([5, _FULL_SLOPE]))
    return float(np.clip(slope / _FULL_SLOPE, 0, 1))


def _weights(corpus: Corpus, cast: Sequence[Ballot], score: Floats) -> list[tuple[float, Floats]]:
    """For each source, the weight of its dissent, and that of its agreement at each of its sentences.

    Of the votes for a sentence's label, that of the annotator who agrees most is taken for its author, and weighs 0.
    """
    dissents = [differ(corpus.annotations.select(one.sentences), one.said, Difference.TOPICS) for one in cast]
    has_author, found = np.zeros(len(score), bool), {}
    for number in sorted(range(len(cast)), key=lambda at: (dissents[at].sum() + 1) / (len(dissents[at]) + 2)):
        (sentences, _, is_vote), dissent = cast[number], dissents[number]
        is_author = is_vote & ~dissent & ~has_author[sentences]
        has_author[sentences[is_author]] = True
        weight = relevance(dissent, score[sentences])
        found[number] = weight, ~is_author * weight * independence(dissent, score[sentences])
    return [found[number] for number in range(len(cast))]


def from_sources(corpus: Corpus, cast: Sequence[Ballot], score: Floats) -> Evidence:
    """log P(what the sources say | topic) less a constant, where a sentence has one topic. `score` is without them.

    Each source has a matrix of confusions (Dawid and Skene, 1979), fitted by expectation-maximisation from the audit's
    doubts. Its prior gives the true topic as often as the source's *skill*, and otherwise one by the source's shares.
    """
    labels, topics = corpus.labels, len(corpus.topics)
    total, counts = np.zeros((len(labels), topics), np.float32), np.zeros((len(labels), topics), np.int16)
    if not cast:
        return Evidence(total, counts)
    in_use = np.isin(np.arange(topics), labels)
    against = np.where(in_use, (score - EVEN_ODDS - np.log(in_use.sum() - 1))[:, None], -np.inf)
    doubts, sources = np.where(one_hot(labels, topics), 0, np.maximum(against, -50)).astype(np.float32), []
    for (sentences, said, _), (weight, support) in zip(cast, _weights(corpus, cast, score), strict=True):
        counts[sentences, said.main] += 1
        weights = np.where(said.main == labels[sentences], support, weight).astype(np.float32)
        if weights.any():
            used, columns = np.unique(said.main, return_inverse=True)
            sources.append((sentences, columns, weights, _usual_confusions(labels[sentences], said.main, used, topics)))
    for _ in range(_STEPS if sources else 0):
        posterior, total = softmax(doubts + total, axis=1), np.zeros_like(total)
        for sentences, columns, weights, prior in sources:
            chosen = sparse.csr_matrix(
                (np.ones(len(columns), np.float32), (columns, sentences)), (len(prior), len(labels))
            )
            confusions = chosen @ posterior + (_PRIOR_VOTES + topics) * prior
            logs = np.log(confusions / confusions.sum(axis=0) + 1e-9).astype(np.float32)
            total[sentences] += weights[:, None] * (logs - logs.mean(axis=1, keepdims=True))[columns]
    return Evidence(total, counts)


def _usual_confusions(labels: Ints, said: Ints, used: Ints, topics: int) -> Floats:
    """Shape (`used`, topics): P(the source says that | the topic), from its agreement with gold beyond chance."""
    shares = np.bincount(said, minlength=topics) / len(said)
    skill = _skill(int((said == labels).sum()), shares[labels].sum(), len(said))
    return np.asarray(skill * (used[:, None] == np.arange(topics)) + (1 - skill) * shares[used, None])


def _skill(agreed: int, by_chance: float, most: int) -> float:
    return float(np.clip((agreed - by_chance) / (most - by_chance + 1), 0, _MOST_SKILL))


def from_sets(corpus: Corpus, cast: Sequence[Ballot], has: Bools, score: Floats) -> Evidence:
    """log P(what the sources say of a topic | it belongs) / P(the same | it does not). `has` marks gold's topics.

    A source gives a topic that belongs as often as its skill, and otherwise any topic at its own rate for that one.
    """
    total, counts = np.zeros(has.shape, np.float32), np.zeros(has.shape, np.int16)
    for (sentences, said, _), (weight, support) in zip(cast, _weights(corpus, cast, score), strict=True):
        ours, theirs = has[sentences], np.zeros((len(sentences), has.shape[1]), bool)
        theirs[said.sentences, said.topics] = True
        rates = ((theirs & ~ours).sum(axis=0) + 1) / ((~ours).sum(axis=0) + 2)
        skill = _skill(int((theirs & ours).sum()), float(ours.sum(axis=0) @ rates), int(ours.sum()))
        logs = np.where(theirs, np.log1p(skill * (1 / rates - 1)).astype(np.float32), np.float32(np.log1p(-skill)))
        total[sentences] += logs * np.where(theirs == ours, support[:, None], weight).astype(np.float32)
        counts[sentences] += theirs
    return Evidence(total, counts)
