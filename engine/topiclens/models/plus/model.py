"""ME+HMM+ behind the interface of every model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Bools, Floats, Ints, owners
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.models.base import Decoding, SequenceModel, most_frequent_topics
from topiclens.models.features import count_matrix, learn_vocabulary, sentence_frequency
from topiclens.models.plus import chain, features
from topiclens.models.plus.clauses import Clauses, find_clauses
from topiclens.models.plus.inside import clause_scores, neighbour_scores
from topiclens.models.plus.training import FOLLOWS, Examples, crf_margin, train, train_maxent
from topiclens.models.plus.transitions import PRIOR_COUNT, change_rate, clause_transitions, loosen
from topiclens.models.settings import Decoder
from topiclens.models.transitions import count_successions, smooth


class _Evidence(NamedTuple):
    """What the weights make of a corpus. None of it depends on α."""

    document_starts: Ints
    sentence_scores: Floats
    clauses: Clauses
    clause_word_scores: Floats


class _Labelling(NamedTuple):
    decoding: Decoding
    clause_probabilities: Floats


@dataclass(kw_only=True)
class MeHmmPlus(SequenceModel):
    """A CRF chooses each sentence's topic, and a MaxEnt's word weights find the clauses that are about another.

    Args:
        alpha: The pseudo-count added to transitions. Larger values change topic more readily.
        decoder: "posterior" or "viterbi".
        min_df: Words in fewer training sentences than this have no weights of their own.
    """

    min_df: int = 1

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        rows = np.flatnonzero(classes != UNLABELLED)
        table = sparse.hstack([self._learn_features(corpus, rows), features.place_features(corpus)[rows]], "csr")
        links = _sentence_links(corpus.starts)
        links[1:][classes[:-1] == UNLABELLED] = chain.RESTART
        self.successions_ = count_successions(classes, corpus.starts, len(self.classes_))
        examples = Examples(table, classes[rows], links[rows])
        counted, margin = np.log(smooth(self.successions_, PRIOR_COUNT)), crf_margin(change_rate(self.successions_))
        self.crf_weights_, self.log_transitions_ = train(examples, counted, margin)
        # Where sections are long the CRF leans on its chain, and its word weights are too weak to judge a clause.
        self.maxent_weights_ = train_maxent(examples, len(self.classes_))[: len(self.feature_values_)]

    def _learn_features(self, corpus: Corpus, rows: Ints) -> sparse.csr_matrix:
        """Learn the words, the stems and their values from the sentences `rows`, and return those as features."""
        self.vocabulary_, counts = learn_vocabulary(corpus.tokens, rows, self.min_df)
        self.stems_ = features.learn_stems(self.vocabulary_)
        bags = features.presence(counts)
        of_words = features.word_features(list(self.vocabulary_), self.vocabulary_, self.stems_)
        values = features.feature_values(of_words.T @ sentence_frequency(bags), len(rows))
        norms = features.norms(bags, of_words @ sparse.diags(values))
        median = float(np.median(norms[norms > 0]))
        self.feature_values_ = values / median  # so that the median sentence has norm 1
        return sparse.diags(features.length_factors(norms / median)) @ bags @ self._features(list(self.vocabulary_))

    def _features(self, words: Sequence[str]) -> sparse.csr_matrix:
        return features.word_features(words, self.vocabulary_, self.stems_) @ sparse.diags(self.feature_values_)

    def _word_weights(self) -> Floats:
        """The MaxEnt's weights for a word and its stem, in a sentence of median length. A repeat adds nothing."""
        return np.asarray(self._features(list(self.vocabulary_)) @ self.maxent_weights_)

    def _transitions(self, alpha: float) -> Floats:
        """From sentence to sentence, as counted. The CRF's own are weights, not probabilities."""
        return smooth(self.successions_, alpha)

    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        evidence = self._evidence(corpus)
        return [self._label(evidence, alpha, decoder).decoding for alpha in alphas]

    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        evidence = self._evidence(corpus)
        probabilities = self._label(evidence, alpha, "posterior").clause_probabilities
        return np.repeat(probabilities.astype(np.float32), np.diff(evidence.clauses.starts), axis=0)

    def _evidence(self, corpus: Corpus) -> _Evidence:
        tokens = features.compact(corpus.tokens)
        of_words, clauses = self._features(tokens.vocabulary), find_clauses(tokens)
        sentence_bags, clause_bags = (
            features.presence(count_matrix(tokens.ids, starts, len(tokens.vocabulary)))
            for starts in (tokens.starts, clauses.starts)
        )
        feature_weights, place_weights = np.split(self.crf_weights_, [of_words.shape[1]])
        factors = features.length_factors(features.norms(sentence_bags, of_words))[:, None]
        scores = factors * (sentence_bags @ (of_words @ feature_weights))
        scores += features.place_features(corpus) @ place_weights
        word_scores = factors[owners(clauses.sentence_starts)] * (clause_bags @ (of_words @ self.maxent_weights_))
        return _Evidence(corpus.starts, scores, clauses, word_scores)

    def _label(self, evidence: _Evidence, alpha: float, decoder: Decoder) -> _Labelling:
        """Decode the sentences of each document, then the clauses of each sentence."""
        document_starts, scores, clauses, word_scores = evidence
        transitions = chain.with_restart(loosen(np.exp(self.log_transitions_), self.successions_, alpha))
        topics, outer = _decode_chain(scores, transitions, _sentence_links(document_starts), decoder)

        neighbours = neighbour_scores(outer.states, document_starts, self.successions_ + PRIOR_COUNT + alpha, clauses)
        scores = clause_scores(word_scores, neighbours, outer.states, clauses)
        transitions = clause_transitions(self.successions_, alpha)
        clause_topics, inner = _decode_chain(scores, transitions, clauses.links, decoder)
        changes = chain.change_probabilities(scores, transitions, clauses.links, inner.log_scales)

        # The clauses say only whether and how a sentence splits. One that stays whole keeps its own topic.
        sentence_of, firsts = owners(clauses.sentence_starts), clauses.sentence_starts[:-1]
        is_split: Bools = np.logical_or.reduceat(clause_topics != clause_topics[firsts][sentence_of], firsts)
        clause_topics = np.where(is_split[sentence_of], clause_topics, topics[sentence_of])
        probabilities = np.where(is_split[sentence_of, None], inner.states, outer.states[sentence_of])
        word_topics = np.repeat(clause_topics, np.diff(clauses.starts))
        is_shown = np.logical_or.reduceat(clause_topics == topics[sentence_of], firsts)
        topics = np.where(is_shown, topics, most_frequent_topics(word_topics, clauses.starts[clauses.sentence_starts]))
        return _Labelling(Decoding(word_topics, topics, changes), probabilities)


def _sentence_links(document_starts: Ints) -> Ints:
    links = np.full(document_starts[-1], FOLLOWS, np.int8)
    links[document_starts[:-1]] = chain.RESTART
    return links


def _decode_chain(scores: Floats, transitions: Floats, links: Ints, decoder: Decoder) -> tuple[Ints, chain.Marginals]:
    found = chain.marginals(scores, transitions, links)
    path = chain.best_path(scores, transitions, links) if decoder == "viterbi" else found.states.argmax(axis=1)
    return path.astype(np.int16), found
