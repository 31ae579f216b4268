from tests.helpers import acting, opened
from topiclens import Corpus
from topiclens.corpus.annotation import Annotation, single
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.sets import Amendment
from topiclens.project.origins import BLIND, SAMPLE
from topiclens.project.queues.contents import QueueItem
from topiclens.project.reviewed import disputes
from topiclens.project.team.sharing import share_out
from topiclens.project.team.sources import Source, annotations_of, ratings
from topiclens.project.visibility import withheld


def said(project, *source):
    return annotations_of(project, Source(*source)).listed()


def test_every_source_gives_annotations(workspace):
    sentences = [{"text": "One.", "label": "A", "votes": {"x": "B"}}, {"text": "Two.", "label": "B"}]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "votes"))
    a, b = single(0), single(1)
    decide(acting(project, "kim"), [Edit(1, "label", 0)])
    decide(project, [Edit(0, "label", 1), Edit(1, "unsure")], SAMPLE)
    assert (said(project, "imported"), said(project, "gold")) == ([a, b], [a, a])
    assert said(project, "annotator", "x") == said(project, "sample") == [b, None]
    assert (said(project, "reviewer", "kim"), said(project, "blind", "kim")) == ([None, a], [None, None])


def test_a_change_after_the_sentence_was_revealed_is_not_blind(project):
    kim = acting(project, "kim")
    decide(kim, [Edit(0, "label", 2)], BLIND)
    undo(kim, origin=BLIND)  # perhaps after a look
    decide(kim, [Edit(0, "label", 1), Edit(1, "unsure")], BLIND)
    decide(kim, [Edit(0, "label", 0), Edit(1, "label", 0)], BLIND)
    assert said(project, "blind", "kim")[:2] == [single(2), None]
    assert said(project, "reviewer", "kim")[:2] == [single(0), single(0)]
    assert ratings(project, independent_only=True).annotations.listed() == [single(2)]


def test_a_blind_set_is_built_key_by_key_and_assigned_work_is_done_by_it(workspace):
    sentences = [{"text": f"Sentence {at}.", "labels": ["A", "B"], "sentiment": {"A": "positive"}} for at in range(2)]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "sets"))
    share_out(project, "all", [QueueItem(range(at, at + 1)) for at in range(2)], 2, ["kim", "lee"], 1)
    keys = {"kim": [(0, 0), (0, 1), (1, 1), (1, 0)], "lee": [(0, 0), (1, 0), (0, 1)]}
    for name, pressed in keys.items():
        assert withheld(acting(project, name)) == {0, 1}
        for at, topic in pressed:
            decide(acting(project, name), [Edit(at, "label", amendment=Amendment(add=(topic,)))], BLIND)
        assert not withheld(acting(project, name))
    assert [one.topics for one in said(project, "blind", "kim")] == [(0, 1), (1, 0)]
    assert [one.topics for one in said(project, "blind", "lee")] == [(0,), (0,)]  # came back to the first too late
    assert disputes(acting(project)) == [1]


def with_column(*rows):
    sentences = [{"text": text, "label": "A", "sources": {"vendor": theirs}} for text, theirs in rows]
    return Corpus.from_documents([{"id": "d", "sentences": sentences}])


def test_a_column_is_a_source_whose_own_topics_are_not_offered(workspace):
    corpus = with_column(("One.", "a"), ("Two.", "Z"), ("Three.", None), ("Four.", []))
    project = opened(workspace, workspace.import_corpus(corpus, "columns"))
    assert said(project, "brought", "vendor") == [single(0), single(1), None, Annotation(())]
    assert (project.corpus.topics, project.gold.offered.tolist()) == (("A", "Z"), [True, False])


def test_a_source_follows_versions_that_lack_it_and_a_sentence_that_comes_back(workspace):
    workspace.import_corpus(with_column(("One.", "A"), ("Two.", "Z"), ("Three.", "A")), "columns")
    for texts, expected in (
        (["Three.", "One."], [single(0), single(0)]),
        (["New.", "Two.", "Three.", "One."], [None, single(1), single(0), single(0)]),
    ):
        project = opened(workspace, workspace.import_corpus(with_column(*((one, None) for one in texts)), "columns"))
        assert said(project, "brought", "vendor") == expected
    newer = with_column(("Two.", None), ("Three.", "Z"))
    assert said(opened(workspace, workspace.import_corpus(newer, "columns")), "brought", "vendor") == [single(1)] * 2
    workspace.delete(project.id)
    with workspace.database.reading() as db:
        assert not db.execute("SELECT 1 FROM sources UNION SELECT 1 FROM source_annotations").fetchall()
