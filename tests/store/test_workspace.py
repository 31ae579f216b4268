import sqlite3
from contextlib import closing

import pytest

from tests.helpers import make_corpus, tiny_reviews
from topiclens import TopicLensError
from topiclens.store.editing import Edit, Editor
from topiclens.store.queues import resume_at, settled_by
from topiclens.store.trainings import retrain, trainings
from topiclens.store.workspace import Workspace


def test_the_same_content_is_imported_once_and_other_content_gets_a_free_name(workspace):
    first = workspace.import_once(tiny_reviews(), "reviews")
    assert workspace.import_once(tiny_reviews(), "other name") == first
    workspace.import_once(tiny_reviews(3), "reviews")
    assert [stored.name for stored in workspace.corpora()] == ["reviews", "reviews (2)"]


def test_a_newer_version_keeps_decisions_on_unchanged_sentences_under_renamed_topics(workspace):
    corpus_id = workspace.import_corpus(make_corpus([("Same.", "B"), ("Same.", "B"), ("Old.", "C")]), "x")
    editor = Editor(workspace.ledger(corpus_id), "first")
    editor.decide([Edit(1, "label", 1), Edit(2, "label", 0)])
    editor.rename_topic(1, "D")

    newer = make_corpus([("New.", "A"), ("Same.", "B"), ("Same.", "B"), ("Reworded.", "C"), ("Late.", "D")])
    assert workspace.import_corpus(newer, "x") == corpus_id
    gold = workspace.ledger(corpus_id).gold()
    assert gold.corpus.topics == ("B", "D", "A")
    assert [gold.corpus.topics[label] for label in gold.corpus.labels] == ["A", "B", "D", "D", "D"]
    assert gold.reviewed.tolist() == [False, False, True, False, False]


def test_deleting_one_corpus_leaves_the_others_and_frees_no_id(workspace, editor):
    other = workspace.import_corpus(tiny_reviews(2), "other")
    for one in (editor, Editor(workspace.ledger(other), "first")):
        one.decide([Edit(0, "label", 2)])
    workspace.delete(other)
    assert workspace.import_corpus(tiny_reviews(2), "other") > other
    assert Workspace(workspace.folder).ledger(editor.ledger.version.corpus).gold().reviewed.sum() == 1
    with pytest.raises(TopicLensError, match="deleted"):
        workspace.ledger(other)


def test_a_newer_schema_is_refused_and_left_alone(workspace):
    with closing(sqlite3.connect(workspace.database.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = workspace.database.path.read_bytes()
    with pytest.raises(TopicLensError, match="newer TopicLens"):
        Workspace(workspace.folder)
    assert workspace.database.path.read_bytes() == before


def test_training_labels_hold_still_until_someone_retrains(editor, ledger):
    [first] = trainings(ledger)
    editor.decide([Edit(0, "label", 2), Edit(1, "unsure")])
    assert trainings(ledger)[0].labels[0] == 0
    retrain(ledger)
    retrain(ledger)
    editor.decide([Edit(2, "label")])
    newest, oldest = trainings(ledger, newest=5)
    assert (newest.labels[0], oldest.id) == (2, first.id)
    assert settled_by(ledger, newest.last_batch).nonzero()[0].tolist() == [0]


def test_a_queue_resumes_after_the_last_decision_and_then_returns_to_skipped_items(editor, ledger):
    items = [range(8, 10), range(0, 1), range(20, 21), range(4, 5)]

    def after(*sentences, origin="queue"):
        editor.decide([Edit(at, "label") for at in sentences], origin)
        return resume_at(ledger, "first", "queue", items, ledger.gold().reviewed.__getitem__)

    assert after(0) == 2
    assert after(20, origin="reader") == 3
    assert after(4) == 0
    assert after(8) == 0
    assert after(9) == 4
