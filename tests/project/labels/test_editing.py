import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import acting, bulk_relabel, opened, tiny_reviews
from topiclens import Corpus, TopicLensError
from topiclens.corpus.annotation import single
from topiclens.project.export import corrected_corpus
from topiclens.project.labels.editing import Edit, decide, redo, undo
from topiclens.project.labels.history import Event, revert
from topiclens.project.labels.topics import add_topic, merge_topics, rename_topic
from topiclens.project.origins import ADJUDICATION, SAMPLE
from topiclens.project.reviewed import reviewed
from topiclens.store.workspace import Workspace

DISPLAY, KEYBOARD, SOUND = range(3)


def seen(ledger, sentence):
    ledger.gold()
    return ledger.state(sentence).label, ledger.state(sentence).status


def everything(project):
    gold = project.ledger.gold()
    offered = [name for name, is_offered in zip(gold.corpus.topics, gold.offered, strict=True) if is_offered]
    return list(corrected_corpus(project).documents()), offered


def test_the_status_says_how_a_decision_relates_to_the_imported_label(project, ledger):
    decide(project, [Edit(0, "label"), Edit(1, "label", SOUND), Edit(2, "unsure"), Edit(3, "comment", comment="Why?")])
    assert [seen(ledger, at) for at in range(4)] == [
        (DISPLAY, "confirmed"),
        (SOUND, "changed"),
        (KEYBOARD, "unsure"),
        (KEYBOARD, "unreviewed"),
    ]
    decide(project, [Edit(1, "unsure")])
    assert seen(ledger, 1) == (SOUND, "unsure")
    decide(project, [Edit(1, "label", DISPLAY)])
    assert seen(ledger, 1) == (DISPLAY, "confirmed")
    decide(project, [Edit(1, "clear")])
    assert seen(ledger, 1) == (DISPLAY, "unreviewed")
    assert ledger.gold().imported.labels.tolist() == tiny_reviews().labels.tolist()


def test_the_log_names_who_what_and_what_was_replaced(project, ledger):
    decide(
        project, [Edit(0, "label", SOUND, comment="Bass", suggested=single(KEYBOARD), suggestion_visible=True)], "queue"
    )
    decide(project, [Edit(0, "label", KEYBOARD)])
    ledger.gold()
    first, second = ledger.history()
    [one], [other] = first.decisions, second.decisions
    assert (first.reviewer, first.origin, one.old.main, one.new.main) == ("first", "queue", DISPLAY, SOUND)
    assert (one.comment, one.suggested.main, one.suggestion_visible) == ("Bass", KEYBOARD, True)
    assert (other.old.main, other.replaces) == (SOUND, (one.id,))


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE decisions SET new = NULL",
        "DELETE FROM decisions",
        "DELETE FROM batches",
        "UPDATE documents SET record = ''",
    ],
)
def test_the_log_and_the_import_cannot_be_rewritten(project, workspace, statement):
    decide(project, [Edit(0, "label", SOUND)])
    with pytest.raises(sqlite3.IntegrityError), workspace.database.writing() as db:
        db.execute(statement)


def test_a_replayed_edit_or_undo_counts_once(project, ledger):
    undo(project, "empty")
    for _ in range(2):
        decide(project, [Edit(0, "label", SOUND)], idempotency_key="a")
        decide(project, [Edit(1, "label", SOUND)], idempotency_key="b")
        undo(project, "c")
        undo(project, "empty")
    assert [seen(ledger, at)[0] for at in range(2)] == [SOUND, DISPLAY]


def test_spans_follow_the_words_and_go_with_an_unrelated_label(project, ledger):
    decide(project, [Edit(0, "spans", runs=[(0, DISPLAY), (4, SOUND)])])  # The screen is bright | and sharp.
    assert seen(ledger, 0) == (DISPLAY, "changed")
    assert ledger.state(0).spans == ((0, 20, DISPLAY), (21, 31, SOUND))
    decide(project, [Edit(0, "label", SOUND)])
    assert seen(ledger, 0)[0] == SOUND and len(ledger.state(0).spans) == 2
    decide(project, [Edit(0, "label", KEYBOARD)])
    assert seen(ledger, 0)[0] == KEYBOARD and ledger.state(0).spans == ()


@pytest.mark.parametrize(
    "edit",
    [
        Edit(0, "label", 3),
        Edit(0, "label", -1),
        Edit(0, "spans", runs=[]),
        Edit(0, "spans", runs=[(1, 0)]),
        Edit(0, "spans", runs=[(0, 0), (7, 1)]),
        Edit(0, "spans", runs=[(0, 0), (2, 9)]),
    ],
)
def test_an_edit_that_does_not_fit_is_refused_with_its_whole_batch(project, ledger, edit):
    with pytest.raises(TopicLensError):
        decide(project, [Edit(1, "label", SOUND), edit])
    assert ledger.gold().batch == 0


