from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topiclens import Corpus, TopicLensError
from topiclens.store.assignments import assignments, deal, has_a_team, progress, share_out, shares, withdraw
from topiclens.store.editing import Edit, Editor
from topiclens.store.log import ADJUDICATION, BLIND
from topiclens.store.opinions import disputes, ratings
from topiclens.store.queues import QueueItem

ITEMS = [QueueItem(range(at, at + 2), "why", 1) for at in range(0, 20, 2)]


@given(st.integers(1, 200), st.integers(2, 7), st.floats(0, 1))
def test_dealing_meets_the_overlap_and_is_fair(items, reviewers, overlap):
    dealt = deal(items, reviewers, overlap)
    assert Counter(len(set(one)) for one in dealt)[2] == round(items * overlap)
    loads = [sum(reviewer in one for one in dealt) for reviewer in range(reviewers)]
    assert sum(loads) == items + round(items * overlap) and max(loads) - min(loads) <= 1


def test_no_sentence_is_shared_out_twice_until_it_is_withdrawn(ledger):
    assert not has_a_team(ledger.database)
    assert share_out(ledger, "lead", "first", ITEMS, 4, ["a", "b"], 0.25) == 4
    documents = [QueueItem(ledger.source.sentences_of(one), by_sentence=True) for one in range(3)]
    assert share_out(ledger, "lead", "second", documents, 9, ["c"], 0) == 1
    dealt = [(one.reviewer, one.item.sentences.start, one.is_blind) for one in assignments(ledger)]
    assert dealt == [
        ("a", 0, False),
        ("b", 2, False),
        ("a", 4, False),
        ("a", 6, True),
        ("b", 6, True),
        ("c", 12, False),
    ]
    assert assignments(ledger)[0].item == ITEMS[0] and has_a_team(ledger.database)
    with pytest.raises(TopicLensError, match="already"):
        share_out(ledger, "lead", "third", documents, 9, ["c"], 0)
    withdraw(ledger, shares(ledger)[0].id)
    assert share_out(ledger, "lead", "third", documents, 9, ["c"], 0) == 2


def test_a_ruling_closes_a_dispute_and_leaves_progress_and_agreement_as_they_were(ledger):
    share_out(ledger, "lead", "all", ITEMS, 1, ["a", "b"], 1)
    Editor(ledger, "a").decide([Edit(0, "label", 0), Edit(1, "label", 1)], BLIND)
    Editor(ledger, "b").decide([Edit(1, "label", 2)], BLIND)
    Editor(ledger, "b").decide([Edit(0, "label", 0)])  # with the label in sight, so it is not the blind work
    assert disputes(ledger) == [1]
    Editor(ledger, "lead").decide([Edit(1, "label", 2)], ADJUDICATION)
    assert disputes(ledger) == []
    assert [one[:4] for one in progress(ledger)] == [("a", 2, 2, 2), ("b", 2, 1, 2), ("lead", 0, 0, 1)]
    assert ratings(ledger).kappa(0, 1) == (pytest.approx(1 / 3), 2)
    assert ratings(ledger, independent_only=True).kappa(0, 1) == (0, 1)


def test_imported_votes_that_differ_await_a_ruling(workspace):
    sentences = [{"text": other, "label": "A", "votes": {"x": "A", "y": other}} for other in "AB"]
    ledger = workspace.ledger(
        workspace.import_corpus(Corpus.from_documents([{"id": "d", "sentences": sentences}]), "v")
    )
    assert disputes(ledger) == [1] and has_a_team(workspace.database)
    Editor(ledger, "lead").decide([Edit(1, "label")], ADJUDICATION)
    assert disputes(ledger) == []
