"""The experts: what words, letters and an encoder's vectors each say of sentences and clauses, before any weighing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclens.arrays import Bools, Floats, Ints, owners
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.tokens import Tokens
from topiclens.encoder import open_encoder
from topiclens.models.features import count_matrix, learn_vocabulary, sentence_frequency
from topiclens.models.numerics.lda import fit_lda, linear_scores
from topiclens.models.paper.transitions import smooth
from topiclens.models.plus import char_ngrams as letters
from topiclens.models.plus import features
from topiclens.models.plus.chain import RESTART
from topiclens.models.plus.char_ngrams import Letters
from topiclens.models.plus.clauses import Clauses, clause_texts, find_clauses
from topiclens.models.plus.pseudo_examples import pseudo_examples_of, with_hints
from topiclens.models.plus.training import FOLLOWS, Examples, crf_margin, train, train_maxent
from topiclens.models.plus.transitions import PRIOR_COUNT, change_rate

_LONGEST_GAP = 12
_ENOUGH_TEXT = 2500  # sentences, to tell what is usual
_NOTHING: Floats = np.zeros((0, 0), np.float32)


class Said(NamedTuple):
    """Scores of shape (sentences, classes) or (clauses, classes). None from an expert that the model lacks."""

    words: Floats
    letters: Floats | None = None
    meaning: Floats | None = None
    names: Floats | None = None


class Evidence(NamedTuple):
    """What the experts make of a corpus. None of it depends on α."""

    document_starts: Ints
    of_sentences: Said
    clauses: Clauses
    of_clauses: Said


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What turns text into features. It is learned from the training sentences, and not from their labels."""

    vocabulary: dict[str, int]
    stems: dict[str, int]
    feature_values: Floats
    letter_columns: dict[str, int]
    letter_idf: Floats

    def features(self, words: Sequence[str]) -> sparse.csr_matrix:
        return features.word_features(words, self.vocabulary, self.stems) @ sparse.diags(self.feature_values)

    def letters(self, words: Sequence[str]) -> sparse.csr_matrix:
        return Letters(self.letter_columns, self.letter_idf).of_words(words)


@dataclass(frozen=True, eq=False)
class Experts:
    """Every array of weights has a column for each class. An expert that is left out has an empty one."""

    counts: Ints
    successions: Floats
    crf_weights: Floats
    log_transitions: Floats
    maxent_weights: Floats
    letter_weights: Floats
    meaning_weights: Floats
    name_weights: Floats

    def judge(self, lexicon: Lexicon, corpus: Corpus, encoder: str | None) -> Evidence:
        tokens, clauses = features.compact(corpus.tokens), find_clauses(corpus.tokens)
        of_words, sentence_of = lexicon.features(tokens.vocabulary), owners(clauses.sentence_starts)
        sentence_bags, clause_bags = (
            features.presence(count_matrix(tokens.ids, starts, len(tokens.vocabulary)))
            for starts in (tokens.starts, clauses.starts)
        )
        feature_weights, place_weights = np.split(self.crf_weights, [of_words.shape[1]])
        factors = features.length_factors(features.norms(sentence_bags, of_words))[:, None]
        scores = factors * (sentence_bags @ (of_words @ feature_weights))
        of_sentences = Said(scores + features.place_features(corpus) @ place_weights)
        of_clauses = Said(factors[sentence_of] * (clause_bags @ (of_words @ self.maxent_weights)))
        if self.letter_weights.size:
            runs = lexicon.letters(tokens.vocabulary)
            weights, factors = runs @ self.letter_weights, letters.inverse_norms(sentence_bags, runs)[:, None]
            of_sentences = of_sentences._replace(letters=factors * (sentence_bags @ weights))
            of_clauses = of_clauses._replace(letters=factors[sentence_of] * (clause_bags @ weights))
        if encoder and len(corpus.texts):
            both = np.hstack([self.meaning_weights, self.name_weights])
            whole = linear_scores(vectors_of(encoder, corpus.texts), both)
            parts, texts = clause_texts(corpus, clauses)
            by_clause = whole[sentence_of]
            if texts:
                by_clause[parts] = linear_scores(vectors_of(encoder, texts), both)
            of_sentences = Said(*of_sentences[:2], *np.hsplit(whole, 2))
            of_clauses = Said(*of_clauses[:2], *np.hsplit(by_clause, 2))
        return Evidence(corpus.starts, of_sentences, clauses, of_clauses)


