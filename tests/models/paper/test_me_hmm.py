import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from tests.helpers import make_corpus, tiny_reviews
from topiclens import MaxEnt, MeHmm
from topiclens.analysis.evaluation.metrics import score
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.tokens import split_words
from topiclens.models.paper.me_hmm import emissions_from_weights
from topiclens.models.settings import DECODERS, PAPER_ALPHA


def test_emissions_follow_equation_13():
    weights, counts = np.log([[2, 1], [1, 1], [1, 4.0]]), np.array([1, 2, 1.0])
    expected = [[2 / 5, 1 / 7], [2 / 5, 2 / 7], [1 / 5, 4 / 7]]
    np.testing.assert_allclose(np.exp(emissions_from_weights(weights, counts)), expected)
    # An intercept cancels, even one whose exponential overflows.
    np.testing.assert_allclose(np.exp(emissions_from_weights(weights + np.array([1000, -3]), counts)), expected)


def test_transitions_and_the_start_follow_equation_14():
    corpus = make_corpus(
        [("a a a", "A"), ("a a", "A"), ("b b", "B")],
        [("a", "A"), "x x x", ("b b b", "B")],  # neither the gap nor the edge of a document is a transition
        ["x", ("b", "B"), ("a", "A")],
    )
    model = MeHmm().fit(corpus)
    assert model.transition_counts_.tolist() == [[4, 1], [1, 3]]
    np.testing.assert_allclose(model.transitions(0.5), [[4.5 / 6, 1.5 / 6], [1.5 / 5, 3.5 / 5]])
    np.testing.assert_allclose(model._chains([0.5]).starts, [[2.5 / 3, 0.5 / 3]])


def test_the_whole_model_equals_hmmlearn_on_the_same_weights(sample):
    train, test = sample.select(range(25)), sample.select(range(25, 28))
    model = MeHmm().fit(train)
    numbers = model.vocabulary_
    counts = np.bincount([numbers[word] for text in train.texts for word in split_words(text)])
    emissions = np.exp(model.word_weights().T.astype(float)) * counts
    emissions = np.c_[emissions / emissions.sum(axis=1, keepdims=True), np.ones(17)] / 2  # the last word is unseen
    starts = np.bincount(train.labels[train.starts[:-1]], minlength=17) + 10
    peer = CategoricalHMM(17, n_features=emissions.shape[1], implementation="scaling")
    peer.startprob_, peer.transmat_, peer.emissionprob_ = starts / starts.sum(), model.transitions(10), emissions
    words = [[numbers.get(word, len(numbers))] for text in test.texts for word in split_words(text)]
    lengths = np.diff(test.tokens.starts[test.starts])

    expected = peer.predict_proba(words, lengths)
    np.testing.assert_allclose(model.word_probabilities(test, 10), expected, atol=1e-4)
    paths = {"posterior": expected.argmax(axis=1), "viterbi": peer.predict(words, lengths)}
    for decoder, path in paths.items():
        # Beside an unseen word, a change one word earlier or later is exactly as likely.
        assert np.mean(model.decode(test, [10], decoder)[0].word_topics == path) > 0.98
    assert np.mean(paths["posterior"] == paths["viterbi"]) < 0.98


@pytest.mark.parametrize("features", ["tfidf", "counts", "presence"])
def test_the_chain_improves_on_maxent_under_every_weighting(sample, features):
    train, test = sample.select(range(60)), sample.select(range(60, 80))

    def accuracy(kind):
        [decoding] = kind(features=features).fit(train).decode(test, [PAPER_ALPHA], "posterior")
        return score(test.annotations, Annotations.of_labels(decoding.sentence_topics), 17).accuracy

    assert accuracy(MeHmm) > accuracy(MaxEnt) > 0.7


@pytest.mark.parametrize("decoder", DECODERS)
def test_a_sentence_of_two_topics_is_split(decoder):
    model = MeHmm(decoder=decoder).fit(tiny_reviews())
    corpus = make_corpus(["Bright sharp screen colours firm typing keys travel keys", "Firm keys"])
    [document] = model.predict(corpus).documents()
    assert document["sentences"][0]["spans"] == [[0, 27, "Display"], [28, 56, "Keyboard"]]
    assert document["sentences"][0]["label"] == "Keyboard"
    mixed, plain = model.decode(corpus, [PAPER_ALPHA], decoder)[0].change_probability
    assert mixed > 0.99 and plain < 0.05


@pytest.mark.parametrize("decoder", DECODERS)
def test_a_sweep_equals_one_alpha_at_a_time_and_larger_ones_change_more(sample, decoder):
    model, test = MeHmm().fit(sample.select(range(20))), sample.select([30, 31])
    alphas = [1e-9, 10, 1000, 1e12]
    sweep = model.decode(test, alphas, decoder)
    for alpha, swept in zip(alphas, sweep, strict=True):
        [alone] = model.decode(test, [alpha], decoder)
        np.testing.assert_array_equal(swept.word_topics, alone.word_topics)
        np.testing.assert_array_equal(swept.change_probability, alone.change_probability)
    # Not from the smallest α, where a path avoids an unseen transition by a detour through a third topic.
    changes = [np.count_nonzero(np.diff(one.word_topics)) for one in sweep[1:]]
    assert changes == sorted(set(changes))


def test_unseen_words_keep_the_topic_around_them():
    corpus = make_corpus(["Bright screen.", "Zork quux", "Sharp bright screen colours"])
    assert set(MeHmm().fit(tiny_reviews()).decode(corpus, [PAPER_ALPHA], "posterior")[0].word_topics) == {0}


def test_a_sentence_of_100_000_words_is_labelled():
    corpus = make_corpus(["bright screen " * 20_000 + "firm keys " * 30_000])
    [document] = MeHmm().fit(tiny_reviews()).predict(corpus).documents()
    assert document["sentences"][0]["spans"] == [[0, 279_999, "Display"], [280_000, 579_999, "Keyboard"]]
