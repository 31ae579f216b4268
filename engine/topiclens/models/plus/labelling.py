"""From the experts' evidence to labels: the sentences of each document, then the clauses of each sentence."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools, Floats, Ints, members, owners
from topiclens.corpus.tokens import Tokens
from topiclens.models.plus import chain
from topiclens.models.plus.base_models import Evidence, Experts, sentence_links
from topiclens.models.plus.clause_scores import best_cuts, clause_scores, neighbour_scores
from topiclens.models.plus.clauses import FIRM
from topiclens.models.plus.detector import Detector, Signs, signs_of
from topiclens.models.plus.stacking import Weighing, clues_of, log_shares, weighed
from topiclens.models.plus.transitions import PRIOR_COUNT, change_rate, clause_transitions, loosen
from topiclens.models.settings import Decoder

_WORDS = 2.7  # the weight of the MaxEnt in a clause; the other experts weigh there what they do in a sentence
_SHARPNESS = 1.2  # a calibrated doubt about a sentence's topic is mostly not a second topic inside it


class Labelling(NamedTuple):
    word_topics: Ints
    topics: Ints
    logs: Floats
    """Each sentence's log probability of each class."""
    is_split: Bools
    changes: Floats
    of_clauses: Floats


class _Inside(NamedTuple):
    """The chain over the clauses of each sentence."""

    scores: Floats
    transitions: Floats
    marginals: Floats
    changes: Floats


def sentence_clues(experts: Experts, evidence: Evidence, alpha: float) -> dict[str, Floats]:
    said, starts = evidence.of_sentences, evidence.document_starts
    found = chain.marginals(said.words, _transitions(experts, alpha), sentence_links(starts), count_pairs=False)
    return clues_of(said, found.states, experts.counts, starts)


@dataclass(frozen=True, eq=False)
class Labeller:
    experts: Experts
    weighing: Weighing
    detector: Detector | None
    tokens: Tokens
    evidence: Evidence

    def sentence_logs(self, alpha: float) -> Floats:
        return weighed(sentence_clues(self.experts, self.evidence, alpha), self.weighing.weights)

    def sentence_topics(self, logs: Floats) -> Ints:
        """The posterior decoder's choice, which favours small topics."""
        return np.asarray((logs - self.weighing.balance * log_shares(self.experts.counts)).argmax(axis=1))

    def signs(self, alpha: float) -> Signs:
        logs = self.sentence_logs(alpha)
        return self._signs(logs, self._inside(logs, alpha))

    def label(self, alpha: float, decoder: Decoder) -> Labelling:
        clauses, clues = self.evidence.clauses, sentence_clues(self.experts, self.evidence, alpha)
        logs = weighed(clues, self.weighing.weights)
        topics = self._best_path(clues, alpha) if decoder == "viterbi" else self.sentence_topics(logs)
        inside, firsts = self._inside(logs, alpha), clauses.sentence_starts[:-1]
        sentence_of = owners(clauses.sentence_starts)
        if decoder == "viterbi":
            of_clauses = chain.best_path(inside.scores, inside.transitions, clauses.links)
        else:
            of_clauses = inside.marginals.argmax(axis=1)
        differs = np.logical_or.reduceat(of_clauses != of_clauses[firsts][sentence_of], firsts)
        is_split, changes, bonuses = differs, inside.changes, np.where(clauses.links == FIRM, 1.0, 0.0)
        if self.detector:
            signs = self._signs(logs, inside)
            bonuses[signs.cuts] = odds = self.detector.cut_odds(signs)
            changes = self.detector.probabilities(signs, odds)
            is_split = (changes >= self.detector.threshold) & (np.diff(clauses.sentence_starts) > 1)
        is_split = is_split & (logs.shape[1] > 1)
        # A split has two topics, and one of them is the sentence's own. Where the chain's has not, cut once.
        shows_topic = np.logical_or.reduceat(of_clauses == topics[sentence_of], firsts)
        if len(redone := np.flatnonzero(is_split & ~(differs & shows_topic))):
            cut = best_cuts(inside.scores, bonuses, clauses, redone, topics[redone])
            of_clauses[members(clauses.sentence_starts, redone)] = cut
        of_clauses = np.where(is_split[sentence_of], of_clauses, topics[sentence_of]).astype(np.int16)
        word_topics = np.repeat(of_clauses, np.diff(clauses.starts))
        return Labelling(word_topics, topics.astype(np.int16), logs, is_split, changes, inside.marginals)

    def _best_path(self, clues: dict[str, Floats], alpha: float) -> Ints:
        """Viterbi on the CRF, with the other clues added to its scores. A topic's share counts once a passage."""
        weights, links = self.weighing.weights, sentence_links(self.evidence.document_starts)
        others = sum(weights[name] * clue for name, clue in clues.items() if name not in ("chain", "prior"))
        prior = (weights["prior"] - self.weighing.balance) * change_rate(self.experts.successions) * clues["prior"]
        scores = self.evidence.of_sentences.words + (others + prior) / max(weights["chain"], 0.05)
        return chain.best_path(scores, _transitions(self.experts, alpha), links)

    @cached_property
    def _own_scores(self) -> Floats:
        """Each clause's evidence from its own text."""
        said, weights = self.evidence.of_clauses, self.weighing.weights
        scores = _WORDS * said.words
        if said.letters is not None:
            scores = scores + weights["letters"] * said.letters
        if said.meaning is not None and said.names is not None:
            scores = scores + weights["meaning"] * said.meaning + weights["names"] * said.names
        return np.asarray(scores, np.float32)

    def _inside(self, logs: Floats, alpha: float) -> _Inside:
        clauses, successions = self.evidence.clauses, self.experts.successions
        probabilities = chain.softmax(_SHARPNESS * logs)
        neighbours = neighbour_scores(probabilities, self.evidence.document_starts, successions + PRIOR_COUNT + alpha)
        scores = clause_scores(self._own_scores, neighbours, probabilities, clauses)
        transitions = clause_transitions(successions, alpha)
        found = chain.marginals(scores, transitions, clauses.links, count_pairs=False)
        changes = chain.change_probabilities(scores, transitions, clauses.links, found.log_scales)
        return _Inside(scores, transitions, found.states, changes)

    def _signs(self, logs: Floats, inside: _Inside) -> Signs:
        alone = chain.softmax((self._own_scores + log_shares(self.experts.counts)) / 2)
        return signs_of(self.tokens, self.evidence.clauses, inside.marginals, alone, inside.changes, logs)


def _transitions(experts: Experts, alpha: float) -> Floats:
    return chain.with_restart(loosen(np.exp(experts.log_transitions), experts.successions, alpha))
