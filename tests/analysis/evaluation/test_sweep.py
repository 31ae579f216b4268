import numpy as np

from topiclens import MeHmmPlus
from topiclens.analysis.evaluation import sweep


def test_decoding_in_pieces_gives_each_sentence_its_own_prediction(sample, monkeypatch):
    corpus, alphas = sample.select(range(8)), [0.0001, 1000]
    model, result = MeHmmPlus().fit(corpus), sweep.Sweep.empty(len(alphas), len(corpus.texts))
    monkeypatch.setattr(sweep, "_MOST_WORDS", len(corpus.tokens.ids) // 3)
    result.fill(model, corpus, np.arange(8), alphas, "posterior")
    for step, whole in enumerate(model.decode(corpus, alphas, "posterior")):
        assert np.array_equal(result.topics[step], whole.sentence_topics)
        np.testing.assert_allclose(result.change_percent[step], 100 * whole.change_probability, atol=0.51)
