import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from topiclens.analysis.audit.scorers import exponential_mean
from topiclens.analysis.audit.stacking import association
from topiclens.models.numerics.logit import fit_conditional_logit


def test_two_topics_give_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(500, 2, 3))
    difference = table[:, 1] - table[:, 0]
    labels = (rng.random(500) < expit(difference @ [2, -1, 0])).astype(int)
    expected = LogisticRegression(fit_intercept=False, tol=1e-10).fit(difference, labels).coef_[0]
    np.testing.assert_allclose(fit_conditional_logit(table, labels, np.zeros((500, 2))), expected, atol=1e-3)


def test_an_association_counts_only_the_other_trusted_rows():
    cases, labels = np.array([0, 0, 0, 1, 1, 0]), np.array([0, 0, 1, 1, 1, 0])
    feature = association(cases, labels, np.arange(6) < 5, 2)
    prior = np.array([2.5, 3.5]) / 6
    others = np.array([[1, 1], [2, 0], [2, 1]])
    smoothed = (others + 2 * prior) / (others.sum(axis=1, keepdims=True) + 2)
    np.testing.assert_allclose(np.exp(feature(np.array([0, 2, 5]))), smoothed / prior, rtol=1e-5)


def test_context_fades_and_stops_at_a_documents_start():
    values = np.array([[8], [4], [2], [6], [1]], np.float32)
    means = exponential_mean(values, np.array([True, False, False, True, False]), 0.5)
    assert means.ravel().tolist() == [0, 4, 4, 0, 3]
