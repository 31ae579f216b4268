"""Several topics, no topic and sentiments, from an edit to gold and a training."""

import pytest

from tests.helpers import acting, opened
from topiclens import TopicLensError
from topiclens.corpus.annotation import NO_SENTIMENT, Annotation, single
from topiclens.project.labels import counts, topics
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.origins import SAMPLE
from topiclens.project.predictions.in_use import latest_trainings, retrain
from topiclens.project.quality.sampling import error_rates
from topiclens.store.workspace import Workspace

POSITIVE, NEGATIVE, _, MIXED = range(4)
BOTH, NOTHING = Annotation((0, 1), (POSITIVE, NEGATIVE)), Annotation(())


def give(project, sentence, annotation, origin="reader"):
    return decide(project, [Edit(sentence, "label", annotation=annotation)], origin)


def gold(project):
    return acting(project).corpus.annotations.listed()[:2]


def test_they_count_as_changes_and_outlive_a_restart_and_a_training(project, workspace):
    assert gold(project) == [single(0), single(0)]
    give(project, 0, BOTH)
    assert give(project, 1, NOTHING).description.endswith("as no topic")
    reopened = opened(Workspace(workspace.folder), project.id)
    assert gold(reopened) == [BOTH, NOTHING] and counts.totals(reopened).relabelled == 2
    retrain(reopened)
    assert latest_trainings(reopened)[0].annotations.listed()[:2] == [BOTH, NOTHING]


def test_a_merge_joins_two_topics_of_a_sentence_until_it_is_taken_back(project):
    give(project, 0, BOTH)
    topics.merge_topics(acting(project), 1, 0)
    assert gold(project)[0] == Annotation((0,), (MIXED,))
    decide(acting(project, "other"), [Edit(0, "label")])
    undo(project)
    assert gold(project)[0] == BOTH and project.ledger.state(0).status == "changed"


def test_the_blind_sample_finds_a_missing_topic_but_minds_no_order(project):
    give(project, 0, BOTH)
    give(project, 0, Annotation((1, 0)), SAMPLE)
    rates = error_rates(acting(project))
    assert (rates.imported[:2], rates.current[:2]) == ((1, 1), (0, 1))


@pytest.mark.parametrize("wrong", [Annotation((0, 99)), Annotation((0, -1)), Annotation((0, 1), (NO_SENTIMENT, 7))])
def test_an_unknown_topic_or_sentiment_is_refused(project, wrong):
    with pytest.raises(TopicLensError):
        give(project, 0, wrong)
