import csv
import hashlib
import html
import json

import pytest
from scipy.stats import binomtest

from tests.helpers import acting, opened, run_cli
from topiclens.analysis.quality.error_rate import Estimate
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.history import Filter, events
from topiclens.project.labels.topics import rename_topic
from topiclens.project.quality.sampling import error_rates, sample_of
from topiclens.store.log import SAMPLE

MARKUP = "<img src=x>"
DOCUMENTS = [
    {
        "id": "z",
        "site": {"a": 1},
        "sentences": [{"text": "=1+1", "label": "B", "n": 7}, {"text": "Two.", "label": "B"}],
    },
    {"id": "a", "sentences": [{"text": "Three é.", "label": MARKUP}, {"text": "Four.", "label": None}]},
]


@pytest.fixture
def corrected(workspace, tmp_path):
    """Runs a command on a corpus with one correction, and returns the file it wrote."""
    source = tmp_path / "in.jsonl"
    source.write_text("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in DOCUMENTS), encoding="utf-8")
    assert run_cli("import", source, "--name", MARKUP, "--workspace", workspace.folder).code == 0
    decide(opened(workspace, name="first"), [Edit(0, "label", 0, comment="-really"), Edit(1, "label")])

    def run(command, name, *flags):
        assert run_cli(command, MARKUP, "--out", tmp_path / name, "--workspace", workspace.folder, *flags).code == 0
        return (tmp_path / name).read_bytes()

    return run


def test_an_export_keeps_order_ids_and_unknown_keys_and_is_the_same_twice(corrected):
    content = corrected("export", "out.jsonl")
    assert content == corrected("export", "again.jsonl")
    first, second = map(json.loads, content.splitlines())
    assert first == {
        "id": "z",
        "site": {"a": 1},
        "sentences": [
            {"text": "=1+1", "label": MARKUP, "n": 7, "status": "changed", "original_label": "B", "comment": "-really"},
            {"text": "Two.", "label": "B", "status": "confirmed", "original_label": "B"},
        ],
    }
    assert second["sentences"][1] == {"text": "Four.", "label": None, "status": "unreviewed", "original_label": None}


def test_an_export_imported_again_exports_as_itself(corrected, workspace, tmp_path):
    content = corrected("export", "out.jsonl")
    run_cli("import", tmp_path / "out.jsonl", "--name", MARKUP, "--workspace", workspace.folder)
    assert corrected("export", "again.jsonl") == content


def test_the_changes_hold_only_what_changed_and_no_formula(corrected):
    [row] = csv.DictReader(corrected("export", "changes.csv", "--changes").decode("utf-8-sig").splitlines())
    assert [row[name] for name in ("document", "sentence", "original_label", "label")] == ["z", "1", "B", MARKUP]
    assert (row["text"], row["comment"], row["reviewer"]) == ("'=1+1", "'-really", "first")


def test_the_report_stands_alone_and_shows_names_as_text(corrected, tmp_path):
    report = corrected("report", "report.html").decode()
    assert MARKUP not in report and html.escape(MARKUP) in report
    assert "<script" not in report and "http" not in report.replace("http-equiv", "")
    assert hashlib.sha256((tmp_path / "in.jsonl").read_bytes()).hexdigest() in report
    assert "<b>2</b>reviewed (50.0%)" in report and "<b>1</b>changed (25.0%)" in report


def test_an_unknown_name_lists_the_known_ones(ledger, workspace, tmp_path):
    run = run_cli("export", "nope", "--out", tmp_path / "x.jsonl", "--workspace", workspace.folder)
    assert run.code == 1 and "'tiny'" in run.stderr and not (tmp_path / "x.jsonl").exists()


@pytest.mark.parametrize(("wrong", "answered"), [(0, 10), (5, 100), (7, 7)])
def test_the_interval_is_scipys_exact_one(wrong, answered):
    found = Estimate.of(wrong, answered)
    assert (found.low, found.high) == pytest.approx(binomtest(wrong, answered).proportion_ci())


def test_the_blind_sample_judges_the_imported_and_the_current_labels(project, ledger):
    assert error_rates(project) is None
    right, mended, missed, doubted = sample_of(project)[:4].tolist()
    label = ledger.source.labels.tolist()
    answers = [Edit(right, "label", label[right]), *(Edit(at, "label", (label[at] + 1) % 3) for at in (mended, missed))]
    decide(project, [*answers, Edit(doubted, "unsure")], SAMPLE)
    decide(project, [answers[1]])
    rates = error_rates(project)
    assert (rates.imported[:2], rates.current[:2], rates.unsure) == ((2, 3), (1, 3), 1)
    assert [event.decision.key for event in events(project, Filter())] == [ledger.keys.key(mended)]


def test_history_is_filtered_by_every_part(project, ledger):
    decide(project, [Edit(0, "label", 2)], "queue")
    decide(acting(project, "second"), [Edit(2, "comment", comment="Odd")])
    rename_topic(project, 1, "Keys")
    ledger.gold()

    def batches(**parts):
        return [event.batch.id for event in events(project, Filter(**parts))]

    assert batches() == [3, 2, 1]
    assert batches(reviewer="second") == batches(text="ODD") == batches(text="firm travel") == [2]
    assert batches(origin="queue") == batches(topic=2) == [1]
