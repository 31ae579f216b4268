"""From the three scorers to one score, in a mix that follows the kind of error that the corpus seems to have."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_softmax, logsumexp, softmax

from topiclens.analysis.audit.stacking import one_hot, shares
from topiclens.analysis.topics.passages import Passages, run_means
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED

LEAST_CHANCE = 0.3  # to be doubted: below it a scorer may prefer another topic, but the label is seldom wrong

_RATES = np.linspace(0.002, 0.4, 60)
_MOST_RATIOS = 20_000  # enough to estimate one rate
_NEIGHBOURS, _COMMONNESS, _CONTESTED = 0.6, 0.8, 1.75
EVEN_ODDS = 3.0  # between what planted errors need, about 4.3, and what real ones do, about 1.5


class LogProbs(NamedTuple):
    """Each scorer's log P(topic). The first two have a row for each sentence, the others for each passage."""

    text: Floats
    neighbours: Floats
    passage: Floats
    passage_topics: Floats


def score_labels(labels: Ints, passages: Passages, log_ratios: Floats, log_probs: LogProbs, contested: Bools) -> Floats:
    """How suspect each gold label is. With a scorer's loss being -log P(gold label), in a passage of n:

        text + s · (0.6 neighbours + beyond / 2) + (1 - s) · together / 2 + 0.8 log P(topic) + 1.75 contested.

    `beyond` is what passage / √n exceeds neighbours by, or a lone sentence would be judged twice on the same facts.
    `together` is the loss of the passage's own `log_ratios`, pooled. s is near 1 where errors seem to stand alone,
    and near 0 where they fill passages, since the labels around a wrong one are then wrong as well.
    log P(topic) discounts a label for merely being uncommon.
    """
    labelled, passage_of, roots = labels != UNLABELLED, passages.of_sentence, np.sqrt(passages.lengths)
    prior = np.log(shares(labels[labelled], log_ratios.shape[1]))
    text, alone = _log_loss(log_probs.text, labels), (passages.lengths == 1)[passage_of]
    lone, joined = (error_rate((text + prior[labels])[labelled & kind]) for kind in (alone, ~alone))
    slips = lone / (lone + joined)

    neighbours = _log_loss(log_probs.neighbours, labels)
    beyond = np.maximum((_log_loss(log_probs.passage, passages.labels) / roots)[passage_of] - neighbours, 0)
    # Sentences of one passage are not independent, so n of them count as √n.
    pooled = log_softmax(run_means(log_ratios, passages.starts) * roots[:, None] + prior, axis=1)
    together = _log_loss(pooled, passages.labels)[passage_of]
    around = slips * (_NEIGHBOURS * neighbours + beyond / 2) + (1 - slips) * together / 2
    return np.asarray(text + around + _COMMONNESS * prior[labels] + _CONTESTED * contested)


def against_label(log_likelihoods: Floats, labels: Ints) -> Floats:
    """log P(votes | the label is wrong) / P(votes | it is right).

    `log_likelihoods` is log P(votes | topic). If the label is wrong, any other topic is as likely as the next.
    """
    rows = np.flatnonzero(log_likelihoods.any(axis=1))
    others = log_softmax(np.where(one_hot(labels[rows], log_likelihoods.shape[1]), -np.inf, 0), axis=1)
    ratios = np.zeros(len(labels), np.float32)
    ratios[rows] = logsumexp(others + log_likelihoods[rows], axis=1) - log_likelihoods[rows, labels[rows]]
    return ratios


def chance_wrong(score: Floats) -> Floats:
    """A score is close to log odds but for a constant."""
    return np.asarray(expit(score - EVEN_ODDS))


def error_rate(log_ratios: Floats) -> float:
    """The posterior mean of the share of labels that were drawn by chance, whatever their sentence says.

    A label's ratio is its probability by chance over its probability given the sentence.
    """
    ratios = log_ratios[:: 1 + len(log_ratios) // _MOST_RATIOS]
    likelihoods = [np.logaddexp(np.log1p(-rate), np.log(rate) + ratios).sum() for rate in _RATES]
    return float(softmax(likelihoods) @ _RATES)


def _log_loss(logs: Floats, labels: Ints) -> Floats:
    return -logs[np.arange(len(labels)), labels]
