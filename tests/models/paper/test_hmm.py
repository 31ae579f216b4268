import numpy as np
from hmmlearn.hmm import CategoricalHMM

from tests.helpers import make_corpus
from topiclens.models.paper.hmm import Hmm


def test_both_decoders_equal_hmmlearn_on_counts_worked_by_hand():
    train = make_corpus([("a a b", "A"), ("b c", "B")], [("c b c", "B"), ("a c", "A")])
    emitted = np.array([[3, 1, 1], [0, 2, 3]]) + 0.0001
    followed = np.array([[3, 1], [1, 3]]) + 0.5
    peer = CategoricalHMM(2)
    peer.startprob_ = np.array([0.5, 0.5])
    peer.transmat_, peer.emissionprob_ = (table / table.sum(axis=1, keepdims=True) for table in (followed, emitted))

    words = np.random.default_rng(0).choice(3, 200, p=[0.15, 0.45, 0.4])
    model, test = Hmm().fit(train), make_corpus([" ".join("abc"[word] for word in words)])
    np.testing.assert_allclose(model.word_probabilities(test, 0.5), peer.predict_proba(words[:, None]), atol=1e-5)
    for decoder, algorithm in (("viterbi", "viterbi"), ("posterior", "map")):
        [decoding] = model.decode(test, [0.5], decoder)
        assert decoding.word_topics.tolist() == peer.decode(words[:, None], algorithm=algorithm)[1].tolist()


def test_a_words_weights_differ_by_the_log_ratio_of_its_emissions():
    weights = Hmm().fit(make_corpus([("a a a b", "A"), ("a b", "B")])).word_weights()
    np.testing.assert_allclose(weights[:, 0] - weights[:, 1], np.log([0.75 / 0.5, 0.25 / 0.5]), atol=1e-3)
