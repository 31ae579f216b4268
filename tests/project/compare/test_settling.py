from types import SimpleNamespace

import numpy as np
import pytest

from tests.helpers import acting, opened, tiny_reviews
from topiclens import Corpus
from topiclens.corpus.annotation import Annotation, single
from topiclens.errors import TopicLensError
from topiclens.project.compare import bringing
from topiclens.project.compare.selection import Selection, selected
from topiclens.project.compare.settling import differences_queue, offers, peoples_offers, plan_taking
from topiclens.project.compare.sides import compared, sources_of
from topiclens.project.labels import bulk
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import merge_topics
from topiclens.project.origins import ADJUDICATION
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.project.queues.places import resume
from topiclens.project.reviewed import disputes
from topiclens.project.team.sources import GOLD, Source, annotations_of, brought, ratings

VENDOR = Source("brought", "vendor")
DISPLAY, KEYBOARD, SOUND = range(3)


def sides_of(project, theirs=VENDOR):
    return compared(project, PredictionsInUse(project, latest_trainings(project)[0]), GOLD, theirs)


def with_vendor(project, changes, mapping=None):
    """The vendor has the corpus's labels, but for `changes`."""
    documents = list(tiny_reviews().documents())
    for at, label in changes.items():
        documents[at // 6]["sentences"][at % 6]["label"] = label
    bringing.bring(project, bringing.preview(project, Corpus.from_documents(documents)), "vendor", mapping)
    return acting(project)


def test_bringing_and_removing_a_source_changes_no_gold(project):
    before = project.gold
    project = with_vendor(
        project, {0: "keyboard", 1: "Screen", 2: "Fans", 3: "?"}, {"Screen": DISPLAY, "?": "left out"}
    )
    assert annotations_of(project, VENDOR).listed()[:4] == [single(KEYBOARD), single(DISPLAY), single(3), None]
    assert len(latest_trainings(project)[0].sources) == 1
    assert project.gold.offered.tolist() == [True, True, True, False]
    assert (bringing.own_topics(project, "vendor"), sides_of(project).comparison.sentences) == ({3: 1}, 35)
    bringing.map_topics(project, "vendor", {3: KEYBOARD})
    assert sides_of(acting(project)).comparison.disagreements.tolist() == [0]
    bringing.remove(project, "vendor")
    after = acting(project)
    assert VENDOR not in sources_of(after) and after.corpus.annotations.listed() == before.corpus.annotations.listed()
    assert not after.gold.statuses.any()


def test_a_sample_of_rows_is_matched_by_texts_that_stand_once(project):
    rows = ("Firm  typing suits keys 4.", "The keys have firm travel.", "Elsewhere.", "Bright colours fill screen 1.")
    shown = bringing.preview(
        project, Corpus.from_documents({"sentences": [{"text": one, "label": "A"}]} for one in rows)
    )
    assert (np.flatnonzero(shown.annotations.is_labelled).tolist(), shown.unmatched.tolist()) == ([7, 27], [1, 2])


def test_only_a_lead_brings_a_source_and_only_onto_the_version_previewed(project):
    shown = bringing.preview(project, tiny_reviews())
    with pytest.raises(TopicLensError, match="Only a lead"):
        bringing.bring(acting(project, role="reviewer"), shown, "vendor")
    project.workspace.import_corpus(tiny_reviews(7), "tiny")
    with pytest.raises(TopicLensError, match="newer version"):
        bringing.bring(project, shown, "vendor")
    assert not brought(acting(project))


def test_a_source_follows_a_merge_and_its_undo(project):
    project = with_vendor(project, {0: "Keyboard", 1: "Sound"})
    merge_topics(project, KEYBOARD, DISPLAY)
    assert sides_of(acting(project)).comparison.pairs == [(DISPLAY, SOUND, 1)]
    undo(project)
    assert sides_of(acting(project)).comparison.disagreements.tolist() == [0, 1]


def test_open_blind_work_and_what_is_set_aside_are_not_compared(project):
    project = with_vendor(project, {0: "Sound", 1: "Sound", 6: "Sound"})
    decide(project, [Edit(6, "aside")])
    owing = acting(project)
    vars(owing)["blind_work"] = frozenset([0])
    assert sides_of(owing).comparison.disagreements.tolist() == [1]
    assert offers(owing, sides_of(acting(project)), 0) == [None, None]


def test_the_queue_opens_with_the_likeliest_error_and_passes_over_what_is_settled(project):
    project = with_vendor(project, {0: "Sound", 7: "Sound", 14: "Sound"})
    audited = SimpleNamespace(suspicion=lambda: SimpleNamespace(score=np.arange(36.0) % 14))
    queue = differences_queue(project, audited, sides_of(project))
    assert list(queue.item_of) == [7, 0, 14] and resume(project, queue).sentence == 7
    decide(project, [Edit(7, "label")], ADJUDICATION)
    assert resume(acting(project), queue).sentence == 0


def test_taking_a_cell_spares_reviewed_sentences_and_is_one_undo(project):
    project = with_vendor(project, {0: "Sound", 1: "Sound", 6: "Sound", 2: "Sound"})
    decide(project, [Edit(6, "label")])
    project = acting(project)
    plan = plan_taking(project, sides_of(project), VENDOR, Selection(cell=(DISPLAY, SOUND)))
    assert (plan.chosen.tolist(), plan.protected.tolist()) == ([0, 1], [6])
    bulk.relabel(project, plan)
    assert sides_of(acting(project)).comparison.disagreements.tolist() == [2, 6]
    assert undo(project).description == "Undid: Took vendor for 2 sentences"
    assert len(sides_of(acting(project)).comparison.disagreements) == 4


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (Selection(), Annotation((0, 2, 3), (1, 1, -1))),
        (Selection(cell=(1, 2)), Annotation((0, 2), (0, 1))),
        (Selection(cell=(-1, 3)), Annotation((0, 1, 3), (0, 1, -1))),
        (Selection(sentiments=(0, 1)), Annotation((0, 1), (1, 1))),
    ],
)
def test_in_a_set_only_what_the_cell_is_about_is_taken(workspace, selection, expected):
    theirs = {"labels": ["A", "C", "D"], "sentiment": {"A": "negative"}}
    if selection == Selection():
        theirs["sentiment"]["C"] = "negative"
    sentence = {"text": "One.", "labels": ["A", "B"], "sentiment": {"A": "positive", "B": "negative"}}
    corpus = Corpus.from_documents([{"sentences": [sentence | {"sources": {"vendor": theirs}}]}])
    project = opened(workspace, workspace.import_corpus(corpus, "sets"))
    assert selected(project, sides_of(project), selection).tolist() == [0]
    bulk.relabel(project, plan_taking(project, sides_of(project), VENDOR, selection))
    assert acting(project).corpus.annotations[0] == expected


