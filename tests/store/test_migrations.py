"""An upgrade loses nothing, whatever befalls it."""

import os
import shutil
import subprocess
import sys

import pytest

from pages.server.visit import Visit
from tests.faults import full_disk, read_only
from tests.helpers import run_cli
from tests.pages.server.messages import send
from tests.store.released_workspace import NOTES, assert_exports_as_released, connected, query
from topiclens.project import Reviewer
from topiclens.store import migrations, tokens
from topiclens.store.database import WorkspaceError
from topiclens.store.restored import MARK
from topiclens.store.workspace import Workspace


def contents(folder):
    """But for the mark on a backup's tokens."""
    with connected(folder) as db:
        return migrations.format_of(db), [line.replace(MARK, "") for line in db.iterdump()]


def backups(folder):
    return sorted(folder.glob("backups/*"))


def opening(folder, before=""):
    """A process that opens the workspace with the steps of this one."""
    code = (
        "import os, sys, time, pathlib; from topiclens.store import database, migrations\n"
        f"migrations.FOLDER = pathlib.Path(sys.argv[2])\n{before}\ndatabase.Database(pathlib.Path(sys.argv[1]))"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", code, folder, migrations.FOLDER]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def test_steps_run_once_and_in_order_after_a_backup(folder, add_step):
    before = contents(folder)
    add_step(NOTES, "db.execute('INSERT INTO test_notes SELECT name FROM corpora ORDER BY id')")
    add_step("UPDATE test_notes SET text = text || '!'")
    assert_exports_as_released(folder)
    assert query(folder, "SELECT * FROM test_notes") == [("a;b!",), ("Hotels!",), ("Trains!",)]
    assert contents(folder)[0] == migrations.latest_format()
    [backup] = backups(folder)
    assert backup.name.startswith("format-1-")
    assert contents(backup) == before
    assert_exports_as_released(shutil.copytree(backup, folder.parent / "restored"))

    add_step("INSERT INTO test_notes VALUES ('later')")
    Workspace(folder)
    assert query(folder, "SELECT * FROM test_notes") == [("a;b!",), ("Hotels!",), ("Trains!",), ("later",)]
    assert len(backups(folder)) == 2


@pytest.mark.parametrize("release", ["folder", "folder_7"])
def test_a_new_workspace_has_the_schema_of_an_upgraded_one(request, release, tmp_path):
    new, upgraded = (Workspace(one).folder for one in (tmp_path / "new", request.getfixturevalue(release)))
    for asked in ("SELECT name, sql FROM sqlite_schema ORDER BY name", "PRAGMA user_version", "PRAGMA journal_mode"):
        assert query(new, asked) == query(upgraded, asked)
    assert backups(new) == []


def test_two_steps_cannot_share_a_number(add_step):
    add_step(NOTES)
    [step] = migrations.FOLDER.glob("*_test.sql")
    shutil.copy(step, step.with_stem(f"{step.stem}_too"))
    with pytest.raises(RuntimeError, match="each once"):
        migrations.latest_format()


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"sql": "DELETE FROM tokens; SELECT * FROM missing;"}, "no such table: missing"),
        ({"sql": "DELETE FROM tokens; SELECT 'unfinished;"}, "unrecognized token"),
        ({"sql": "DELETE FROM tokens; COMMIT;"}, "not authorized"),
        ({"sql": "DELETE FROM shares"}, "a row of assignments has lost its row of shares"),
        ({"python": "db.executescript('DELETE FROM tokens')"}, "not authorized"),
        ({"python": "1 / 0"}, "division by zero"),
    ],
)
def test_a_failing_step_leaves_the_workspace_as_it_was(folder, add_step, step, cause):
    before = (folder / "workspace.sqlite").read_bytes()
    add_step(NOTES)
    add_step(**step)
    run = run_cli("token", "list", "--workspace", folder)
    assert run.code == 1
    assert f"_test failed: {cause}" in " ".join(run.stderr.split())
    assert contents(folder)[0] == 1
    assert (folder / "workspace.sqlite").read_bytes() == before
    assert backups(folder) == []


