"""The demo's scratch copies."""

import os
import tempfile
from unittest.mock import patch

import pytest

from pages.server import demo
from tests.helpers import opened
from topiclens.encoder.vector_cache import cache_home
from topiclens.errors import TopicLensError
from topiclens.jobs import cache
from topiclens.jobs.results import Results
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.predictions.in_use import retrain
from topiclens.project.reviewed import reviewed
from topiclens.project.scratch import DemoFullError, Limits, ScratchCopies
from topiclens.store.trainings import trainings


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def copies(tmp_path, monkeypatch, clock):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    copies = ScratchCopies(Limits(visitors=2, bytes=1_000_000, lifetime=100, idle=10), clock)
    yield copies
    copies.close()
    assert list(tmp_path.iterdir()) == []


def results_folder(workspace):
    ledger = workspace.ledger(1)
    folder = Results(workspace, ledger, trainings(ledger)[0], "maxent").job.folder
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def test_edits_are_private_and_results_are_shared_until_the_last_user_is_gone(copies, clock):
    first, second = (copies.find(copies.admit()) for _ in range(2))
    shared = results_folder(copies.template)
    assert results_folder(first) == shared
    assert first.database.uid != second.database.uid

    decide(opened(first, name="Visitor"), [Edit(0, "label", 5)])
    retrain(opened(first))
    assert reviewed(opened(first).gold).any()
    assert not reviewed(opened(second).gold).any()
    own = results_folder(first)
    second.delete(1)
    cache.prune(second)
    copies.sweep()
    assert own.exists()

    clock.now = 101
    copies.sweep()
    assert [path.exists() for path in (shared, own, first.folder)] == [True, False, False]


def test_a_place_goes_to_a_newcomer_only_if_it_is_unclaimed_idle_or_expired(copies, clock):
    active, crawler = copies.admit(), copies.admit()
    copies.find(active)
    idle = copies.admit()
    assert copies.find(crawler) is None
    folder = copies.find(idle).folder
    with pytest.raises(DemoFullError):
        copies.admit()

    clock.now = 11
    assert copies.find(active)
    copies.admit()
    assert copies.find(idle) is None
    assert not folder.exists()
    clock.now = 101
    assert copies.find(active) is None


def test_a_copy_cannot_grow_past_its_limit(copies):
    workspace = copies.find(copies.admit())
    with pytest.raises(TopicLensError, match="scratch copy is full"):
        decide(opened(workspace, name="Visitor"), [Edit(at, "comment", comment="x" * 5000) for at in range(200)])
    assert workspace.database.path.stat().st_size <= 1_000_000


def test_a_new_demo_clears_away_a_killed_one_but_not_a_running_one(copies, tmp_path):
    (tmp_path / "topiclens-demo-killed" / "template").mkdir(parents=True)
    ScratchCopies(Limits()).close()
    assert list(tmp_path.iterdir()) == [copies.folder]


def test_the_demo_keeps_its_vectors_in_the_folder_that_goes_with_it(copies, monkeypatch):
    monkeypatch.setattr(demo, "copies", lambda: copies)
    with patch.dict(os.environ, TOPICLENS_ENCODER="default"), patch.object(demo, "_encode", side_effect=EOFError):
        with pytest.raises(EOFError):  # stops it where it would begin to encode
            demo.prepare()
        assert cache_home().is_relative_to(copies.folder)