def test_a_set_is_not_taken_into_a_corpus_of_single_topics_and_gaps_are_filled(workspace):
    rows = [("One.", "A", ["A", "B"]), ("Two.", None, "A")]
    sentences = [{"text": text, "label": label, "sources": {"vendor": said}} for text, label, said in rows]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "single"))
    with pytest.raises(TopicLensError, match="allow several"):
        plan_taking(project, sides_of(project), VENDOR)
    bulk.relabel(project, plan_taking(project, sides_of(project), VENDOR, None))
    assert acting(project).corpus.annotations.listed() == [single(0), single(0)]


def test_a_model_is_never_counted_as_a_person(workspace):
    sentence = {"text": "One.", "label": "A", "votes": {"x": "A", "llm": "B"}, "sources": {"vendor": "B"}}
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": [sentence]}]), "votes"))
    assert (ratings(project).names, disputes(project)) == (["llm", "vendor", "x"], [0])
    assert [(one.name, one.said) for one in peoples_offers(project, 0)] == [("x", single(0)), ("llm", single(1))]
    bringing.mark_annotator(project, "llm")
    bringing.mark(project, "vendor", True)
    marked = acting(project)
    assert (ratings(marked).names, disputes(marked)) == (["x"], []) and marked.cache_key != project.cache_key
    assert sides_of(marked, Source("brought", "llm")).comparison.pairs == [(0, 1, 1)]
