"""A sentence that is set aside stays in its document and in exports, and leaves everything that is computed."""

import json

import numpy as np
import pytest

from tests.helpers import acting, opened, tiny_reviews
from topiclens import Corpus, read_corpus, write_corpus
from topiclens.formats.carrying import losses
from topiclens.formats.writing import render
from topiclens.project.export import corrected_corpus
from topiclens.project.labels import bulk
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.origins import SAMPLE
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.project.quality.sampling import error_rates, sample_of
from topiclens.project.queues.contents import sample_queue
from topiclens.project.queues.filters import Filter, matching
from topiclens.project.queues.places import resume


def marks(corpus):
    sentences = [one for document in corpus.documents() for one in document["sentences"]]
    return {at: one["label"] for at, one in enumerate(sentences) if one.get("status") == "set aside"}


@pytest.fixture
def exported(project):
    """The second sentence was corrected to Sound before it was set aside."""
    decide(project, [Edit(1, "label", 2)])
    decide(project, [Edit(1, "aside"), Edit(8, "aside")])
    return corrected_corpus(acting(project))


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "doccano", "label-studio"])
def test_an_export_comes_back_with_the_mark_and_the_label(exported, format, tmp_path, workspace):
    write_corpus(exported, path := tmp_path / f"out.{format if format in ('csv', 'xlsx') else 'json'}", format)
    back = read_corpus(path)
    assert back.texts == exported.texts and np.flatnonzero(back.labels < 0).tolist() == [1, 8]
    again = corrected_corpus(opened(workspace, workspace.import_corpus(back, "again")))
    assert marks(back) == marks(again) == {1: "Sound", 8: "Keyboard"}


@pytest.mark.parametrize("format", ["conll", "laptop"])
def test_a_format_with_no_place_for_the_mark_says_so_and_drops_the_label(exported, format, tmp_path):
    write_corpus(exported, path := tmp_path / ("out.zip" if format == "laptop" else "out.conll"), format)
    assert np.flatnonzero(read_corpus(path).labels < 0).tolist() == [1, 8]
    assert any("set aside (2 sentences)" in loss for loss in losses(exported, format))


def test_a_span_given_in_doccano_brings_it_back(exported, tmp_path):
    tasks = [json.loads(line) for line in render(exported, "doccano").splitlines()]
    start = len(exported.texts[0]) + 1
    tasks[0]["label"].append([start, start + len(exported.texts[1]), "Display"])
    (path := tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    back = read_corpus(path)
    assert marks(back) == {8: "Keyboard"} and back.topics[back.labels[1]] == "Display"


def test_a_bulk_edit_protects_what_is_reviewed_and_is_found_by_its_status(project):
    def found():
        now = acting(project)
        chosen = Filter(status="set aside", batch=now.gold.batch)
        return np.flatnonzero(matching(now, PredictionsInUse(now, latest_trainings(now)[0]), chosen)).tolist()

    decide(project, [Edit(0, "label")])
    bulk.relabel(project, bulk.plan_set_aside(acting(project), np.array([0, 6, 12, 18]), left_out=[12]))
    assert found() == [6, 18]
    undo(project)
    assert found() == []


def test_it_leaves_the_blind_sample(project):
    first, second, third, fourth = sample_of(project)[:4].tolist()
    labels = project.corpus.labels.tolist()
    answers = [Edit(first, "label", labels[first]), Edit(second, "label", (labels[second] + 1) % 3)]
    decide(project, answers, SAMPLE)
    assert error_rates(project).imported.wrong == 1
    decide(project, [Edit(second, "aside"), Edit(third, "aside")])
    now = acting(project)
    assert (error_rates(now).imported.wrong, error_rates(now).imported.answered) == (0, 1)
    assert resume(now, sample_queue(now)).sentence == fourth

    decide(now, [Edit(fourth, "aside")], SAMPLE)  # an answer, which changes no label
    assert error_rates(now).unsure == 1 and acting(project).corpus.labels[fourth] == labels[fourth]


def test_it_stays_aside_when_a_newer_version_relabels_it(project, workspace):
    decide(project, [Edit(0, "aside")])
    documents = list(tiny_reviews().documents())
    documents[0]["sentences"][0]["label"] = "Sound"
    workspace.import_corpus(Corpus.from_documents(documents), "tiny")
    assert list(marks(corrected_corpus(acting(project)))) == [0]
    decide(acting(project), [Edit(0, "clear")])
    now = acting(project).corpus
    assert now.topics[now.labels[0]] == "Sound"
