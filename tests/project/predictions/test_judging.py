import numpy as np
import pytest

from tests.helpers import acting, opened
from topiclens import Corpus
from topiclens.analysis.evaluation.change_scores import ChangeTruth
from topiclens.corpus.judged import Judged
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.splits import part_for_label
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings, retrain
from topiclens.project.predictions.judging import came_judged, judged_corpus, judgements_needed
from topiclens.store.trainings import training_corpus

TEXT = "The screen is very bright, but the keys are far too soft."
SPANS = [[0, 26, "Display"], [27, 57, "Keyboard"]]


@pytest.fixture
def project(workspace):
    extras = [{"spans": SPANS}, {"spans": SPANS}, {}, {}, {}, {"spans": SPANS, "status": "predicted"}]
    sentences = [{"text": TEXT, "label": "Display", **one} for one in extras]
    sentences.append({"text": "Soft keys.", "label": "Keyboard", "spans": [[0, 10, "Keyboard"]]})
    return opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "spans"))


def predictions_in_use(project):
    return PredictionsInUse(acting(project), latest_trainings(project)[0])


def learned(project):
    """For each sentence: ? if the worker finds it not judged, else whether it is mixed or whole."""
    judged = Judged.of(training_corpus(project.workspace.database, project.id, latest_trainings(project)[0].id))
    return "".join("?wm"[int(a) + int(b)] for a, b in zip(judged.is_judged, judged.is_mixed, strict=True))


def test_accepted_and_rejected_changes_reach_the_next_training_and_can_be_undone(project):
    first = predictions_in_use(project).training
    assert learned(project) == "mm????w"
    splits = [Edit(1, "spans", runs=[(0, 0)]), Edit(2, "spans", runs=[(0, 0), (6, 1)]), Edit(3, "spans", runs=[(0, 0)])]
    decide(project, [*splits, Edit(4, "label"), Edit(5, "label")])
    assert set(predictions_in_use(project).spans_since_training) == {1, 2, 3, 5}
    assert learned(project) == "mm????w"

    retrain(project)
    assert learned(project) == "mwmw??w"
    assert not predictions_in_use(project).is_behind

    undo(project)
    assert predictions_in_use(project).edits_since_training == 4
    retrain(project)
    assert predictions_in_use(project).training.digest == first.digest


def test_a_moved_change_is_a_reason_to_retrain(project):
    decide(project, [Edit(0, "spans", runs=[(0, 0), (5, 1)])])
    before = predictions_in_use(project).training
    decide(project, [Edit(0, "spans", runs=[(0, 0), (4, 1)])])
    assert predictions_in_use(project).is_behind
    retrain(project)
    assert predictions_in_use(project).training.digest != before.digest


def test_each_judged_sentence_counts_towards_a_percentage(project):
    before = judgements_needed(project, predictions_in_use(project))
    decide(project, [Edit(at, "spans", runs=[(0, 0)]) for at in (2, 3, 4)])
    assert (before, judgements_needed(project, predictions_in_use(project))) == (62, 58)


def test_changes_are_scored_on_the_judged_sentences_alone(project):
    decide(project, [Edit(2, "spans", runs=[(0, 0)])])
    truth = ChangeTruth.of(judged_corpus(acting(project)))
    assert truth.of_every_clause() == pytest.approx((2 / 3, 1, 0.8))
    assert truth.of_model(np.array([1, 0, 0, 1, 1, 1, 0], bool)) == pytest.approx((1, 0.5, 2 / 3))


def test_what_reviewers_chose_to_judge_is_no_part_of_the_score(project):
    decide(project, [Edit(2, "spans", runs=[(0, 0), (6, 1)]), Edit(1, "spans", runs=[(0, 0)])])
    truth = ChangeTruth.of(judged_corpus(acting(project)), came_judged(project))
    assert (np.flatnonzero(truth.is_judged).tolist(), truth.is_mixed.tolist()) == ([0, 1, 6], [True, False, False])


def test_the_longest_part_of_a_split_takes_the_gold_label():
    assert [part_for_label([(0, 1), (cut, 2)], 10) for cut in (3, 7)] == [1, 0]
