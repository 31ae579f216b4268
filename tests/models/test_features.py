import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from topiclens.corpus.tokens import Tokens
from topiclens.models.features import column_totals, inverse_frequency, learn_vocabulary, weigh


@pytest.mark.parametrize(
    ("min_df", "words", "expected"),
    [(1, ["a", "b", "d"], [[2, 1, 0], [1, 0, 1], [0, 0, 1]]), (2, ["a", "d"], [[2, 0], [1, 1], [0, 1]])],
)
def test_only_words_of_enough_training_sentences_are_counted(min_df, words, expected):
    tokens = Tokens.of(["b a a", "c b", "d a", "d"])
    vocabulary, counts = learn_vocabulary(tokens, np.array([0, 2, 3]), min_df)
    assert (list(vocabulary), counts.toarray().tolist()) == (words, expected)
    assert tokens.ids.tolist() == [1, 0, 0, 2, 1, 3, 0, 3]


def test_counts_and_weights_agree_with_scikit_learn_over_several_blocks_of_a_selection():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.zipf(1.5, size)) for size in rng.integers(1, 9, 12_000)]
    chosen, rows = rng.permutation(len(texts))[:11_000], np.arange(1000, 11_000)
    vocabulary, counts = learn_vocabulary(Tokens.of(texts).select(chosen), rows, 2)
    peer = CountVectorizer(min_df=2)
    expected = peer.fit_transform([texts[at] for at in chosen[rows]])
    assert vocabulary == peer.vocabulary_
    assert (counts != expected).nnz == 0
    assert column_totals(counts).tolist() == expected.sum(axis=0).tolist()[0]
    weighted = weigh(counts, "tfidf", inverse_frequency(counts))
    assert abs(weighted - TfidfTransformer().fit_transform(expected)).max() < 1e-6
