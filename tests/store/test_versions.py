import pytest

from tests.helpers import make_corpus, run_cli, tiny_reviews
from topiclens import MeHmm, TopicLensError, write_corpus
from topiclens.store.editing import Edit
from topiclens.store.versions import add_for_review, left_behind, would_keep


def test_decisions_on_sentences_that_are_gone_are_listed_and_return_with_them(workspace, editor, tmp_path):
    editor.decide([Edit(0, "label", 2), Edit(31, "label", 2)])
    assert would_keep(editor.ledger, tiny_reviews(5)) == (1, 2)
    write_corpus(tiny_reviews(5), tmp_path / "fewer.jsonl")
    run = run_cli("import", tmp_path / "fewer.jsonl", "--name", "tiny", "--workspace", workspace.folder)
    assert "d6: Bright colours fill screen 5." in run.stderr

    ledger = workspace.ledger(workspace.import_corpus(tiny_reviews(7), "tiny"))
    assert left_behind(ledger) == []
    assert ledger.gold().corpus.labels[31] == 2


def test_added_documents_get_free_ids_and_predictions_that_are_not_gold(workspace, editor):
    editor.rename_topic(2, "Audio")
    model = MeHmm().fit(editor.ledger.gold().corpus)
    assert add_for_review(workspace, workspace.named("tiny"), model, make_corpus(["Loud speakers give bass."])) == [
        "d1 (2)"
    ]
    ledger = workspace.ledger(editor.ledger.version.corpus)
    assert ledger.gold().corpus.topics == ("Display", "Keyboard", "Audio")
    state = ledger.state(36)
    assert (state.label, state.status, state.proposed) == (-1, "predicted", 2)


def test_an_imported_name_is_not_given_to_another_topic(editor):
    editor.rename_topic(0, "Screen")
    for refused in (lambda: editor.rename_topic(1, "Display"), lambda: editor.add_topic("Display")):
        with pytest.raises(TopicLensError):
            refused()
    editor.rename_topic(0, "Display")
