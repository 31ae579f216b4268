"""The manual's examples run, its links lead somewhere, and it names every command."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from tests.helpers import run_cli, tiny_reviews
from topiclens import read_corpus, write_corpus
from topiclens.cli import cli

ROOT = Path(__file__).parents[1]
PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("d*/*.md"))]
PAGES = {path.relative_to(ROOT).as_posix(): path for path in PATHS}
TUTORIAL = "docs/tutorial.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.startswith("topiclens ")]


def run_commands(page, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    for line in commands(page):
        _, name, *arguments = shlex.split(re.sub(r" /(?=srv|backups)", " ", line), comments=True)
        # These two would serve or download, so only their options are checked.
        run = run_cli(name, *arguments, *(["--help"] if name in ("app", "fetch") else []))
        assert run.code == 0, f"{line}\n{run.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) and page != TUTORIAL])
def test_the_commands_run(page, tmp_path, monkeypatch):
    write_corpus(tiny_reviews(), tmp_path / "reviews.jsonl")
    for folder in ("srv", "backups"):
        (tmp_path / folder).mkdir()
    run_commands(page, tmp_path, monkeypatch)


def test_the_tutorial_leads_from_an_empty_folder_to_a_table_a_report_and_insights(tmp_path, monkeypatch):
    run_commands(TUTORIAL, tmp_path, monkeypatch)

    columns = ["text", "label"]
    assert read_corpus("corrected.xlsx").to_frame()[columns].equals(read_corpus("sample").to_frame()[columns])
    assert len(Path("changes.csv").read_text(encoding="utf-8").splitlines()) == 1  # nothing was corrected
    report = Path("report.html").read_text(encoding="utf-8")
    assert "Delivery" in report
    assert "Summary/Verdict" in report
    assert "complaints" in Path("insights.html").read_text(encoding="utf-8")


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


def test_every_page_of_the_manual_is_in_the_readme():
    linked = set(re.findall(r"\]\((docs/\w+\.md)", PAGES["README.md"].read_text(encoding="utf-8")))
    assert linked == {page for page in PAGES if page.startswith("docs/")}
