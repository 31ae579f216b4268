import numpy as np
import pytest

from tests.helpers import tiny_reviews
from topiclens import Corpus
from topiclens.analysis.audit import queue_items, rank_errors
from topiclens.analysis.audit.scoring import against_label
from topiclens.analysis.audit.votes import from_votes


def voted(corpus, extras):
    """`extras` gives a sentence's further keys from its number and its label."""
    documents = list(corpus.documents())
    for at, sentence in enumerate(one for document in documents for one in document["sentences"]):
        sentence.update(extras(at, sentence["label"]))
    return Corpus.from_documents(documents, corpus.topics)


def test_the_odds_against_a_label_are_those_worked_by_hand():
    # If topic 0 is wrong, 1 and 2 are as likely. A vote for 1 multiplies the odds by (9 + 1) / 2, one for 0 by 1/9.
    log_likelihoods = np.log([[1, 9, 1], [9, 1, 1], [1, 1, 1]])
    assert np.exp(against_label(log_likelihoods, np.zeros(3, int))) == pytest.approx([5, 1 / 9, 1])


def test_a_labels_own_source_changes_nothing():
    corpus = tiny_reviews(20)
    own = voted(corpus, lambda at, label: {"votes": {f"person {at % 3}": label}})
    np.testing.assert_equal(vars(rank_errors(own)), vars(rank_errors(corpus)))


def test_an_annotator_who_guesses_counts_for_little_and_an_overruled_one_for_nothing():
    corpus, rng = tiny_reviews(60), np.random.default_rng(0)
    careful = voted(corpus, lambda at, label: {"votes": {"a": label, "b": label}})
    guessing = voted(corpus, lambda at, label: {"votes": {"a": label, "b": str(rng.choice(corpus.topics))}})
    assert from_votes(guessing).log_likelihoods.max() < 0.5 < 2 < from_votes(careful).log_likelihoods.max(axis=1).min()
    corrected = voted(careful, lambda at, label: {"original_label": "Other"})
    assert not from_votes(corrected).log_likelihoods.any()


def test_dissent_makes_a_label_suspect_and_is_given_as_a_reason():
    labels = np.random.default_rng(0).choice(["A", "B"], 200).tolist()
    sentences = [{"text": f"word{at}", "label": label} for at, label in enumerate(labels)]
    sentences[7]["label"] = "A"
    corpus = Corpus.from_documents({"sentences": sentences[at : at + 5]} for at in range(0, 200, 5))
    corpus = voted(corpus, lambda at, label: {"votes": {"a": label, **dict.fromkeys("bc", "B" if at == 7 else label)}})
    found = rank_errors(corpus)
    assert np.flatnonzero(found.suspect).tolist() == np.flatnonzero(found.probability > 0.5).tolist() == [7]
    assert queue_items(corpus, found, 5)[0].reason.endswith(" 2 annotators chose B.")
