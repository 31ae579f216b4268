from dataclasses import replace

import pytest

from tests.helpers import acting, finish, opened, tiny_reviews
from topiclens import Corpus
from topiclens.analysis.compare.verdict import Outcome
from topiclens.corpus.annotation import Annotation
from topiclens.errors import TopicLensError
from topiclens.project.compare.sides import compared, sources_of
from topiclens.project.compare.verdict import deal, verdict_of, verdict_queue
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import merge_topics
from topiclens.project.origins import ADJUDICATION, VERDICT
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings, retrain
from topiclens.project.quality.sampling import error_rates
from topiclens.project.queues.places import resume
from topiclens.project.team.sources import GOLD, Source
from topiclens.project.visibility import visible_sentence
from topiclens.store import sources

EXPERT = Source("brought", "expert")
A, B, C = range(3)


def corpus_of(numbers, labels=("A",)):
    """Gold is `labels` in all but a tenth. The expert gives B to 30 of a hundred, and C to 10."""

    def sentence(at):
        theirs = {0: "B", 1: "B", 2: "B", 3: "C"}.get(at % 10)
        own = list(labels) if at % 10 < 9 else ["BC"[at // 10 % 2]]
        return {"text": f"Sentence {at}.", "labels": own, "sources": {"expert": theirs or own}}

    return Corpus.from_documents({"id": f"d{at}", "sentences": [sentence(at)]} for at in numbers)


def in_use(project):
    return PredictionsInUse(replace(project), latest_trainings(project)[0])


def sides(project, pair=(GOLD, EXPERT)):
    return compared(replace(project), in_use(project), *pair)


def verdict(project, pair=(GOLD, EXPERT)):
    return verdict_of(replace(project), sides(project, pair))


def side_with_the_expert(project, sentences):
    theirs = verdict(project).sides.comparison.theirs
    decide(project, [Edit(at, "label", annotation=theirs[at]) for at in sentences], VERDICT)


@pytest.fixture
def project(workspace):
    project = opened(workspace, workspace.import_corpus(corpus_of(range(100)), "two"))
    assert verdict(project) is None
    deal(project, sides(project))
    return project


def test_answers_name_the_better_source_and_touch_nothing_else(project):
    sample = verdict(project).sample
    assert sorted(sample) == [at for at in range(100) if at % 10 < 4] != sample
    side_with_the_expert(project, sample[:15])
    decide(acting(project, "kim"), [Edit(sample[15], "unsure")], VERDICT)
    found = verdict(project)
    assert (found.tally.counts, found.headline) == ({Outcome.THEIRS: 15, Outcome.BOTH: 1}, "expert is better.")
    assert found.lead_in_sentences.estimate == -40 * 15 / 16
    assert "expert is right in about 38 more than Gold" in found.meaning
    assert verdict(project, (EXPERT, GOLD)).tally.counts[Outcome.OURS] == 15
    assert (project.ledger.decided(), error_rates(project)) == ([], None)
    assert all(one.kind != "reviewer" for one in sources_of(project))
    assert undo(project).target is None
    undo(project, origin=VERDICT)
    assert (verdict(project).tally.answers, verdict(project).waiting) == (0, 1)


def test_nothing_tells_who_said_what(project):
    ours, theirs = (verdict_queue(project, verdict(project, pair)) for pair in ((GOLD, EXPERT), (EXPERT, GOLD)))
    assert list(ours.items) == list(theirs.items)
    assert {(item.reason, item.suggested) for item in ours.items} == {("A or B?", None), ("A or C?", None)}
    seen = visible_sentence(project, VERDICT, ours.items[0].sentences.start)
    assert (seen.state.annotation, seen.imported.annotation, seen.votes) == (None, None, {})


def test_answers_past_a_skipped_sentence_wait_for_it(project):
    sample = verdict(project).sample
    side_with_the_expert(project, [*sample[:2], *sample[3:6]])
    found = verdict(project)
    assert (found.tally.answers, found.waiting, resume(project, verdict_queue(project, found)).item) == (2, 3, 2)


def test_correcting_gold_where_it_lost_does_not_make_it_win(project):
    sample = verdict(project).sample
    side_with_the_expert(project, sample[:12])
    theirs = verdict(project).sides.comparison.theirs
    decide(project, [Edit(at, "label", annotation=theirs[at]) for at in sample[:12]])
    found = verdict(project)
    assert (found.sample, found.tally.winner, found.edited) == (sample, Outcome.THEIRS, 12)
    with pytest.raises(TopicLensError):
        deal(acting(project, "kim", "reviewer"), sides(project), again=True)
    deal(project, sides(project), again=True)
    found = verdict(project)
    assert (sorted(found.sample), found.tally.answers, found.edited) == (sorted(sample[12:]), 0, 0)


@pytest.mark.parametrize("other", [EXPERT, GOLD])
def test_a_reviewer_who_mends_their_labels_still_counts_as_at_the_deal(project, other):
    kim, pair = acting(project, "kim"), (Source("reviewer", "kim"), other)
    decide(kim, [Edit(at, "label", C) for at in range(0, 100, 10)])  # where gold has A, and the expert B
    decide(project, [Edit(at, "label", B) for at in range(0, 100, 10)], ADJUDICATION)
    deal(project, sides(project, pair))
    sample = verdict(project, pair).sample
    assert sorted(sample) == list(range(0, 100, 10))
    decide(project, [Edit(at, "label", B) for at in sample], VERDICT)
    decide(kim, [Edit(at, "label", B) for at in sample[:7]])
    assert len(sides(project, pair).comparison.disagreements) <= 3
    found = verdict(project, pair)
    assert (found.sample, found.tally.counts, found.edited) == (sample, {Outcome.THEIRS: 10}, 7)


def test_a_merge_takes_its_disagreements_out_and_its_undo_brings_them_back(project):
    sample = verdict(project).sample
    side_with_the_expert(project, sample)
    merge_topics(project, B, A)
    found = verdict(project)
    assert (found.sample, found.tally.counts) == ([at for at in sample if at % 10 == 3], {Outcome.THEIRS: 10})
    assert "right in 10 more than Gold. Every" in found.meaning
    undo(project)
    assert verdict(project).tally.counts == {Outcome.THEIRS: 40}


def test_a_newer_version_keeps_the_answers_and_mixes_its_sentences_in(project, workspace):
    texts = [project.corpus.texts[at] for at in verdict(project).sample]
    side_with_the_expert(project, verdict(project).sample[:20])
    project = opened(workspace, workspace.import_corpus(corpus_of(range(129, -1, -1)), "two"))
    found = verdict(project)
    dealt = [project.corpus.texts[at] for at in found.sample]
    assert [text for text in dealt if text in texts] == texts != dealt[:40]
    assert (len(dealt), found.tally.answers + found.waiting, found.edited) == (52, 20, 0)


def test_sets_are_judged_on_the_topics_in_dispute(workspace):
    project = opened(workspace, workspace.import_corpus(corpus_of(range(20), ("A", "B")), "sets"))
    deal(project, sides(project))
    found = verdict(project)
    reasons = {item.reason for item in verdict_queue(project, found).items}
    assert reasons == {"In dispute: A. Both give B.", "In dispute: A, B, C."}
    decide(project, [Edit(at, "label", annotation=Annotation((A, B))) for at in found.sample], VERDICT)
    assert verdict(project).tally.counts == {Outcome.OURS: 8}


def test_a_source_reaches_the_audit_at_the_next_training_and_leaves_it_so(workspace):
    corpus = tiny_reviews(20)
    project = opened(workspace, workspace.import_corpus(corpus, "reviews"))
    expert = project.corpus.annotations.replaced({7: Annotation((int(project.corpus.labels[7] == 0),))})

    def score():
        finish(in_use(project).audit.job)
        return in_use(project).suspicion().score[7]

    alone = score()
    with project.writing() as db:
        sources.add(db, project.id, project.version.id, "expert", expert, is_model=False)
    assert (in_use(project).is_behind, score()) == (True, alone)
    retrain(project)
    assert not in_use(project).is_behind and score() > alone + 0.5
    with project.writing() as db:
        sources.remove(db, project.id, "expert")
    assert in_use(project).is_behind and score() > alone + 0.5
    retrain(project)
    assert (in_use(project).is_behind, score()) == (False, alone)
