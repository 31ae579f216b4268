import html

import pytest
from scipy.stats import binomtest

from tests.helpers import acting, make_corpus, opened, run_cli, tiny_reviews
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.origins import SAMPLE
from topiclens.project.quality.sampling import sample_of
from topiclens.project.quality.verdict import verdict
from topiclens.report import render_report


@pytest.mark.parametrize(
    ("answers", "wrong", "expected"),
    [
        (10, 1, "The error rate is known only roughly: between {low} and {high},"),
        (100, 7, "About 7.0% of the labels are wrong: between {low} and {high},"),
        (100, 0, "At most {high} of the labels are wrong,"),
    ],
)
def test_the_verdict_gives_the_blind_samples_interval(workspace, answers, wrong, expected):
    project = opened(workspace, workspace.import_corpus(tiny_reviews(20), "reviews"))
    drawn, labels = sample_of(project)[:answers].tolist(), project.corpus.labels.tolist()
    decide(project, [Edit(at, "label", (labels[at] + (n < wrong)) % 3) for n, at in enumerate(drawn)], SAMPLE)
    low, high = binomtest(wrong, answers).proportion_ci()
    said = verdict(acting(project), None).sentence
    assert said.startswith(expected.format(low=f"{low:.1%}", high=f"{high:.1%}"))
    assert said in html.unescape(render_report(acting(project)).decode())


def test_the_command_runs_the_audit_and_the_report_shows_twins(workspace, tmp_path):
    documents = [[(one["text"], one["label"]) for one in own["sentences"]] for own in tiny_reviews(12).documents()]
    workspace.import_corpus(make_corpus(*documents, [("The screen is bright and sharp.", "Sound")]), "reviews")
    assert run_cli("report", "reviews", "--out", tmp_path / "out.html", "--workspace", workspace.folder).code == 0
    report = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<b>1</b>likely error (" in report and "in 12 near-duplicates" in report
