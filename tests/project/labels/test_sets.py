"""Several topics, no topic and sentiments, from an edit to gold and a training."""

import numpy as np
import pytest

from tests.helpers import acting, opened
from topiclens import Corpus, TopicLensError
from topiclens.analysis.search import NO_TOPIC, Query, find_sentences
from topiclens.corpus.annotation import NO_SENTIMENT, Annotation, single
from topiclens.project.corpora import import_version
from topiclens.project.labels import bulk, counts, topics
from topiclens.project.labels.changes import changes
from topiclens.project.labels.editing import Edit, decide, next_undo, undo
from topiclens.project.labels.sets import Amendment
from topiclens.project.origins import BLIND, SAMPLE
from topiclens.project.predictions.in_use import latest_trainings, retrain
from topiclens.project.quality.sampling import error_rates
from topiclens.project.visibility import visible_state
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


def with_sets(*sets, sentiment="positive"):
    sentences = [
        {"text": f"Sentence {at}", "labels": list(names), "sentiment": dict.fromkeys(names[:1], sentiment)}
        for at, names in enumerate(sets)
    ]
    return Corpus.from_documents([{"id": "d", "sentences": sentences}], "ABCD")


def sets_of(project):
    return ["".join("ABCD"[topic] for topic in one.topics) for one in acting(project).corpus.annotations.listed()]


@pytest.fixture
def several(workspace):
    return opened(workspace, workspace.import_corpus(with_sets("AB", "B", "", "CA"), "sets"))


@pytest.mark.parametrize(
    ("amendment", "after", "said"),
    [
        (Amendment(add=(0,)), ["AB", "BA", "A", "CA"], "Added A to 2 sentences"),
        (Amendment(remove=(1,)), ["A", "", "", "CA"], "Removed B from 2 sentences"),
        (Amendment((3,), (0,)), ["DB", "B", "", "CD"], "Replaced A with D in 2 sentences"),
        (Amendment(remove=(0, 1, 2, 3)), [""] * 4, "Removed all topics from 3 sentences"),
    ],
)
def test_a_bulk_edit_adds_removes_or_replaces_as_its_preview_shows(several, amendment, after, said):
    planned = bulk.plan_amendment(several, np.arange(4), amendment)
    shown = [planned.outcome(several.gold.kept[at]) for at in planned.chosen]
    bulk.relabel(several, planned)
    assert (sets_of(several), next_undo(several).description) == (after, said)
    assert [acting(several).gold.kept[at] for at in planned.chosen] == shown


def test_search_finds_any_topic_of_a_set_and_no_topic(several):
    found = [find_sentences(several.corpus, Query(gold=topic), None).tolist() for topic in (0, NO_TOPIC)]
    assert found == [[0, 3], [2]]


def test_a_topic_that_is_added_under_a_merge_leaves_the_others_as_they_were_before_it(several):
    topics.merge_topics(several, 1, 2)
    decide(acting(several, "other"), [Edit(0, "label", amendment=Amendment(add=(3,)))])
    assert sets_of(several)[0] == "ACD"
    undo(several)
    assert sets_of(several)[0] == "ABD"


def test_a_blind_answer_that_agrees_changes_neither_the_main_topic_nor_a_sentiment(several):
    give(several, 0, Annotation((1, 0)), BLIND)
    assert gold(several)[0] == Annotation((0, 1), (POSITIVE, NO_SENTIMENT))
    assert several.ledger.state(0).status == "confirmed"
    assert visible_state(several, BLIND, 0).annotation == Annotation((1, 0))


def test_a_newer_file_with_another_second_topic_wins_over_a_keep_but_not_over_a_correction(several):
    decide(several, [Edit(0, "label"), Edit(1, "label", amendment=Amendment(add=(0,))), Edit(2, "label")])
    found = import_version(several, with_sets("AC", "BC", "", "CA")).contradictions
    assert [one[2:] for one in found] == [
        ("A (positive) and B", "A (positive) and C", True),
        ("B (positive) and A", "B (positive) and C", False),
    ]
    assert sets_of(opened(several.workspace, several.id)) == ["AC", "BA", "", "CA"]


def test_a_download_that_comes_back_counts_the_changes_to_its_sets(workspace):
    both = {"labels": ["A", "B"], "original_label": "A"}
    sentences = [
        {"text": "Kept", **both, "status": "confirmed"},
        {"text": "Added to", **both, "status": "changed"},
        {"text": "Doubted", **both, "original_labels": ["A", "B"], "status": "unsure"},
        {"text": "Cut", **both, "original_labels": ["A", "B", "Gone"], "status": "changed"},
    ]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "back"))
    assert changes(project).relabelled.tolist() == [False, True, False, True]
