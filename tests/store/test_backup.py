"""Backups, and imports that are cut off."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import topiclens
from tests.faults import full_disk
from tests.helpers import opened, run_cli, tiny_reviews
from tests.store.released_workspace import FACTS, connected
from topiclens.errors import TopicLensError
from topiclens.project.labels.editing import Edit, decide
from topiclens.store import tokens
from topiclens.store.workspace import Workspace

KILLED_IMPORT = """
import os, signal, sys, pathlib, topiclens
from topiclens.store import imports, workspace
add_version = imports.add_version
def add_and_die(db, *rest):
    db.execute("PRAGMA cache_size = 1")  # so that the rows are on the disk, as those of a large corpus would be
    add_version(db, *rest)
    os.kill(os.getpid(), signal.SIGKILL)
imports.add_version = add_and_die
workspace.Workspace(pathlib.Path(sys.argv[1])).import_corpus(topiclens.read_corpus("sample"), "new")
"""


@pytest.fixture
def live(tmp_path):
    workspace = Workspace(tmp_path / "live")
    workspace.import_corpus(tiny_reviews(), "tiny")
    return workspace


def rows_of(workspace):
    with workspace.database.reading() as db:
        return list(db.iterdump())


def test_a_backup_holds_what_is_still_in_the_journal_and_restores_as_a_folder(live, tmp_path):
    with live.database.reading() as other_reader:  # keeps the journal from being folded into the file
        other_reader.execute("SELECT * FROM workspace").fetchall()
        decide(opened(live, name="ana"), [Edit(0, "label", 2)])
        before = rows_of(live)
        assert run_cli("backup", "--out", tmp_path / "monday", "--workspace", live.folder).code == 0
        decide(opened(live, name="ana"), [Edit(1, "label", 2)])
    assert [path.name for path in (tmp_path / "monday").iterdir()] == ["workspace.sqlite"]
    assert "already exists" in run_cli("backup", "--out", tmp_path / "monday", "--workspace", live.folder).stderr

    live.folder.rename(tmp_path / "damaged")
    shutil.copytree(tmp_path / "monday", live.folder)
    restored = Workspace(live.folder)
    assert rows_of(restored) == before
    with restored.database.reading() as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_no_token_of_a_backup_works_until_the_list_is_confirmed(live, tmp_path):
    def token(*arguments):
        return run_cli("token", *arguments, "--workspace", tmp_path / "monday")

    kept, gone = (tokens.issue(live.database, name) for name in ("kept", "gone"))
    run_cli("backup", "--out", tmp_path / "monday", "--workspace", live.folder)
    restored = Workspace(tmp_path / "monday").database
    assert tokens.holder_of(live.database, kept)
    assert tokens.holder_of(restored, token("add", "new").stdout.strip())
    assert [tokens.holder_of(restored, one) for one in (kept, gone)] == [None, None]
    assert token("list").stdout.count("unconfirmed") == 2
    assert "topiclens token confirm --workspace" in token("list").stderr

    token("revoke", "gone")
    assert [line.split()[0] for line in token("confirm").stdout.splitlines()] == ["kept", "new"]
    assert [bool(tokens.holder_of(restored, one)) for one in (kept, gone)] == [True, False]


@pytest.mark.parametrize("maker", ["an earlier release", "an upgrade"])
def test_nor_does_one_of_an_older_format(folder, tmp_path, maker):
    token = FACTS["tokens"]["lead1"]
    with connected(folder) as db, closing(sqlite3.connect(tmp_path / "workspace.sqlite")) as copy:
        db.backup(copy)
    assert tokens.holder_of(Workspace(folder).database, token)
    backup = next(folder.glob("backups/*")) if maker == "an upgrade" else tmp_path
    with connected(backup) as db:  # as the release to which one goes back would look it up
        assert bool(tokens.holder_in(db, token)) == (maker != "an upgrade")
    restored = Workspace(backup).database
    assert tokens.holder_of(restored, token) is None
    tokens.confirm(restored)
    assert tokens.holder_of(restored, token).is_lead


def test_a_backup_that_cannot_be_good_is_not_left_behind(live, tmp_path):
    def error_of(folder):
        run = run_cli("backup", "--out", tmp_path / "backup", "--workspace", folder)
        assert run.code == 1
        assert list(tmp_path.iterdir()) == [live.folder]
        return run.stderr

    assert "There is no workspace" in error_of(tmp_path / "mistyped")
    with full_disk(40_000):
        assert f"The backup {tmp_path / 'backup'} cannot be read or written" in error_of(live.folder)
    live.database.path.write_bytes(live.database.path.read_bytes()[:-4096] + b"x" * 4096)
    assert "is damaged" in error_of(live.folder)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_an_import_that_is_killed_or_fills_the_disk_leaves_nothing(live, sample):
    before = rows_of(live)
    environment = {**os.environ, "PYTHONPATH": str(Path(topiclens.__file__).parents[1])}
    assert subprocess.call([sys.executable, "-c", KILLED_IMPORT, live.folder], env=environment) == -signal.SIGKILL
    assert (live.folder / "workspace.sqlite-wal").stat().st_size > 100_000
    assert rows_of(live) == before

    with full_disk(200_000), pytest.raises(TopicLensError, match="full"):
        live.import_corpus(sample, "new")
    assert rows_of(live) == before
