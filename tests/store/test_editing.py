import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import tiny_reviews
from topiclens import Corpus, TopicLensError
from topiclens.store.editing import Edit, Editor
from topiclens.store.export import corrected_corpus
from topiclens.store.log import ADJUDICATION, SAMPLE
from topiclens.store.workspace import Workspace

DISPLAY, KEYBOARD, SOUND = range(3)


def seen(ledger, sentence):
    ledger.gold()
    return ledger.state(sentence)[:2]


def everything(ledger):
    gold = ledger.gold()
    offered = [name for name, is_offered in zip(gold.corpus.topics, gold.offered, strict=True) if is_offered]
    return list(corrected_corpus(ledger).documents()), offered


def test_the_status_says_how_a_decision_relates_to_the_imported_label(editor, ledger):
    editor.decide([Edit(0, "label"), Edit(1, "label", SOUND), Edit(2, "unsure"), Edit(3, "comment", comment="Why?")])
    assert [seen(ledger, at) for at in range(4)] == [
        (DISPLAY, "confirmed"),
        (SOUND, "changed"),
        (KEYBOARD, "unsure"),
        (KEYBOARD, "unreviewed"),
    ]
    editor.decide([Edit(1, "unsure")])
    assert seen(ledger, 1) == (SOUND, "unsure")
    editor.decide([Edit(1, "label", DISPLAY)])
    assert seen(ledger, 1) == (DISPLAY, "confirmed")
    editor.decide([Edit(1, "clear")])
    assert seen(ledger, 1) == (DISPLAY, "unreviewed")
    assert ledger.gold().imported.labels.tolist() == tiny_reviews().labels.tolist()


def test_the_log_names_who_what_and_what_was_replaced(editor, ledger):
    editor.decide([Edit(0, "label", SOUND, comment="Bass", suggested=KEYBOARD, suggestion_visible=True)], "queue")
    editor.decide([Edit(0, "label", KEYBOARD)])
    ledger.gold()
    first, second = ledger.history()
    [one], [other] = first.decisions, second.decisions
    assert (first.reviewer, first.origin, one.old_label, one.new_label) == ("first", "queue", DISPLAY, SOUND)
    assert (one.comment, one.suggested, one.suggestion_visible) == ("Bass", KEYBOARD, True)
    assert (other.old_label, other.replaces) == (SOUND, (one.id,))


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE decisions SET new_label = 1",
        "DELETE FROM decisions",
        "DELETE FROM batches",
        "UPDATE documents SET record = ''",
    ],
)
def test_the_log_and_the_import_cannot_be_rewritten(editor, workspace, statement):
    editor.decide([Edit(0, "label", SOUND)])
    with pytest.raises(sqlite3.IntegrityError), workspace.database.writing() as db:
        db.execute(statement)


def test_a_replayed_edit_or_undo_counts_once(editor, ledger):
    editor.undo("empty")
    for _ in range(2):
        editor.decide([Edit(0, "label", SOUND)], receipt="a")
        editor.decide([Edit(1, "label", SOUND)], receipt="b")
        editor.undo("c")
        editor.undo("empty")
    assert [seen(ledger, at)[0] for at in range(2)] == [SOUND, DISPLAY]


def test_spans_follow_the_words_and_go_with_an_unrelated_label(editor, ledger):
    editor.decide([Edit(0, "spans", runs=[(0, DISPLAY), (4, SOUND)])])  # The screen is bright | and sharp.
    assert seen(ledger, 0) == (DISPLAY, "changed")
    assert ledger.state(0).spans == ((0, 20, DISPLAY), (21, 31, SOUND))
    editor.decide([Edit(0, "label", SOUND)])
    assert seen(ledger, 0)[0] == SOUND and len(ledger.state(0).spans) == 2
    editor.decide([Edit(0, "label", KEYBOARD)])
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
def test_an_edit_that_does_not_fit_is_refused_with_its_whole_batch(editor, ledger, edit):
    with pytest.raises(TopicLensError):
        editor.decide([Edit(1, "label", SOUND), edit])
    assert ledger.gold().batch == 0


def test_different_decisions_are_a_conflict_until_a_lead_rules(editor, ledger):
    second, lead = Editor(ledger, "second"), Editor(ledger, "lead")
    editor.decide([Edit(0, "label", SOUND)])
    second.decide([Edit(0, "unsure")])
    assert seen(ledger, 0) == (SOUND, "changed")
    second.decide([Edit(0, "label", KEYBOARD)])
    assert seen(ledger, 0) == (DISPLAY, "conflict")
    lead.decide([Edit(0, "label", KEYBOARD)], ADJUDICATION)
    assert seen(ledger, 0) == (KEYBOARD, "changed")
    lead.undo()
    assert seen(ledger, 0) == (DISPLAY, "conflict")
    second.undo()
    assert seen(ledger, 0) == (SOUND, "changed")


