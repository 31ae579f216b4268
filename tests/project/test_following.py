"""Decisions follow their sentences into a newer version."""

import io
from unittest.mock import patch

import numpy as np
import pytest

from tests.helpers import acting, make_corpus, opened, run_cli, tiny_reviews
from topiclens import MeHmm, TopicLensError, read_corpus, write_corpus
from topiclens.cli.workspace import _ask
from topiclens.project import corpora
from topiclens.project.export import corrected_corpus
from topiclens.project.labels.counts import totals
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import merge_topics
from topiclens.project.quality.sampling import error_rates, sample_of
from topiclens.project.quality.verdict import verdict
from topiclens.project.queues.contents import sample_queue
from topiclens.project.queues.places import resume
from topiclens.project.team import sharing
from topiclens.project.versions import add_for_review, import_version, left_behind, place_left_behind, preview
from topiclens.store.assignments import QueueItem
from topiclens.store.workspace import Workspace

A, B, C = range(3)


def rows(count):
    return [(f"Row {at} says so.", "ABC"[at % 3]) for at in range(count)]


@pytest.fixture
def sheet(tmp_path):
    def write(rows, name="sheet"):
        path = tmp_path / f"{name}.csv"
        path.write_text("Text,Label\n" + "".join(f"{text},{label}\n" for text, label in rows), encoding="utf-8")
        return path

    return write


def start(workspace, corpus):
    return opened(workspace, workspace.import_corpus(corpus, "x"))


def reopened(project):
    return opened(Workspace(project.workspace.folder), project.id)


def changed(project):
    gold = reopened(project).gold
    return {int(at): int(gold.corpus.labels[at]) for at in np.flatnonzero(gold.has_status("changed"))}


@pytest.mark.parametrize(
    ("count", "newer", "name", "shift"),
    [(120, [("New.", "A"), *rows(120)], "sheet", 1), (40, rows(40), "final", 0), (100, rows(101), "sheet", 0)],
)
def test_corrections_and_assignments_follow_in_a_sheet_without_ids(workspace, sheet, count, newer, name, shift):
    project = start(workspace, read_corpus(sheet(rows(count))))
    decide(project, [Edit(3, "label", B), Edit(30, "label", C)])
    sharing.share_out(project, "Some", [QueueItem(range(7, 8))], 1, ["second"], 0)
    run = run_cli("import", sheet(newer, name), "--name", "x", "--workspace", workspace.folder)
    assert "has 2 of the 2 sentences" in run.stdout
    assert changed(project) == {3 + shift: B, 30 + shift: C}
    assert [list(one.item.sentences) for one in sharing.assignments(reopened(project))] == [[7 + shift]]
    assert left_behind(reopened(project)) == []
    undo(reopened(project))
    assert changed(project) == {}


def test_an_edit_from_a_page_of_the_older_version_reaches_its_own_sentence(workspace, sheet):
    old = [("Thanks.", "A"), ("Thanks.", "A"), *rows(120)]
    stale = start(workspace, read_corpus(sheet(old)))
    import_version(stale, read_corpus(sheet([("New.", "A"), *old])))
    decide(stale, [Edit(1, "label", B)])
    assert decide(acting(stale), [Edit(1, "label", C)]).description == "Labelled a sentence of 2 as C"
    assert changed(stale) == {1: C, 2: B}


def test_an_ambiguous_match_is_asked_about_before_or_after_the_import(workspace):
    first, same = ("First.", "A"), ("Same.", "A")
    project = start(workspace, make_corpus([first, same, same, ("Last.", "B")], topics="ABC"))
    decide(project, [Edit(1, "label", B), Edit(2, "label", C)])
    newer = make_corpus([first, same, same, same, ("Last.", "B")])
    one, other = preview(project, newer).unplaced
    assert list(one.candidates) == [1, 2, 3]
    with pytest.raises(TopicLensError, match="one place"):
        import_version(project, newer, {one.decision.key: 1, other.decision.key: 1})
    with patch("sys.stdin", io.StringIO("7\n2\n0\n")):
        answers = _ask(project, [one, other])
    import_version(project, newer, answers)
    assert changed(project) == {2: B}

    [left] = left_behind(project := reopened(project))
    assert list(left.candidates) == [1, 3]
    place_left_behind(project, {left.decision.key: 3})
    assert changed(project) == {2: B, 3: C}
    import_version(project, make_corpus([("New.", "A"), first, same, same, same]))
    assert changed(project) == {3: B, 4: C}


