"""The base models that `stacking` combines: a CRF and a MaxEnt on words, ridge on n-grams, and two on embeddings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Bools, Floats, Ints, owners
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.encoder import open_encoder
from topiclens.models.features import count_matrix, learn_vocabulary, presence, sentence_frequency
from topiclens.models.numerics.lda import fit_lda, linear_scores
from topiclens.models.paper.transitions import count_sentence_transitions, labelled_pairs, smooth
from topiclens.models.plus import features
from topiclens.models.plus.chain import RESTART
from topiclens.models.plus.char_ngrams import MOST_EXAMPLES, NgramRidge, Ngrams, inverse_norms, learn_ngrams
from topiclens.models.plus.clauses import Clauses, clause_texts, find_clauses
from topiclens.models.plus.pseudo_examples import pseudo_examples_of, with_pseudo_examples
from topiclens.models.plus.training import FOLLOWS, Examples, crf_margin, train, train_maxent
from topiclens.models.plus.transitions import PRIOR_COUNT, change_rate

_LONGEST_GAP = 12
_ENOUGH_TEXT = 2500  # sentences, to tell what is usual
MOST_FOR_SET_RIDGES = 8000
"""With more labels, sets do without their ridge regressions, which would take most of the time."""
_NOTHING: Floats = np.zeros((0, 0), np.float32)
_NO_CLAUSES = Clauses(np.zeros(1, np.int64), np.zeros(0, np.int8), np.zeros(1, np.int64))


class BaseScores(NamedTuple):
    """Arrays with a column for each class, under "words" and any of "ngrams", "embedding" and "names". Free of α."""

    models: "BaseModels"
    corpus: Corpus
    of_sentences: dict[str, Floats]
    clauses: Clauses
    of_clauses: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Vectorizer:
    """What turns text into features. It is learned from the training sentences, and not from their labels."""

    vocabulary: dict[str, int]
    stems: dict[str, int]
    feature_values: Floats
    ngram_vocabulary: dict[str, int]
    ngram_idf: Floats

    def features(self, words: Sequence[str]) -> sparse.csr_matrix:
        return features.word_features(words, self.vocabulary, self.stems) @ sparse.diags(self.feature_values)


class Inputs:
    """A corpus as features. Each method takes weights, and gives the scores of its sentences and of its clauses."""

    def __init__(self, vectorizer: Vectorizer, corpus: Corpus, encoder: str | None, with_clauses: bool = True) -> None:
        self.corpus, self.encoder, self._vectorizer = corpus, encoder, vectorizer
        tokens, self.clauses = (
            features.compact(corpus.tokens),
            find_clauses(corpus.tokens) if with_clauses else _NO_CLAUSES,
        )
        self._words, self.word_features = tokens.vocabulary, vectorizer.features(tokens.vocabulary)
        self.sentence_of, self.places = owners(self.clauses.sentence_starts), features.place_features(corpus)
        self._sentence_bags, self._clause_bags = (
            presence(count_matrix(tokens.ids, starts, len(tokens.vocabulary)))
            for starts in (tokens.starts, self.clauses.starts)
        )

    def word_scores(self, for_sentences: Floats, for_clauses: Floats) -> tuple[Floats, Floats]:
        factors = features.length_factors(features.norms(self._sentence_bags, self.word_features))
        return self._summed(factors, self.word_features @ for_sentences, self.word_features @ for_clauses)

    def ngram_scores(self, weights: Floats) -> tuple[Floats, Floats]:
        by_word = self._ngrams @ weights
        return self._summed(inverse_norms(self._sentence_bags, self._ngrams), by_word, by_word)

    def embedding_scores(self, weights: Floats) -> tuple[Floats, Floats]:
        """The last row of `weights` is the intercepts."""
        return self.of_vectors(lambda vectors: linear_scores(vectors, weights))

    def of_vectors(self, score: Callable[[Floats], Floats]) -> tuple[Floats, Floats]:
        assert self.encoder
        whole = score(vectors_of(self.encoder, self.corpus.texts))
        (parts, texts), by_clause = self._clause_texts, whole[self.sentence_of]
        if texts:
            by_clause[parts] = score(vectors_of(self.encoder, texts))
        return whole, by_clause

    @cached_property
    def _ngrams(self) -> sparse.csr_matrix:
        return Ngrams(self._vectorizer.ngram_vocabulary, self._vectorizer.ngram_idf).of_words(self._words)

    @cached_property
    def _clause_texts(self) -> tuple[Ints, list[str]]:
        return (self.sentence_of, []) if self.clauses is _NO_CLAUSES else clause_texts(self.corpus, self.clauses)

    def _summed(self, factors: Floats, for_sentences: Floats, for_clauses: Floats) -> tuple[Floats, Floats]:
        by_clause = factors[self.sentence_of, None] * (self._clause_bags @ for_clauses)
        return factors[:, None] * (self._sentence_bags @ for_sentences), by_clause


@dataclass(frozen=True, eq=False)
class BaseModels:
    """Every array of weights has a column for each class. A base model that is left out has an empty one."""

    class_counts: Ints
    transition_counts: Floats
    crf_weights: Floats
    log_transitions: Floats
    maxent_weights: Floats
    ngram_weights: Floats
    embedding_weights: Floats
    name_weights: Floats

    def scores(self, inputs: Inputs) -> BaseScores:
        feature_weights, place_weights = np.split(self.crf_weights, [inputs.word_features.shape[1]])
        whole, by_clause = inputs.word_scores(feature_weights, self.maxent_weights)
        of_sentences, of_clauses = {"words": whole + inputs.places @ place_weights}, {"words": by_clause}
        if self.ngram_weights.size:
            of_sentences["ngrams"], of_clauses["ngrams"] = inputs.ngram_scores(self.ngram_weights)
        if inputs.encoder and len(whole):
            whole, by_clause = inputs.embedding_scores(np.hstack([self.embedding_weights, self.name_weights]))
            of_sentences["embedding"], of_sentences["names"] = np.hsplit(whole, 2)
            of_clauses["embedding"], of_clauses["names"] = np.hsplit(by_clause, 2)
        return BaseScores(self, inputs.corpus, of_sentences, inputs.clauses, of_clauses)


class TrainingSet:
    """The labelled sentences as features, made once for the inner folds and for the final fit."""

    def __init__(
        self, corpus: Corpus, classes: Ints, pseudo: list[list[str]], min_df: int, encoder: str | None
    ) -> None:
        self._n_classes, self._first_pseudo = len(pseudo), len(classes)
        is_small = np.count_nonzero(classes != UNLABELLED) <= MOST_EXAMPLES
        # With many labels, only a class that has none needs its pseudo-examples.
        wanted = [own if is_small or number not in classes else [] for number, own in enumerate(pseudo)]
        if any(wanted):
            corpus, classes = with_pseudo_examples(corpus, classes, wanted)
        self._starts, self._classes = corpus.starts, classes
        self._labelled = labelled = np.flatnonzero(classes != UNLABELLED)
        self._rows = rows = np.flatnonzero(_bridged(classes, corpus.starts))
        vocabulary, bags = learn_vocabulary(corpus.tokens, rows, min_df)
        bags.data[:] = 1
        spaced = np.arange(0, len(classes), 1 + len(classes) // _ENOUGH_TEXT)  # unlabelled text too tells the idf
        self._ridge = NgramRidge(corpus.tokens, labelled, np.union1d(labelled, spaced)) if is_small else None
        ngrams = self._ridge.ngrams if self._ridge else Ngrams({}, np.zeros(0, np.float32))
        if corpus.allows_several and not is_small and len(labelled) <= MOST_FOR_SET_RIDGES:
            ngrams = learn_ngrams(list(vocabulary), bags)
        stems = features.learn_stems(vocabulary)
        of_words = features.word_features(list(vocabulary), vocabulary, stems)
        values = features.feature_values(of_words.T @ sentence_frequency(bags), len(rows))
        norms = features.norms(bags, of_words @ sparse.diags(values))
        median = float(np.median(norms[norms > 0]))
        self.vectorizer = Vectorizer(vocabulary, stems, values / median, *ngrams)  # the median sentence has norm 1
        bags.data, self._factors = bags.data.astype(np.uint8), features.length_factors(norms / median)
        places = features.place_features(corpus)[rows]
        places.data[places.indptr[np.searchsorted(rows, self._first_pseudo)] :] = 0  # a pseudo-example has no place
        self._bags = [bags, places]
        blocks = of_words @ sparse.diags(values / median), sparse.identity(places.shape[1], np.float32)
        self._item_features = sparse.block_diag(blocks, "csr")
        self._vectors, self._name_weights = None, _NOTHING
        if encoder:
            self._vectors = vectors_of(encoder, [corpus.texts[at] for at in labelled.tolist()])
            usual = vectors_of(encoder, corpus.texts[:: 1 + len(corpus.texts) // _ENOUGH_TEXT])
            self._name_weights = _name_weights(encoder, pseudo, usual.mean(axis=0, dtype=np.float32))

    @property
    def pseudo_classes(self) -> Ints:
        """Those of the pseudo-examples, which are numbered as sentences that follow the corpus's."""
        return self._classes[self._first_pseudo :]

    def unchained(self, held_out: Ints | None = None) -> tuple[Examples, Ints, Floats | None]:
        """The labelled sentences outside `held_out`, each a class of its own; their numbers; their vectors."""
        kept = (
            np.arange(len(self._labelled)) if held_out is None else np.flatnonzero(~np.isin(self._labelled, held_out))
        )
        sentences, links = self._labelled[kept], np.full(len(kept), RESTART, np.int8)
        rows = np.searchsorted(self._rows, sentences)
        examples = Examples(self._bags, self._item_features, np.arange(len(kept)), links, rows, self._factors)
        return examples, sentences, None if self._vectors is None else self._vectors[kept]

    def fit(self, held_out: Ints | None = None, for_clauses: bool = True) -> BaseModels:
        """Train on the labelled sentences, but for those in `held_out`. Only `for_clauses` is the MaxEnt trained."""
        classes, n_classes = self._classes.copy(), self._n_classes
        if held_out is not None:
            classes[held_out] = UNLABELLED
        is_used, links = _bridged(classes, self._starts), sentence_links(self._starts)
        links[1:][~is_used[:-1]] = RESTART
        used = np.flatnonzero(is_used[self._rows])
        rows = self._rows[used]
        examples = Examples(self._bags, self._item_features, classes[rows], links[rows], used, self._factors)
        follows = count_sentence_transitions(classes, self._starts, n_classes, _LONGEST_GAP)
        crf = train(examples, np.log(smooth(follows, PRIOR_COUNT)), crf_margin(change_rate(follows)))
        # Where sections are long the CRF leans on its chain, and its word weights are too weak to score a clause.
        maxent = train_maxent(examples, n_classes) if for_clauses else crf.weights
        maxent = maxent[: len(self.vectorizer.feature_values)]
        kept = np.flatnonzero(classes[self._labelled] != UNLABELLED)
        labels, is_pseudo = classes[self._labelled[kept]], self._labelled[kept] >= self._first_pseudo
        ngram_weights = embedding_weights = _NOTHING
        if self._ridge:
            ngram_weights = self._ridge.fit(kept, labels, is_pseudo, n_classes)
        if self._vectors is not None:
            embedding_weights = fit_lda(self._vectors, kept, labels, n_classes)
        counts = np.bincount(labels[~is_pseudo], minlength=n_classes)
        return BaseModels(counts, follows, *crf, maxent, ngram_weights, embedding_weights, self._name_weights)


