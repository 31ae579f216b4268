import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from topiclens.analysis.audit.maxent import fit_predict_maxent, word_bags
from topiclens.corpus.tokens import split_words


def test_bags_are_scikit_learns_tfidf_of_words_and_pairs(sample):
    def features(text):
        words = split_words(text)
        return [*words, *(f"{a} {b}" for a, b in zip(words, [*words[1:], "END"], strict=True))]

    corpus = sample.select(range(5))
    ours = word_bags(corpus.tokens)
    theirs = TfidfVectorizer(analyzer=features, binary=True, min_df=2).fit_transform(corpus.texts)
    assert ours.shape == theirs.shape
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-5)


def test_a_few_passes_are_as_accurate_as_scikit_learns_converged_fit(sample):
    bags, labels = word_bags(sample.tokens), sample.labels
    train, test = np.flatnonzero(sample.document_of % 4), np.flatnonzero(sample.document_of % 4 == 0)
    ours = fit_predict_maxent(bags, labels, len(sample.topics), train, test)
    theirs = LogisticRegression(max_iter=300).fit(bags[train], labels[train])
    np.testing.assert_allclose(np.exp(ours).sum(axis=1), 1, atol=1e-5)
    assert np.mean(ours.argmax(axis=1) == labels[test]) >= theirs.score(bags[test], labels[test]) - 0.02
