"""The work on models that are only compared: less of it, on request, and never in the way."""

from dataclasses import replace

import pytest

from tests.helpers import finish, tiny_reviews
from topiclens.jobs import fitting
from topiclens.jobs.results import Results
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace


@pytest.fixture
def results_of(tmp_path):
    workspace = Workspace(tmp_path)
    ledger = workspace.ledger(workspace.import_corpus(tiny_reviews(), "reviews"))
    return lambda model, **options: Results(workspace, ledger, trainings(ledger)[0], model, **options)


def work_here(job):
    job.folder.mkdir(parents=True, exist_ok=True)
    fitting.work(tiny_reviews(), job.folder, lambda message: lambda done: None, **job.order["settings"])


def test_a_comparison_makes_no_sweep_and_its_models_are_used_again(results_of):
    results = results_of("hmm")
    work_here(results.folds_job)
    assert results.predictions(0, "viterbi").topics.tolist() == tiny_reviews().labels.tolist()
    assert results.sweep("posterior") is results.sweep("viterbi") is results.whole_model() is None
    assert (results.folds_job.status().state, results.job.status().state) == ("done", "idle")
    trained = (results.job.folder / "fold-0.npz").stat().st_mtime_ns
    work_here(results.job)
    assert results.job.status().state == "done"
    assert (results.job.folder / "fold-0.npz").stat().st_mtime_ns == trained


def test_top_words_need_no_folds(results_of):
    results = results_of("svm")
    work_here(results.whole_job)
    assert results.whole_model() is not None and results.model_without(0) is None


def test_requests_are_remembered_until_cancelled_and_hold_up_no_other_work(results_of):
    slow, lists, waiting = results_of("crf"), results_of("keywords", word_lists=[["zork"]]), results_of("svm")
    main = results_of("maxent")
    try:
        slow.folds_job.request()
        lists.folds_job.request()
        assert waiting.folds_job.ensure().message.startswith("Waiting")
        assert main.job.ensure().message == "Starting"
        assert sorted(main.requested_beside()) == [("crf", {}), ("keywords", {"word_lists": [["zork"]]})]
    finally:
        for results in (slow, main, waiting):
            results.job.cancel()
    assert slow.folds_job.status().state == "cancelled"
    assert finish(lists.folds_job).state == "done" and lists.ties().all()
    assert [model for model, _ in main.requested_beside()] == ["keywords"]
    lists.folds_job.withdraw()
    assert main.requested_beside() == []


def test_workspaces_that_share_a_cache_keep_their_own_requests(results_of):
    mine = results_of("crf").folds_job
    theirs = replace(mine, order={**mine.order, "workspace": "another"})
    try:
        mine.request()
        assert not theirs.is_requested() and theirs.requested_alike() == []
        theirs.request()
        mine.withdraw()
        assert theirs.is_requested() and theirs.status().state == "running"
        theirs.withdraw()
        assert mine.status().state == "cancelled"
    finally:
        mine.cancel()
