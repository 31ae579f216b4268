"""Naive Bayes, the SVM and the features that they share with MaxEnt, against scikit-learn."""

import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from tests.helpers import make_corpus
from topiclens import MaxEnt, TopicLensError
from topiclens.models.baselines.naive_bayes import NaiveBayes
from topiclens.models.baselines.svm import Svm
from topiclens.models.loading import load_model
from topiclens.models.storage import save_model

WORD = r"\w+|[^\w\s]"


def sentence_probabilities(model, corpus):
    return model.word_probabilities(corpus, 1)[corpus.tokens.starts[:-1]][:, model.classes_]


@pytest.mark.parametrize("bigrams", [False, True])
@pytest.mark.parametrize("features", ["counts", "presence", "tfidf"])
def test_naive_bayes_equals_scikit_learns(sample, features, bigrams):
    train, test = sample.select(range(12)), sample.select(range(12, 15))
    kind = TfidfVectorizer if features == "tfidf" else CountVectorizer
    vectorizer = kind(token_pattern=WORD, min_df=2, binary=features == "presence", ngram_range=(1, 1 + bigrams))
    peer = MultinomialNB(alpha=1).fit(vectorizer.fit_transform(train.texts), train.labels)
    model = NaiveBayes(features=features, bigrams=bigrams, min_df=2).fit(train)
    expected = peer.predict_proba(vectorizer.transform(test.texts))
    np.testing.assert_allclose(sentence_probabilities(model, test), expected, atol=1e-4)


def test_naive_bayes_by_hand():
    model = NaiveBayes(features="counts").fit(make_corpus([("a a", "A"), ("a b", "A"), ("b", "B")]))
    for_a, for_b = 2 / 3 * (4 / 6) * (2 / 6), 1 / 3 * (1 / 3) * (2 / 3)
    [[probability, _]] = sentence_probabilities(model, make_corpus(["a b unseen"]))
    assert probability == pytest.approx(for_a / (for_a + for_b))


def test_position_tags_each_word_with_its_quarter_of_the_document(sample):
    def tagged(corpus):
        for document in range(len(corpus.ids)):
            sentences = [re.findall(WORD, text.lower()) for text in corpus.texts_of(document)]
            total = sum(map(len, sentences))
            places = iter((at + 0.5) / total for at in range(total))
            for words in sentences:
                yield words + [f"{word} {(at > 0.25) + (at > 0.75)}" for word, at in zip(words, places, strict=False)]

    train, test = sample.select(range(12)), sample.select(range(12, 15))
    vectorizer = CountVectorizer(analyzer=list)
    peer = MultinomialNB().fit(vectorizer.fit_transform(tagged(train)), train.labels)
    model = NaiveBayes(features="counts", position=True).fit(train)
    expected = peer.predict_proba(vectorizer.transform(tagged(test)))
    np.testing.assert_allclose(sentence_probabilities(model, test), expected, atol=1e-4)


@pytest.mark.parametrize("two_topics", [False, True])
def test_the_svm_equals_scikit_learns_on_vectors_of_median_length_one(sample, two_topics):
    corpus = sample.with_labels(sample.labels % 2, ["Even", "Odd"]) if two_topics else sample
    train, test = corpus.select(range(12)), corpus.select(range(12, 15))
    vectorizer = CountVectorizer(token_pattern=WORD, binary=True)
    bags = vectorizer.fit_transform(train.texts).toarray()
    length = np.median(np.linalg.norm(bags, axis=1))
    peer = LinearSVC(dual=True, random_state=0).fit(bags / length, train.labels)
    [decoding] = Svm().fit(train).decode(test, [1], "posterior")
    assert decoding.sentence_topics.tolist() == peer.predict(vectorizer.transform(test.texts) / length).tolist()


def test_the_cap_keeps_the_commonest_words_and_bigrams():
    model = NaiveBayes(max_words=2, bigrams=True).fit(make_corpus([("x a b a b", "A"), ("y b a a", "B")]))
    assert list(model.vocabulary_) == ["a", "b"]
    assert [divmod(key, 2) for key in model.keys_] == [(0, 1), (1, 0)]  # "a b" and "b a" twice, "a a" once
    assert model.word_weights().shape == (2, 2)


def test_sentences_of_one_word_have_no_bigrams():
    corpus = make_corpus([("a", "A"), ("b", "B")])
    [decoding] = NaiveBayes(bigrams=True).fit(corpus).decode(corpus, [1], "posterior")
    assert decoding.sentence_topics.tolist() == [0, 1]


def test_bigrams_and_position_survive_storage(sample, tmp_path):
    model, test = MaxEnt(bigrams=True, position=True, max_words=300).fit(sample.select(range(5))), sample.select([6])
    save_model(model, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    np.testing.assert_array_equal(loaded.word_probabilities(test, 1), model.word_probabilities(test, 1))


@pytest.mark.parametrize("cap", [0, -3, 2.5, "9"])
def test_an_impossible_cap_gets_a_clear_message(cap):
    with pytest.raises(TopicLensError, match="max_words must be"):
        MaxEnt(max_words=cap).fit(make_corpus([("a", "A"), ("b", "B")]))