class Lessons:
    """The labelled sentences as features, made once for the trials and for the final training."""

    def __init__(self, corpus: Corpus, classes: Ints, hints: list[list[str]], min_df: int, encoder: str | None) -> None:
        self._n_classes, self._first_hint = len(hints), len(classes)
        is_small = np.count_nonzero(classes != UNLABELLED) <= letters.MOST_EXAMPLES
        # With many labels, only a class that has none needs its hints.
        wanted = [own if is_small or number not in classes else [] for number, own in enumerate(hints)]
        if any(wanted):
            corpus, classes = with_hints(corpus, classes, wanted)
        self._starts, self._classes = corpus.starts, classes
        self._labelled = labelled = np.flatnonzero(classes != UNLABELLED)
        self._rows = rows = np.flatnonzero(_bridged(classes, corpus.starts))
        vocabulary, bags = learn_vocabulary(corpus.tokens, rows, min_df)
        bags.data[:] = 1
        spelling = self._learn_letters(corpus.tokens if is_small else None)
        stems = features.learn_stems(vocabulary)
        of_words = features.word_features(list(vocabulary), vocabulary, stems)
        values = features.feature_values(of_words.T @ sentence_frequency(bags), len(rows))
        norms = features.norms(bags, of_words @ sparse.diags(values))
        median = float(np.median(norms[norms > 0]))
        self.lexicon = Lexicon(vocabulary, stems, values / median, *spelling)  # the median sentence has norm 1
        bags.data = np.repeat(features.length_factors(norms / median), np.diff(bags.indptr))
        self._bags = [bags, features.place_features(corpus)[rows]]
        self._bags[1].data[self._bags[1].indptr[np.searchsorted(rows, self._first_hint)] :] = 0  # a hint has no place
        blocks = of_words @ sparse.diags(values / median), sparse.identity(self._bags[1].shape[1], np.float32)
        self._item_features = sparse.block_diag(blocks, "csr")
        self._vectors, self._name_weights = None, _NOTHING
        if encoder:
            self._vectors = vectors_of(encoder, [corpus.texts[at] for at in labelled.tolist()])
            usual = vectors_of(encoder, corpus.texts[:: 1 + len(corpus.texts) // _ENOUGH_TEXT])
            self._name_weights = _name_weights(encoder, hints, usual.mean(axis=0, dtype=np.float32))

    def _learn_letters(self, tokens: Tokens | None) -> Letters:
        self._runs = None
        if tokens is None:
            return Letters({}, np.zeros(0, np.float32))
        # Unlabelled text too tells which runs are common.
        rows = np.union1d(self._labelled, np.arange(0, len(tokens.lengths), 1 + len(tokens.lengths) // _ENOUGH_TEXT))
        words, bags = learn_vocabulary(tokens, rows, 1)
        spelling = Letters.learn(bags := features.presence(bags), list(words))
        of_words, bags = spelling.of_words(list(words)), bags[np.searchsorted(rows, self._labelled)]
        self._runs = sparse.diags(letters.inverse_norms(bags, of_words)) @ bags @ of_words
        self._products = (self._runs @ self._runs.T).toarray()
        return spelling

    def teach(self, without: Ints | None = None, for_clauses: bool = True) -> Experts:
        """Train on the labelled sentences, but for those in `without`. Only `for_clauses` is the MaxEnt trained."""
        classes, n_classes = self._classes.copy(), self._n_classes
        if without is not None:
            classes[without] = UNLABELLED
        is_used, links = _bridged(classes, self._starts), sentence_links(self._starts)
        links[1:][~is_used[:-1]] = RESTART
        used = np.flatnonzero(is_used[self._rows])
        examples = Examples(self._bags, self._item_features, classes[self._rows[used]], links[self._rows[used]], used)
        successions = _successions(classes, self._starts, n_classes)
        crf = train(examples, np.log(smooth(successions, PRIOR_COUNT)), crf_margin(change_rate(successions)))
        # Where sections are long the CRF leans on its chain, and its word weights are too weak to judge a clause.
        maxent = (train_maxent(examples, n_classes) if for_clauses else crf.weights)[: len(self.lexicon.feature_values)]
        kept = np.flatnonzero(classes[self._labelled] != UNLABELLED)
        taught, is_hint = classes[self._labelled[kept]], self._labelled[kept] >= self._first_hint
        letter_weights = meaning_weights = _NOTHING
        if self._runs is not None:
            duals = letters.fit_duals(self._products[np.ix_(kept, kept)], taught, is_hint, n_classes)
            letter_weights = self._runs[kept].T @ duals
        if self._vectors is not None:
            meaning_weights = fit_lda(self._vectors, kept, taught, n_classes)
        counts = np.bincount(taught[~is_hint], minlength=n_classes)
        return Experts(counts, successions, *crf, maxent, letter_weights, meaning_weights, self._name_weights)


def _neighbours(classes: Ints, document_starts: Ints) -> tuple[Ints, Ints]:
    """Pairs of labelled sentences of one document, with at most a few unlabelled ones between them."""
    labelled = np.flatnonzero(classes != UNLABELLED)
    is_near = (np.diff(labelled) <= _LONGEST_GAP + 1) & (np.diff(owners(document_starts)[labelled]) == 0)
    return labelled[:-1][is_near], labelled[1:][is_near]


def _bridged(classes: Ints, document_starts: Ints) -> Bools:
    """The labelled sentences, and those that join two of them. The chain runs through these, over every class."""
    steps = np.zeros(len(classes), np.int8)
    first, second = _neighbours(classes, document_starts)
    steps[first] += 1
    steps[second] -= 1
    return np.asarray((classes != UNLABELLED) | (np.cumsum(steps) > 0))


def _successions(classes: Ints, document_starts: Ints, n_classes: int) -> Floats:
    """How often class `j` follows class `i`. A pair that lies `d` sentences apart counts 1 / d."""
    first, second = _neighbours(classes, document_starts)
    pairs = classes[first].astype(np.int64) * n_classes + classes[second]
    return np.bincount(pairs, 1 / (second - first), n_classes**2).reshape(n_classes, n_classes).astype(float)


def _name_weights(encoder: str, hints: list[list[str]], usual: Floats) -> Floats:
    """The cosine to the mean of each class's hints, less that of the `usual` sentence. 0 for a class without any."""
    directions = np.zeros((len(usual), len(hints)), np.float32)
    for number, own in enumerate(hints):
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
    hints = (text for topic in corpus.topics for text in pseudo_examples_of(topic, descriptions))
    return [*hints, *corpus.texts, *clause_texts(corpus, find_clauses(corpus.tokens))[1]]
