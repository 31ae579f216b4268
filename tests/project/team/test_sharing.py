from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import acting, opened
from topiclens import Corpus, TopicLensError
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.origins import ADJUDICATION, BLIND
from topiclens.project.queues.contents import QueueItem
from topiclens.project.reviewed import disputes
from topiclens.project.team.sharing import assignments, deal, has_a_team, progress, share_out, shares, withdraw
from topiclens.project.team.sources import ratings

ITEMS = [QueueItem(range(at, at + 2), "why", 1) for at in range(0, 20, 2)]


@given(st.integers(1, 200), st.integers(2, 7), st.floats(0, 1))
def test_dealing_meets_the_overlap_and_is_fair(items, reviewers, overlap):
    dealt = deal(items, reviewers, overlap)
    assert Counter(len(set(one)) for one in dealt)[2] == round(items * overlap)
    loads = [sum(reviewer in one for one in dealt) for reviewer in range(reviewers)]
    assert sum(loads) == items + round(items * overlap) and max(loads) - min(loads) <= 1


def test_no_sentence_is_shared_out_twice_until_it_is_withdrawn(project):
    assert not has_a_team(project.workspace)
    assert share_out(project, "first", ITEMS, 4, ["a", "b"], 0.25) == 4
    documents = [QueueItem(project.corpus.sentences_of(one), by_sentence=True) for one in range(3)]
    assert share_out(project, "second", documents, 9, ["c"], 0) == 1
    dealt = [(one.reviewer, one.item.sentences.start, one.is_blind) for one in assignments(project)]
    assert dealt == [
        ("a", 0, False),
        ("b", 2, False),
        ("a", 4, False),
        ("a", 6, True),
        ("b", 6, True),
        ("c", 12, False),
    ]
    assert assignments(project)[0].item == ITEMS[0] and has_a_team(project.workspace)
    with pytest.raises(TopicLensError, match="already"):
        share_out(project, "third", documents, 9, ["c"], 0)
    withdraw(project, shares(project)[0].id)
    assert share_out(project, "third", documents, 9, ["c"], 0) == 2


def test_a_ruling_closes_a_dispute_and_leaves_progress_and_agreement_as_they_were(project):
    decide(acting(project, "b"), [Edit(0, "label", 0)])  # with the label in sight, so it is not the blind work
    share_out(project, "all", ITEMS, 1, ["a", "b"], 1)
    decide(acting(project, "a"), [Edit(0, "label", 0), Edit(1, "label", 1)], BLIND)
    decide(acting(project, "b"), [Edit(1, "label", 2)], BLIND)
    assert disputes(project) == [1]
    decide(acting(project, "lead"), [Edit(1, "label", 2)], ADJUDICATION)
    assert disputes(project) == []
    assert [one[:4] for one in progress(project)] == [("a", 2, 2, 2), ("b", 2, 1, 2), ("lead", 0, 0, 1)]
    assert ratings(project).kappa(0, 1) == (pytest.approx(1 / 3), 2)
    assert ratings(project, independent_only=True).kappa(0, 1) == (0, 1)


def test_imported_votes_that_differ_await_a_ruling(workspace):
    sentences = [{"text": other, "label": "A", "votes": {"x": "A", "y": other}} for other in "AB"]
    project = opened(
        workspace, workspace.import_corpus(Corpus.from_documents([{"id": "d", "sentences": sentences}]), "v")
    )
    assert disputes(project) == [1] and has_a_team(workspace)
    decide(acting(project, "lead"), [Edit(1, "label")], ADJUDICATION)
    assert disputes(project) == []
