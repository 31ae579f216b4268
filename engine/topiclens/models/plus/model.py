"""ME+HMM+ behind the interface of every model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Bools, Floats, Ints, members, offsets, owners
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
    is_split: Bools
    sentence_probabilities: Floats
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
        bags, item_features = self._learn_features(corpus, rows)
        links = _sentence_links(corpus.starts)
        links[1:][classes[:-1] == UNLABELLED] = chain.RESTART
        self.successions_ = count_successions(classes, corpus.starts, len(self.classes_))
        examples = Examples(bags, item_features, classes[rows], links[rows])
        counted, margin = np.log(smooth(self.successions_, PRIOR_COUNT)), crf_margin(change_rate(self.successions_))
        self.crf_weights_, self.log_transitions_ = train(examples, counted, margin)
        # Where sections are long the CRF leans on its chain, and its word weights are too weak to judge a clause.
        self.maxent_weights_ = train_maxent(examples, len(self.classes_))[: len(self.feature_values_)]

    def _learn_features(self, corpus: Corpus, rows: Ints) -> tuple[list[sparse.csr_matrix], sparse.csr_matrix]:
        """Learn the words, the stems and their values from the sentences `rows`.

        Returns each sentence's bags of words and of places, and the features that each of those stands for.
        """
        self.vocabulary_, bags = learn_vocabulary(corpus.tokens, rows, self.min_df)
        self.stems_ = features.learn_stems(self.vocabulary_)
        bags.data[:] = 1
        of_words = features.word_features(list(self.vocabulary_), self.vocabulary_, self.stems_)
        values = features.feature_values(of_words.T @ sentence_frequency(bags), len(rows))
        norms = features.norms(bags, of_words @ sparse.diags(values))
        median = float(np.median(norms[norms > 0]))
        self.feature_values_ = values / median  # so that the median sentence has norm 1
        bags.data = np.repeat(features.length_factors(norms / median), np.diff(bags.indptr))
        places = features.place_features(corpus)[rows]
        blocks = of_words @ sparse.diags(self.feature_values_), sparse.identity(places.shape[1], np.float32)
        return [bags, places], sparse.block_diag(blocks, "csr")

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
        _, is_split, of_sentences, of_clauses = self._label(evidence, alpha, "posterior")
        sentence_of = owners(evidence.clauses.sentence_starts)
        probabilities = np.where(is_split[sentence_of, None], of_clauses, of_sentences[sentence_of])
        return np.repeat(probabilities.astype(np.float32), np.diff(evidence.clauses.starts), axis=0)

    def _evidence(self, corpus: Corpus) -> _Evidence:
        tokens = features.compact(corpus.tokens)
        of_words, clauses = self._features(tokens.vocabulary), find_clauses(corpus.tokens)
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

        neighbours = neighbour_scores(outer.states, document_starts, self.successions_ + PRIOR_COUNT + alpha)
        scores = clause_scores(word_scores, neighbours, outer.states, clauses)
        transitions = clause_transitions(self.successions_, alpha)
        clause_topics, inner = _decode_chain(scores, transitions, clauses.links, decoder)
        changes = chain.change_probabilities(scores, transitions, clauses.links, inner.log_scales)

        word_topics, topics, is_split = _reconcile(topics, clause_topics, clauses)
        return _Labelling(Decoding(word_topics, topics, changes), is_split, outer.states, inner.states)


def _reconcile(topics: Ints, clause_topics: Ints, clauses: Clauses) -> tuple[Ints, Ints, Bools]:
    """The topic of each word and of each sentence, and which sentences split.

    The clauses say only whether and how a sentence splits. One that stays whole keeps its own topic, and so does
    one whose topic a clause shows. The others take that of most of their words.
    """
    sentence_of, firsts = owners(clauses.sentence_starts), clauses.sentence_starts[:-1]
    is_split: Bools = np.logical_or.reduceat(clause_topics != clause_topics[firsts][sentence_of], firsts)
    clause_topics = np.where(is_split[sentence_of], clause_topics, topics[sentence_of])
    word_topics, word_starts = (
        np.repeat(clause_topics, np.diff(clauses.starts)),
        clauses.starts[clauses.sentence_starts],
    )
    others = np.flatnonzero(~np.logical_or.reduceat(clause_topics == topics[sentence_of], firsts))
    topics = topics.copy()
    their_words = word_topics[members(word_starts, others)]
    topics[others] = most_frequent_topics(their_words, offsets(np.diff(word_starts)[others]))
    return word_topics, topics, is_split


def _sentence_links(document_starts: Ints) -> Ints:
    links = np.full(document_starts[-1], FOLLOWS, np.int8)
    links[document_starts[:-1]] = chain.RESTART
    return links


def _decode_chain(scores: Floats, transitions: Floats, links: Ints, decoder: Decoder) -> tuple[Ints, chain.Marginals]:
    found = chain.marginals(scores, transitions, links, count_pairs=False)
    path = chain.best_path(scores, transitions, links) if decoder == "viterbi" else found.states.argmax(axis=1)
    return path.astype(np.int16), found
