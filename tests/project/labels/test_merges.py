import csv
import io

import numpy as np
import pytest

from tests.helpers import acting, bulk_relabel, make_corpus, opened, tiny_reviews
from topiclens import Corpus, TopicLensError
from topiclens.analysis.audit import Suspicion
from topiclens.analysis.sentence_predictions import PredictedRun, SentencePrediction, TopicEvidence
from topiclens.errors import QuestionError
from topiclens.project.corpora import import_version
from topiclens.project.export import changes_csv, corrected_corpus
from topiclens.project.labels import counts, topics
from topiclens.project.labels.editing import Edit, decide, redo, undo
from topiclens.project.labels.topics import add_topic, merge_topics, preview_merge, rename_topic, take_back
from topiclens.project.origins import SAMPLE
from topiclens.project.predictions.merged import merged_evidence, merged_predictions, merged_suspicion
from topiclens.project.quality.sampling import error_rates, sample_of
from topiclens.project.team.sources import ratings
from topiclens.report import render_report
from topiclens.store.merges import Merges

DISPLAY, KEYBOARD, SOUND = range(3)


def labels(project, count=6):
    return acting(project).gold.corpus.labels[:count].tolist()


def changed_rows(project):
    return list(csv.DictReader(io.StringIO(changes_csv(project).decode("utf-8-sig"))))


def test_a_merge_reviews_and_changes_nothing_but_is_recorded(project):
    decide(project, [Edit(0, "unsure")])
    merge_topics(project, DISPLAY, KEYBOARD)
    totals = counts.totals(acting(project))
    assert (totals.reviewed, totals.changed, totals.renamed, totals.statuses["unsure"]) == (1, 0, 12, 1)
    assert acting(project).gold.offered.tolist() == [False, True, True]
    rows = changed_rows(project)
    assert len(rows) == 12
    assert {(row["original_label"], row["label"], row["how"], row["reviewer"]) for row in rows} == {
        ("Display", "Keyboard", "merge", "first")
    }
    assert b"Merged the topic Display into Keyboard" in render_report(project)


def test_a_merged_topic_comes_back_by_no_way(project, ledger):
    merge_topics(project, DISPLAY, KEYBOARD)
    decide(project, [Edit(4, "label", DISPLAY), Edit(0, "label", SOUND)])  # the first is an old suggestion
    decide(project, [Edit(0, "clear"), Edit(5, "spans", runs=[(0, DISPLAY), (2, KEYBOARD)])])
    assert labels(project) == [KEYBOARD] * 6 and ledger.state(5).spans == ()
    import_version(project, tiny_reviews(7))
    assert DISPLAY not in acting(project).gold.corpus.labels


def test_a_newer_file_corrects_a_merged_sentence(project):
    merge_topics(project, DISPLAY, KEYBOARD)
    newer = tiny_reviews()
    import_version(project, newer.with_labels(np.r_[SOUND, newer.labels[1:]]))
    assert labels(project, 2) == [SOUND, KEYBOARD]


def test_merges_chain_and_each_is_taken_back_in_one_step_by_any_lead(project):
    merge_topics(project, DISPLAY, KEYBOARD)
    assert len(preview_merge(acting(project), KEYBOARD, SOUND).sentences) == 24
    merge_topics(project, KEYBOARD, SOUND)
    decide(project, [Edit(0, "label"), Edit(1, "unsure")])
    assert labels(project) == [SOUND] * 6
    first, second = topics.merges(project)
    take_back(acting(project, "second", "lead"), first)
    assert labels(project) == [DISPLAY, DISPLAY, SOUND, SOUND, SOUND, SOUND]
    assert project.ledger.state(0).status == "confirmed"
    with pytest.raises(TopicLensError, match="Only a lead"):
        take_back(acting(project, "third", "reviewer"), second)
    with pytest.raises(TopicLensError, match="already"):
        take_back(project, first)


def test_a_redo_cannot_make_a_circle(project):
    merge_topics(project, DISPLAY, KEYBOARD)
    undo(project)
    merge_topics(acting(project, "second"), KEYBOARD, DISPLAY)
    redo(project)
    assert labels(project) == [KEYBOARD] * 4 + [SOUND] * 2


