"""A workspace of the first release opens whole."""

import json
from dataclasses import replace

import numpy as np
import pytest

from pages.server.visit import Visit
from tests.helpers import opened
from tests.pages.server.messages import send
from tests.store.released_workspace import (
    FACTS,
    NOTES,
    RELEASED,
    assert_as_released,
    assert_exports_as_released,
    exported,
    query,
)
from topiclens.formats import read_uploads
from topiclens.project import Reviewer
from topiclens.project.corpora import import_once
from topiclens.project.export import original_of
from topiclens.project.labels.topics import merges, take_back
from topiclens.project.origins import BULK
from topiclens.project.team.roles import OWNER
from topiclens.store import tokens
from topiclens.store.assignments import assignments
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace


def answers(workspace):
    ledger = workspace.ledger(1)
    ledger.gold()
    return [[at, ledger.answer(at).label, ledger.answer(at).status] for at in ledger.answered()]


def test_the_released_workspace_uses_every_table(folder):
    tables = query(folder, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    assert len(tables) == 13
    assert all(query(folder, f"SELECT 1 FROM {table}") for [table] in tables)


def test_the_released_workspace_gives_the_same_exports(folder):
    assert_exports_as_released(folder)


def test_a_newer_version_keeps_what_the_release_added_assigned_and_left_behind(folder):
    workspace = Workspace(folder)
    hotels, trains = workspace.ledger(1), workspace.ledger(workspace.named("Trains").id)
    before, given = hotels.gold().corpus, assignments(hotels)
    workspace.import_corpus(hotels.source.select(range(len(before.ids) - 1)), "Hotels")
    workspace.import_corpus(replace(trains.source, ids=["again"]), "Trains")
    hotels = workspace.ledger(1)
    assert hotels.mapping.added == before.ids[-1:]
    assert (hotels.gold().corpus.labels.tolist(), assignments(hotels)) == (before.labels.tolist(), given)
    assert workspace.ledger(trains.version.corpus).gold().has_status("changed").tolist() == [False, False, True]


def test_a_merge_of_format_1_is_a_bulk_edit_that_can_be_taken_back(folder):
    project = opened(Workspace(folder))
    view, noise = merges(project)
    assert (view.origin, noise.origin) == (BULK, BULK)
    take_back(project, view)
    gold = project.ledger.gold()
    assert gold.offered[5] and np.flatnonzero(gold.corpus.labels == 5).tolist() == [5, 11, 16]


def test_a_document_that_was_assigned_whole_stays_so_without_its_last_sentence(folder):
    query(folder, "UPDATE assignments SET ends = replace(ends, '9bf00eb0001740b4', 'gone') WHERE by_sentence")
    assert assignments(Workspace(folder).ledger(1))[-1].item.sentences == range(12, 18)


def test_the_table_of_a_corpus_of_format_1_resumes_it_with_its_other_columns(folder):
    rows = "Text,Label,Line\nThe train was late.,Delay,1\nMy seat was torn.,Comfort,2\nWe waited an hour.,Comfort,3\n"
    reading, workspace = read_uploads([("trains final.csv", rows.encode())]), Workspace(folder)
    for _ in range(2):
        assert import_once(workspace, OWNER, reading.corpus, "trains", reading.original) == 5
    project = opened(workspace, 5)
    assert original_of(project).content == rows.encode()
    assert project.gold.has_status("changed").tolist() == [False, False, True]
    relabelled = read_uploads([("trains final.csv", rows.replace("Delay", "Comfort").encode())])
    assert import_once(workspace, OWNER, relabelled.corpus, "trains", relabelled.original) != 5


def test_the_released_workspace_keeps_what_no_export_shows(folder):
    given = "SELECT title, reviewer, is_blind, ends FROM assignments JOIN shares ON share = shares.id ORDER BY 1, 2, 4"
    assigned = query(folder, given)
    assert [is_blind for _, _, is_blind, _ in assigned] == [0, 1, 1, 1, 1, 1, 1]
    workspace = Workspace(folder)
    assert query(folder, given) == assigned
    holders = {name: tokens.holder_of(workspace.database, token) for name, token in FACTS["tokens"].items()}
    assert holders.pop("gone") is None
    assert [(one.name, one.is_lead) for one in holders.values()] == [("lead1", True), ("reviewer1", False)]
    assert [[one.digest, one.labels.tolist()] for one in trainings(workspace.ledger(1), 9)] == FACTS["trainings"]
    assert answers(workspace) == FACTS["answers"]
    assert workspace.guidelines(1)[1] == "Meals and drinks, but not what they cost."


@pytest.mark.parametrize("is_upgraded_further", [False, True])
def test_the_released_outbox_is_saved_exactly_once(folder, add_step, is_upgraded_further):
    if is_upgraded_further:
        add_step(NOTES)
    stored = json.loads((RELEASED / "outbox.json").read_text("utf-8"))
    edits = [json.loads(edit) for edit in stored.values()]
    visit = Visit(Workspace(folder), Reviewer("reviewer1"))
    assert list(stored) == [f'topiclens-outbox "{visit.scope}" {edit["receipt"]}' for edit in edits]
    [[last]] = query(folder, "SELECT max(id) FROM batches")
    for _ in range(2):
        answer = send(visit, *edits)
        assert answer["fault"] is None
        assert [one.get("error") for one in answer["results"]] == [None] * len(edits)
        # The first was stored before the upgrade, but its answer was lost.
        added = query(folder, f"SELECT receipt FROM batches WHERE id > {last} ORDER BY id")
        assert added == [(edit["receipt"],) for edit in edits[1:]]
    assert_as_released(exported(folder, "Hotels", "after.jsonl"), "after-outbox.jsonl")
    assert answers(visit.workspace) == FACTS["answers_after_outbox"]
