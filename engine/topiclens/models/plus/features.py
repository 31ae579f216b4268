"""What the model sees of a sentence: which words and stems it holds, and where it stands."""

from collections.abc import Sequence
from itertools import compress, repeat

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.tokens import Tokens
from topiclens.models.features import count_matrix

_STEM_LENGTH = 4
_IDF_POWER = 0.5
_LENGTH_POWER = 0.75
_SHORTEST_NORM = 0.3

_PLACE_VALUE = 0.1  # every sentence has these features, so they are kept small beside its words
_TENTHS = np.arange(1, 10) / 10
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 14, 22])
_LENGTHS = np.array([3, 6, 10, 15, 22, 32, 48])


def compact(tokens: Tokens) -> Tokens:
    """The same words without the vocabulary they do not use: one document's tokens carry its whole corpus's."""
    is_used = np.zeros(len(tokens.vocabulary), dtype=bool)
    is_used[tokens.ids] = True
    ids = (np.cumsum(is_used, dtype=np.int32) - 1)[tokens.ids]
    return Tokens(ids, tokens.starts, list(compress(tokens.vocabulary, is_used.tolist())))


def stem(word: str) -> str:
    """A word's first letters, which in many languages it shares with its other forms. A mark has none."""
    return word[:_STEM_LENGTH] if word[:1].isalnum() else ""


def learn_stems(vocabulary: dict[str, int]) -> dict[str, int]:
    """The column of each stem. They follow the words' columns."""
    stems = dict.fromkeys(filter(None, map(stem, vocabulary)))
    return {one: column for column, one in enumerate(stems, start=len(vocabulary))}


def word_features(words: Sequence[str], vocabulary: dict[str, int], stems: dict[str, int]) -> sparse.csr_matrix:
    """Shape (words, features): 1 for the word itself and 1 for its stem, for those seen in training."""
    unseen = len(vocabulary) + len(stems)
    columns = np.empty((len(words), 2), np.int32)
    columns[:, 0] = list(map(vocabulary.get, words, repeat(unseen)))
    columns[:, 1] = list(map(stems.get, map(stem, words), repeat(unseen)))
    return count_matrix(columns.ravel(), np.arange(0, columns.size + 1, 2), unseen + 1)[:, :-1]


def feature_values(frequency: Floats, sentences: int) -> Floats:
    """A damped idf for each feature, from the number of sentences that hold it."""
    idf = np.log((1 + sentences) / (1 + np.minimum(frequency, sentences))) + 1
    return np.asarray(idf**_IDF_POWER, dtype=np.float32)


def norms(bags: sparse.csr_matrix, features: sparse.csr_matrix) -> Floats:
    """The L2 norm of each bag of words, when each word stands for its `features`."""
    return np.asarray(np.sqrt(bags @ np.asarray(features.power(2).sum(axis=1)).ravel()))


def length_factors(relative_norms: Floats) -> Floats:
    """What a bag is multiplied by: 1 at the median norm and less above it, so no sentence wins by length alone."""
    return np.asarray(np.maximum(relative_norms, _SHORTEST_NORM) ** -_LENGTH_POWER, dtype=np.float32)


def place_features(corpus: Corpus) -> sparse.csr_matrix:
    """A constant, then each sentence's tenth of its document, distance from either end, and length, in bins."""
    sentences, document = np.arange(len(corpus.texts)), corpus.document_of
    binned: list[tuple[Floats | Ints, Floats | Ints]] = [
        (corpus.positions, _TENTHS),
        (sentences - corpus.starts[document], _DISTANCES),
        (corpus.starts[document + 1] - 1 - sentences, _DISTANCES),
        (corpus.tokens.lengths, _LENGTHS),
    ]
    columns, width = np.zeros((len(sentences), 1 + len(binned)), np.int32), 1
    for column, (values, edges) in enumerate(binned, start=1):
        columns[:, column] = width + np.digitize(values, edges)
        width += len(edges) + 1
    places = count_matrix(columns.ravel(), np.arange(0, columns.size + 1, columns.shape[1]), width)
    places.data *= _PLACE_VALUE
    return places
