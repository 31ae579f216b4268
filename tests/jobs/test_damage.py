"""The cache mends itself: after damage, after a killed worker, and after a full disk."""

import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

import topiclens
from pages.server.visit import Visit
from pages.server.waits import Wait, report_progress
from tests.faults import full_disk
from tests.helpers import finish, make_corpus, opened, tiny_reviews
from topiclens.analysis.evaluation.cross_validation import out_of_fold_annotations
from topiclens.analysis.evaluation.folds import assign_folds
from topiclens.analysis.sentence_predictions import decode_document
from topiclens.jobs import cache, job
from topiclens.jobs.document_predictions import document_predictions, held_out_context
from topiclens.jobs.results import Results
from topiclens.models.loading import load_model
from topiclens.models.settings import ALPHAS, DECODERS
from topiclens.project import corpora
from topiclens.project.labels.topics import add_topic
from topiclens.project.team.roles import OWNER
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace


def results_in(folder, cache=None):
    workspace = Workspace(folder, cache)
    ledger = workspace.ledger(workspace.import_corpus(tiny_reviews(), "tiny"))
    return Results(workspace, ledger, trainings(ledger)[0], "me-hmm")


def everything(results):
    """What pages can ask for, as lists. None for what is not there."""
    models = [*(results.model_without(fold) for fold in range(5)), results.whole_model()]
    sweeps = [results.predictions(), *map(results.sweep, DECODERS)]
    words = cache.tokenised(tiny_reviews(), results.job.folder.parents[1]).tokens
    return [
        words.ids.tolist(),
        document_predictions(results, tiny_reviews(), 0, "posterior"),
        *(model and model.word_weights().tolist() for model in models),
        *(sweep and sweep.change_percent.tolist() for sweep in sweeps),
    ]


def as_a_page_waits(results):
    for _ in range(3):
        if None not in (found := everything(results)):
            break
        assert finish(results.job).state == "done"
    return found


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(topiclens.__file__).parents[1]))  # for the workers
        assert finish(results_in(folder).job).state == "done"
        yield folder


def test_a_stored_reading_equals_a_fresh_one_and_needs_no_model(trained, tmp_path):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    results, corpus = results_in(tmp_path), tiny_reviews()
    model = results.model_without(results.folds().of_part[3])
    fresh = {one: decode_document(model, corpus.texts_of(3), ALPHAS, one) for one in DECODERS}
    assert {one: document_predictions(results, corpus, 3, one) for one in DECODERS} == fresh
    for path in results.job.folder.glob("fold-*.npz"):
        path.unlink()
    assert {one: document_predictions(results, corpus, 3, one) for one in DECODERS} == fresh
    assert document_predictions(results, corpus, 4, "posterior") is None


def test_one_document_is_read_as_it_is_scored_by_models_that_never_saw_its_stretches(trained, tmp_path, sample):
    rows = [(sample.texts[at], sample.topics[sample.labels[at]]) for at in range(90)]
    workspace, corpus = Workspace(tmp_path), make_corpus(rows)
    ledger = workspace.ledger(workspace.import_corpus(corpus, "table"))
    results = Results(workspace, ledger, trainings(ledger)[0], "me-hmm")
    assert finish(results.folds_job).state == "done"
    expected = out_of_fold_annotations(topiclens.MeHmm(), corpus, assign_folds(corpus), ["posterior"])[0].main
    read = [one.outcomes[one.outcome_at[0]][0] for one in document_predictions(results, corpus, 0, "posterior")]
    assert read == results.predictions().topics.tolist() == expected.tolist()
    model, texts, at = held_out_context(results, corpus, 40)
    assert (texts, at) == (corpus.texts[39:42], 1)
    others = corpus.tokens.select(np.flatnonzero(results.folds().of_sentence != results.folds().of_sentence[40]))
    assert model.vocabulary_.keys() == {others.vocabulary[word] for word in others.ids}


def test_a_topic_added_while_a_page_runs_does_not_reach_that_pages_model(trained, tmp_path):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    of_the_page = results_in(tmp_path).under(opened(Workspace(tmp_path)).gold)
    add_topic(opened(Workspace(tmp_path), name="reviewer"), "Fourth")
    assert of_the_page.whole_model().transitions(1).shape == (3, 3)
    assert results_in(tmp_path).whole_model().transitions(1).shape == (4, 4)


def test_every_file_of_the_cache_is_made_again(trained, tmp_path):
    expected = everything(results_in(trained))
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    files = sorted(path for path in (tmp_path / "cache").rglob("*") if path.is_file())
    assert {"tokens.npz", "folds.npz", "fold-0.npz", "viterbi.npz", "status.json"} <= {path.name for path in files}
    for number, path in enumerate(files):
        whole = path.read_bytes()
        path.write_bytes([b"", whole[: len(whole) // 2], b"\xff" * 100, whole[::-1]][number % 4])
    assert as_a_page_waits(results_in(tmp_path)) == expected


def test_no_single_wrong_byte_goes_unnoticed(trained, tmp_path):
    source = results_in(trained).job.folder / "whole.npz"
    whole, expected, path = source.read_bytes(), vars(load_model(source)), tmp_path / "model.npz"
    for at in [*range(0, len(whole) - 500, 11), *range(len(whole) - 500, len(whole))]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :])
        os.utime(path, ns=(at, at))
        if (model := cache.load(load_model, path)) is None:
            assert not path.exists()
        else:  # such as a byte of a date
            np.testing.assert_equal(vars(model), expected)


def test_a_killed_worker_says_so_and_is_resumed_to_the_same_results(trained, tmp_path):
    results = results_in(tmp_path)
    results.job.ensure()
    deadline = time.monotonic() + 120
    while not (results.job.folder / "folds.npz").exists() and time.monotonic() < deadline:
        time.sleep(0.001)
    job._workers[results.job.folder].kill()
    (results.job.folder / ".half.partial").write_bytes(b"PK")
    assert "stopped unexpectedly" in finish(results.job).message

    results.job.restart()
    assert finish(results.job).state == "done"
    assert everything(results) == everything(results_in(trained))
    assert not list(tmp_path.rglob("*.partial"))


def test_on_a_full_disk_a_worker_fails_once_and_says_why(trained, tmp_path):
    results = results_in(tmp_path)
    with full_disk(0):
        status = finish(results.job)
    assert status.state == "failed"
    assert "disk is not full" in status.message


def test_a_worker_whose_workspace_is_gone_leaves_the_work_to_the_next(trained, tmp_path):
    gone, other = (results_in(tmp_path / name, tmp_path / "cache") for name in ("gone", "other"))
    shutil.rmtree(tmp_path / "gone")
    gone.job.ensure()
    job._workers[gone.job.folder].wait()
    assert other.job.status().state == "idle"
    assert not (tmp_path / "gone").exists()


def test_deleting_a_corpus_as_its_training_starts_leaves_no_failure_for_the_next_import(tmp_path):
    results, workspace = results_in(tmp_path), Workspace(tmp_path)
    wait = Wait(results.job, results.folds)
    results.job.ensure()
    corpora.delete(opened(workspace))
    job._workers[results.job.folder].wait()
    assert report_progress(Visit(workspace, OWNER), {"token": wait.token}) == {"isOver": True}
    assert results.job.status().state == "idle"
    assert finish(results_in(tmp_path).job).state == "done"
