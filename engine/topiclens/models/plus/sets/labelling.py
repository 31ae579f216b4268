"""From the base models' scores to each sentence's set, then to a topic for each clause, which keeps to the set."""

from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Floats, Ints, members, offsets, owners
from topiclens.corpus import UNLABELLED
from topiclens.models.plus import chain
from topiclens.models.plus.clauses import Clauses
from topiclens.models.plus.labelling import Labeller
from topiclens.models.plus.sets.base_models import SetScores
from topiclens.models.plus.sets.stacking import Evidence, SetStacker
from topiclens.models.predictions import Decoding, SentenceGuesses
from topiclens.models.settings import LARGEST_SET

_RIDGE = 5.0  # a ridge's scores lie near 0 to 1, and those of the logistic regression are log odds
_CLAIM, _IMPOSSIBLE = 1e3, -1e6
_FIRM_CHANGE, _FAINT_CHANGE = 0.3, 0.1  # the weight of a change of topic, beside 1 for staying


def evidence_of(main: Labeller, scores: SetScores, alpha: float) -> Evidence:
    corpus, clauses = main.base.corpus, main.base.clauses
    return Evidence(
        scores, main.sentence_log_probs(alpha), corpus.starts, clauses.sentence_starts, corpus.tokens.lengths
    )


@dataclass(frozen=True, eq=False)
class SetLabeller:
    main: Labeller
    """Of the main topic. Its last class is "no topic"."""
    scores: SetScores
    stacker: SetStacker | None
    """None with too few labels. Each set is then the main topic alone, or empty."""

    def sentences(self, alpha: float) -> SentenceGuesses:
        evidence = evidence_of(self.main, self.scores, alpha)
        if self.stacker:
            probabilities = self.stacker.probabilities(evidence)
            of_classes, sets = probabilities.of_classes, self.stacker.sets(probabilities)
            probability = self.stacker.exact_probability(probabilities, sets)
        else:
            of_mains, sets = np.exp(evidence.main), np.full((len(evidence.main), LARGEST_SET), UNLABELLED, np.int16)
            if not self.main.base.models.class_counts[-1]:
                of_mains[:, -1] = 0
            of_classes, best, probability = of_mains[:, :-1], of_mains.argmax(axis=1), of_mains.max(axis=1)
            sets[:, 0] = np.where(best < of_classes.shape[1], best, UNLABELLED)
        topics = np.where(sets[:, 0] == UNLABELLED, of_classes.argmax(axis=1), sets[:, 0]).astype(np.int16)
        return SentenceGuesses(topics, of_classes, probability, sets)

    def decode(self, alpha: float, is_calibrated: bool) -> Decoding:
        clauses, (topics, of_classes, probability, sets) = self.main.base.clauses, self.sentences(alpha)
        assert sets is not None
        words = np.repeat(clause_topics(self.scores, clauses, sets, topics), np.diff(clauses.starts))
        if has_detector := self.main.detector is not None:
            changes = self.main.label(alpha, "posterior").changes
        else:  # a change takes a second topic and a second clause
            second = np.sort(np.pad(of_classes, ((0, 0), (1, 0))), axis=1)[:, -2]
            changes = second * (np.diff(clauses.sentence_starts) > 1)
        shown = probability if is_calibrated else None
        return Decoding(words, topics, changes, shown, is_calibrated and has_detector, sets)

    def word_probabilities(self, alpha: float) -> Floats:
        clauses = self.main.base.clauses
        of_clauses = clause_probabilities(self.scores, clauses, self.sentences(alpha).probabilities)
        return np.repeat(of_clauses.astype(np.float32), np.diff(clauses.starts), axis=0)


def clause_evidence(scores: SetScores, clauses: Ints) -> Floats:
    """Shape (clauses, classes): how much each speaks of a class, of its group and of its attribute."""
    total = sum((1 if name == "logistic" else _RIDGE) * own[clauses] for name, own in scores.of_clauses.items())
    return np.asarray(np.asarray(total)[:, scores.models.facets].mean(axis=1))


def clause_topics(scores: SetScores, clauses: Clauses, sets: Ints, mains: Ints) -> Ints:
    """Each topic claims the clause that speaks most of it, the main one first, and Viterbi shares out the rest."""
    counts = np.diff(clauses.sentence_starts)
    topics, mixed = np.repeat(mains, counts), np.flatnonzero((sets[:, 1] != UNLABELLED) & (counts > 1))
    if not len(mixed):
        return topics
    own, starts = members(clauses.sentence_starts, mixed), offsets(counts[mixed])
    slots = sets[mixed][owners(starts)]
    evidence = np.take_along_axis(clause_evidence(scores, own), slots, axis=1).astype(float)
    is_best = evidence == np.maximum.reduceat(evidence, starts[:-1])[owners(starts)]
    # Where a topic's best clause ties with another, as when a clause is repeated, only the first is claimed.
    is_best &= is_best.cumsum(axis=0) - (is_best.cumsum(axis=0) - is_best)[starts[:-1]][owners(starts)] == 1
    evidence += is_best * _CLAIM * np.arange(slots.shape[1], 0, -1)
    evidence[slots == UNLABELLED] = _IMPOSSIBLE
    stays = np.eye(slots.shape[1])
    transitions = chain.with_restart(*(np.maximum(stays, change) for change in (_FIRM_CHANGE, _FAINT_CHANGE)))
    topics[own] = slots[np.arange(len(own)), chain.best_path(evidence, transitions, clauses.links[own])]
    return topics


def clause_probabilities(scores: SetScores, clauses: Clauses, probabilities: Floats) -> Floats:
    """Shape (clauses, classes): the sentence's probabilities, shared out by where each class is spoken of."""
    sentence_of = owners(clauses.sentence_starts)
    evidence = clause_evidence(scores, np.arange(len(sentence_of)))
    evidence -= np.maximum.reduceat(evidence, clauses.sentence_starts[:-1])[sentence_of]
    return chain.softmax(evidence + np.log(probabilities + 1e-9)[sentence_of])
