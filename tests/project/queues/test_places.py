"""Where a queue resumes, and its hit rate."""

from tests.helpers import acting
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import merge_topics, merges, take_back
from topiclens.project.origins import ASSIGNED, ERRORS, MIXED, READER
from topiclens.project.predictions.in_use import latest_trainings, retrain
from topiclens.project.queues.contents import Queue, QueueItem
from topiclens.project.queues.places import hit_rate, resume


def ranked(project, origin, *items):
    return Queue(origin, [QueueItem(one) for one in items], training=latest_trainings(project)[0])


def singles(count):
    return [range(at, at + 1) for at in range(count)]


def test_a_queue_resumes_after_the_last_decision_and_then_returns_to_skipped_items(project):
    queue = ranked(project, ERRORS, range(8, 10), range(0, 1), range(20, 21), range(4, 5))

    def after(sentence, origin=ERRORS):
        decide(project, [Edit(sentence, "label")], origin)
        return resume(project, queue)

    assert after(0) == (2, 20)
    assert after(20, READER) == (3, 4)
    assert after(4) == (0, 8)
    assert after(8) == (0, 9)
    assert after(9) == (4, None)


def test_amending_an_earlier_item_does_not_move_the_place(project):
    queue = ranked(project, ERRORS, *singles(9))
    for at in (0, 1, 4, 5):
        decide(project, [Edit(at, "label")], ERRORS)
    decide(project, [Edit(1, "label", 2)], ERRORS)
    assert resume(project, queue).item == 6


def test_an_assigned_document_resumes_at_what_only_others_have_decided(project):
    decide(project, [Edit(0, "label")], ASSIGNED)
    decide(acting(project, "second"), [Edit(1, "label")])
    assert resume(project, Queue(ASSIGNED, [QueueItem(range(6), by_sentence=True)])) == (0, 1)


def test_only_the_reviewers_own_decisions_in_this_queue_are_hits_or_misses(project):
    queue = ranked(project, ERRORS, *singles(6), range(6, 8))
    decide(acting(project, "second"), [Edit(0, "label", 2)], ERRORS)
    decide(project, [Edit(1, "label", 2)], READER)
    for edit in (Edit(2, "label"), Edit(3, "label", 0), Edit(4, "unsure"), Edit(6, "label"), Edit(7, "label", 1)):
        decide(project, [edit], ERRORS)
    assert hit_rate(project, queue).hits == [False, True, False, True]
    undo(project)
    decide(project, [Edit(3, "label", 1)], READER)  # back to the label that was judged
    assert hit_rate(project, queue).hits == [False, False, False]


def test_a_hit_differs_from_the_label_that_it_replaced_whatever_the_training_saw(project):
    merge_topics(project, 0, 1)
    retrain(project)
    take_back(acting(project), merges(acting(project))[0])
    queue = ranked(project, ERRORS, *singles(3))
    for edit in (Edit(0, "label"), Edit(1, "label", 1), Edit(2, "label")):
        decide(project, [edit], ERRORS)
    assert hit_rate(project, queue).hits == [False, True, False]


def test_one_long_passage_that_is_kept_does_not_spend_a_queue(project):
    queue = ranked(project, ERRORS, range(25))
    decide(project, [Edit(at, "label") for at in range(25)], ERRORS)
    assert hit_rate(project, queue) == ([False] * 20, False)


def test_a_mixed_sentence_is_a_hit_only_if_it_is_split(project):
    queue = ranked(project, MIXED, *singles(3))
    for edit in (Edit(0, "label", 2), Edit(1, "spans", runs=[(0, 0), (2, 1)]), Edit(2, "spans", runs=[(0, 0)])):
        decide(project, [edit], MIXED)
    assert hit_rate(project, queue).hits == [False, True, False]


def test_a_queue_is_spent_once_at_most_two_of_the_last_twenty_were_hits(project):
    queue, spent = ranked(project, ERRORS, *singles(22)), []
    for at in range(22):
        decide(project, [Edit(at, "label", 2 if at < 4 else None)], ERRORS)
        spent.append(hit_rate(project, queue).is_spent)
    assert spent == [False] * 21 + [True]
