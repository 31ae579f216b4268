import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import SGDClassifier

from tests.helpers import make_corpus
from topiclens import MaxEnt, TopicLensError
from topiclens.corpus.order import standard_order
from topiclens.models.features import inverse_frequency, learn_vocabulary, weigh
from topiclens.models.numerics.descent import one_against_rest
from topiclens.models.paper import maxent

WORD = r"\w+|[^\w\s]"


def by_word(vectorizer, vocabulary):
    """Our columns in scikit-learn's order."""
    assert vocabulary.keys() == vectorizer.vocabulary_.keys()
    return [vocabulary[word] for word in vectorizer.get_feature_names_out()]


@pytest.mark.parametrize("min_df", [1, 3])
@pytest.mark.parametrize("features", ["tfidf", "counts", "presence"])
def test_bags_of_words_equal_scikit_learns(sample, features, min_df):
    kind = TfidfVectorizer if features == "tfidf" else CountVectorizer
    vectorizer = kind(token_pattern=WORD, min_df=min_df, binary=features == "presence")
    expected = vectorizer.fit_transform(sample.texts[:300]).toarray()
    vocabulary, counts = learn_vocabulary(sample.tokens, np.arange(300), min_df)
    bags = weigh(counts, features, inverse_frequency(counts))
    np.testing.assert_allclose(bags.toarray()[:, by_word(vectorizer, vocabulary)], expected, atol=1e-6)


@pytest.mark.parametrize("topics", [3, 16, 17])
def test_descent_in_lanes_takes_scikit_learns_steps(sample, topics):
    order = np.random.default_rng(0).permutation(len(sample.texts))
    bags, classes = TfidfVectorizer(dtype=np.float32).fit_transform(sample.texts), sample.labels % topics
    peer = SGDClassifier("log_loss", alpha=1e-5, class_weight="balanced", max_iter=3, tol=None, shuffle=False)
    peer.fit(bags[order].astype(float), classes[order])
    weights, intercepts = one_against_rest(bags, classes, [order] * 3)
    np.testing.assert_allclose(weights, peer.coef_, atol=0.05)  # of weights up to 30
    np.testing.assert_allclose(intercepts, peer.intercept_, atol=0.01)


def test_a_large_corpus_gets_much_the_same_labels_from_the_lanes(sample, monkeypatch):
    train, test = sample.select(range(60)), sample.select(range(60, 80))
    expected = MaxEnt().fit(train).predict(test).labels
    monkeypatch.setattr(maxent, "_MANY", 0)
    assert np.mean(MaxEnt().fit(train).predict(test).labels == expected) > 0.9


@pytest.mark.parametrize("two_topics", [False, True])
def test_probabilities_and_labels_equal_a_scikit_learn_pipeline(sample, two_topics):
    corpus = sample.with_labels(sample.labels % 2, ["Even", "Odd"]) if two_topics else sample
    train, test = corpus.select(range(25)), corpus.select(range(25, 30))
    train = train.select(standard_order(train))  # SGD depends on the order
    vectorizer = TfidfVectorizer(token_pattern=WORD)
    peer = SGDClassifier(loss="log_loss", alpha=1e-5, class_weight="balanced", max_iter=1000, random_state=0)
    peer.fit(vectorizer.fit_transform(train.texts), train.labels)
    expected = peer.predict_proba(vectorizer.transform(test.texts))

    model = MaxEnt().fit(train)
    probabilities = model.word_probabilities(test, 1)[test.tokens.starts[:-1]]
    np.testing.assert_allclose(probabilities, expected, atol=0.01)  # float32 beside float64, through SGD's large steps
    [decoding] = model.decode(test, [1], "posterior")
    assert np.mean(decoding.sentence_topics == expected.argmax(axis=1)) > 0.99
    assert not decoding.change_probability.any()


def test_a_words_weight_is_scaled_by_its_idf_over_the_median_norm():
    model = MaxEnt().fit(make_corpus([("a", "A"), ("a b", "B"), ("c c c", "C")]))
    common, rare = np.log(4 / 3) + 1, np.log(4 / 2) + 1
    median_norm = np.hypot(common, rare)  # between those of "a" and "c c c"
    expected = model.coef_ * np.array([[common], [rare], [rare]]) / median_norm
    np.testing.assert_allclose(model.word_weights(), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("model", "message"), [(MaxEnt(min_df=3), "Lower min-df"), (MaxEnt(features="bags"), "counts, presence or tfidf")]
)
def test_impossible_settings_get_a_clear_message(model, message):
    with pytest.raises(TopicLensError, match=message):
        model.fit(make_corpus([("a", "A"), ("a b", "B")]))