def test_an_answer_in_the_blind_sample_changes_no_label(editor, ledger):
    editor.decide([Edit(0, "label", SOUND)], SAMPLE)
    assert seen(ledger, 0) == (DISPLAY, "unreviewed")
    assert ledger.answer(0).label == SOUND


def test_a_predicted_label_is_gold_only_once_confirmed(workspace):
    sentence = {"text": "Loud fans.", "label": "Noise", "status": "predicted", "spans": [[0, 10, "Noise"]]}
    ledger = workspace.ledger(
        workspace.import_corpus(Corpus.from_documents([{"id": "a", "sentences": [sentence]}]), "p")
    )
    assert seen(ledger, 0) == (-1, "predicted")
    Editor(ledger, "first").decide([Edit(0, "label")])
    assert seen(ledger, 0) == (0, "confirmed")
    [document] = corrected_corpus(ledger).documents()
    assert document["sentences"] == [
        {"text": "Loud fans.", "label": "Noise", "status": "confirmed", "original_label": None}
    ]


def test_bulk_edits_protect_reviewed_sentences_and_take_one_undo(editor, ledger):
    editor.decide([Edit(0, "label")])
    assert editor.relabel([0, 1, 2], SOUND) == 2
    assert ledger.gold().corpus.labels[:3].tolist() == [DISPLAY, SOUND, SOUND]
    editor.undo()
    assert ledger.gold().corpus.labels[:3].tolist() == [DISPLAY, DISPLAY, KEYBOARD]

    assert editor.merge_topics(DISPLAY, KEYBOARD, leave_out=[1]) == 10
    assert ledger.gold().offered[DISPLAY]
    assert editor.merge_topics(DISPLAY, KEYBOARD, protect_reviewed=False) == 2
    assert not ledger.gold().offered[DISPLAY]


def test_a_renamed_topic_keeps_its_number_and_its_sentences_stay_unreviewed(editor, ledger):
    editor.rename_topic(DISPLAY, "Screen")
    assert editor.add_topic("Price") == 3
    assert ledger.gold().corpus.topics == ("Screen", "Keyboard", "Sound", "Price")
    assert not ledger.gold().reviewed.any()
    for refused in (
        lambda: editor.add_topic("Sound"),
        lambda: editor.rename_topic(0, "Sound"),
        lambda: editor.add_topic(" "),
    ):
        with pytest.raises(TopicLensError):
            refused()


def test_a_revert_restores_what_stood_before_that_decision(editor, ledger):
    editor.decide([Edit(0, "label", SOUND)])
    editor.decide([Edit(0, "label", KEYBOARD)])
    ledger.gold()
    first, second = ledger.history()
    editor.revert(second, second.decisions[0])
    assert seen(ledger, 0) == (SOUND, "changed")
    editor.revert(first, first.decisions[0])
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
    st.tuples(st.just("decide"), st.lists(edits, min_size=1, max_size=3), st.sampled_from(["reader", ADJUDICATION])),
    st.tuples(st.just("relabel"), st.lists(sentences, max_size=4), topics, st.booleans()),
    st.tuples(st.just("merge_topics"), topics, topics, st.just([]), st.booleans()),
    st.tuples(st.just("rename_topic"), topics, st.sampled_from("AB")),
    st.tuples(st.just("add_topic"), st.sampled_from("BC")),
    st.tuples(st.sampled_from(["undo", "redo"])),
)


@given(st.lists(st.tuples(st.sampled_from(["first", "second"]), calls), min_size=3, max_size=12))
def test_any_edits_undone_after_a_restart_restore_the_start_and_redone_the_end(steps):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        ledger = workspace.ledger(workspace.import_corpus(tiny_reviews(2), "tiny"))
        start = everything(ledger)
        for reviewer, (name, *arguments) in steps:
            with suppress(TopicLensError):
                getattr(Editor(ledger, reviewer), name)(*arguments)
        end = everything(ledger)

        ledger = Workspace(Path(folder)).ledger(ledger.version.corpus)
        assert everything(ledger) == end
        undone = []
        for editor in (Editor(ledger, "first"), Editor(ledger, "second")):
            while editor.undo().target:
                undone.append(editor)
        assert everything(ledger) == start
        for editor in undone:
            editor.redo()
        assert everything(ledger) == end
