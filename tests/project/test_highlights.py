"""What the Start page shows."""

import numpy as np

from tests.helpers import make_corpus, opened, work_here
from topiclens import Corpus
from topiclens.analysis.insights.selection import Question
from topiclens.project import highlights
from topiclens.project.insights import select
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, latest_trainings

WORDS = {
    "Food": ["soup", "bread", "steak", "salad", "coffee", "cake", "fish", "wine"],
    "Room": ["bed", "shower", "carpet", "window", "pillow", "towel", "lamp", "door"],
}


def answered(ask, corpus):
    while isinstance(found := ask(), Pending):
        work_here(found.job, corpus)
    return found


def in_use_of(workspace, corpus):
    project = opened(workspace, workspace.import_corpus(corpus, "hotels"))
    return project, PredictionsInUse(project, latest_trainings(project)[0])


def test_the_planted_error_is_shown_until_it_is_decided_and_plain_sentences_have_no_change(workspace):
    random = np.random.default_rng(0)

    def about(topic):
        return " ".join(random.choice(WORDS[topic], 6)) + "."

    documents = [[(about(one), one) for one in random.choice([*WORDS], 6).tolist()] for _ in range(20)]
    documents[7][2] = about("Food"), "Room"
    project, in_use = in_use_of(workspace, corpus := make_corpus(*documents))

    error = answered(lambda: highlights.error(project, in_use), corpus)
    names = [corpus.topics[one.main] for one in (error.judged, error.offered)]
    assert (error.sentence, names, error.queued) == (44, ["Room", "Food"], 1)
    assert answered(lambda: highlights.change(project, in_use), corpus) is None

    decide(project, [Edit(44, "label", error.offered.main)])
    project = opened(workspace, project.id)
    assert highlights.error(project, PredictionsInUse(project, in_use.training)) is None


def test_likes_and_dislikes_go_by_share_so_the_largest_topic_does_not_lead_both(workspace):
    felt = {"Food": (20, 20), "Room": (9, 1), "Staff": (1, 9), "Pool": (1, 0)}
    sentences = [
        {"text": f"The {topic} was {word} on day {day}.", "label": topic, "sentiment": {topic: sentiment}}
        for topic, counts in felt.items()
        for count, sentiment, word in zip(counts, ("positive", "negative"), ("good", "bad"), strict=True)
        for day in range(count)
    ]
    project, in_use = in_use_of(workspace, corpus := Corpus.from_documents({"sentences": [one]} for one in sentences))

    likes, dislikes = highlights.opinions(answered(lambda: select(project, in_use, Question()), corpus))
    listed = [[(one.share.part.subject.name, *one.share[1:3]) for one in some] for some in (likes, dislikes)]
    assert listed == [[("Room", 9, 10), ("Pool", 1, 1)], [("Staff", 9, 10), ("Food", 20, 40)]]
    assert "Room was good" in likes[0].quote.clause and "Staff was bad" in dislikes[0].quote.clause
