"""The blind sample, the scorecards and the report, with several topics a sentence and with sentiment."""

import pytest

from tests.helpers import acting, opened
from topiclens import Corpus
from topiclens.analysis.quality.slicing import ANNOTATOR
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.counts import together_counts
from topiclens.project.labels import counts
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import rename_topic
from topiclens.project.origins import READER, SAMPLE
from topiclens.project.quality.annotators import annotator_queue, annotators, examples_csv
from topiclens.project.quality.sampling import error_rates
from topiclens.project.quality.verdict import verdict
from topiclens.project.queues.contents import QueueItem
from topiclens.project.team.sharing import share_out
from topiclens.project.visibility import corpus_in_sight
from topiclens.report import render_report

A, B, C = range(3)
POSITIVE, NEGATIVE = range(2)


@pytest.fixture
def project(workspace):
    sets = [["A", "B"], ["A"], ["A", "C"], ["B"], [], ["C"]]
    sentences = [
        {"text": f"Text {at}", "labels": one, "sentiment": dict.fromkeys(one, "positive"), "annotator": "kim"}
        for at, one in enumerate(sets)
    ]
    return opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "sets"))


def answer(project, origin):
    """Another order, a missing topic, an extra one, a wrong one, no topic again, and another sentiment."""
    answers = [Annotation((B, A)), Annotation((A, B), (POSITIVE, POSITIVE)), *map(Annotation, [(A,), (C,), ()])]
    answers.append(Annotation((C,), (NEGATIVE,)))
    decide(project, [Edit(at, "label", annotation=one) for at, one in enumerate(answers)], origin)
    return acting(project)


def test_the_sample_counts_each_kind_of_error_and_sentiment_apart(project):
    project = answer(project, SAMPLE)
    rates = error_rates(project)
    assert rates.current[:2] == rates.imported[:2] == (3, 6)
    assert [one[:2] for _, one in rates.details(True)] == [(1, 6), (1, 6), (1, 6), (1, 2)]
    assert "16.7% a missing one" in verdict(project, None).sureness
    assert "Exact agreement with the answers is 50.0%" in render_report(project).decode()
    assert annotators(project, ANNOTATOR).sentiment_card("kim").blind[:2] == (1, 2)


def test_changes_are_counted_as_swaps_and_coverage_by_each_topic(project):
    project = answer(project, READER)
    assert set(counts.changes_by_pair(project)) == {(None, B, 1), (C, None, 1), (B, C, 1)}
    assert set(counts.coverage(project)) == {(A, 3, 3, 3), (B, 2, 2, 2), (C, 2, 2, 2), (None, 1, 1, 0)}
    totals = counts.totals(project)
    assert (totals.relabelled, totals.newly_labelled, totals.only_main, totals.only_sentiment) == (5, 0, 1, 1)
    assert ("positive", "negative", 1) in totals.sentiments
    assert "Changes of sentiment" in render_report(project).decode()
    undo(project)
    assert counts.changes_by_pair(acting(project)) == []


def test_what_is_sent_back_names_whole_sets(project):
    project = answer(project, READER)
    [item] = annotator_queue(project, ANNOTATOR, "kim", "questioned", (-1, B)).items
    assert item.reason == "kim gave A. Settled in review: A and B."
    examples = annotators(project, ANNOTATOR).examples("kim")
    assert len(examples) == 3 and b'"A and C","A",' in examples_csv(project, "kim", examples)


def test_counts_leave_out_open_blind_work_as_their_lists_do(project):
    share_out(project, "all", [QueueItem(range(1))], 1, ["first", "second"], 1)
    owing, other = acting(project), acting(project, "third")
    assert [together_counts(corpus_in_sight(one))[A, B] for one in (owing, other)] == [0, 1]
    for one, expected in ((owing, 5), (other, 6)):
        listed = annotator_queue(one, ANNOTATOR, "kim", "labels").items
        assert annotators(one, ANNOTATOR).scorecards["kim"].labels == len(listed) == expected


def test_a_corrected_file_still_scores_the_set_that_was_delivered(workspace):
    corrected = {"label": "A", "status": "changed", "original_label": "A", "original_labels": ["A", "B"]}
    sentences = [{"text": "One", "annotator": "kim", **corrected}, {"text": "Two", "labels": ["B", "A"]}]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "again"))
    assert annotators(project, ANNOTATOR).ratings.annotations.listed() == [Annotation((A, B))]


def test_the_report_breaks_a_long_name_between_its_words(project):
    rename_topic(project, A, "LAPTOP#OPERATION_PERFORMANCE")
    assert "LAPTOP#<wbr>OPERATION_<wbr>PERFORMANCE" in render_report(acting(project)).decode()