def test_the_blind_estimate_follows_a_merge(project):
    sample = sample_of(project).tolist()
    wrong = next(at for at in sample if at % 6 > 3)
    decide(
        project, [Edit(at, "label", DISPLAY if at == wrong else at % 6 // 2) for at in [*sample[:20], wrong]], SAMPLE
    )
    before = error_rates(project)
    merge_topics(project, DISPLAY, KEYBOARD)
    assert error_rates(project) == before and before.imported.wrong == 1
    decide(project, [Edit(at, "label", max(at % 6 // 2, KEYBOARD)) for at in sample[20:] if at != wrong], SAMPLE)
    assert (error_rates(project).imported.wrong, error_rates(project).imported.answered) == (1, 36)


def test_spans_votes_and_predictions_follow_a_merge(workspace):
    sentences = [
        {"text": "Dim keys, loud", "label": "A", "spans": [[0, 3, "A"], [4, 9, "B"], [10, 14, "C"]]},
        {"text": "Dim keys", "label": "B", "spans": [[0, 3, "A"], [4, 8, "B"]], "votes": {"x": "A", "y": "B"}},
        {"text": "Dim", "label": "A", "status": "predicted"},
    ]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "c"))
    assert preview_merge(project, 0, 1).spans == {0: True, 1: True}
    assert preview_merge(project, 0, 2).spans == {0: False, 1: False}
    merge_topics(project, 0, 1)
    [document] = corrected_corpus(project).documents()
    first, second, third = document["sentences"]
    assert first["spans"] == [[0, 9, "B"], [10, 14, "C"]] and "spans" not in second
    assert second["votes"] == {"x": "B", "y": "B"} and third["label"] == "B"
    assert ratings(project).annotations.main.tolist() == [1, 1]


def test_what_a_model_said_follows_a_merge():
    merges = Merges({0: 1})
    runs = PredictedRun(0, 0, False), PredictedRun(2, 1, False), PredictedRun(4, 2, False)
    [reading] = merged_predictions([SentencePrediction([(0, runs)], [0], [50])], merges)
    assert reading.outcomes == [(1, (PredictedRun(0, 1, False), PredictedRun(4, 2, False)))]
    evidence = [TopicEvidence(2, 0.375, 1.0), TopicEvidence(0, 0.375, 2.0), TopicEvidence(1, 0.25, 3.0)]
    assert merged_evidence(evidence, merges) == [TopicEvidence(1, 0.625, 2.0), TopicEvidence(2, 0.375, 1.0)]
    found = Suspicion(
        np.zeros(2),
        np.array([1, 2]),
        np.array([1, 1]),
        np.zeros(2, bool),
        np.array([0, 0]),
        np.ones(2),
        np.zeros(2, int),
    )
    merged = merged_suspicion(found, merges)
    assert (merged.label.tolist(), merged.reason.tolist()) == ([1, 1], [0, 1])


def test_an_undone_topic_leaves_its_name_free_and_a_lookalike_draws_a_question(project):
    add_topic(project, "Price")
    undo(project)
    rename_topic(project, SOUND, "Price")
    gold = acting(project).gold
    assert [name for name, is_in in zip(gold.corpus.topics, gold.offered, strict=True) if is_in][2:] == ["Price"]
    for ask in (lambda: add_topic(project, "display"), lambda: rename_topic(project, SOUND, "Key board")):
        with pytest.raises(QuestionError, match="really another"):
            ask()
    rename_topic(project, DISPLAY, "DISPLAY")
    assert add_topic(project, "display", insists=True) == 4


def test_the_screen_the_csv_and_the_report_count_the_same_changes(project):
    decide(project, [Edit(0, "label", SOUND), Edit(1, "label", SOUND), Edit(2, "label")])
    decide(project, [Edit(1, "unsure"), Edit(3, "spans", runs=[(0, KEYBOARD), (2, SOUND)])])
    bulk_relabel(project, [4, 5], DISPLAY)
    rename_topic(project, DISPLAY, "Screen")
    totals = counts.totals(acting(project))
    assert (totals.reviewed, totals.in_bulk, totals.relabelled, totals.respanned, totals.renamed) == (6, 2, 4, 1, 10)
    assert [row["how"] for row in changed_rows(project)] == ["read"] * 3 + ["bulk"] * 2 + ["rename"] * 10
    report = render_report(project).decode()
    assert "<b>5</b>changed (13.9%): 4 relabelled, 1 only in their spans" in report
    assert "4 one by one, 2 in bulk" in report and "Renamed the topic Display to Screen" in report


def test_importing_our_own_download_keeps_the_changes(project, workspace):
    decide(project, [Edit(0, "label", SOUND), Edit(2, "label"), Edit(3, "spans", runs=[(0, KEYBOARD), (2, SOUND)])])
    merge_topics(project, DISPLAY, KEYBOARD)
    rows, totals, download = changed_rows(project), counts.totals(acting(project)), corrected_corpus(project)
    import_version(project, Corpus.from_documents(download.documents()))
    assert changed_rows(acting(project)) == rows and counts.totals(acting(project)) == totals
    elsewhere = opened(workspace, workspace.import_corpus(Corpus.from_documents(download.documents()), "copy"))
    assert counts.totals(elsewhere) == totals
    assert [row["label"] for row in changed_rows(elsewhere)] == [row["label"] for row in rows]


def test_an_exported_conflict_says_who_chose_what_also_on_added_text(workspace):
    corpus = Corpus.from_documents(
        [
            *make_corpus([("Loud", "C")]).documents(),
            {"sentences": [{"text": "Dim keys", "label": "A", "status": "predicted"}]},
        ],
        ["A", "B"],
    )
    project = opened(workspace, workspace.import_corpus(corpus, "c"))
    decide(project, [Edit(1, "label")])
    decide(acting(project, "second"), [Edit(1, "spans", runs=[(0, 1), (1, 2)])])
    [sentence] = list(corrected_corpus(project).documents())[1]["sentences"]
    assert (sentence["label"], sentence["status"]) == (None, "conflict")
    assert sentence["votes"] == {"first": "A", "second": "B"}
    assert sentence["vote_spans"] == {"second": [[0, 3, "B"], [4, 8, "C"]]}
