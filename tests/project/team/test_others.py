"""Other tabs and other people: no edit takes the place of a decision unasked."""

import numpy as np
import pytest

from tests.helpers import acting, bulk_relabel, tiny_reviews
from topiclens import TopicLensError
from topiclens.corpus.annotation import single
from topiclens.errors import QuestionError
from topiclens.project import Project
from topiclens.project.corpora import import_version
from topiclens.project.labels import history
from topiclens.project.labels.editing import Edit, Seen, StaleEditError, decide, redo, undo
from topiclens.project.origins import ADJUDICATION, BLIND, SAMPLE
from topiclens.project.queues.contents import documents_queue
from topiclens.project.team.roles import signed_in
from topiclens.project.team.sharing import known_reviewers, share_out
from topiclens.project.visibility import Shown
from topiclens.store import tokens

DISPLAY, KEYBOARD, SOUND = range(3)


def standing(ledger, sentence=0):
    return [(batch.reviewer, one.action, one.new.main) for batch, one in ledger.state(sentence).standing]


def events(project):
    return history.events(project, history.Filter())[::-1]


def test_keeping_a_stale_label_does_not_overwrite_ones_own_correction(project, ledger):
    decide(project, [Edit(0, "label", SOUND)])
    with pytest.raises(StaleEditError, match="In another tab, you gave sentence 1 of d1 the label Sound"):
        decide(project, [Edit(0, "label", seen=Seen(single(DISPLAY)))])
    decide(project, [Edit(0, "label", SOUND, seen=Seen(single(DISPLAY)))])  # the same again loses nothing
    decide(project, [Edit(0, "label", KEYBOARD, seen=Seen(single(SOUND), [Shown("first", "label", single(SOUND))]))])
    assert standing(ledger) == [("first", "label", KEYBOARD)]


def test_keeping_a_stale_label_keeps_what_was_seen_and_a_ruling_must_see_everything(project, ledger):
    decide(acting(project, "second"), [Edit(0, "spans", runs=[(0, SOUND), (2, KEYBOARD)])])
    decide(project, [Edit(0, "label", seen=Seen(single(DISPLAY)))])
    assert ledger.state(0)[:2] == (single(DISPLAY), "conflict")
    with pytest.raises(StaleEditError, match="Meanwhile second split"):
        decide(
            project,
            [Edit(0, "label", seen=Seen(single(DISPLAY), [Shown("first", "label", single(DISPLAY))]))],
            ADJUDICATION,
        )


@pytest.mark.parametrize("action", ["clear", "unsure"])
@pytest.mark.parametrize("has_ruled", [False, True])
def test_a_leads_doubt_or_withdrawal_leaves_the_conflict_open(project, ledger, action, has_ruled):
    decide(project, [Edit(0, "label", SOUND)])  # the lead is one of the two
    decide(acting(project, "second"), [Edit(0, "label", KEYBOARD)])
    if has_ruled:
        decide(project, [Edit(0, "label", SOUND)], ADJUDICATION)
    decide(project, [Edit(0, action)], ADJUDICATION)
    assert ledger.state(0).status == "conflict"
    assert standing(ledger)[:2] == [("first", "label", SOUND), ("second", "label", KEYBOARD)]


@pytest.mark.parametrize("origin", [SAMPLE, BLIND])
def test_blind_work_has_an_undo_of_its_own(project, ledger, origin):
    bulk_relabel(project, [0, 1], SOUND)
    decide(project, [Edit(2, "label", SOUND)], origin)
    assert "Labelled a sentence" in undo(project, origin=origin).description
    assert undo(project, origin=origin).description == "Nothing to undo"
    redo(project, origin=origin)
    assert "2 sentences" in undo(project).description
    assert (ledger.answer(2) if origin == SAMPLE else ledger.state(2)).label == SOUND


def test_reverting_a_replaced_decision_asks_first(project, ledger):
    for topic in (SOUND, KEYBOARD):
        decide(project, [Edit(0, "label", topic)])
    first, second = events(project)
    assert [history.fate(project, one) for one in (first, second)] == ["replaced", "stands"]
    with pytest.raises(QuestionError, match="is now Keyboard"):
        history.revert(project, first)
    history.revert(project, first, insists=True)
    assert ledger.state(0)[:2] == (single(DISPLAY), "unreviewed") and history.fate(project, second) == "reverted"
    history.revert(project, events(project)[-1])
    assert standing(ledger) == [("first", "label", KEYBOARD)]


def test_reverting_a_ruling_brings_back_both_sides_under_their_own_names(project, ledger):
    decide(acting(project, "second"), [Edit(0, "label", SOUND)])
    decide(acting(project, "third"), [Edit(0, "label", KEYBOARD)])
    decide(project, [Edit(0, "label", SOUND)], ADJUDICATION)
    with pytest.raises(TopicLensError, match="Only a lead"):
        history.revert(acting(project, "second", "reviewer"), events(project)[0], insists=True)
    history.revert(project, events(project)[-1])
    assert standing(ledger) == [("second", "label", SOUND), ("third", "label", KEYBOARD)]


def test_a_comment_is_edited_and_deleted_by_its_author_or_a_lead(project, ledger):
    def comments():
        return [one for _, one in ledger.state(0).comments]

    author = acting(project, "second", "reviewer")
    decide(author, [Edit(0, "comment", comment="One")])
    decide(author, [Edit(0, "comment", comment="Two", amends=comments()[0].id)])
    with pytest.raises(TopicLensError, match="Only its author"):
        decide(acting(author, "third"), [Edit(0, "comment", amends=comments()[0].id)])
    assert [one.comment for one in comments()] == ["Two"]
    decide(project, [Edit(0, "comment", amends=comments()[0].id)])
    assert comments() == []
    undo(project)
    assert [one.comment for one in comments()] == ["Two"]


def test_a_revoked_reviewer_gets_no_work(project, workspace):
    database = workspace.database
    lead = Project.open(workspace, project.id, signed_in(database, tokens.issue(database, "lead", True)))
    tokens.issue(database, "second", False)
    decide(acting(project, "second"), [Edit(0, "label")])
    tokens.revoke(database, "second")
    assert known_reviewers(lead) == ["lead"]
    with pytest.raises(TopicLensError, match="second cannot sign in"):
        share_out(lead, "All", documents_queue(lead, "").items, 10, ["second"], 0)


def test_history_marks_a_keep_that_gave_way_to_a_newer_file(project):
    decide(project, [Edit(0, "label")])
    newer = tiny_reviews()
    import_version(project, newer.with_labels(np.r_[SOUND, newer.labels[1:]]))
    [kept] = events(project := acting(project))
    assert history.fate(project, kept) == "lapsed" and not history.may_revert(project, kept)
