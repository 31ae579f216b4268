import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from tests.helpers import tiny_reviews
from topiclens import Corpus, audit
from topiclens.analysis.audit import queue_items, rank_errors
from topiclens.analysis.audit.scoring import against_label
from topiclens.corpus.annotation import Annotation, Annotations
from topiclens.errors import TopicLensError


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


def planted(has_sets):
    """A corpus whose words tell the topic of most sentences, its true annotations, and which labels are wrong."""
    rng = np.random.default_rng(0)
    truth, wrong = rng.integers(4, size=600), rng.random(600) < 0.1
    told = np.where(rng.random(600) < 0.7, truth, rng.integers(4, size=600))
    labels, more = (truth + wrong * rng.integers(1, 4, size=600)) % 4, has_sets & (rng.random(600) < 0.3)
    sentences = [
        {"text": f"cue{cue} word{at}" + " also" * int(also), "labels": ["ABCD"[label], *"E" * int(also)]}
        for at, (cue, label, also) in enumerate(zip(told, labels, more, strict=True))
    ]
    documents = [{"id": f"{at:03}", "sentences": sentences[at : at + 5]} for at in range(0, 600, 5)]
    true = Annotations.of(Annotation((int(one), *[4] * int(also))) for one, also in zip(truth, more, strict=True))
    return Corpus.from_documents(documents), true, wrong


@pytest.mark.parametrize("has_sets", [False, True])
def test_a_source_counts_for_what_it_is_worth(has_sets):
    (corpus, true, wrong), rng = planted(has_sets), np.random.default_rng(1)
    random = true.select(rng.permutation(600))

    def with_slips(source):
        return source.replaced({at: random[at] for at in np.flatnonzero(rng.random(600) < 0.15).tolist()})

    def precision(*sources):
        return average_precision_score(wrong, rank_errors(corpus, sources=sources).score)

    alone = rank_errors(corpus)
    plain = average_precision_score(wrong, alone.score)
    assert precision(random) > plain - 0.03
    assert precision(with_slips(corpus.annotations)) > plain - 0.03
    assert precision(with_slips(true), random, corpus.annotations) > plain + 0.25
    copied = rank_errors(corpus, sources=[corpus.annotations] * 2)
    np.testing.assert_allclose(copied.score, alone.score, atol=1e-5)
    np.testing.assert_equal(copied.suspect, alone.suspect)


@pytest.mark.parametrize("has_sets", [False, True])
def test_a_column_of_the_file_counts_as_a_source_that_was_brought(has_sets):
    corpus, true, _ = planted(has_sets)
    names = [[corpus.topics[topic] for topic in one.topics] for one in true.listed()]
    in_file = voted(corpus, lambda at, label: {"sources": {"expert": names[at] if has_sets else names[at][0]}})
    np.testing.assert_allclose(rank_errors(in_file).score, rank_errors(corpus, sources=[true]).score, atol=1e-4)


def test_votes_that_a_correction_overruled_count_for_nothing():
    corpus = tiny_reviews(20)
    votes = {"votes": {"a": corpus.topics[0], "b": corpus.topics[1]}, "original_label": "Other"}
    np.testing.assert_equal(vars(rank_errors(voted(corpus, lambda at, label: votes))), vars(rank_errors(corpus)))


def as_probabilities(annotations, topics):
    table = np.full((len(annotations), len(topics)), 0.02)
    table[annotations.sentences, annotations.topics] = 0.9
    return pd.DataFrame(table, columns=topics)


@pytest.mark.parametrize("has_sets", [False, True])
def test_a_users_probabilities_help_and_those_that_repeat_gold_hide_nothing(has_sets):
    corpus, true, wrong = planted(has_sets)
    table = as_probabilities(true, corpus.topics)
    found = audit(corpus, pred_probs=table.to_numpy())
    assert average_precision_score(wrong, found["score"]) > 0.95
    pd.testing.assert_frame_equal(audit(corpus, pred_probs=table.iloc[::-1, ::-1]), found)
    copied = audit(corpus, pred_probs=as_probabilities(corpus.annotations, corpus.topics))
    np.testing.assert_allclose(copied["score"], audit(corpus)["score"], atol=1e-5)


def test_probabilities_follow_the_rows_and_the_labels_of_the_callers_frame():
    corpus, true, wrong = planted(has_sets=False)
    frame = pd.DataFrame({"text": corpus.texts, "label": corpus.labels * 10, "document": corpus.document_of})
    frame.loc[3, "text"] = None
    frame = frame.sample(frac=1, random_state=0)
    table = as_probabilities(true, [0, 10, 20, 30]).loc[frame.index]
    score = audit(Corpus.from_frame(frame), pred_probs=table)["score"].dropna()
    assert average_precision_score(wrong[score.index], score) > 0.95


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.zeros((599, 4)), r"shape \(599, 4\), but needs \(600, 4\)"),
        (np.zeros(600), r"shape \(600,\)"),
        ([["A"]], "of numbers"),
        (np.full((600, 4), -2.5), "-2.5 in row 0 for 'A'"),
        (pd.DataFrame(0.25, range(600), [*"ABCX"]), "'X', which is not a topic"),
        (pd.DataFrame(0.25, range(600), [*"ABC"]), "no column for 'D'"),
        (pd.DataFrame(0.25, range(600), [*"ABCDD"]), "two columns for 'D'"),
    ],
)
def test_probabilities_that_do_not_fit_are_refused(given, message):
    with pytest.raises(TopicLensError, match=message):
        audit(planted(has_sets=False)[0], pred_probs=given)


def test_dissent_makes_a_label_suspect_and_is_given_as_a_reason():
    labels = np.random.default_rng(0).choice(["A", "B"], 200).tolist()
    sentences = [{"text": f"word{at}", "label": label} for at, label in enumerate(labels)]
    sentences[7]["label"] = "A"
    corpus = Corpus.from_documents({"sentences": sentences[at : at + 5]} for at in range(0, 200, 5))
    corpus = voted(corpus, lambda at, label: {"votes": {"a": label, **dict.fromkeys("bc", "B" if at == 7 else label)}})
    found = rank_errors(corpus)
    assert np.flatnonzero(found.suspect).tolist() == np.flatnonzero(found.probability > 0.5).tolist() == [7]
    assert queue_items(corpus, found, 5)[0].reason.endswith(" 2 other sources chose B.")
