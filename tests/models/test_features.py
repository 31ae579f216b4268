import numpy as np
import pytest

from topiclens.corpus.tokens import Tokens
from topiclens.models.features import learn_vocabulary


@pytest.mark.parametrize(
    ("min_df", "words", "expected"),
    [(1, ["b", "a", "d"], [[1, 2, 0], [0, 1, 1], [0, 0, 1]]), (2, ["a", "d"], [[2, 0], [1, 1], [0, 1]])],
)
def test_only_words_of_enough_training_sentences_are_counted(min_df, words, expected):
    tokens = Tokens.of(["b a a", "c b", "d a", "d"])
    vocabulary, counts = learn_vocabulary(tokens, np.array([0, 2, 3]), min_df)
    assert (list(vocabulary), counts.toarray().tolist()) == (words, expected)
    assert tokens.ids.tolist() == [0, 1, 1, 2, 0, 3, 1, 3]