def test_different_decisions_are_a_conflict_until_a_lead_rules(project, ledger):
    second, lead = acting(project, "second"), acting(project, "lead")
    decide(project, [Edit(0, "label", SOUND)])
    decide(second, [Edit(0, "unsure")])
    assert seen(ledger, 0) == (SOUND, "changed")
    decide(second, [Edit(0, "label", KEYBOARD)])
    assert seen(ledger, 0) == (DISPLAY, "conflict")
    decide(lead, [Edit(0, "label", KEYBOARD)], ADJUDICATION)
    assert seen(ledger, 0) == (KEYBOARD, "changed")
    undo(lead)
    assert seen(ledger, 0) == (DISPLAY, "conflict")
    undo(second)
    assert seen(ledger, 0) == (SOUND, "changed")


def test_an_answer_in_the_blind_sample_changes_no_label(project, ledger):
    decide(project, [Edit(0, "label", SOUND)], SAMPLE)
    assert seen(ledger, 0) == (DISPLAY, "unreviewed")
    assert ledger.answer(0).label == SOUND


def test_a_predicted_label_is_gold_only_once_confirmed(workspace):
    sentence = {"text": "Loud fans.", "label": "Noise", "status": "predicted", "spans": [[0, 10, "Noise"]]}
    project = opened(
        workspace, workspace.import_corpus(Corpus.from_documents([{"id": "a", "sentences": [sentence]}]), "p")
    )
    ledger = project.ledger
    assert seen(ledger, 0) == (-1, "predicted")
    decide(acting(project, "first"), [Edit(0, "label")])
    assert seen(ledger, 0) == (0, "confirmed")
    [document] = corrected_corpus(project).documents()
    assert document["sentences"] == [
        {"text": "Loud fans.", "label": "Noise", "status": "confirmed", "original_label": None}
    ]


def test_a_renamed_topic_keeps_its_number_and_its_sentences_stay_unreviewed(project, ledger):
    rename_topic(project, DISPLAY, "Screen")
    assert add_topic(project, "Price") == 3
    assert ledger.gold().corpus.topics == ("Screen", "Keyboard", "Sound", "Price")
    assert not reviewed(ledger.gold()).any()
    for refused in (
        lambda: add_topic(project, "Sound"),
        lambda: rename_topic(project, 0, "Sound"),
        lambda: add_topic(project, " "),
    ):
        with pytest.raises(TopicLensError):
            refused()


def test_a_revert_restores_what_stood_before_that_decision(project, ledger):
    decide(project, [Edit(0, "label", SOUND)])
    decide(project, [Edit(0, "label", KEYBOARD)])
    ledger.gold()
    first, second = ledger.history()
    revert(project, Event(second, second.decisions[0]))
    assert seen(ledger, 0) == (SOUND, "changed")
    revert(project, Event(first, first.decisions[0]))
    assert seen(ledger, 0) == (DISPLAY, "unreviewed")


sentences, topics = st.integers(0, 7), st.integers(0, 3)
edits = st.one_of(
    st.builds(Edit, sentences, st.sampled_from(["label", "unsure", "clear"]), st.none() | topics),
    st.builds(Edit, sentences, st.just("comment"), comment=st.just("Hm")),
    st.builds(
        Edit, sentences, st.just("spans"), runs=st.tuples(st.tuples(st.just(0), topics), st.tuples(st.just(2), topics))
    ),
)
calls = st.one_of(
    st.tuples(st.just(decide), st.lists(edits, min_size=1, max_size=3), st.sampled_from(["reader", ADJUDICATION])),
    st.tuples(st.just(bulk_relabel), st.lists(sentences, max_size=4, unique=True), topics, st.booleans()),
    st.tuples(st.just(merge_topics), topics, topics),
    st.tuples(st.just(rename_topic), topics, st.sampled_from("AB")),
    st.tuples(st.just(add_topic), st.sampled_from("BC")),
    st.tuples(st.sampled_from([undo, redo])),
)


@given(st.lists(st.tuples(st.sampled_from(["first", "second"]), calls), min_size=3, max_size=12))
def test_any_edits_undone_after_a_restart_restore_the_start_and_redone_the_end(steps):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        project = opened(workspace, workspace.import_corpus(tiny_reviews(2), "tiny"))
        start = everything(project)
        for reviewer, (action, *arguments) in steps:
            with suppress(TopicLensError):
                action(acting(project, reviewer), *arguments)
        end = everything(project)

        project = opened(Workspace(Path(folder)))
        assert everything(project) == end
        undone = []
        for one in (acting(project, "first"), acting(project, "second")):
            while undo(one).target:
                undone.append(one)
        assert everything(project) == start
        for one in undone:
            redo(one)
        assert everything(project) == end
