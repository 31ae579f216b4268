import gzip
import json

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.helpers import opened, run_cli
from topiclens import read_corpus
from topiclens.report import render_report

ROWS = """review,text,label,Vendor
r1,The screen is dim.,Display,display
r1,The keys stick.,Keyboard,Display
r1,The bass is thin.,Sound,Audio
r2,Typing is a joy.,Keyboard,Display
r2,Colours are vivid.,Display,Display
r2,It is loud.,Sound,
"""
KAPPA = cohen_kappa_score(list("DKSKD"), list("DDADD"))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "both.csv").write_text(ROWS)
    return tmp_path / "both.csv"


def figures(*arguments):
    run = run_cli("compare", *arguments, "--json")
    assert run.code == 0, run.stderr
    return json.loads(run.stdout)


def test_a_column_another_file_and_the_report_give_the_same_figures(table, tmp_path, workspace):
    rows = [line.split(",") for line in ROWS.splitlines()[:0:-1]]
    other = tmp_path / "vendor.tsv"
    other.write_text("text\tlabel\n" + "".join(f"{one[1]}\t{one[3]}\n" for one in rows) + "Not there.\tAudio\n")
    found = figures(table, "--with", "vendor")
    assert found == figures(table, "--with", other) == figures(table, "--with", "Vendor", "--compare-column", "Vendor")
    assert (found["sentences"], found["disagreements"], found["kappa"]) == (5, 3, pytest.approx(KAPPA))
    assert [tuple(pair.values()) for pair in found["pairs"]] == [("Keyboard", "Display", 2), ("Sound", "Audio", 1)]
    run = run_cli("compare", table, "--with", other)
    assert "differ on 3 of the 5" in run.stdout and "'Not there.'" in run.stderr
    project = opened(workspace, workspace.import_corpus(read_corpus(table, compare_column="Vendor"), "both"))
    assert f"<td>5</td><td>3</td><td>40.0%</td><td>{KAPPA:.3f}</td>" in render_report(project).decode()


def test_an_unknown_source_is_refused_with_the_choices(table):
    run = run_cli("compare", table, "--with", "expert")
    assert run.code == 1 and "expert" in run.stderr and "Vendor" in run.stderr


def test_the_crowd_against_an_expert(shared):
    path = shared / "corpora" / "coda19.jsonl.gz"
    with gzip.open(path, "rt") as file:
        sentences = [
            one for line in file for one in json.loads(line)["sentences"] if "cs_expert" in one.get("votes", {})
        ]
    kappa = cohen_kappa_score([one["label"] for one in sentences], [one["votes"]["cs_expert"] for one in sentences])
    found = figures(path, "--with", "cs_expert")
    assert (found["sentences"], found["disagreements"], found["kappa"]) == (1171, 217, pytest.approx(kappa))
