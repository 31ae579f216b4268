import gc
import weakref
from collections import OrderedDict

import numpy as np
import pytest

from pages.widgets.figures import tables
from tests.helpers import acting, finish, make_corpus, opened, tiny_reviews
from topiclens import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.project import memo, story, versions
from topiclens.project.labels import topics
from topiclens.project.labels.changes import changes
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings, retrain
from topiclens.project.predictions.judging import judgements_needed
from topiclens.project.quality.annotators import annotators
from topiclens.project.quality.overview import overview
from topiclens.project.queues import contents
from topiclens.project.queues.filters import slicer_of
from topiclens.project.queues.labelling import random_share


@remembered
def token(*arguments):
    return object()


def test_equal_arguments_share_an_answer_and_others_do_not():
    corpus, labels = make_corpus(["One."]), np.arange(4)
    first = token(corpus, labels, {"a": [1]})
    assert token(corpus, labels.copy(), {"a": [1]}) is first
    assert token(corpus, labels[::-1], {"a": [1]}) is not first
    assert token(corpus, labels.reshape(2, 2), {"a": [1]}) is not first
    assert token(corpus, labels, {"a": [2]}) is not first
    assert token(make_corpus(["Two."]), labels, {"a": [1]}) is not first


def test_a_key_does_not_keep_a_corpus_alive():
    token(corpus := make_corpus(["One."]))
    left = weakref.ref(corpus)
    del corpus
    gc.collect()
    assert left() is None


def test_a_function_that_reads_more_than_its_arguments_is_refused(project):
    with pytest.raises(TypeError, match="not among its arguments"):
        remembered(lambda: project.corpus)


def delivery(documents):
    """Two vendors, and a twin with another label."""
    records = list(tiny_reviews(documents).documents())
    records[1]["sentences"][0]["label"] = "Sound"
    for number, record in enumerate(records):
        for sentence in record["sentences"]:
            sentence["vendor"] = "AB"[number % 2]
    return Corpus.from_documents(records)


def listed(value):
    return [value[at] for at in range(len(value))] if isinstance(value, Annotations) else np.asarray(value).tolist()


def answers(project):
    project = acting(project)
    in_use = PredictionsInUse(project, latest_trainings(project)[0], "maxent")
    assert finish(in_use.audit.job).state == finish(in_use.results.job).state == "done"
    found, rated = overview(project, in_use), annotators(project, "vendor")
    ranked = contents.errors_queue, contents.twins_queue, contents.mixed_queue
    return {
        "queues": [queue(project, in_use).items for queue in ranked],
        "openings": contents.openings_queue(project, in_use, 0, 1).items,
        "changes": {name: listed(value) for name, value in vars(changes(project)).items()},
        "overview": (found.findings.suspects.tolist(), found.changed, found.edits, found.odd_twins),
        "annotators": [(rated.sentences_of(name).tolist(), rated.examples(name)) for name in "AB"],
        "training": (in_use.settled.tolist(), in_use.trained_corpus.labels.tolist(), in_use.is_behind),
        "judgements": judgements_needed(project, in_use),
        "slices": slicer_of(project).by("vendor").sentences.tolist(),
        "merge": topics.preview_merge(project, 0, 1)[0].tolist(),
        "random": random_share(project).labelled.tolist(),
        "story": story.suspects(project, in_use),
        "accuracy": tables.step_scores(project, in_use, in_use.results)[0].accuracy,
    }


def test_no_answer_is_stale_after_any_kind_of_change(workspace, monkeypatch):
    project = opened(workspace, workspace.import_corpus(delivery(6), "delivery"))
    steps = {
        "an edit": lambda now: decide(now, [Edit(6, "label", 1)]),
        "a rename": lambda now: topics.rename_topic(now, 0, "Screen"),
        "a merge": lambda now: topics.merge_topics(now, 1, 2),
        "a retraining": retrain,
        "an undo of the merge that it saw": undo,
        "an undo of the rename": undo,
        "an undo of the edit that it saw": undo,
        "a newer version": lambda now: versions.import_version(now, delivery(7)),
    }
    before = answers(project)
    for name, step in steps.items():
        step(acting(project))
        kept = answers(project)
        with monkeypatch.context() as patch:
            patch.setattr(memo, "_answers", OrderedDict())
            assert kept == answers(project), name
        assert kept != before, name
        before = kept
