import pytest

from tests.helpers import acting, finish, opened
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, latest_trainings, retrain
from topiclens.project.queues.contents import errors_queue, mixed_queue, open_items, openings_queue, queue_at


def predictions_in_use(project):
    return PredictionsInUse(project, latest_trainings(project)[0])


def ranked_queues(project):
    names, in_use = project.corpus.topics, predictions_in_use(project)
    for job in (in_use.audit.job, in_use.results.folds_job):
        finish(job)
    pair = names.index("Summary/Verdict"), names.index("Introduction")
    return errors_queue(project, in_use), mixed_queue(project, in_use), openings_queue(project, in_use, *pair)


@pytest.mark.parametrize("make", [errors_queue, mixed_queue])
def test_a_queue_is_pending_until_its_job_is_done(project, make):
    assert isinstance(make(project, predictions_in_use(project)), Pending)


def test_every_ranked_queue_holds_still_and_after_retraining_leaves_out_what_is_settled(workspace, sample):
    project = opened(workspace, workspace.import_corpus(sample, "sample"))
    before = ranked_queues(project)
    for queue in before:
        kept, disputed = (item.sentences for item in queue.items[:2])
        decide(project, [Edit(at, "label") for at in kept])
        for name, topic in (("first", 15), ("second", 16)):
            decide(acting(project, name), [Edit(at, "label", topic) for at in disputed])
    project = acting(project)
    for queue in before:
        assert queue_at(project, queue.origin, queue.address).items == queue.items
        assert not {*queue.items[:2]} & {*open_items(project, queue)}

    decide(project, [Edit(len(sample.texts) - 1, "label", 16)])
    retrain(project)
    for old, new in zip(before, ranked_queues(acting(project)), strict=True):
        assert [item.sentences.start in new.item_of for item in old.items[:2]] == [False, True]


def test_every_opening_offers_the_other_topic_however_it_reads(workspace, sample):
    project = opened(workspace, workspace.import_corpus(sample, "sample"))
    verdict, introduction = map(sample.topics.index, ("Summary/Verdict", "Introduction"))
    items = openings_queue(project, predictions_in_use(project), verdict, introduction).items
    assert "elsewhere" in items[-1].reason and {item.suggested for item in items} == {introduction}