def _bridged(classes: Ints, document_starts: Ints) -> Bools:
    """The labelled sentences, and those that join two of them. The chain runs through these, over every class."""
    steps = np.zeros(len(classes), np.int8)
    first, second = labelled_pairs(classes, document_starts, _LONGEST_GAP)
    steps[first] += 1
    steps[second] -= 1
    return np.asarray((classes != UNLABELLED) | (np.cumsum(steps) > 0))


def _name_weights(encoder: str, pseudo: list[list[str]], usual: Floats) -> Floats:
    """The cosine to the mean of each class's pseudo-examples, less that of the `usual` sentence. 0 without any."""
    directions = np.zeros((len(usual), len(pseudo)), np.float32)
    for number, own in enumerate(pseudo):
        if own:
            total = vectors_of(encoder, own).sum(axis=0, dtype=np.float32)
            directions[:, number] = total / max(float(np.linalg.norm(total)), 1e-6)
    return np.vstack([directions, -usual @ directions])


def sentence_links(document_starts: Ints) -> Ints:
    links = np.full(document_starts[-1], FOLLOWS, np.int8)
    links[document_starts[:-1]] = RESTART
    return links


def vectors_of(encoder: str, texts: Sequence[str]) -> Floats:
    return open_encoder(encoder).vectors(texts)


def encoded_texts(corpus: Corpus, descriptions: Mapping[str, str] | None = None) -> list[str]:
    """Every text whose vector the model asks for, to learn from `corpus` or to label it."""
    pseudo = (text for topic in corpus.topics for text in pseudo_examples_of(topic, descriptions))
    return [*pseudo, *corpus.texts, *clause_texts(corpus, find_clauses(corpus.tokens))[1]]
