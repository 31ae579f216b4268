"""Insights follows the log at once, and keeps blind work out of sight."""

import pytest

from tests.helpers import acting, opened, work_here
from topiclens import Corpus, TopicLensError
from topiclens.analysis.insights.frame import insights
from topiclens.analysis.insights.mentions import MIXED, NEGATIVE
from topiclens.analysis.insights.selection import Part, Question
from topiclens.analysis.insights.table import table_rows
from topiclens.project.insights import correct, select
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import merge_topics
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, latest_trainings
from topiclens.project.queues.contents import QueueItem
from topiclens.project.team.sharing import share_out

IMAGE, SOUND = range(2)


@pytest.fixture
def project(workspace):
    rows = [("Sound", "The sound is terrible."), ("Sound", "I hate the awful sound."), ("Image", "A great picture.")]
    documents = ({"sentences": [{"text": text, "label": topic}]} for topic, text in rows)
    return opened(workspace, workspace.import_corpus(Corpus.from_documents(documents), "TVs"))


def in_use(project):
    return PredictionsInUse(project, latest_trainings(project)[0])


def selected(project, **question):
    project = acting(project)
    while isinstance(found := select(project, in_use(project), Question(**question)), Pending):
        work_here(found.job, project.corpus)
    return found


def test_a_correction_is_gold_at_once_and_can_be_undone(project):
    assert selected(project).by_topic[SOUND, NEGATIVE] == 2 and not selected(project, is_gold_only=True).has_sentiment
    correct(project, in_use(project), project.keys.key(0), SOUND, MIXED)
    assert selected(project).by_topic[SOUND, [NEGATIVE, MIXED]].tolist() == [1, 1]
    assert selected(project, is_gold_only=True).by_topic[SOUND].tolist() == [0, 0, 0, 1, 1]
    undo(project)
    assert selected(project).by_topic[SOUND, NEGATIVE] == 2


def test_a_correction_of_a_topic_that_is_gone_is_refused(project):
    selected(project)
    decide(project, [Edit(0, "label", IMAGE)])
    with pytest.raises(TopicLensError, match="changed meanwhile"):
        correct(now := acting(project), in_use(now), project.keys.key(0), SOUND, MIXED)


def test_a_merge_adds_up_and_what_is_set_aside_is_left_out(project):
    selected(project)
    decide(project, [Edit(0, "aside")])
    merge_topics(acting(project), IMAGE, SOUND)
    assert selected(project).by_topic.sum(axis=1).tolist() == [0, 2]


def test_open_blind_work_is_neither_counted_nor_quoted(project):
    share_out(project, "all", [QueueItem(range(1))], 1, ["first", "second"], 1)
    for name, sentences in (("first", [1, 2]), ("third", [0, 1, 2])):
        selection = selected(acting(project, name))
        assert sorted(selection.mentions.sentences[selection.quotes(Part())]) == sentences
        assert selection.by_topic.sum() == len(sentences)


def imported(workspace, *sentences):
    documents = ({"sentences": [one]} for one in sentences)
    return opened(workspace, workspace.import_corpus(Corpus.from_documents(documents), "TVs"))


@pytest.mark.parametrize(("other", "is_gold_only"), [("Sound", False), ("Image", True)])
def test_it_does_not_wait_for_topics_that_cannot_be_had_or_are_not_wanted(workspace, other, is_gold_only):
    labelled = [{"text": "Awful sound.", "label": "Sound"}, {"text": "It is great.", "label": other}]
    project = imported(workspace, *labelled, {"text": "It came in May."})
    assert selected(project, is_gold_only=is_gold_only).by_topic.sum() == 2
    assert in_use(project).predictions() is None


def test_the_page_and_the_command_both_count_stored_predictions(workspace):
    stored = {"text": "The sound is great.", "label": "Image", "status": "predicted", "sentiment": {"Image": "mixed"}}
    labelled = [{"text": "Awful sound.", "label": "Sound"}, {"text": "A great picture.", "label": "Image"}]
    project = imported(workspace, *labelled, stored)
    found = selected(project)
    assert found.by_topic[IMAGE].sum() == 2 and found.by_topic[IMAGE, MIXED] == 1
    assert [*map(list, table_rows(found))] == insights(project.ledger.source, encoder=None).to_numpy().tolist()
