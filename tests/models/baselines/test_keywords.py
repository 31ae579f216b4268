import numpy as np
import pytest

from tests.helpers import make_corpus
from topiclens import TopicLensError
from topiclens.corpus.tokens import split_words
from topiclens.models.baselines.keywords import Keywords, parse_word_lists

TRAIN = make_corpus([("x", "Bad"), ("y", "Good"), ("z", "Good")])


def test_the_most_hits_win_and_a_tie_goes_to_the_larger_topic():
    model = Keywords(word_lists=[["Dull", "dull", "too long"], ["fun"]]).fit(TRAIN)
    texts = ["dull, DULL, fun", "dull fun", "nothing", "far too long", "not too", "long fun too"]
    test = make_corpus(texts)
    assert model.decode(test, [1], "posterior")[0].sentence_topics.tolist() == [0, 1, 1, 0, 1, 1]
    assert model.ties(test).tolist() == [False, True, True, False, True, False]
    weights = model.word_weights()
    assert [weights[model.vocabulary_[word]].tolist() for word in ("dull", "long", "x")] == [[1, 0], [0.5, 0], [0, 0]]


def test_the_telling_words_are_those_that_correlate_most_with_a_topic(sample):
    corpus = sample.select(range(6))
    model = Keywords(list_length=3).fit(corpus)
    words = list(model.vocabulary_)
    present = np.array([[word in own for word in words] for own in map(set, map(split_words, corpus.texts))], float)
    varies = present.std(axis=0) > 0
    for topic, phrases in zip(model.classes_[:4], model.phrases_, strict=False):
        correlations = np.zeros(len(words))
        correlations[varies] = np.corrcoef(corpus.labels == topic, present[:, varies].T)[0, 1:]
        chosen = [correlations[words.index(word)] for [word] in phrases]
        np.testing.assert_allclose(chosen, np.sort(correlations)[::-1][:3])


def test_lists_are_read_by_topic_name_even_one_with_a_colon():
    text = "\n good : fun, 16:9 screen,\nSpec: RAM: gb\nGood: fine"
    assert parse_word_lists(text, ["Spec: RAM", "Bad", "Good"]) == [["gb"], [], ["fun", "16:9 screen", "fine"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("Good: a\nfun", "Line 2 .* no colon"), ("Ugly: a", "Line 1 .* 'Ugly'.*Bad, Good"), ("Good: ,", "no word")],
)
def test_a_faulty_list_gets_its_line(text, message):
    with pytest.raises(TopicLensError, match=message):
        parse_word_lists(text, ["Bad", "Good"])
