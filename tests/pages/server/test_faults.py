"""When the workspace fails, an edit is neither called saved nor thrown away, and it is saved once all is well."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from pages.server.visit import Visit
from tests.faults import full_disk, read_only
from tests.helpers import tiny_reviews
from tests.pages.server.messages import label_edit, send
from topiclens.project import Reviewer
from topiclens.store.workspace import Workspace


@pytest.fixture
def visit():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        Path(folder).chmod(0o755)
        workspace = Workspace(Path(folder) / "workspace")
        workspace.folder.chmod(0o755)  # and so is a new workspace
        workspace.import_corpus(tiny_reviews(40), "tiny")
        yield Visit(workspace, Reviewer("first"))


def decisions_in(workspace):
    ledger = Workspace(workspace.folder).ledger(1)
    ledger.gold()
    return [len(batch.decisions) for batch in ledger.history()]


@contextmanager
def changed(workspace, change):
    path = workspace.database.path
    whole = path.read_bytes()
    path.unlink() if change is None else path.write_bytes(change(whole))
    yield
    path.write_bytes(whole)


@contextmanager
def at_its_limit(workspace):
    workspace.database.most_bytes = workspace.database.path.stat().st_size
    yield
    workspace.database.most_bytes = None


FAULTS = {
    "no room for the journal": (lambda _: full_disk(1000), "not full"),
    "room for half a commit": (lambda _: full_disk(33_000), "not full"),
    "size limit": (at_its_limit, "scratch copy is full"),
    "read-only file": (lambda one: read_only(one.database.path), "read-only"),
    "read-only folder": (lambda one: read_only(one.folder, one.database.path), "read-only"),
    "gone": (lambda one: changed(one, None), "still there"),
    "emptied": (lambda one: changed(one, lambda _: b""), "damaged"),
    "overwritten": (lambda one: changed(one, lambda whole: b"x" * len(whole)), "damaged"),
    "cut short": (lambda one: changed(one, lambda whole: whole[: len(whole) // 3]), "damaged"),
    "broken row": (lambda one: changed(one, lambda whole: whole.replace(b'"Display": 0', b'"Display"? 0')), "damaged"),
    "broken text": (lambda one: changed(one, lambda whole: whole.replace(b'{"Disp', b'{"\xff\xfesp')), "damaged"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_an_edit_waits_out_the_fault(visit, name):
    fault, cause = FAULTS[name]
    edit = label_edit(visit.workspace.ledger(1), "receipt", range(240), 1)
    with fault(visit.workspace):
        answer = send(visit, edit)
    assert answer["results"] == []
    assert cause in answer["fault"]
    assert decisions_in(visit.workspace) == []

    [result] = send(visit, edit)["results"]
    assert "error" not in result
    assert decisions_in(visit.workspace) == [240]


def test_as_the_disk_fills_exactly_the_acknowledged_edits_are_stored(visit):
    ledger = visit.workspace.ledger(1)
    edits = [label_edit(ledger, f"r{number}", range(30), number % 3) for number in range(200)]
    with full_disk(visit.workspace.database.path.stat().st_size + 20_000):
        answer = send(visit, *edits)
    assert answer["fault"]
    assert 0 < len(answer["results"]) == len(decisions_in(visit.workspace)) < 200


def test_a_backup_restored_under_a_running_app_replaces_what_it_remembered(visit, tmp_path):
    workspace, ledger = visit.workspace, visit.workspace.ledger(1)
    shutil.copytree(workspace.folder, tmp_path / "backup")
    send(visit, label_edit(ledger, "lost", [0], 1))
    shutil.rmtree(workspace.folder)
    shutil.copytree(tmp_path / "backup", workspace.folder)
    send(Visit(Workspace(workspace.folder), Reviewer("second")), label_edit(ledger, "same number", [1], 2))

    assert workspace.ledger(1).gold().corpus.labels[:2].tolist() == [0, 2]


def test_an_oversized_id_or_comment_is_refused_and_the_next_edit_is_saved(visit):
    ledger = visit.workspace.ledger(1)
    edits = [label_edit(ledger, idempotency_key, [0], 1) for idempotency_key in ("a", "b", "c" * 201, "d")]
    edits[0]["corpus"], edits[1]["sentences"][0]["comment"] = 10**30, "x" * 5001
    errors = [one.get("error", "") for one in send(visit, *edits)["results"]]
    assert "too large" in errors[0] and "too large" in errors[2] and not errors[3]
    assert errors[1] == "A comment can have 5,000 characters, and this one has 5,001."
    assert decisions_in(visit.workspace) == [1]
