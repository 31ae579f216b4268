import pytest

from tests.helpers import run_cli, tiny_reviews
from topiclens import write_corpus


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_mistyped_workspace_is_reported_and_not_created(command, tmp_path):
    run = run_cli(command, "Reviews", "--out", tmp_path / "out.csv", "--workspace", tmp_path / "typo")
    assert run.code == 1 and "no workspace" in run.stderr
    assert not any(tmp_path.iterdir())


def test_changes_are_only_written_as_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(tiny_reviews(), "in.jsonl")
    run_cli("import", "in.jsonl", "--name", "R", "--workspace", "w")
    assert ".csv or .xlsx" in run_cli("export", "R", "--changes", "--out", "c.json", "--workspace", "w").stderr
    assert run_cli("export", "R", "--changes", "--out", "c.csv", "--workspace", "w").stderr == ""
