import numpy as np

from tests.helpers import acting, opened, work_here
from tests.opinions import opinion_records, with_one_flipped, without_sentiment
from topiclens.analysis.sentence_predictions import SentencePrediction
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import SENTIMENTS
from topiclens.jobs.task import Task
from topiclens.models.registry import DEFAULT_MODEL, make_model
from topiclens.project import switches
from topiclens.project.labels import editing, topics
from topiclens.project.labels.sets import Amendment
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, latest_trainings, retrain
from topiclens.project.predictions.sentiments import guesses_for_text, guesses_to_show, mentions
from topiclens.project.queues.contents import queue_at, sentiment_queue
from topiclens.project.queues.places import hit_rate


def ask(question, project):
    """The answer, after whatever work it waits for."""
    while True:
        project = acting(project)
        answer = question(project, PredictionsInUse(project, latest_trainings(project)[0]))
        if not isinstance(answer, Pending):
            return answer
        if isinstance(answer.job, Task):
            assert answer.job.ensure().state != "failed"
        else:
            work_here(answer.job, project.gold.corpus)


def imported(workspace, corpus):
    workspace.import_corpus(corpus, "Reviews")
    return opened(workspace)


def amend(project, sentence, origin="reader", **amendment):
    editing.decide(acting(project), [editing.Edit(sentence, "label", amendment=Amendment(**amendment))], origin)


def test_guesses_wait_to_be_asked_for_and_follow_each_decision(workspace):
    project = imported(workspace, without_sentiment(opinion_records()))
    assert ask(guesses_to_show, project) is None
    switches.show_sentiment(project)
    before = ask(guesses_to_show, project)
    assert before.is_guess.all()
    amend(project, 0, sentiment=(int(before.topics[1]), 3))
    editing.decide(acting(project), [editing.Edit(1, "aside")])
    after = ask(mentions, project)
    assert after.sentences[:3].tolist() == [0, 0, 2]
    assert (after.sentiments[:2].tolist(), after.is_guess[:2].tolist()) == ([before.sentiments[0], 3], [True, False])
    for _ in range(2):
        editing.undo(acting(project))
    assert ask(mentions, project).sentiments.tolist() == before.sentiments.tolist()


def test_a_retraining_learns_from_corrections(workspace):
    sentences = [{"text": f"Screen {number} is zorby.", "label": "Display"} for number in range(12)]
    project = imported(workspace, Corpus.from_documents({"sentences": [one]} for one in sentences))
    assert SENTIMENTS[ask(mentions, project).sentiments[-1]] == "neutral"
    for at in range(4):
        amend(project, at, sentiment=(0, 0))
    retrain(acting(project))
    assert SENTIMENTS[ask(mentions, project).sentiments[-1]] == "positive"


def test_unlabelled_sentences_have_mentions_of_their_predicted_topics(workspace):
    raw = [{"sentences": [{"text": f"The screen is great {n}."}, {"text": "The speaker is awful."}]} for n in range(5)]
    found = ask(mentions, imported(workspace, Corpus.from_documents(raw, ["Screen", "Speaker"])))
    assert found.topics.tolist() == found.sentiments.tolist() == [0, 1] * 5


def test_the_queue_offers_the_right_sentiment_and_holds_still(workspace):
    corpus, name, right = with_one_flipped()
    project, offered = imported(workspace, corpus), (corpus.topics.index(name), SENTIMENTS.index(right))
    queue = ask(sentiment_queue, project)
    assert [(item.sentences, item.offered) for item in queue.items] == [(range(4, 5), offered)]
    amend(project, 4, queue.origin, sentiment=offered)
    assert queue_at(acting(project), queue.origin, queue.address).items == queue.items
    assert hit_rate(acting(project), queue).hits == [True]
    retrain(acting(project))
    assert not ask(sentiment_queue, project).items


def test_mentions_follow_a_merge(workspace):
    project = imported(workspace, without_sentiment(opinion_records()))
    ask(mentions, project)
    topics.merge_topics(acting(project), 0, 1)
    assert set(ask(mentions, project).topics.tolist()) == {1, 2}


def test_a_pasted_text_gets_a_guess_for_each_topic_that_is_read_in_it(workspace):
    project = imported(workspace, Corpus.from_documents(opinion_records()))
    model, texts = make_model(DEFAULT_MODEL, encoder=None).fit(project.corpus), project.corpus.texts[:2]
    gold = project.corpus.annotations.select(np.arange(2))
    readings = [SentencePrediction([(one.main, ())], [0], [0], sets=[one.topics]) for one in gold.listed()]
    found = guesses_for_text(project, model, texts, readings)
    assert found.is_guess.all() and found.sentiments.tolist() == gold.sentiments.tolist()
