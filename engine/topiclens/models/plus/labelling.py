"""From the base models' scores to labels: the sentences of each document, then the clauses of each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools, Floats, Ints, members, owners
from topiclens.models.plus import chain
from topiclens.models.plus.base_models import BaseScores, sentence_links
from topiclens.models.plus.change_features import CutFeatures, features_of_cuts, features_of_sentences, statements
from topiclens.models.plus.clause_scores import best_cuts, clause_scores, neighbour_scores
from topiclens.models.plus.clauses import FIRM
from topiclens.models.plus.detector import Detector, with_cuts
from topiclens.models.plus.stacking import Stacker, log_prior, meta_features, stacked_log_probs
from topiclens.models.plus.transitions import PRIOR_COUNT, change_rate, clause_transitions, smooth_weights
from topiclens.models.settings import Decoder

_WORDS = 2.7  # the weight of the MaxEnt in a clause; the other base models weigh there what they do in a sentence
_SHARPNESS = 1.2  # calibrated uncertainty about a sentence's topic is mostly not a second topic inside it
# A clause's probabilities outside the chain, from a conditional logit on the gold topics of clauses.
_IN_CLAUSE = {"words": 0.3, "others": 0.6, "sentence": 0.55, "prior": 0.3}
_LEAST_OF_SENTENCE = 1e-3
_SURE = 0.97  # so clear a change in the chain stands, however short the sentence, unless gold spans teach otherwise


class Labelling(NamedTuple):
    word_topics: Ints
    topics: Ints
    log_probs: Floats
    """Each sentence's log probability of each class."""
    is_split: Bools
    changes: Floats
    of_clauses: Floats


class _ClauseChain(NamedTuple):
    """The chain over the clauses of each sentence."""

    scores: Floats
    transitions: Floats
    marginals: Floats
    changes: Floats


def sentence_features(base: BaseScores, alpha: float) -> dict[str, Floats]:
    scores, starts = base.of_sentences, base.corpus.starts
    found = chain.marginals(scores["words"], _transitions(base, alpha), sentence_links(starts), count_pairs=False)
    return meta_features(scores, found.states, base.models.class_counts, starts)


