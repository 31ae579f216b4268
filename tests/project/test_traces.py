"""After a delete, no byte of any file tells of the corpus."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers import make_corpus, opened, tiny_reviews
from topiclens.encoder import Encoder, open_encoder
from topiclens.errors import TopicLensError
from topiclens.jobs import cache
from topiclens.models.plus.base_models import encoded_texts
from topiclens.project import corpora
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.topics import rename_topic
from topiclens.store.upgrade import _back_up
from topiclens.store.workspace import Workspace

SHARED = "The screen is bright and sharp."
VERSIONS = [
    make_corpus([("The zanzibar hinge is far too stiff, but the zanzibar lid feels very good.", "Zanzibar")]),
    make_corpus([(SHARED, "Zanzibar"), *((f"The zanzibar fan {at} is loud.", "Zanzibar") for at in range(9))]),
]
WORKER = """
import pathlib, sys, threading, time, filelock
from topiclens.jobs.worker import _end_if_cancelled
folder = pathlib.Path(sys.argv[1])
threading.Thread(target=_end_if_cancelled, args=[folder], daemon=True).start()
with filelock.FileLock(folder / "lock"):
    print(flush=True)
    for _ in range(3000):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words").write_text("zanzibar")
        time.sleep(0.01)
"""


@pytest.fixture
def secret(project, tmp_path, monkeypatch):
    """A second corpus, of two versions."""
    monkeypatch.setenv("TOPICLENS_VECTORS", str(tmp_path / "vectors"))
    for version in VERSIONS:
        corpus_id = project.workspace.import_corpus(version, "Zanzibar")
    secret = opened(project.workspace, corpus_id)
    decide(secret, [Edit(0, "comment", comment="zanzibar " * 200)])
    return secret


def holding(folder, *needles):
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return {path.name for path, content in files.items() for one in needles if one in content or one in content.lower()}


def test_no_text_and_no_vector_is_left_and_other_corpora_lose_nothing(secret, workspace, tmp_path):
    rename_topic(secret, 0, "Zanzibar parts", insists=True)
    encoder, others = open_encoder("default"), encoded_texts(tiny_reviews())
    own = sorted({"Zanzibar parts", *encoded_texts(VERSIONS[0]), *encoded_texts(VERSIONS[1])} - {SHARED})
    vectors = encoder.vectors(own + others)
    needles = [b"zanzibar", *(vector.tobytes() for vector in vectors[: len(own)])]
    cache.tokenised(VERSIONS[1].select([0]), cache.corpus_folder(workspace, secret.version.content_hash))
    backup = _back_up(workspace.database.path, 8)
    with closing(sqlite3.connect(workspace.database.path)) as other:  # keeps the journal in place
        other.executescript(
            "PRAGMA secure_delete = OFF; CREATE TABLE copied AS SELECT * FROM documents; DROP TABLE copied"
        )
        assert len(holding(tmp_path, *needles)) == 4  # the file, its journal, the words and a block of vectors
        corpora.delete(secret)
        assert holding(tmp_path, *needles) == set()
    assert encoder.missing(others) == 0
    assert (encoder.vectors(others) == vectors[len(own) :]).all()
    assert Workspace(backup).ledger(1).gold().corpus.texts == tiny_reviews().texts


def test_a_worker_of_another_process_cannot_write_it_again(secret, workspace, tmp_path):
    folder = cache.corpus_folder(workspace, secret.version.content_hash) / "training" / "model"
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", WORKER, folder], stdout=subprocess.PIPE, env=environment) as worker:
        assert worker.stdout.readline()
        corpora.delete(secret)
    assert holding(tmp_path, b"zanzibar") == set()


def test_a_backup_that_cannot_be_erased_is_named(secret, workspace):
    backup = _back_up(workspace.database.path, 8) / "workspace.sqlite"
    backup.write_bytes(b"x" * 200 + backup.read_bytes()[200:])
    with pytest.raises(TopicLensError, match=r"could not be erased from .*format-8"):
        corpora.delete(secret)
    assert [stored.name for stored in workspace.corpora()] == ["tiny"]


def test_the_server_stores_no_vector_of_text_that_is_in_no_corpus(secret, monkeypatch):
    encoder, texts = open_encoder("default"), ["Pasted.", SHARED, "Pasted too.", "Pasted."]
    encoder.encode([SHARED])
    with monkeypatch.context() as patch:
        patch.setattr(Encoder, "stores", False)
        found = encoder.vectors(texts)
    assert encoder.missing(texts) == 2
    assert (found == encoder.vectors(texts)).all()
