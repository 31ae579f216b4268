"""The base models that `stacking` combines: a CRF and a MaxEnt on words, ridge on n-grams, and two on embeddings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
from topiclens.models.plus.char_ngrams import MOST_EXAMPLES, NgramRidge, Ngrams, inverse_norms
from topiclens.models.plus.clauses import Clauses, clause_texts, find_clauses
from topiclens.models.plus.pseudo_examples import pseudo_examples_of, with_pseudo_examples
from topiclens.models.plus.training import FOLLOWS, Examples, crf_margin, train, train_maxent
from topiclens.models.plus.transitions import PRIOR_COUNT, change_rate

_LONGEST_GAP = 12
_ENOUGH_TEXT = 2500  # sentences, to tell what is usual
_NOTHING: Floats = np.zeros((0, 0), np.float32)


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

    def scores(self, vectorizer: Vectorizer, corpus: Corpus, encoder: str | None) -> BaseScores:
        tokens, clauses = features.compact(corpus.tokens), find_clauses(corpus.tokens)
        of_words, sentence_of = vectorizer.features(tokens.vocabulary), owners(clauses.sentence_starts)
        sentence_bags, clause_bags = (
            presence(count_matrix(tokens.ids, starts, len(tokens.vocabulary)))
            for starts in (tokens.starts, clauses.starts)
        )
        feature_weights, place_weights = np.split(self.crf_weights, [of_words.shape[1]])
        factors = features.length_factors(features.norms(sentence_bags, of_words))[:, None]
        scores = factors * (sentence_bags @ (of_words @ feature_weights))
        of_sentences = {"words": scores + features.place_features(corpus) @ place_weights}
        of_clauses = {"words": factors[sentence_of] * (clause_bags @ (of_words @ self.maxent_weights))}
        if self.ngram_weights.size:
            ngrams = Ngrams(vectorizer.ngram_vocabulary, vectorizer.ngram_idf).of_words(tokens.vocabulary)
            weights, factors = ngrams @ self.ngram_weights, inverse_norms(sentence_bags, ngrams)[:, None]
            of_sentences["ngrams"] = factors * (sentence_bags @ weights)
            of_clauses["ngrams"] = factors[sentence_of] * (clause_bags @ weights)
        if encoder and len(corpus.texts):
            both = np.hstack([self.embedding_weights, self.name_weights])
            whole = linear_scores(vectors_of(encoder, corpus.texts), both)
            parts, texts = clause_texts(corpus, clauses)
            by_clause = whole[sentence_of]
            if texts:
                by_clause[parts] = linear_scores(vectors_of(encoder, texts), both)
            of_sentences["embedding"], of_sentences["names"] = np.hsplit(whole, 2)
            of_clauses["embedding"], of_clauses["names"] = np.hsplit(by_clause, 2)
        return BaseScores(self, corpus, of_sentences, clauses, of_clauses)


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
        stems = features.learn_stems(vocabulary)
        of_words = features.word_features(list(vocabulary), vocabulary, stems)
        values = features.feature_values(of_words.T @ sentence_frequency(bags), len(rows))
        norms = features.norms(bags, of_words @ sparse.diags(values))
        median = float(np.median(norms[norms > 0]))
        self.vectorizer = Vectorizer(vocabulary, stems, values / median, *ngrams)  # the median sentence has norm 1
        bags.data = np.repeat(features.length_factors(norms / median), np.diff(bags.indptr))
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

    def fit(self, held_out: Ints | None = None, for_clauses: bool = True) -> BaseModels:
        """Train on the labelled sentences, but for those in `held_out`. Only `for_clauses` is the MaxEnt trained."""
        classes, n_classes = self._classes.copy(), self._n_classes
        if held_out is not None:
            classes[held_out] = UNLABELLED
        is_used, links = _bridged(classes, self._starts), sentence_links(self._starts)
        links[1:][~is_used[:-1]] = RESTART
        used = np.flatnonzero(is_used[self._rows])
        examples = Examples(self._bags, self._item_features, classes[self._rows[used]], links[self._rows[used]], used)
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
