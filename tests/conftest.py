"""Fixtures for every test."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import topiclens
from tests.helpers import main_topics, opened, tiny_reviews
from topiclens.store.workspace import Workspace

ROOT = Path(__file__).parents[1]

os.environ["TOPICLENS_ENCODER"] = "none"  # also for the processes that tests start: it is slower, and downloads

# The same examples on every run. No deadline, because the first call of a kernel compiles it.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

LONGEST_FIRST = (
    *(f"tests/browser/test_{name}.py" for name in ("keys", "demo", "accessibility", "label", "access", "install")),
    "tests/browser/",
    "",
)


def pytest_collection_modifyitems(items):
    """A process that is done takes tests from the end of the other's list, so the run ends on short ones."""
    items.sort(key=lambda item: [item.nodeid.startswith(start) for start in LONGEST_FIRST].index(True))


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """A temporary folder that all processes of this run share."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture
def auto_encoder(monkeypatch):
    """As users have it, for the tests that are about the encoder."""
    monkeypatch.delenv("TOPICLENS_ENCODER")


@pytest.fixture(scope="session", autouse=True)
def vector_cache(run_folder):
    """Tests, and the processes that they start, share one cache of vectors, which is not the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOPICLENS_VECTORS", str(run_folder / "vectors"))
        yield


@pytest.fixture(scope="session", autouse=True)
def priority():
    """Some tests run a worker's work in this process, which could never raise its priority again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "nice", lambda _: 0, raising=False)
        yield


@pytest.fixture(scope="session")
def full_sample():
    """The sample corpus as users have it. All tests share it, so none may change it."""
    return topiclens.read_corpus("sample")


@pytest.fixture(scope="session")
def sample(full_sample):
    """The sample with one topic a sentence, and no sentiment or metadata."""
    return main_topics(full_sample)


@pytest.fixture(scope="session")
def answer_key():
    return json.loads((ROOT / "data" / "answer-key.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and input files beside the repository."""
    folder = ROOT.parent / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip("needs the real corpora and input files in ../shared, which cannot be shipped")
    return folder


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def project(workspace):
    """Six reviews of six sentences, labelled 0, 0, 1, 1, 2, 2: Display, Keyboard and Sound."""
    return opened(workspace, workspace.import_corpus(tiny_reviews(), "tiny"))


@pytest.fixture
def ledger(project):
    return project.ledger
