"""The manual's examples run, its links lead somewhere, and it names every command."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from tests.helpers import run_cli, tiny_reviews
from topiclens import write_corpus
from topiclens.cli import cli

ROOT = Path(__file__).parents[1]
PAGES = {path.relative_to(ROOT).as_posix(): path for path in [ROOT / "README.md", *sorted(ROOT.glob("d*/*.md"))]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.startswith("topiclens ")]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    write_corpus(tiny_reviews(), "reviews.jsonl")
    for folder in ("srv", "backups"):
        (tmp_path / folder).mkdir()
    for line in commands(page):
        _, name, *arguments = shlex.split(re.sub(r" /(?=srv|backups)", " ", line), comments=True)
        # These two would serve or download, so only their options are checked.
        run = run_cli(name, *arguments, *(["--help"] if name in ("app", "fetch") else []))
        assert run.code == 0, f"{line}\n{run.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "python"):
        exec(block, {})


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8")):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_every_command_is_documented():
    documented = set(re.findall(r"`topiclens (\w+)", PAGES["docs/commands.md"].read_text(encoding="utf-8")))
    assert set(get_command(cli).commands) <= documented
