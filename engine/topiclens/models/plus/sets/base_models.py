"""The base models for sets. Each answers for every topic, group and attribute, and for "any topic at all"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.groups import group_numbers, split_name, topic_groups
from topiclens.models.features import presence
from topiclens.models.plus.base_models import MOST_FOR_SET_RIDGES, Inputs, TrainingSet
from topiclens.models.plus.char_ngrams import Ngrams, inverse_norms
from topiclens.models.plus.sets.kernel_ridge import KernelRidge, kernel_scores
from topiclens.models.plus.sets.one_vs_rest import fit_logistic_regressions, fit_ridges

ANY = -1
"""The last target: that the sentence has a topic."""

_NOTHING: Floats = np.zeros((0, 0), np.float32)


class SetScores(NamedTuple):
    """Arrays with a column for each target, under "logistic" and perhaps "ridge" and "kernel"."""

    models: "SetModels"
    of_sentences: dict[str, Floats]
    of_clauses: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class SetModels:
    """The targets are the classes, then what several of them share, and last `ANY`."""

    facets: Ints
    """Shape (facets, classes): the target of each class itself and, with groups, of its group and its attribute."""
    target_shares: Floats
    target_weights: Floats
    target_embedding_weights: Floats
    target_intercepts: Floats
    target_ngram_weights: Floats
    landmarks: Floats
    landmark_weights: Floats

    def scores(self, inputs: Inputs) -> SetScores:
        of_words, of_places = np.split(self.target_weights, [inputs.word_features.shape[1]])
        whole, by_clause = inputs.word_scores(of_words, of_words)
        constant = inputs.places @ of_places + self.target_intercepts
        whole, by_clause = whole + constant, by_clause + constant[inputs.sentence_of]
        if self.target_embedding_weights.size and len(whole):
            more = inputs.embedding_scores(np.pad(self.target_embedding_weights, ((0, 1), (0, 0))))
            whole, by_clause = whole + more[0], by_clause + more[1]
        scores = SetScores(self, {"logistic": whole.astype(np.float32)}, {"logistic": by_clause.astype(np.float32)})
        if self.target_ngram_weights.size:
            ridge = (one + self.target_shares for one in inputs.ngram_scores(self.target_ngram_weights))
            scores.of_sentences["ridge"], scores.of_clauses["ridge"] = ridge
        if self.landmarks.size and len(whole):
            kernel = inputs.of_vectors(lambda vectors: kernel_scores(vectors, self.landmarks, self.landmark_weights))
            scores.of_sentences["kernel"], scores.of_clauses["kernel"] = (one + self.target_shares for one in kernel)
        return scores


class SetTrainingSet:
    """The targets of the examples of a `TrainingSet`, made once for the inner folds and for the final fit."""

    def __init__(self, training_set: TrainingSet, gold: Annotations, classes: Ints, names: Sequence[str]) -> None:
        """`classes` has the topic of each class, and `names` its name."""
        self._training_set, self._facets = training_set, facets_of(names)
        pseudo = training_set.pseudo_classes
        rows = np.r_[gold.sentences, len(gold) + np.arange(len(pseudo))]
        own = np.r_[np.searchsorted(classes, gold.topics), pseudo].astype(np.int64)
        width = int(self._facets.max()) + 2
        columns = np.vstack([self._facets[:, own], np.full(len(own), width - 1)])
        cells = np.ones(columns.size, np.float32), (np.tile(rows, len(columns)), columns.ravel())
        self._targets = presence(sparse.csr_matrix(cells, (len(gold) + len(pseudo), width)))
        vectorizer = training_set.vectorizer
        ngrams = Ngrams(vectorizer.ngram_vocabulary, vectorizer.ngram_idf)
        self._ngrams = ngrams.of_words(list(vectorizer.vocabulary)) if ngrams.vocabulary else None
        _, self._labelled, vectors = training_set.unchained()
        self._kernel = KernelRidge(vectors) if vectors is not None and len(vectors) <= MOST_FOR_SET_RIDGES else None

    def has(self, sentences: Ints) -> Floats:
        """Shape (sentences, classes): 1 where the sentence has the class."""
        return np.asarray(self._targets[sentences][:, : self._facets.shape[1]].toarray())

    def lacks_little(self, held_out: Ints, least: float) -> bool:
        """Whether each target keeps that share of its examples outside `held_out`."""
        return bool((self._targets[held_out].getnnz(axis=0) <= (1 - least) * self._targets.getnnz(axis=0)).all())

    def fit(self, held_out: Ints | None = None) -> SetModels:
        examples, sentences, vectors = self._training_set.unchained(held_out)
        targets = self._targets[sentences]
        shares = ((targets.getnnz(axis=0) + 0.5) / (len(sentences) + 1)).astype(np.float32)
        ngram_weights = landmarks = landmark_weights = _NOTHING
        if self._ngrams is not None:
            bags = presence(examples.bags[0][examples.rows])
            bags = sparse.diags(inverse_norms(bags, self._ngrams)) @ bags
            ngram_weights = fit_ridges(bags, self._ngrams, targets.toarray() - shares)
        if self._kernel:
            train, landmarks = np.searchsorted(self._labelled, sentences), self._kernel.landmarks
            landmark_weights = self._kernel.fit(train, targets.toarray() - shares)
        logistic = fit_logistic_regressions(examples, vectors, targets)
        return SetModels(self._facets, shares, *logistic, ngram_weights, landmarks, landmark_weights)


def facets_of(names: Sequence[str]) -> Ints:
    """See `SetModels.facets`. `BATTERY#QUALITY` learns from all of `BATTERY`, and from the `QUALITY` of anything."""
    own, groups = np.arange(len(names)), topic_groups(names)
    facets = [own]
    for shared in (groups, [split_name(name)[1].casefold() for name in names]):
        numbers = group_numbers(shared)
        is_shared = np.bincount(numbers)[numbers] > 1
        facet = own.copy()  # a class that shares with no other stands for its group itself
        facet[is_shared] = np.max(facets) + 1 + np.unique(numbers[is_shared], return_inverse=True)[1]
        facets.append(facet)
    return np.array(facets if np.max(facets) >= len(names) else facets[:1])
