import shutil
import tempfile
from pathlib import Path

import pytest

from tests.store.released_workspace import RELEASED, RELEASED_7, connected
from topiclens.store import migrations


@pytest.fixture
def folder():
    """The workspace of format 1, not yet opened."""
    yield from _restored(RELEASED)


@pytest.fixture
def folder_7():
    yield from _restored(RELEASED_7)


def _restored(release):
    with tempfile.TemporaryDirectory() as parent:  # pytest's own folders are closed to other users
        Path(parent).chmod(0o777)
        (folder := Path(parent).resolve() / "workspace").mkdir()
        with connected(folder) as db:
            db.executescript((release / "workspace.sql").read_text("utf-8"))
        yield folder


@pytest.fixture
def add_step(folder, monkeypatch):
    """Adds a step after the real ones, as a newer TopicLens would."""

    def add(sql=None, python=None):
        number = migrations.latest_format() + 1
        steps = shutil.copytree(migrations.FOLDER, Path(tempfile.mkdtemp(dir=folder.parent)), dirs_exist_ok=True)
        for ending, text in ((".sql", sql), (".py", python and f"def apply(db):\n    {python}\n")):
            if text:
                (steps / f"{number:03}_test{ending}").write_text(text)
        monkeypatch.setattr(migrations, "FOLDER", steps)

    return add
