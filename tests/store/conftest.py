import pytest

from tests.helpers import tiny_reviews
from topiclens.store.editing import Editor
from topiclens.store.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def ledger(workspace):
    """Six reviews of six sentences, labelled 0, 0, 1, 1, 2, 2: Display, Keyboard and Sound."""
    return workspace.ledger(workspace.import_corpus(tiny_reviews(), "tiny"))


@pytest.fixture
def editor(ledger):
    return Editor(ledger, "first")
