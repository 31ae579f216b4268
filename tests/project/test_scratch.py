"""The demo's scratch copies."""

import os
import tempfile
from unittest.mock import patch

import pytest

from pages.server import demo
from tests.helpers import acting, opened, run_cli
from topiclens.encoder.vector_cache import cache_home
from topiclens.errors import TopicLensError
from topiclens.jobs import cache
from topiclens.jobs.results import Results
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.topics import add_topic, merge_topics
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
    assert workspace.database.path.stat().st_size <= copies.template.database.path.stat().st_size + 1_000_000


def test_a_corpus_larger_than_the_limit_can_be_edited_and_has_fewer_places(copies):
    size = copies.template.database.path.stat().st_size
    large = ScratchCopies(Limits(bytes=size // 10, all_bytes=4 * size))
    visitors = [large.find(large.admit()) for _ in range(3)]
    decide(opened(visitors[0], name="Visitor"), [Edit(0, "label", 5)])
    with pytest.raises(DemoFullError, match="All 3 places"):
        large.admit()
    large.close()


def test_visitors_share_the_text_in_memory_and_none_of_their_changes(copies):
    first, second = (opened(copies.find(copies.admit()), name="Visitor") for _ in range(2))
    before = list(second.corpus.documents()), second.corpus.topics
    assert first.ledger.source is second.ledger.source
    decide(first, [Edit(0, "label", 5), Edit(1, "comment", comment="Mine"), Edit(2, "aside")])
    merge_topics(acting(first), 1, 2)
    add_topic(acting(first), "Mine")
    for other in (acting(second), opened(copies.template)):
        assert (list(other.corpus.documents()), other.corpus.topics) == before


def test_the_command_hands_a_corpus_to_the_demo_as_its_flags_read_it(copies, tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    (folder / "mine.csv").write_text("text,first,second\nIt is dim.,Display,Dark\nIt hums.,Noise,Loud\n")
    with patch.dict(os.environ, TOPICLENS_WORKSPACE=str(folder / "real")), patch("topiclens.cli.launch._serve"):
        run = run_cli("app", folder / "mine.csv", "--demo", "--label-column", "second")
        assert "Everyone who can reach this demo can read" in run.stderr
        ScratchCopies(Limits()).close()  # another demo that starts meanwhile leaves it alone
        own = demo.copies.__wrapped__()
        with pytest.raises(TopicLensError, match="corpus is gone"):  # nor can another take it over
            demo.copies.__wrapped__()
    project = opened(own.find(own.admit()))
    assert (project.stored.name, project.stored.is_sample) == ("mine", False)
    assert project.corpus.topics == ("Dark", "Loud")
    assert not (folder / "real").exists()
    own.close()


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
