import csv
import io

import numpy as np
import pytest

from tests.helpers import acting, opened
from topiclens import Corpus, TopicLensError, read_corpus
from topiclens.analysis.quality.shares import slices_of
from topiclens.analysis.quality.slicing import Slicer
from topiclens.corpus.annotation import single
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import merge_topics
from topiclens.project.origins import ANNOTATORS, BLIND, READER, SAMPLE
from topiclens.project.quality.annotators import (
    PARTS,
    annotator_queue,
    annotators,
    examples_csv,
    to_send_back,
    usual_column,
)
from topiclens.project.queues.filters import slicer_of
from topiclens.project.visibility import visible_sentence, visible_voters

A, B, C = range(3)


def holding(workspace, *sentences):
    records = [{"text": f"Sentence {at}", **one} for at, one in enumerate(sentences)]
    return opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": records}], list("ABC")), "x"))


def cards(project, column="annotator"):
    return annotators(acting(project), column).scorecards


def sent_back(project, name, column="annotator"):
    return to_send_back(acting(project), column, name)


@pytest.fixture
def voted(workspace):
    return holding(
        workspace,
        {"label": "A", "votes": {"kim": "A", "lee": "A", "max": "B"}},
        {"label": "C", "votes": {"Kim ": "C", "lee": "C", "max": None}},
        {"label": "C", "votes": {"kim": "B", "lee": "B"}},
        {"label": "B", "annotator": "kim"},
    )


def test_votes_and_a_column_name_the_same_people_as_the_slices_do(voted):
    slicing = slicer_of(voted).by("annotator")
    assert {name: card.labels for name, card in cards(voted).items()} == {"kim": 4, "lee": 3, "max": 1}
    assert slicing.values == ["kim", "lee"] and slicing.holding("kim", 4).tolist() == [True, True, False, True]


def test_a_merge_ends_a_confusion_until_it_is_undone(voted):
    before = cards(voted)
    assert before["max"].others.share == 0 and [one[:3] for one in sent_back(voted, "max")] == [(0, B, A)]
    merge_topics(voted, B, A)
    assert cards(voted)["max"].others.share == 1 and sent_back(voted, "max") == []
    undo(acting(voted))
    assert cards(voted) == before


def test_reviews_and_blind_answers_are_counted_apart_and_make_no_annotator(voted):
    decide(voted, [Edit(0, "label", B), Edit(1, "label"), Edit(2, "unsure")])
    decide(acting(voted), [Edit(3, "label", C)], SAMPLE)
    found = cards(voted)
    assert list(found) == ["kim", "lee", "max"]
    assert (found["kim"].reviewed[:2], found["kim"].blind[:2], found["lee"].blind) == ((2, 0.5), (1, 1), None)
    assert [one[:3] for one in sent_back(voted, "kim")] == [(0, A, B)] and sent_back(voted, "max") == []


def test_any_column_can_name_them_and_an_earlier_correction_counts_against_them(workspace):
    corrected = {"label": "B", "original_label": "A", "status": "changed", "shift": 1}
    project = holding(workspace, corrected, {"label": "C", "shift": 1}, {"label": None, "shift": 2}, {"label": "A"})
    assert usual_column(project) is None
    assert [(card.name, card.labels) for card in cards(project, "shift").values()] == [("1", 2)]
    assert [one[:3] for one in sent_back(project, "1", "shift")] == [(0, A, B)]
    with pytest.raises(TopicLensError, match="no annotator '2'"):
        sent_back(project, "2", "shift")


@pytest.mark.parametrize("people", [1, 200])
@pytest.mark.parametrize("header", ["annotator", "Rater"])
def test_a_table_with_one_annotator_for_each_sentence(workspace, tmp_path, people, header):
    rows = [f"d{at // 5},Sentence number {at}.,{'AB'[at % 2]},p{at % people}" for at in range(400)]
    (tmp_path / "t.csv").write_text("\n".join([f"document,text,label,{header}", *rows]))
    project = opened(workspace, workspace.import_corpus(read_corpus(tmp_path / "t.csv"), "t"))
    found = cards(project, usual_column(project))
    assert {name: card[1:3] for name, card in found.items()} == {
        f"p{at}": (400 // people, None) for at in range(people)
    }


def test_the_file_to_send_back_runs_no_formula(workspace):
    project = holding(workspace, {"text": "=1+1", "label": "A", "annotator": "@kim"}, {"label": "B"})
    decide(project, [Edit(0, "label", B, comment="+ see the guideline")])
    content = examples_csv(acting(project), "@kim", sent_back(project, "@kim"))
    _, row = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert row == ["'@kim", "1", "1", "'=1+1", "A", "B", "Settled in review", "'+ see the guideline"]


def test_votes_stand_under_a_sentence_unless_all_are_for_its_label(voted):
    assert [bool(visible_sentence(voted, READER, at).votes) for at in range(4)] == [True, False, True, False]
    assert visible_voters(voted, READER, 0) == {single(A): ["kim", "lee"], single(B): ["max"]}


@pytest.mark.parametrize("origin", [BLIND, SAMPLE])
def test_blind_work_sees_no_vote(voted, origin):
    assert not any(visible_sentence(voted, origin, at).votes or visible_voters(voted, origin, at) for at in range(4))


def test_each_figure_opens_as_many_sentences_as_it_counts(voted):
    decide(voted, [Edit(3, "label", A)], ANNOTATORS)
    project = acting(voted)
    for name, card in cards(project).items():
        counts = card.labels, card.others.differing, card.reviewed.differing if card.reviewed else 0
        queues = [annotator_queue(project, "annotator", name, part) for part in PARTS]
        assert [len(queue.items) for queue in queues] == [*counts, len(sent_back(project, name))]
    [item] = annotator_queue(project, "annotator", "max", "questioned", (B, A)).items
    assert (item.sentences, item.suggested) == (range(1), A)
    assert item.reason == "max gave B. The choice of both other annotators: A."
    assert not annotator_queue(project, "annotator", "max", "questioned", (B, C)).items
    assert annotator_queue(project, "annotator", "kim", "reviewed").revisits


def test_a_sentence_that_is_set_aside_counts_for_nobody(voted):
    decide(voted, [Edit(0, "aside")])
    assert {name: card.labels for name, card in cards(voted).items()} == {"kim": 3, "lee": 2}


@pytest.mark.parametrize(("lost", "is_flagged"), [(0, True), (40, False)])
def test_nobody_has_a_share_where_the_others_mistakes_are_not_audited(lost, is_flagged):
    """The first 40 sentences are suspect. Kim gave their label, and Lee either kept silent or voted against it."""
    votes = [{"kim": "A", "lee": "B" if at < lost else None if at < 40 else "A"} for at in range(400)]
    documents = [{"sentences": [{"text": f"S {at}", "label": "A", "votes": one}]} for at, one in enumerate(votes)]
    corpus, everything = Corpus.from_documents(documents, list("AB")), np.arange(400)
    slicing = Slicer(corpus).by("annotator")
    found = slices_of(slicing, everything, corpus.labels, everything < 40, everything < 0)
    assert [(one.value, one.stands_out) for one in found] == [("kim", True), ("lee", False)] * is_flagged
    assert (slicing.caveat is None) == is_flagged
