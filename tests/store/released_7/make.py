"""Makes the files of this folder. Run it with commit f4ab179's `engine` on PYTHONPATH, and no other code.

The sentences and labels are model-written.
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from topiclens.project.editing import Edit, decide, redo, undo

from topiclens import Corpus
from topiclens.formats import read_uploads
from topiclens.project import Project, Reviewer, bulk, corpora, history, sampling, sharing, topics, versions
from topiclens.store import encoders, tokens, trainings
from topiclens.store.assignments import QueueItem
from topiclens.store.workspace import Workspace

HERE = Path(__file__).parent
ROOM, FOOD, STAFF, PRICE, VIEW = range(5)
INNS = """doc,text,label,stars
a,The bed was wide.,Room,5
a,Breakfast had warm bread.,Food,5
a,The porter carried our bags.,Room,5
a,"Good soup, but a steep bill.",Food,5
b,We could see the harbour.,View,2
b,Our shower ran cold.,Room,2
b,The café serves crème brûlée 🍮.,Food,2
b,Parking costs extra.,Price,2
c,The desk lost our booking.,Staff,1
c,Sent from my phone.,Room,1
c,Pillows were soft.,Room,1
c,Towels were changed daily.,,1
c,The minibar is dear.,Food,1
c,Doors slam at dawn.,Staff,1
"""
LAPTOPS = [
    ("Bright screen, but loud fans.", ["Screen", "Noise"]),
    ("The battery is weak and the screen dim.", ["Battery", "Screen"]),
    ("It hums and drains fast.", ["Noise", "Battery"]),
    ("I bought it in May.", []),
    ("It came on a Monday.", []),
    ("It lasts all day.", ["Battery"]),
    ("A sharp panel with a quiet fan.", ["Screen", "Noise"]),
    ("Glossy glass and a whining coil.", ["Screen", "Noise"]),
]


def review_inns(workspace):
    def by(name="lead1"):
        return Project.open(workspace, 1, Reviewer(name, "owner" if name == "lead1" else "reviewer"))

    def latest(origin):
        return history.events(by(), history.Filter(origin=origin))[0]

    def retrain(encoder=None):
        with workspace.database.writing() as db:
            trainings.freeze(db, by().ledger, again=True)
            if encoder:
                encoders.give_to_latest(db, by().version.id, encoder)

    first = read_uploads([("inns.csv", INNS.encode())])
    corpus = Corpus.from_documents(first.corpus.documents(), ["Room", "Food", "Staff", "Price", "View"])
    workspace.import_corpus(corpus, "Inns", original=first.original)
    topics.set_guideline(by(), FOOD, "Meals and drinks.")
    retrain(encoders.ChosenEncoder("default", "an identity"))
    decide(by("reviewer1"), [Edit(0, "label"), Edit(1, "label")], receipt="1-1")
    decide(by("reviewer1"), [Edit(3, "spans", runs=[(0, FOOD), (2, PRICE)])], "mixed")
    decide(by("reviewer1"), [Edit(5, "spans", runs=[(0, ROOM)])], "mixed")
    decide(by("reviewer1"), [Edit(3, "comment", comment="Two topcs.")])
    decide(by("reviewer1"), [Edit(3, "comment", comment="Two topics.", amends=latest("reader").decision.id)])
    decide(by("reviewer1"), [Edit(11, "unsure"), Edit(9, "aside"), Edit(10, "label", STAFF)])
    decide(by("reviewer1"), [Edit(12, "label", PRICE, suggested=PRICE, suggestion_visible=True)], "queue")
    undo(by("reviewer1"))
    redo(by("reviewer1"))
    decide(by("reviewer2"), [Edit(6, "label", STAFF)])
    decide(by("reviewer2"), [Edit(6, "clear")])
    decide(by("reviewer2"), [Edit(7, "label", STAFF)])
    undo(by("reviewer2"))
    bulk.relabel(by(), bulk.plan(by(), np.array([7, 13]), ROOM))
    history.revert(by(), latest("bulk"))
    items = [QueueItem(range(at, at + 1), "Likely error", STAFF) for at in (2, 8)]
    sharing.share_out(by(), "Likely errors", items, 2, ["reviewer1", "reviewer2"], 1.0)
    sharing.share_out(by(), "Documents", [QueueItem(range(4, 8), by_sentence=True)], 1, ["reviewer2"], 0.0)
    decide(by("reviewer1"), [Edit(2, "label", STAFF), Edit(8, "label", STAFF)], "blind")
    decide(by("reviewer2"), [Edit(2, "label", ROOM), Edit(8, "label", PRICE)], "blind")
    decide(by(), [Edit(2, "label", STAFF)], "adjudication")
    decide(by(), [Edit(int(sampling.sample_of(by())[0]), "label", FOOD)], "sample")
    topics.rename_topic(by(), STAFF, "Service")
    decide(by(), [Edit(13, "label", topics.add_topic(by(), "Noise"))])
    topics.merge_topics(by(), PRICE, FOOD)
    topics.take_back(by(), topics.merges(by())[0])
    topics.merge_topics(by(), VIEW, ROOM)

    # A new sentence, a reworded one, a kept label that the file changes, and a document under another id.
    newer = INNS.replace("wide.,Room", "wide.,Price").replace("Pillows", "The pillows").replace("\nb,", "\nb2,")
    second = read_uploads([("inns.csv", (newer + "d,Lunch was late.,,3\n").encode())])
    versions.import_version(by(), second.corpus, original=second.original)
    versions.store_predictions(by(), {14: (FOOD, 0.75)})
    retrain()
    retrain(encoders.ChosenEncoder("default", "an identity"))


def review_laptops(workspace):
    sentences = [{"text": text, "label": [*names, None][0], "labels": names} for text, names in LAPTOPS]
    sentences[5]["votes"] = {"annotator1": "Battery", "annotator2": "Screen"}
    corpus = Corpus.from_documents([{"id": "l1", "sentences": sentences}], ["Screen", "Noise", "Battery"])
    project = Project.open(workspace, workspace.import_corpus(corpus, "Laptops"), Reviewer("lead1", "owner"))
    # Kept; given its second topic; given a topic that it lacked; labelled though it had none; split.
    decide(project, [Edit(0, "label"), Edit(1, "label", 0), Edit(2, "label", 0), Edit(3, "label", 2)])
    decide(project, [Edit(6, "spans", runs=[(0, 0), (3, 1)])])
    trainings.trainings(project.ledger)


def facts_of(workspace, corpus_id):
    project = Project.open(workspace, corpus_id, Reviewer("lead1", "owner"))
    ledger, database = project.ledger, workspace.database
    with database.reading() as db:
        switch = encoders.switch_of(db, corpus_id)
    return {
        "switch": switch,
        "guidelines": workspace.guidelines(corpus_id),
        "history": [[one.batch.id, history.fate(project, one)] for one in history.events(project, history.Filter())],
        "trainings": [
            [one.digest, one.labels.tolist(), [*one.spans.items()], encoders.encoder_of(database, one.id)]
            for one in trainings.trainings(ledger, 9)
        ],
        "assigned": [[one.reviewer, one.is_blind, [*one.item.sentences]] for one in sharing.assignments(project)],
        "answers": [[at, ledger.answer(at).label] for at in ledger.answered()],
        "sample": sampling.sample_of(project).tolist(),
        "left_behind": [one.text for one in versions.left_behind(project)],
    }


def main(folder):
    workspace = Workspace(folder)
    review_inns(workspace)
    review_laptops(workspace)
    for name in ("Plain", "Deleted"):
        last = workspace.import_corpus(Corpus.from_documents([{"sentences": [{"text": name, "label": "A"}]}]), name)
    corpora.delete(Project.open(workspace, last, Reviewer("lead1", "owner")))
    with workspace.database.writing() as db:
        encoders.set_switch(db, 1, encoders.ChosenEncoder("default", "an identity"))
        encoders.set_switch(db, 2, None)
    facts = {"token": tokens.issue(workspace.database, "lead1", True)}
    facts |= {one.name: facts_of(workspace, one.id) for one in workspace.corpora()}
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items())
    (HERE / "facts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    with closing(sqlite3.connect(workspace.database.path)) as db:
        names = "application_id", "user_version", "journal_mode"
        pragmas = [f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};" for name in names]
        (HERE / "workspace.sql").write_text("\n".join([*db.iterdump(), *pragmas, ""]), encoding="utf-8")
    for name, file, *flags in (
        ("Inns", "inns.jsonl"),
        ("Inns", "inns.changes.csv", "--changes"),
        ("Inns", "inns.original.csv", "--to", "original"),
        ("Laptops", "laptops.jsonl"),
    ):
        command = ["export", name, "--workspace", folder, "--out", HERE / "exports" / file, *flags]
        subprocess.run([sys.executable, "-m", "topiclens", *command], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