def test_a_keep_gives_way_to_the_files_new_label_and_a_correction_stands(workspace):
    def version(labels):
        return make_corpus([(f"Row {at}.", label) for at, label in enumerate(labels)], topics="ABC")

    project = start(workspace, version("AAAAA"))
    decide(project, [Edit(0, "label", comment="Fine"), Edit(1, "unsure"), Edit(2, "label", C), Edit(3, "label", B)])
    decide(project, [Edit(2, "label"), Edit(4, "label")])
    done = import_version(project, version("BBBBA"))
    assert [one[1:] for one in done.contradictions] == [
        ("Row 0.", "A", "B", True),
        ("Row 1.", "A", "B", True),
        ("Row 2.", "C", "B", False),
    ]
    import_version(project, version("BBBBAA"))
    project = reopened(project)
    assert project.gold.corpus.labels.tolist() == [B, B, C, B, A, A]
    assert (changed(project), totals(project).reviewed) == ({2: C}, 3)
    assert corrected_corpus(project).sentence_extras[0]["comment"] == "Fine"
    import_version(project, version("AAAAA"))
    assert (changed(project), totals(reopened(project)).reviewed) == ({2: C, 3: B}, 5)


def test_a_label_that_was_merged_into_the_decided_one_is_no_contradiction(workspace):
    project = start(workspace, make_corpus([("One.", "A"), ("Two.", "B")]))
    decide(project, [Edit(0, "label")])
    merge_topics(project, B, A)
    assert preview(acting(project), make_corpus([("One.", "B"), ("Two.", "B")])).contradictions == []


def test_added_documents_stay_unless_they_are_dropped(project, tmp_path):
    add_for_review(project, MeHmm().fit(project.gold.corpus), make_corpus(["Loud bass.", "Firm keys."]))
    decide(project := acting(project), [Edit(36, "label", 1)])
    write_corpus(corrected_corpus(project), tmp_path / "own.jsonl")
    assert preview(project, read_corpus(tmp_path / "own.jsonl")).missing_added == []
    for documents in (7, 8):
        assert import_version(project, tiny_reviews(documents)).missing_added == ["d1 (2)"]
        assert changed(project) == {6 * documents: 1}
    write_corpus(tiny_reviews(8), tmp_path / "newer.jsonl")
    run_cli(
        "import", tmp_path / "newer.jsonl", "--name", "tiny", "--drop-added", "--workspace", project.workspace.folder
    )
    assert [one.text for one in left_behind(reopened(project))] == ["Loud bass."]


def test_an_assigned_document_follows_when_it_is_cut_up_and_the_preview_says_what_empties(workspace, sheet):
    project = start(workspace, read_corpus(sheet(rows(100))))
    sharing.share_out(project, "All", [QueueItem(range(100), by_sentence=True)], 1, ["second"], 0)
    assert preview(project, make_corpus([("Other.", "A")])).emptied == {"second": 1}
    assert import_version(project, read_corpus(sheet([("New.", "A"), *rows(100)]))).emptied == {}
    assert [at for one in sharing.assignments(reopened(project)) for at in one.item.sentences] == list(range(1, 101))


def test_the_estimate_waits_for_the_new_sentences_that_join_the_sample(workspace, sheet):
    project = start(workspace, read_corpus(sheet(rows(3000))))
    drawn = sample_of(project)[:50].tolist()
    decide(project, [Edit(at, "label", (at + (at in drawn[:5])) % 3) for at in drawn], "sample")
    import_version(project, read_corpus(sheet([*((f"New {at}.", "A") for at in range(1000)), *rows(3000)])))
    project = reopened(project)
    sample = sample_of(project)
    first = sample[: sample.tolist().index(drawn[-1] + 1000) + 1]
    new = first[first < 1000].tolist()
    assert error_rates(project) is None and f"label {len(new)} more sentences" in verdict(project, None).sentence
    decide(project, [Edit(at, "label", 1) for at in new[1:]], "sample")  # every new label is wrong
    assert error_rates(project) is None and resume(project, sample_queue(project)).sentence == new[0]
    decide(project, [Edit(new[0], "label", 1)], "sample")
    assert error_rates(project).imported[:2] == (5 + len(new), 50 + len(new))
    assert (sample[sample >= 1000][:50] - 1000).tolist() == drawn
    assert len(set(sample)) == 2000
    assert 440 < np.count_nonzero(sample < 1000) < 560


def test_nothing_is_written_to_a_corpus_that_has_been_deleted(workspace, project):
    model = MeHmm().fit(project.gold.corpus)
    corpora.delete(project)
    other = workspace.stored(workspace.import_corpus(tiny_reviews(2), "tiny"))
    for action in (
        lambda: add_for_review(project, model, make_corpus(["Loud bass."])),
        lambda: import_version(project, tiny_reviews(3)),
        lambda: corpora.rename(project, "other"),
    ):
        with pytest.raises(TopicLensError, match="deleted"):
            action()
    assert workspace.corpora() == [other]
