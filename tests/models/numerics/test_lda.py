import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from topiclens.models.numerics.lda import fit_lda, linear_scores


def test_with_many_examples_it_is_scikit_learns_discriminant():
    rng = np.random.default_rng(0)
    classes = rng.choice(3, 200_000, p=[0.7, 0.2, 0.1])
    vectors = (rng.normal(size=(3, 4))[classes] + rng.normal(size=(len(classes), 4)) * [1, 1, 1.5, 2]).astype("f2")
    ours = linear_scores(vectors[:200], fit_lda(vectors, np.arange(len(classes)), classes, 3))
    peer = LinearDiscriminantAnalysis(priors=np.full(3, 1 / 3)).fit(vectors.astype(float), classes)
    theirs = peer.decision_function(vectors[:200].astype(float))
    np.testing.assert_allclose(ours - ours[:, :1], theirs - theirs[:, :1], atol=0.15, rtol=0.05)
