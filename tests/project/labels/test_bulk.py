import numpy as np
import pytest

from tests.helpers import acting, bulk_relabel, tiny_reviews
from topiclens import TopicLensError
from topiclens.project.corpora import import_version
from topiclens.project.labels import history
from topiclens.project.labels.bulk import plan_relabel, relabel
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import merge_topics

DISPLAY, KEYBOARD, SOUND = range(3)


def test_a_plan_sorts_the_sentences_and_one_undo_takes_it_back(project, ledger):
    decide(project, [Edit(0, "label")])
    plan = plan_relabel(acting(project), np.arange(6), SOUND, left_out=[0, 3])
    assert [part.tolist() for part in (plan.chosen, plan.protected, plan.left_out)] == [[1, 2], [0], [3]]
    relabel(project, plan)
    assert ledger.gold().corpus.labels[:4].tolist() == [DISPLAY, SOUND, SOUND, KEYBOARD]
    undo(project)
    assert ledger.gold().corpus.labels[:4].tolist() == [DISPLAY, DISPLAY, KEYBOARD, KEYBOARD]


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda one: merge_topics(one, SOUND, KEYBOARD),
        lambda one: decide(one, [Edit(1, "label", KEYBOARD)]),
        lambda one: import_version(one, tiny_reviews(7)),
    ],
)
def test_a_plan_is_refused_once_its_sentences_have_moved_on(project, meanwhile):
    plan = plan_relabel(project, np.arange(2), SOUND, protects=False)
    meanwhile(acting(project, "second"))
    with pytest.raises(TopicLensError, match="after the preview"):
        relabel(project, plan)
    assert acting(project).gold.corpus.labels[0] == DISPLAY


def test_a_bulk_edit_is_reverted_as_one_and_later_decisions_stay(project):
    decide(acting(project, "second"), [Edit(0, "label", 1)])
    bulk_relabel(project, [0, 1, 2, 3], 2, protects=False)
    decide(project, [Edit(3, "label", 0)])
    [batch] = filter(history.is_bulk_edit, project.ledger.history())
    with pytest.raises(TopicLensError, match="Only a lead"):
        history.revert_all(acting(project, "second", "reviewer"), batch)
    history.revert_all(project, batch)
    assert acting(project).corpus.labels[:4].tolist() == [1, 0, 1, 0]
    assert not history.may_revert_all(project, batch)
    with pytest.raises(TopicLensError, match="Nothing of that bulk edit"):
        history.revert_all(project, batch)
    undo(project)
    assert acting(project).corpus.labels[:4].tolist() == [2, 2, 2, 0]
