"""A workspace that cannot be written to can still be read."""

import sqlite3
import subprocess
import sys

import pytest

from tests.faults import full_disk
from tests.helpers import opened, run_cli, tiny_reviews
from topiclens.project.export import changes_csv
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.store.database import WorkspaceError
from topiclens.store.trainings import UNSAVED
from topiclens.store.workspace import Workspace


@pytest.fixture
def folder(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    decide(opened(workspace, workspace.import_corpus(tiny_reviews(), "tiny")), [Edit(0, "label", 2)])
    return workspace.folder


def test_a_corpus_that_was_never_trained_opens_and_is_trained_once_there_is_room(folder):
    expected = changes_csv(opened(Workspace(folder)))
    with full_disk(0):
        project = opened(Workspace(folder))
        [unsaved] = latest_trainings(project)
        assert (unsaved.id, unsaved.labels[0]) == (UNSAVED, 2)
        assert PredictionsInUse.numbered(project, UNSAVED, "maxent").predictions() is None
        assert changes_csv(project) == expected
        assert project.workspace.import_once(tiny_reviews(), "again") == project.id
        assert "not full" in project.workspace.database.warning()
        with pytest.raises(WorkspaceError, match="not full"):
            decide(project, [Edit(1, "label", 2)])
    [saved] = latest_trainings(project)
    assert saved.id != UNSAVED and saved.digest == unsaved.digest
    assert project.workspace.database.warning() is None


def test_an_export_warns_and_has_what_a_killed_server_left_in_the_journal(folder, tmp_path):
    run_cli("export", "tiny", "--workspace", folder, "--out", tmp_path / "before.jsonl")
    rename = f"db = sqlite3.connect({str(folder / 'workspace.sqlite')!r}, isolation_level=None)\n"
    rename += "db.execute(\"UPDATE corpora SET name = 'renamed'\"); os._exit(0)"
    subprocess.run([sys.executable, "-c", f"import os, sqlite3\n{rename}"], check=True)
    with full_disk(20_000):  # room for the export, as on another disk, and none for SQLite's index
        result = run_cli("export", "renamed", "--workspace", folder, "--out", tmp_path / "after.jsonl")
    assert result.code == 0 and "can still be read" in result.stderr
    assert (tmp_path / "after.jsonl").read_bytes() == (tmp_path / "before.jsonl").read_bytes()


def test_a_reading_without_locks_is_refused_if_a_writer_got_in(folder):
    database = Workspace(folder).database
    with full_disk(0):
        reading = database.reading()
        reading.__enter__()
    writer = sqlite3.connect(database.path, isolation_level=None)
    writer.execute("CREATE TABLE notes AS SELECT zeroblob(50000)")
    writer.close()
    with pytest.raises(WorkspaceError, match="Try again"):
        reading.__exit__(None, None, None)
