import pytest

from tests.helpers import make_corpus, opened, run_cli, tiny_reviews
from topiclens import MeHmm, TopicLensError, write_corpus
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.topics import add_topic, rename_topic
from topiclens.project.versions import add_for_review, left_behind, preview


def test_decisions_on_sentences_that_are_gone_are_listed_and_return_with_them(workspace, project, tmp_path):
    decide(project, [Edit(0, "label", 2), Edit(31, "label", 2)])
    assert preview(project, tiny_reviews(5))[:2] == (2, 1)
    write_corpus(tiny_reviews(5), tmp_path / "fewer.jsonl")
    run = run_cli("import", tmp_path / "fewer.jsonl", "--name", "tiny", "--workspace", workspace.folder)
    assert "d6: Bright colours fill screen 5." in run.stderr

    project = opened(workspace, workspace.import_corpus(tiny_reviews(7), "tiny"))
    assert left_behind(project) == []
    assert project.gold.corpus.labels[31] == 2


def test_added_documents_get_free_ids_and_predictions_that_are_not_gold(workspace, project):
    rename_topic(project, 2, "Audio")
    model = MeHmm().fit(project.ledger.gold().corpus)
    assert add_for_review(project, model, make_corpus(["Loud speakers give bass."])) == ["d1 (2)"]
    ledger = workspace.ledger(project.ledger.version.corpus)
    assert ledger.gold().corpus.topics == ("Display", "Keyboard", "Audio")
    state = ledger.state(36)
    assert (state.label, state.status, state.proposed.main) == (-1, "predicted", 2)


def test_an_imported_name_is_not_given_to_another_topic(project):
    rename_topic(project, 0, "Screen")
    for refused in (lambda: rename_topic(project, 1, "Display"), lambda: add_topic(project, "Display")):
        with pytest.raises(TopicLensError):
            refused()
    rename_topic(project, 0, "Display")
