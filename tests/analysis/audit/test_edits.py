"""Wrong, extra and missing topics."""

import numpy as np
import pytest

from tests.spoiled_sets import BOTH, EXTRA, MISSING, NO_TOPIC, WRONG, spoiled_documents
from topiclens import Corpus, TopicLensError, audit
from topiclens.analysis.audit import Kind, rank_errors
from topiclens.analysis.audit.edits import error_rates, likeliest_edits
from topiclens.analysis.audit.set_models import kinships
from topiclens.analysis.audit.set_scores import SIZES, SetScores


@pytest.fixture(scope="module")
def corpus():
    return Corpus.from_documents(spoiled_documents())


def test_each_kind_of_error_is_named_with_its_topic(corpus):
    top = audit(corpus).nlargest(4, "score").fillna("")
    assert {row.text: (row.kind, row.topic, row.suggested) for row in top.itertuples()} == {
        WRONG: ("wrong", "Keys", "Screen"),
        EXTRA: ("extra", "Sound", ""),
        MISSING: ("missing", "Keys", "Keys"),
        NO_TOPIC: ("missing", "Battery", "Battery"),
    }
    assert top.suspect.all() and BOTH not in set(top.text)


@pytest.mark.parametrize("only", [None, "wrong", "extra", "missing"])
def test_a_topic_is_suggested_only_if_the_sentence_lacks_it_and_doubted_only_if_it_has_it(corpus, only):
    found = audit(corpus, only=only).dropna(subset="score")
    assert only is None or set(found.kind) == {only}
    for row in found.itertuples():
        assert row.suggested not in row.labels and (row.topic in row.labels) == (row.kind != "missing")


def test_unlabelled_sentences_and_unused_topics_are_left_out():
    documents = spoiled_documents()
    documents[0]["sentences"].append({"text": "The battery drains."})
    corpus = Corpus.from_documents(documents, topics=["Unused"])
    found = rank_errors(corpus)
    assert np.flatnonzero(found.kind == Kind.NONE).tolist() == [corpus.starts[1] - 1]
    assert 0 not in found.suggested


def test_a_kind_that_cannot_be_is_refused(corpus):
    with pytest.raises(TopicLensError, match="The kinds are wrong, extra, missing"):
        audit(corpus, only="swapped")
    plain = Corpus.from_documents([{"sentences": [{"text": "a", "label": "A"}, {"text": "b", "label": "B"}]}])
    with pytest.raises(TopicLensError, match="has one topic"):
        audit(plain, only="missing")
    assert len(audit(plain.with_several(), only="missing")) == 2


def test_the_ratios_are_those_of_one_distribution_over_sets():
    draw, topics = np.random.default_rng(0), 4
    has = (np.arange(2**topics)[:, None] >> np.arange(topics) & 1).astype(bool)
    own, one_more, shares = draw.normal(size=has.shape), draw.normal(size=(len(has), SIZES)), draw.dirichlet([1] * 4)
    affinity = np.triu(draw.normal(size=(topics, topics)), 1)
    affinity += affinity.T
    scores = SetScores(own.__getitem__, lambda rows: 0, affinity, one_more)
    edits = likeliest_edits(scores, np.arange(len(has)), has, shares)
    for row, present in enumerate(has):

        def weight(chosen, row=row):
            at = sorted(chosen)
            return np.exp(own[row, at].sum() + affinity[np.ix_(at, at)].sum() / 2 + one_more[row, : len(at)].sum())

        seen, absent = set(np.flatnonzero(present)), set(np.flatnonzero(~present))
        expected = [
            sum(shares[a] / len(seen) * weight(seen - {a} | {b}) for a in seen for b in absent),
            sum(shares[a] * weight(seen - {a}) for a in seen),
            sum(weight(seen | {b}) / (len(seen) + 1) for b in absent),
        ]
        assert np.exp(edits.log_ratios[row]) == pytest.approx(np.array(expected) / weight(seen))


def test_the_rates_of_plain_errors_are_their_shares():
    ratios = np.full((10_000, 3), -30.0)
    ratios[:1000, 0] = ratios[1000:1300, 2] = 30
    assert error_rates(ratios) == pytest.approx([0.1, 0, 0.03], abs=0.001)


def test_topics_are_kin_by_group_and_by_the_rest_of_their_names():
    by_group, by_rest = kinships(["CPU#PRICE", "CPU#QUALITY", "FAN#PRICE"])
    assert (by_group[0].tolist(), by_rest[0].tolist()) == ([1, 1, 0], [1, 0, 1])
    assert kinships(["Screen", "Keys"]) == []