@dataclass(frozen=True, eq=False)
class Labeller:
    base: BaseScores
    stacker: Stacker
    detector: Detector | None = None
    """Without one, the clause chain alone decides which sentences split."""

    def sentence_log_probs(self, alpha: float) -> Floats:
        return stacked_log_probs(sentence_features(self.base, alpha), self.stacker.weights)

    def sentence_topics(self, log_probs: Floats) -> Ints:
        """The posterior decoder's choice, which favours small topics."""
        return np.asarray((log_probs - self.stacker.balance * log_prior(self.base.models.class_counts)).argmax(axis=1))

    def choices(self, alpha: float, decoders: Sequence[Decoder]) -> list[Ints]:
        """Each sentence's topic under each decoder, as `label` gives it. No clause is looked at."""
        features = sentence_features(self.base, alpha)
        likeliest = self.sentence_topics(stacked_log_probs(features, self.stacker.weights))
        return [self._best_path(features, alpha) if decoder == "viterbi" else likeliest for decoder in decoders]

    def change_features(self, alpha: float) -> tuple[dict[str, Floats], CutFeatures]:
        log_probs = self.sentence_log_probs(alpha)
        clause_chain = self._clause_chain(log_probs, alpha)
        of_sentences = self._change_features(log_probs, clause_chain, self._unchained_scores(log_probs))
        of_sentences["statements"] = statements(self.base.corpus.tokens)
        return of_sentences, self._cut_features(of_sentences, clause_chain)

    def label(self, alpha: float, decoder: Decoder) -> Labelling:
        clauses, features = self.base.clauses, sentence_features(self.base, alpha)
        log_probs = stacked_log_probs(features, self.stacker.weights)
        topics = self._best_path(features, alpha) if decoder == "viterbi" else self.sentence_topics(log_probs)
        clause_chain, firsts = self._clause_chain(log_probs, alpha), clauses.sentence_starts[:-1]
        sentence_of = owners(clauses.sentence_starts)
        if decoder == "viterbi":
            of_clauses = chain.best_path(clause_chain.scores, clause_chain.transitions, clauses.links)
        else:
            of_clauses = clause_chain.marginals.argmax(axis=1)
        differs = np.logical_or.reduceat(of_clauses != of_clauses[firsts][sentence_of], firsts)
        is_split, changes, bonuses = differs, clause_chain.changes, np.where(clauses.links == FIRM, 1.0, 0.0)
        scores = clause_chain.scores
        if self.detector:
            unchained = self._unchained_scores(log_probs)
            if "disagreement" in self.detector.weights:  # cut where the detector saw the clauses disagree
                scores = unchained
            change_features = self._change_features(log_probs, clause_chain, unchained)
            if self.detector.is_fitted:
                change_features["statements"] = statements(self.base.corpus.tokens)
                cuts = self._cut_features(change_features, clause_chain)
                bonuses[cuts.cuts] = odds = self.detector.cut_odds(cuts)
                change_features = with_cuts(change_features, cuts, odds)
            changes = self.detector.probabilities(change_features)
            if not self.detector.is_fitted:
                changes = np.where(clause_chain.changes >= _SURE, clause_chain.changes, changes)
            is_open = differs if self.detector.only_confirms else np.diff(clauses.sentence_starts) > 1
            is_split = is_open & (changes >= self.detector.threshold)
        is_split = is_split & (log_probs.shape[1] > 1)
        # A split has two topics, and one of them is the sentence's own. Where the chain's has not, cut once.
        shows_topic = np.logical_or.reduceat(of_clauses == topics[sentence_of], firsts)
        if len(redone := np.flatnonzero(is_split & ~(differs & shows_topic))):
            cut = best_cuts(scores, bonuses, clauses, redone, topics[redone])
            of_clauses[members(clauses.sentence_starts, redone)] = cut
        of_clauses = np.where(is_split[sentence_of], of_clauses, topics[sentence_of]).astype(np.int16)
        word_topics = np.repeat(of_clauses, np.diff(clauses.starts))
        return Labelling(word_topics, topics.astype(np.int16), log_probs, is_split, changes, clause_chain.marginals)

    def _best_path(self, features: dict[str, Floats], alpha: float) -> Ints:
        """Viterbi on the CRF, with the other features added to its scores. A topic's share counts once a passage."""
        weights, links = self.stacker.weights, sentence_links(self.base.corpus.starts)
        others = sum(weights[name] * feature for name, feature in features.items() if name not in ("crf", "prior"))
        rate = change_rate(self.base.models.transition_counts)
        prior = (weights["prior"] - self.stacker.balance) * rate * features["prior"]
        scores = self.base.of_sentences["words"] + (others + prior) / max(weights["crf"], 0.05)
        return chain.best_path(scores, _transitions(self.base, alpha), links)

    @cached_property
    def _own_scores(self) -> Floats:
        """Each clause's scores from its own text."""
        scores, weights = self.base.of_clauses, self.stacker.weights | {"words": _WORDS}
        return np.asarray(sum(weights[name] * one for name, one in scores.items()), np.float32)

    def _clause_chain(self, log_probs: Floats, alpha: float) -> _ClauseChain:
        clauses, transition_counts = self.base.clauses, self.base.models.transition_counts
        probabilities = chain.softmax(_SHARPNESS * log_probs)
        neighbours = neighbour_scores(probabilities, self.base.corpus.starts, transition_counts + PRIOR_COUNT + alpha)
        scores = clause_scores(self._own_scores, neighbours, probabilities, clauses)
        transitions = clause_transitions(transition_counts, alpha)
        found = chain.marginals(scores, transitions, clauses.links, count_pairs=False)
        changes = chain.change_probabilities(scores, transitions, clauses.links, found.log_scales)
        return _ClauseChain(scores, transitions, found.states, changes)

    def _unchained_scores(self, log_probs: Floats) -> Floats:
        """Each clause's log probabilities but for a constant, from its own text and its sentence's topic."""
        clauses, prior = self.base.clauses, log_prior(self.base.models.class_counts)
        context = _IN_CLAUSE["sentence"] * np.log(np.exp(log_probs) + _LEAST_OF_SENTENCE) + _IN_CLAUSE["prior"] * prior
        scores = np.repeat(context.astype(np.float32), np.diff(clauses.sentence_starts), axis=0)
        for name, one in self.base.of_clauses.items():
            scores += (_IN_CLAUSE[name] if name == "words" else _IN_CLAUSE["others"] * self.stacker.weights[name]) * one
        return scores

    def _change_features(self, log_probs: Floats, clause_chain: _ClauseChain, unchained: Floats) -> dict[str, Floats]:
        rate = 1 - float(clause_chain.transitions[FIRM].diagonal().mean())
        of_clauses, shares = chain.softmax(unchained), np.exp(log_prior(self.base.models.class_counts))
        return features_of_sentences(self.base.clauses, of_clauses, clause_chain.changes, log_probs, shares, rate)

    def _cut_features(self, of_sentences: dict[str, Floats], clause_chain: _ClauseChain) -> CutFeatures:
        alone = chain.softmax((self._own_scores + log_prior(self.base.models.class_counts)) / 2)
        tokens, clauses = self.base.corpus.tokens, self.base.clauses
        return features_of_cuts(tokens, clauses, clause_chain.marginals, alone, of_sentences["uncertainty"])


def _transitions(base: BaseScores, alpha: float) -> Floats:
    return chain.with_restart(smooth_weights(np.exp(base.models.log_transitions), base.models.transition_counts, alpha))
