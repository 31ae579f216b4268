"""Imported annotators' votes, as a check on the gold label."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.audit.stacking import shares
from topiclens.arrays import Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus

_MOST_SKILL = 0.9  # agreeing with gold flatters those whose votes made it


class VoteScores(NamedTuple):
    """By sentence and topic: log P(votes | topic) less a constant, and the number of votes."""

    log_likelihoods: Floats
    counts: Ints


def from_votes(corpus: Corpus) -> VoteScores:
    """What the corpus's votes say. The log likelihoods are zero where there is no second vote.

    An annotator gives the true topic as often as their *skill*, and otherwise any topic at all. Skill is
    their agreement with gold beyond chance. Of the votes for a sentence's gold label, the most skilled is taken for
    its source, and counts for nothing.
    """
    log_likelihoods = np.zeros((len(corpus.labels), len(corpus.topics)), np.float32)
    counts = np.zeros(log_likelihoods.shape, np.int16)
    if not (cast := _cast(corpus)):
        return VoteScores(log_likelihoods, counts)
    sentences, voters, votes = np.array(cast).T
    prior = shares(corpus.labels[corpus.labels != UNLABELLED], len(corpus.topics))
    agrees = votes == corpus.labels[sentences]
    by_chance = np.bincount(voters, prior[votes])
    beyond = (np.bincount(voters, agrees) - by_chance) / (np.bincount(voters) - by_chance + 1)
    # With a few votes, someone is taken to be as good as the others.
    usual = (agrees.sum() - by_chance.sum()) / (len(votes) - by_chance.sum() + 1)
    beyond += usual / (np.bincount(voters) - by_chance + 1)

    by_skill = np.flatnonzero(agrees)[np.argsort(-beyond[voters[agrees]], kind="stable")]
    sources = by_skill[np.unique(sentences[by_skill], return_index=True)[1]]
    skill = np.clip(beyond, 0, _MOST_SKILL)[voters]
    weights = np.log1p(skill / (1 - skill) * len(prior))
    weights[sources] = 0
    np.add.at(log_likelihoods, (sentences, votes), weights)
    np.add.at(counts, (sentences, votes), 1)
    return VoteScores(log_likelihoods, counts)


def _cast(corpus: Corpus) -> list[tuple[int, int, int]]:
    """(sentence, annotator, topic). Not the votes that a correction overruled, or for a topic that is not in use."""
    in_use = {corpus.topics[topic]: topic for topic in np.unique(corpus.labels).tolist() if topic != UNLABELLED}
    voters: dict[str, int] = {}
    return [
        (at, voters.setdefault(name, len(voters)), in_use[label])
        for at, extras in corpus.sentence_extras.items()
        if extras.get("votes") and corpus.labels[at] != UNLABELLED
        if extras.get("original_label") in (None, corpus.topics[corpus.labels[at]])
        for name, label in extras["votes"].items()
        if label in in_use
    ]
