"""What a blind reviewer sees, and what their edits build on."""

import json

import numpy as np
import pytest

from pages.server.downloads import download
from pages.server.rows import add_advice, row_data
from pages.server.states import sentence_data
from pages.server.visit import Visit
from tests.helpers import acting, opened
from topiclens import Corpus, TopicLensError
from topiclens.corpus.annotation import Annotations
from topiclens.formats import WRITABLE
from topiclens.project import visibility
from topiclens.project.labels import bulk, history
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.origins import ADJUDICATION, ASSIGNED, BLIND, READER, SAMPLE
from topiclens.project.predictions.advice import Advice
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.project.queues.contents import QueueItem, assigned_queues
from topiclens.project.queues.filters import Filter, matching
from topiclens.project.team.sharing import share_out, shares, withdraw


@pytest.fixture
def project(workspace):
    spans, votes = [[0, 3, "A"], [4, 7, "B"]], {"x": "A", "y": "B"}
    sentences = [{"text": "One two", "label": "A", "spans": spans, "votes": votes}, {"text": "Three", "label": "C"}]
    return opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "x"))


@pytest.mark.parametrize("origin", [BLIND, SAMPLE])
@pytest.mark.parametrize("edit", [None, Edit(0, "unsure"), Edit(0, "label", 2), Edit(0, "label", 0)])
def test_what_is_shown_does_not_depend_on_what_is_hidden(project, origin, edit):
    decide(acting(project, "second"), [Edit(0, "label", 1, comment="It is B")])
    if edit:
        decide(project, [edit, Edit(1, edit.action, edit.topic)], origin)
    first, second = (sentence_data(acting(project), origin, at) for at in range(2))
    assert first == second and "It is B" not in json.dumps(first)
    assert first["state"].get("topics") == ((edit.topic,) if edit and edit.action == "label" else None)


@pytest.mark.parametrize("origin", [BLIND, SAMPLE])
def test_a_hidden_label_cannot_be_kept_and_an_undo_does_not_name_it(project, origin):
    with pytest.raises(TopicLensError, match="no label to keep"):
        decide(project, [Edit(0, "label")], origin)
    decide(project, [Edit(0, "label", 0)], origin)
    assert undo(project, origin=origin).description == "Undid: Labelled a sentence of 1 as A"


@pytest.mark.parametrize("edit", [Edit(0, "unsure"), Edit(0, "label", 0)])
def test_a_blind_doubt_or_agreement_leaves_the_hidden_label_and_spans(project, edit):
    decide(project, [edit], BLIND)
    project.ledger.gold()
    assert project.ledger.state(0).annotation == ((0,), (), ((0, 3, 0), (4, 7, 1)))


def test_keeping_in_a_conflict_keeps_the_label_on_the_screen(project):
    for name, topic in (("first", 0), ("second", 1)):
        decide(acting(project, name), [Edit(1, "label", topic)])
    assert decide(project, [Edit(1, "label")]).decisions[0].new.main == 2


def test_a_blind_item_has_no_reason_and_no_suggestion(project):
    share_out(project, "all", [QueueItem(range(1), "It reads like B", 1)], 1, ["first", "second"], 1)
    [queue] = assigned_queues(project)
    assert (queue.origin, queue.items) == (BLIND, [QueueItem(range(1))])


@pytest.fixture
def owed(project):
    """The first sentence is the blind work of two, and the second of them has answered."""
    share_out(project, "all", [QueueItem(range(1))], 1, ["first", "second"], 1)
    decide(acting(project, "second"), [Edit(0, "label", 1, comment="It is B")], BLIND)
    return acting(project)


@pytest.mark.parametrize("origin", [READER, ASSIGNED, ADJUDICATION])
@pytest.mark.parametrize("shows_imported", [False, True])
def test_a_row_of_open_blind_work_is_only_its_text(owed, origin, shows_imported):
    viewer = type(owed).open(owed.workspace, owed.id, owed.reviewer, shows_imported)
    rows = [row_data(viewer, at, origin) for at in range(2)]
    add_advice(rows, range(2), Advice(*[Annotations.of_labels(np.array([0, 2]))] * 2))
    blank = {"status": "unreviewed"}
    assert rows[0].keys() == {"key", "document", "number", "words", "state", "imported"}
    assert (rows[0]["state"], rows[0]["imported"]) == ({**blank, "isWithheld": True}, blank)
    assert (rows[1]["state"]["topics"], rows[1]["advised"]) == ((2,), (2,))


def test_it_is_withheld_only_from_who_owes_the_answer_and_only_while_they_do(owed):
    def hidden():
        return [visibility.withheld(acting(owed, name)) for name in ("first", "second", "third")]

    assert hidden() == [{0}, set(), set()]
    decide(owed, [Edit(0, "comment", comment="Hm")], BLIND)
    assert hidden()[0] == {0}
    decide(owed, [Edit(0, "label", 2)], BLIND)
    assert hidden()[0] == set() and "It is B" in json.dumps(sentence_data(acting(owed), READER, 0))
    undo(owed, origin=BLIND)
    assert hidden()[0] == {0}
    withdraw(owed, shares(owed)[0].id)
    assert hidden()[0] == set()


def test_what_a_ruling_sets_aside_is_no_longer_asked_and_so_not_withheld(owed):
    decide(acting(owed, "lead"), [Edit(0, "aside")], ADJUDICATION)
    assert visibility.why_downloads_wait(acting(owed)) is None


def test_history_bulk_edits_queues_and_the_sample_leave_it_out(owed):
    other, items = acting(owed, "third"), [QueueItem(range(2), "Reads like B", 1), QueueItem(range(1, 2))]
    assert [len(history.events(one, history.Filter())) for one in (other, owed)] == [1, 0]
    assert [bulk.plan(one, np.arange(2), 0).sentences.tolist() for one in (other, owed)] == [[0, 1], [1]]
    assert [visibility.items_in_sight(one, READER, items) for one in (other, owed)] == [items, items[1:]]
    decide(other, [Edit(0, "label", 2)], SAMPLE)
    assert [sentence_data(acting(one), SAMPLE, 0)["state"].get("topics") for one in (other, owed)] == [(2,), None]


@pytest.mark.parametrize("edit", [Edit(0, "label"), Edit(0, "label", 2), Edit(0, "unsure")])
def test_it_is_decided_only_in_the_blind_work(owed, edit):
    with pytest.raises(TopicLensError, match="Your blind work has sentence 1 of 1"):
        decide(owed, [edit])


@pytest.mark.parametrize("chosen", [Filter(), Filter(topic=0), Filter(topic=1), Filter(status="changed", batch=9)])
def test_no_filter_finds_it(owed, chosen):
    assert not matching(owed, PredictionsInUse(owed, latest_trainings(owed)[0]), chosen)[0]


def test_every_download_waits_for_the_answer(owed):
    visit = Visit(owed.workspace, owed.reviewer)
    for kind in (*WRITABLE, "original", "changes", "report", "annotator", "model", "guess"):
        with pytest.raises(TopicLensError, match="Answer its 1 open sentence"):
            download(visit, {"corpus": owed.id, "kind": kind})
    decide(owed, [Edit(0, "label", 1)], BLIND)
    assert b"It is B" in download(visit, {"corpus": owed.id, "kind": "jsonl"}).body