def test_a_damaged_workspace_is_not_upgraded(folder, add_step):
    add_step(NOTES)
    [[page]] = query(folder, "SELECT rootpage FROM sqlite_schema WHERE name = 'assignments_by_share'")
    with (folder / "workspace.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"x" * 4096)
    with pytest.raises(WorkspaceError, match="damaged"):
        Workspace(folder).rename(1, "Inns")
    assert query(folder, "PRAGMA user_version") == [(1,)]
    assert backups(folder) == []


def test_processes_that_open_at_once_upgrade_once(folder, add_step):
    add_step(NOTES, "import time; time.sleep(0.5)")
    processes = [opening(folder, "print(flush=True); input()") for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert query(folder, "SELECT * FROM test_notes") == [("a;b",)]
    assert [contents(backup)[0] for backup in backups(folder)] == [1]


HALF_A_BACKUP = """
import functools, sqlite3
class Slow(sqlite3.Connection):
    def backup(self, target):
        super().backup(target, pages=5, progress=lambda *_: (print('now', flush=True), input()))
sqlite3.connect = functools.partial(sqlite3.connect, factory=Slow)
"""
# More than SQLite's cache holds, so that unfinished work reaches the disk.
LARGE_STEP = "CREATE TABLE test_large AS SELECT zeroblob(5000000) AS bytes;"


@pytest.mark.parametrize("moment", ["backup", "step"])
def test_a_killed_upgrade_changes_nothing_and_the_next_succeeds(folder, add_step, moment):
    before = contents(folder)
    add_step(NOTES + "\n" + LARGE_STEP, "import sys; hasattr(sys, 'pause') and sys.pause()")
    pause = HALF_A_BACKUP if moment == "backup" else "sys.pause = lambda: (print('now', flush=True), input())"
    with opening(folder, pause) as process:
        assert process.stdout.readline() == "now\n"
        process.kill()
    assert len(list(folder.glob("backups/format-1-*"))) == (moment == "step")
    assert contents(folder) == before

    assert_exports_as_released(folder)
    assert query(folder, "SELECT * FROM test_notes") == [("a;b",)]
    assert [contents(backup) for backup in backups(folder)] == [before] * (2 if moment == "step" else 1)


@pytest.mark.parametrize("step", [NOTES, "ALTER TABLE imports ADD COLUMN test_note INTEGER"])
def test_a_running_server_keeps_edits_waiting_once_a_newer_one_has_upgraded(folder, add_step, monkeypatch, step):
    visit, steps = Visit(Workspace(folder), Reviewer("reviewer1")), migrations.FOLDER
    add_step(step)
    Workspace(folder)
    monkeypatch.setattr(migrations, "FOLDER", steps)
    before = contents(folder)
    answer = send(visit, {"kind": "undo", "corpus": 1, "origin": "reader", "receipt": "late"})
    assert answer["results"] == []
    assert "A newer TopicLens has upgraded" in answer["fault"]
    assert contents(folder) == before


def test_an_upgrade_waits_until_an_older_server_is_stopped(folder, folder_7):
    before, environment = contents(folder), {**os.environ, "TOPICLENS_WORKSPACE": str(folder)}
    command = [sys.executable, "-c", "print(flush=True); input()", "streamlit"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:
        server.stdout.readline()
        run = run_cli("token", "list", "--workspace", folder)
        Workspace(folder_7)
        server.kill()
    assert run.code == 1 and f"(process {server.pid}) is serving" in " ".join(run.stderr.split())
    assert (contents(folder), backups(folder)) == (before, [])
    assert_exports_as_released(folder)


def test_an_older_backup_restored_under_a_running_server_is_not_written_to(folder, add_step):
    add_step(NOTES)
    workspace = Workspace(folder)
    shutil.copy(backups(folder)[0] / "workspace.sqlite", folder)
    with pytest.raises(WorkspaceError, match="older format"):
        workspace.rename(1, "Inns")


FAULTS = {
    "no room to read": (lambda _: full_disk(20_000), "not full"),
    "no room for the backup": (lambda _: full_disk(40_000), "not full"),
    "no room for the step": (lambda _: full_disk(1_000_000), "not full"),
    "read-only folder": (lambda folder: read_only(folder, folder / "workspace.sqlite"), "read-only"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_an_upgrade_that_cannot_be_written_still_lets_users_read_and_export(folder, add_step, name):
    fault, cause = FAULTS[name]
    assert_exports_as_released(shutil.copytree(folder, folder.parent / "other" / "copy"))  # imports what it needs
    before = contents(folder)
    add_step(NOTES + "\n" + LARGE_STEP)
    migrations.FOLDER.chmod(0o755)
    with fault(folder):
        assert_exports_as_released(folder)
        writer, reader = Workspace(folder), Workspace(folder)
        with reader.database.reading() as db:
            assert db.execute("SELECT * FROM test_notes").fetchall() == [("a;b",)]
        assert tokens.unconfirmed(reader.database) == []
        with pytest.raises(WorkspaceError, match=cause):
            writer.rename(1, "Inns")
    assert contents(folder) == before
    assert backups(folder) == []

    writer.rename(1, "Inns")
    assert [one.corpora()[0].name for one in (writer, reader)] == ["Inns", "Inns"]
    assert [contents(backup) for backup in backups(folder)] == [before]


@pytest.mark.parametrize("name", FAULTS)
def test_a_copy_for_reading_has_what_a_killed_server_left_in_the_journal(folder, add_step, name):
    rename = "db = database.sqlite3.connect(sys.argv[1] + '/workspace.sqlite', isolation_level=None)\n"
    with opening(folder, rename + "db.execute(\"UPDATE corpora SET name = 'Inns' WHERE id = 1\"); os._exit(0)"):
        pass
    assert (folder / "workspace.sqlite-wal").stat().st_size
    add_step(LARGE_STEP)
    migrations.FOLDER.chmod(0o755)
    with FAULTS[name][0](folder):
        assert Workspace(folder).corpora()[0].name == "Inns"
