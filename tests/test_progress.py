import threading
from functools import partial

import numpy as np
import pytest

from pages.server.waits import Foreground, in_foreground, report_foreground
from tests.helpers import acting, bulk_relabel, opened, run_cli
from topiclens.errors import CancelledError
from topiclens.formats import read_corpus, write_corpus
from topiclens.jobs.task import Interrupt, Task
from topiclens.progress import advance, phase, reporting, time_left, tracked
from topiclens.project import export
from topiclens.project.labels import editing, history
from topiclens.report import render_report
from topiclens.store.workspace import Workspace


def test_phases_nest_and_the_share_never_falls():
    told = []
    with reporting(told.append):
        list(tracked("ab", 2))  # in no phase
        with phase(0.5, 1), phase(0, 0.5):
            list(tracked("ab", 2))
            advance(0.1)
    assert told == [0.5, 0.5, 0.5, 0.625, 0.625]


@pytest.mark.parametrize(
    ("done", "took", "since", "said"),
    [
        (0, 0, 9, ""),
        (0.25, 4, 0, "about 12 s left"),
        (0.25, 4, 5, "about 7 s left"),
        (0.25, 4, 20, "taking longer than expected"),
        (0.2, 60, 0, "about 4 min left"),
    ],
)
def test_the_time_left(done, took, since, said):
    assert time_left(done, took, since) == said


@pytest.mark.parametrize("ending", ["csv", "jsonl", "xlsx"])
def test_writing_and_reading_say_how_far_they_are(sample, tmp_path, ending):
    path, corpus = tmp_path / f"corpus.{ending}", sample.select(np.arange(12))
    for work in (lambda: write_corpus(corpus, path), lambda: read_corpus(path)):
        told = []
        with reporting(told.append):
            work()
        assert len(set(told)) > 10


def test_a_cancelled_import_stores_nothing(sample, tmp_path):
    workspace, tab = Workspace(tmp_path), Foreground()
    with pytest.raises(CancelledError, match="Importing was cancelled"), in_foreground(tab.token, "Importing"):
        assert report_foreground(None, {"token": tab.token, "cancels": True})["bar"]["message"] == "Importing"
        workspace.import_corpus(sample, "reviews")
    assert not workspace.corpora()
    assert report_foreground(None, {"token": tab.token}) == {}


@pytest.fixture
def project(sample, tmp_path):
    write_corpus(sample.select(np.arange(2)), table := tmp_path / "reviews.csv")
    assert run_cli("import", table, "--name", "x", "--workspace", tmp_path / "workspace").code == 0
    return opened(Workspace(tmp_path / "workspace"))


@pytest.mark.parametrize("share", [0.3, 0.8])
def test_a_bulk_edit_or_its_revert_that_is_cancelled_stores_nothing(project, share):
    def cancel(done):
        if done >= share:
            raise Interrupt

    relabel = partial(bulk_relabel, project, range(30), 1)
    for work in (relabel, lambda: history.revert_all(acting(project), editing.next_undo(project))):
        before = acting(project).ledger.history()
        with pytest.raises(Interrupt), reporting(cancel):
            work()
        assert acting(project).ledger.history() == before
        work()
        assert len(acting(project).ledger.history()) == len(before) + 1


def test_every_export_says_how_far_it_is(project):
    bulk_relabel(project, range(30), 1)
    table = partial(export.corrected_table, original=export.original_of(project))
    files = export.changes_csv, export.changes_workbook, partial(export.corrected_file, format="jsonl")
    for work in (table, export.table_notes, *files, render_report):
        told = [0]
        with reporting(told.append):
            work(acting(project))
        assert np.diff([*told, 1]).max() < 0.45, work


def test_a_cancelled_task_stops_and_can_be_resumed():
    go_on = threading.Event()

    def settled():
        while task.status().state == "running":
            go_on.set()
        return task.status().state

    task = Task("cancelled", "Counting", lambda progress: (go_on.wait(), progress(0.5), 7)[-1])
    task.ensure()
    task.cancel()
    assert (settled(), task.result()) == ("cancelled", None)
    task.restart()
    assert (settled(), task.result()) == ("done", 7)
