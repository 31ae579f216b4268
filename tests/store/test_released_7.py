"""A workspace of format 7 opens whole."""

import csv
import io
import json

from tests.helpers import opened, run_cli, tiny_reviews
from tests.store.released_workspace import RELEASED_7, connected, exported, query
from topiclens.project import corpora, versions
from topiclens.project.labels import history
from topiclens.project.quality.sampling import sample_of
from topiclens.project.team.sharing import assignments
from topiclens.store import encoders, tokens
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace

FACTS = json.loads((RELEASED_7 / "facts.json").read_text("utf-8"))


def released(file):
    return (RELEASED_7 / "exports" / file).read_bytes()


def test_it_uses_every_table(folder_7):
    tables = query(folder_7, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    assert len(tables) == 21
    assert all(query(folder_7, f"SELECT 1 FROM {table}") for [table] in tables)


def test_a_corpus_gains_its_sets_and_no_decision_drops_a_topic_that_was_hidden(folder_7):
    workspace = Workspace(folder_7)
    project = opened(workspace, workspace.named("Laptops").id, "lead1")
    screen, noise, battery = range(3)
    assert project.corpus.allows_several
    assert [one.topics for one in project.corpus.annotations.listed()] == [
        *[(screen, noise), (screen, battery), (screen, battery), (battery,)],
        *[(), (battery,), (screen, noise), (screen, noise)],
    ]
    assert sorted(sample_of(project)) == list(range(8))
    old = json.loads(released("laptops.jsonl"))["sentences"]
    assert [project.ledger.state(at).status for at in range(8)] == [one["status"] for one in old]
    assert trainings(project.ledger)[0].annotations.listed() == project.corpus.annotations.listed()


def test_a_topic_that_was_never_the_main_one_is_added_and_odd_metadata_stays(folder_7):
    with connected(folder_7) as db:
        db.execute("DROP TRIGGER documents_stay")
        for old, new in (('"labels": ["Battery"]', '"labels": ["Battery", "Price"]'), ('"labels": []', '"labels": 7')):
            db.execute("UPDATE documents SET record = replace(record, ?, ?)", [old, new])
    workspace = Workspace(folder_7)
    corpus = opened(workspace, workspace.named("Laptops").id).corpus
    assert [corpus.topics[topic] for topic in corpus.annotations[5].topics] == ["Battery", "Price"]
    assert corpus.sentence_extras[4] == {"labels (column)": 7}


def test_it_gives_the_same_sentences(folder_7):
    name, file = "Inns", "inns.jsonl"
    new, old = (
        [json.loads(line) for line in one.splitlines()] for one in (exported(folder_7, name, file), released(file))
    )
    for sentence in (one for document in old for one in document["sentences"] if one["status"] == "set aside"):
        sentence["label"], sentence["set_aside_label"] = None, sentence["label"]
    for sentence in (one for document in new for one in document["sentences"]):
        sentence.pop("conflict_choices", None)
    assert new == old


def test_it_gives_the_same_changes_and_the_same_file(folder_7):
    out = folder_7.parent / "inns.original.csv"
    assert run_cli("export", "Inns", "--workspace", folder_7, "--to", "original", "--out", out).code == 0
    changes = exported(folder_7, "Inns", "a.changes.csv")
    for file, content in (("inns.changes.csv", changes), (out.name, out.read_bytes())):
        new, old = (list(csv.DictReader(io.StringIO(one.decode("utf-8-sig")))) for one in (content, released(file)))
        for row in (one for one in new if one["status"] == "set aside"):
            row["new_label" if "new_label" in row else "label"] = row["set_aside_label"]
        assert [{name: row[name] for name in old[0]} for row in new] == old


def test_it_keeps_what_no_export_shows(folder_7):
    workspace = Workspace(folder_7)
    database = workspace.database
    assert tokens.holder_of(database, FACTS["token"]).is_lead
    for name in ("Inns", "Laptops", "Plain"):
        project = opened(workspace, workspace.named(name).id, "lead1")
        with database.reading() as db:
            switch = encoders.switch_of(db, project.id)
        found = {
            "switch": switch,
            "guidelines": workspace.guidelines(project.id),
            "history": [
                [one.batch.id, history.fate(project, one)] for one in history.events(project, history.Filter())
            ],
            "trainings": [
                [one.digest, one.labels.tolist(), [*one.spans.items()], encoders.encoder_of(database, one.id)]
                for one in trainings(project.ledger, 9)[name == "Laptops" :]  # which is trained anew, on its sets
            ],
            "assigned": [[one.reviewer, one.is_blind, [*one.item.sentences]] for one in assignments(project)],
            "answers": [[at, project.ledger.answer(at).label] for at in project.ledger.answered()],
            "sample": [at for at in sample_of(project).tolist() if project.ledger.source.labels[at] >= 0],
            "left_behind": [one.text for one in versions.left_behind(project)],
        }
        assert json.loads(json.dumps(found)) == FACTS[name]
    assert workspace.import_corpus(tiny_reviews(), "New") == 5  # 4 was deleted


def test_a_corpus_that_is_deleted_later_leaves_the_backup_too(folder_7):
    corpora.delete(opened(Workspace(folder_7)))
    assert not [one for one in folder_7.rglob("*") if one.is_file() and b"harbour" in one.read_bytes()]
    with connected(next(folder_7.glob("backups/format-7-*"))) as db:
        assert db.execute("SELECT name FROM corpora ORDER BY id").fetchall() == [("Laptops",), ("Plain",)]
