"""What is known of each mention before any sentiment has been learned."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Bools, Floats, Ints, offsets, owners
from topiclens.models.sentiment import lexicon
from topiclens.models.sentiment.alignment import Alignment
from topiclens.models.sentiment.passage import BUCKETS, Passage, rows_of
from topiclens.models.sentiment.poles import praise_of

_FADING, _ACROSS_CLAUSES, _FARTHEST = np.exp(-1 / 3), 0.5, 8  # of a word's weight, with each step from the topic's
_WORD_PAIRS = 0.6
_NEARBY, _CLAUSE, _SENTENCE, _OWN_WORDS, _TOPIC = 1.9, 0.9, 0.8, 0.8, 0.6
_CUES, _VECTORS, _MOOD = 0.5, 0.7, 2.0


class Cues(NamedTuple):
    """Each has a number for each mention, mostly from -1 to 1. A mood is the mean of the document's other sentences."""

    nearby_valence: Floats
    clause_valence: Floats
    sentence_valence: Floats
    mood_valence: Floats
    clause_negation: Floats
    """Where it turns no word of the lexicon, as in "does not start"."""
    mood_negation: Floats
    contrast: Floats
    """The valence of the rest of a sentence that has a word such as "but"."""
    has_contrast: Floats
    nearby_strength: Floats
    clause_strength: Floats
    clause_praise: Floats
    """By the encoder, as are those below. Without one they are 0."""
    sentence_praise: Floats
    mood_praise: Floats
    neighbours_praise: Floats
    praise_strength: Floats


class Evidence:
    """`topics` are those of the passage's mentions, as the `alignment` numbers them. There is at least one."""

    def __init__(self, passage: Passage, alignment: Alignment, topics: Ints) -> None:
        self._passage, self._topics = passage, topics
        tokens, clauses, every = passage.tokens, passage.clauses, np.arange(len(passage.words))
        words, mentions, shares = alignment.word_shares(passage, topics)
        attention = alignment.attention(passage, topics, shares)
        self.clauses = passage.options[np.lexsort((-attention, passage.mention_of))[passage.option_starts[:-1]]]
        self._attention = rows_of(attention, passage.options, passage.option_starts, len(clauses.links))
        self._is_negated: Bools = lexicon.negated(tokens, clauses.starts)

        starts = offsets(tokens.lengths[passage.sentences])
        own = shares**3 / (np.maximum.reduceat(shares**3, starts[:-1])[mentions] + 1e-12)
        sides = mentions + np.cumsum(lexicon.contrasts(tokens)[words])  # nothing reaches past a "but"
        nearby = _spread(own, sides, owners(clauses.starts)[words])
        self._own, self._nearby = (rows_of(weights, words, starts, len(every)) for weights in (own, nearby))
        self._clause_words = rows_of(np.ones(len(every)), every, clauses.starts, len(every))
        self._sentence_words = rows_of(np.ones(len(every)), every, tokens.starts, len(every))
        self.cues = self._cues()

    def features(self) -> tuple[sparse.csr_matrix, Floats]:
        """Sparse and dense, with a row for each mention."""
        passage, count = self._passage, len(self._topics)
        words = passage.words
        pairs = np.r_[0, words[:-1]] * 1_000_003 + words + 7
        pairs[passage.tokens.starts[:-1]] = words[passage.tokens.starts[:-1]] + 7
        columns = np.c_[words + 12_345 * self._is_negated, pairs].ravel() % BUCKETS
        of_word = rows_of(np.tile([1, _WORD_PAIRS], len(words)), columns, 2 * np.arange(len(words) + 1), BUCKETS)
        bags = [
            _NEARBY * _unit(self._nearby @ of_word),
            _CLAUSE * _unit(self._attention @ (self._clause_words @ of_word)),
            _SENTENCE * _unit(self._sentence_words @ of_word)[passage.sentences],
            _OWN_WORDS * _unit(self._own @ of_word),
            rows_of(np.full(count, _TOPIC), self._topics, np.arange(count + 1), BUCKETS),
        ]
        whole = passage.sentence_vectors
        vectors = self._attention @ passage.clause_vectors, whole[passage.sentences], _MOOD * self._mood(whole)
        dense = np.hstack([np.full((count, 1), _CUES), _CUES * np.array(self.cues).T, _VECTORS * np.hstack(vectors)])
        return sparse.hstack(bags, "csr", np.float32), dense.astype(np.float32)

    def _cues(self) -> Cues:
        passage, tokens, sentences = self._passage, self._passage.tokens, self._passage.sentences
        valences, negations = lexicon.valences(tokens, self._is_negated), 2.0 * lexicon.negations(tokens)
        of_clause, of_sentence = self._clause_words @ valences, self._sentence_words @ valences
        has_contrast = np.minimum(self._sentence_words @ lexicon.contrasts(tokens), 1)[sentences]
        praise = praise_of(passage.sentence_vectors, passage.encoder)
        clause_praise = praise_of(passage.clause_vectors, passage.encoder)
        is_bare = self._clause_words @ (self._is_negated & (valences != 0)) == 0
        continues = np.diff(passage.corpus.document_of) == 0
        neighbours = (np.r_[0, praise[:-1] * continues] + np.r_[praise[1:] * continues, 0]) / 2
        return Cues(
            nearby_valence=_squashed(self._nearby @ valences),
            clause_valence=self._attention @ _squashed(of_clause),
            sentence_valence=_squashed(of_sentence)[sentences],
            mood_valence=self._mood(_squashed(of_sentence)),
            clause_negation=self._attention @ (is_bare * _squashed(self._clause_words @ negations)),
            mood_negation=self._mood(_squashed(self._sentence_words @ negations)),
            contrast=has_contrast * _squashed(of_sentence[sentences] - self._attention @ of_clause),
            has_contrast=has_contrast,
            nearby_strength=_squashed(self._nearby @ np.abs(valences)),
            clause_strength=self._attention @ _squashed(self._clause_words @ np.abs(valences)),
            clause_praise=self._attention @ clause_praise,
            sentence_praise=praise[sentences],
            mood_praise=self._mood(praise),
            neighbours_praise=neighbours[sentences],
            praise_strength=np.abs(self._attention @ clause_praise),
        )

    def _mood(self, of_sentence: Floats) -> Floats:
        corpus, sentences = self._passage.corpus, self._passage.sentences
        documents = corpus.document_of[sentences]
        others = np.add.reduceat(of_sentence, corpus.starts[:-1])[documents] - of_sentence[sentences]
        return np.asarray((others.T / np.diff(corpus.starts)[documents]).T, np.float32)


def _spread(weights: Floats, sides: Ints, clauses: Ints) -> Floats:
    """Each word gets the most that reaches it from the words of its side."""
    spread = weights.copy()
    for step in range(1, _FARTHEST + 1):
        fading = np.where(clauses[step:] == clauses[:-step], 1, _ACROSS_CLAUSES) * _FADING**step
        fading *= sides[step:] == sides[:-step]
        spread[step:] = np.maximum(spread[step:], fading * weights[:-step])
        spread[:-step] = np.maximum(spread[:-step], fading * weights[step:])
    return spread


def _squashed(valences: Floats) -> Floats:
    return np.asarray(np.tanh(valences / 2.5))


def _unit(rows: sparse.csr_matrix) -> sparse.csr_matrix:
    """In place."""
    of_entry = owners(rows.indptr)
    rows.data /= np.sqrt(np.bincount(of_entry, rows.data.astype(float) ** 2))[of_entry] + 1e-6
    return rows
