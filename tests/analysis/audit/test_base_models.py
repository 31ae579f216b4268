import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from topiclens import Corpus
from topiclens.analysis.audit import rank_errors
from topiclens.analysis.audit.scoring import error_rate


@pytest.mark.parametrize("rate", [0.02, 0.2])
def test_the_share_of_labels_drawn_by_chance_is_recovered(rate):
    rng = np.random.default_rng(0)
    chances = rng.dirichlet(np.full(5, 0.2), 5000) + 1e-12
    labels = (chances.cumsum(axis=1) < rng.random((5000, 1))).sum(axis=1)
    labels = np.where(rng.random(5000) < rate, rng.integers(5, size=5000), labels)
    assert error_rate(np.log(0.2 / chances[np.arange(5000), labels])) == pytest.approx(rate, abs=0.015)


def test_outside_scores_count_for_what_they_are_worth():
    rng = np.random.default_rng(0)
    truth, wrong = rng.integers(3, size=300), rng.random(300) < 0.1
    sentences = [{"text": f"word{at}", "label": "ABC"[label]} for at, label in enumerate((truth + wrong) % 3)]
    documents = [{"id": str(at), "sentences": sentences[at : at + 5]} for at in range(0, 300, 5)]
    corpus = Corpus.from_documents(documents, topics="ABC")
    knowing, guessing = np.eye(3)[truth], 5 * rng.normal(size=(300, 3))

    assert average_precision_score(wrong, rank_errors(corpus, outside=[guessing]).score) < 0.3
    found = rank_errors(corpus, outside=[guessing, knowing])
    assert average_precision_score(wrong, found.score) > 0.95
    assert np.mean(found.suggested == truth) > 0.97
