import numpy as np
import pytest
from sklearn_crfsuite import CRF

from tests.helpers import make_corpus, tiny_reviews
from topiclens import TopicLensError
from topiclens.corpus.tokens import split_words
from topiclens.models import registry
from topiclens.models.paper.crf import Crf


def chains(corpus):
    """Features and labels as one writes them for CRFsuite."""
    features, labels = [], []
    for document in corpus.documents():
        pairs = [(word, one["label"]) for one in document["sentences"] for word in split_words(one["text"])]
        before = [{"BOS": True}, *({"previous": word} for word, _ in pairs)]
        features.append([{"word": word, **more} for (word, _), more in zip(pairs, before, strict=False)])
        labels.append([label for _, label in pairs])
    return features, labels


@pytest.mark.parametrize("c2", [0.1, 100])
def test_paths_and_marginals_equal_crfsuites_own_tagger(sample, c2):
    corpus = sample.with_labels(sample.labels % 4, "ABCD")
    train, test = corpus.select(range(4)), corpus.select([5, 6])
    peer = CRF(algorithm="lbfgs", c2=c2, max_iterations=30).fit(*chains(train))
    model = Crf(c2=c2, iterations=30).fit(train)
    features, _ = chains(test)

    [decoding] = model.decode(test, [1], "posterior")
    assert ["ABCD"[j] for j in decoding.word_topics] == [label for path in peer.predict(features) for label in path]
    marginals = [[word[label] for label in "ABCD"] for path in peer.predict_marginals(features) for word in path]
    np.testing.assert_allclose(model.word_probabilities(test, 1), marginals, atol=1e-3)
    expected = [peer.state_features_.get(("word:the", label), 0) for label in "ABCD"]
    np.testing.assert_allclose(model.word_weights()[model.vocabulary_["the"]], expected, atol=1e-4)


def test_an_unlabelled_sentence_breaks_the_chain():
    model = Crf(c2=0.1).fit(make_corpus([("a a", "A"), "gap", ("b b", "B")]))
    assert (model.transition_weights_ != 0).tolist() == [[True, False], [False, True]]


def test_only_training_needs_crfsuite(monkeypatch):
    corpus = tiny_reviews()
    fitted = Crf(c2=0.1).fit(corpus)
    monkeypatch.setattr(registry, "find_spec", lambda name: None)
    assert fitted.decode(corpus, [1], "viterbi")[0].sentence_topics.tolist() == corpus.labels.tolist()
    with pytest.raises(TopicLensError, match="pip install sklearn-crfsuite"):
        Crf().fit(corpus)
