import sqlite3
from contextlib import closing

import pytest

from tests.helpers import make_corpus, opened, tiny_reviews
from topiclens import TopicLensError
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.topics import rename_topic
from topiclens.project.predictions.in_use import retrain
from topiclens.project.reviewed import reviewed, settled_by
from topiclens.store.database import one_connection
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace


def test_the_same_content_is_imported_once_and_other_content_gets_a_free_name(workspace):
    first = workspace.import_once(tiny_reviews(), "reviews")
    assert workspace.import_once(tiny_reviews(), "other name") == first
    workspace.import_once(tiny_reviews(3), "reviews")
    assert [stored.name for stored in workspace.corpora()] == ["reviews", "reviews (2)"]


def test_a_newer_version_keeps_decisions_on_unchanged_sentences_under_renamed_topics(workspace):
    corpus_id = workspace.import_corpus(make_corpus([("Same.", "B"), ("Same.", "B"), ("Old.", "C")]), "x")
    project = opened(workspace, corpus_id)
    decide(project, [Edit(1, "label", 1), Edit(2, "label", 0)])
    rename_topic(project, 1, "D")

    newer = make_corpus([("New.", "A"), ("Same.", "B"), ("Same.", "B"), ("Reworded.", "C"), ("Late.", "D")])
    assert workspace.import_corpus(newer, "x") == corpus_id
    gold = workspace.ledger(corpus_id).gold()
    assert gold.corpus.topics == ("B", "D", "A")
    assert [gold.corpus.topics[label] for label in gold.corpus.labels] == ["A", "B", "D", "D", "D"]
    assert reviewed(gold).tolist() == [False, False, True, False, False]


def test_deleting_one_corpus_leaves_the_others_and_frees_no_id(workspace, project):
    other = workspace.import_corpus(tiny_reviews(2), "other")
    for one in (project, opened(workspace, other)):
        decide(one, [Edit(0, "label", 2)])
    workspace.delete(other)
    assert workspace.import_corpus(tiny_reviews(2), "other") > other
    assert reviewed(opened(Workspace(workspace.folder)).gold).sum() == 1
    with pytest.raises(TopicLensError, match="deleted"):
        workspace.ledger(other)


def test_a_newer_schema_is_refused_and_left_alone(workspace):
    with closing(sqlite3.connect(workspace.database.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = workspace.database.path.read_bytes()
    with pytest.raises(TopicLensError, match="newer TopicLens"):
        Workspace(workspace.folder)
    assert workspace.database.path.read_bytes() == before


def test_training_labels_hold_still_until_someone_retrains(project, ledger):
    [first] = trainings(ledger)
    decide(project, [Edit(0, "label", 2), Edit(1, "unsure")])
    assert trainings(ledger)[0].labels[0] == 0
    retrain(project)
    retrain(project)
    decide(project, [Edit(2, "label")])
    newest, oldest = trainings(ledger, newest=5)
    assert (newest.labels[0], oldest.id) == (2, first.id)
    assert settled_by(ledger, newest.last_batch).nonzero()[0].tolist() == [0]


def test_transactions_that_share_a_connection_still_fail_alone(workspace, project, monkeypatch):
    connect, made = sqlite3.connect, []
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **named: made.append(given) or connect(*given, **named))
    with one_connection():
        with pytest.raises(ZeroDivisionError), workspace.database.writing() as db:
            db.execute("UPDATE corpora SET name = 'half done'")
            raise ZeroDivisionError
        decide(opened(workspace), [Edit(0, "label", 2)])
        assert opened(workspace).gold.corpus.labels[0] == 2
    assert len(made) == 1
    other = Workspace(workspace.folder)
    assert other.corpora()[0].name != "half done" and opened(other).gold.corpus.labels[0] == 2
