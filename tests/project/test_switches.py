"""Several topics and sentiments, as a file or a lead switches them on."""

import pytest

from tests.helpers import opened
from topiclens import Corpus, TopicLensError
from topiclens.corpus.annotation import Annotation
from topiclens.project import switches
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.store.trainings import training_corpus, trainings

SPLIT = {"text": "Dim screen, loud fans", "label": "A", "spans": [[0, 11, "A"], [12, 21, "B"]]}


def stored(workspace, *sentences):
    return opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "c"))


def test_the_switch_reaches_gold_and_the_training_and_keeps_what_decisions_meant(workspace):
    before = stored(workspace, SPLIT, {"text": "Fine", "label": "B"})
    decide(before, [Edit(0, "label")])
    [first] = trainings(before.ledger)
    switches.allow_several(before)
    after = opened(workspace, before.id)
    assert after.corpus.allows_several and after.cache_key != before.cache_key
    assert (after.corpus.annotations[0].topics, after.ledger.state(0).status) == ((0, 1), "confirmed")
    [second] = trainings(after.ledger)
    assert second.digest != first.digest
    allowed = [training_corpus(workspace.database, after.id, one.id).allows_several for one in (first, second)]
    assert allowed == [False, True]
    decide(after, [Edit(1, "label", annotation=Annotation(()))])
    with pytest.raises(TopicLensError, match="Reviewers have given"):
        switches.allow_several(after, False)
    undo(after)
    switches.allow_several(after, False)
    assert trainings(opened(workspace, before.id).ledger)[0].digest == first.digest


def test_a_file_switches_them_on_for_good(workspace):
    project = stored(workspace, {"text": "Dim, loud", "labels": ["A", "B"], "sentiment": {"B": "negative"}})
    assert project.corpus.allows_several and switches.shows_sentiment(project)
    with pytest.raises(TopicLensError, match="The file has"):
        switches.allow_several(project, False)


def test_sentiment_is_shown_only_once_it_is_asked_for(project):
    assert not switches.shows_sentiment(project)
    switches.show_sentiment(project)
    assert switches.shows_sentiment(project)
