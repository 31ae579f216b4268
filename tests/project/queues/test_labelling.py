"""From a list of topics to predictions for the rest."""

import numpy as np
import pytest
from scipy.stats import binomtest

from tests.helpers import acting, finish, opened
from tests.models.plus.test_sets import reviews
from topiclens import TopicLensError, load, read_corpus, write_corpus
from topiclens.analysis.active_learning import curve
from topiclens.analysis.active_learning.guess import Guess, TopicDescriptions
from topiclens.formats.topic_lists import LAPTOP_TOPICS, read_topic_list
from topiclens.project.export import corrected_corpus
from topiclens.project.labels import topics
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.origins import LABELLING
from topiclens.project.predictions.guessing import exact_guess, latest_guess, open_sentences, shows_guess
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, latest_trainings
from topiclens.project.predictions.models import guess_file
from topiclens.project.queues import labelling, rest
from topiclens.project.queues.contents import Queue

LISTED = read_topic_list(LAPTOP_TOPICS)
EMPTY = Queue(LABELLING, [])


@pytest.fixture
def truth(sample):
    return sample.select(range(8))


@pytest.fixture
def project(workspace, truth):
    raw = truth.with_labels(np.full_like(truth.labels, -1), ())
    project = opened(workspace, workspace.import_corpus(raw, "raw"))
    topics.save_topic_list(project, LISTED, {})
    return acting(project)


def waited(ask, project):
    while isinstance(answer := ask(acting(project)), Pending):
        assert finish(answer.job).state == "done"
    return answer


def dealt(project, count, queue=EMPTY):
    return labelling.dealt_further(acting(project), waited(exact_guess, project), queue, count)


def label(project, truth, sentences):
    names = project.corpus.topics
    decide(project, [Edit(at, "label", names.index(truth.topics[truth.labels[at]])) for at in sentences])


def test_descriptions_alone_guess_far_better_than_the_largest_topic_and_are_no_labels(project, truth):
    guess = waited(exact_guess, project)
    right = np.array(project.corpus.topics)[guess.topics] == np.array(truth.topics)[truth.labels]
    assert right.mean() > 2 * np.bincount(truth.labels).max() / len(right)
    assert open_sentences(project).all() and shows_guess(
        project, PredictionsInUse(project, latest_trainings(project)[0])
    )
    with pytest.raises(TopicLensError, match="at least 50"):
        rest.label_the_rest(project, guess, 0)


def test_the_queue_first_looks_for_every_topic_and_only_grows(project, truth):
    first = dealt(project, 24)
    assert all(any(name in item.reason for item in first.items) for name in LISTED)
    label(project, truth, list(first.item_of)[:12])
    decide(project, [Edit(at := int(np.flatnonzero(open_sentences(acting(project)))[-1]), "aside")])
    longer = dealt(project, 10_000, first)
    assert longer.items[:24] == first.items
    assert sorted({*longer.item_of, at}) == list(range(len(truth.texts))) and len(longer.item_of) == len(longer.items)
    assert at in first.item_of or at not in longer.item_of


def test_the_guess_follows_a_few_labels_a_new_topic_and_a_merge(project, truth):
    first = waited(exact_guess, project)
    label(project, truth, [0])
    assert latest_guess(acting(project)) == (first, None)
    label(project, truth, [1, 2, 3])
    assert latest_guess(acting(project)).next or latest_guess(acting(project)).guess is not first
    added = topics.add_topic(project, "Price", guideline="Costs, euros, dollars, cheap")
    topics.merge_topics(project, noise := project.corpus.topics.index("Noise"), project.corpus.topics.index("Sound"))
    classes = waited(exact_guess, project).model.classes_
    assert added in classes and noise not in classes


def test_only_an_unbroken_start_of_the_random_order_is_scored(project, truth):
    queue = dealt(project, 40)
    drawn = [at for at, number in queue.item_of.items() if "random" in queue.items[number].reason]
    label(project, truth, queue.item_of.keys() - {drawn[2]})
    held_up = labelling.random_share(acting(project))
    assert held_up.is_held_up and set(held_up.labelled) & set(drawn) == set(drawn[:2])
    assert drawn[2] in dealt(project, 4).item_of
    decide(project, [Edit(drawn[2], "unsure")])
    share = labelling.random_share(acting(project))
    assert not share.is_held_up and set(drawn) - set(share.labelled) == {drawn[2]} and len(share.labelled) < 20


def test_labels_that_mean_nothing_score_near_chance(truth):
    labels, order = np.full_like(truth.labels, -1), np.random.default_rng(0).permutation(len(truth.texts))[:120]
    labels[order] = np.random.default_rng(1).integers(0, 4, 120)
    corpus, settings = truth.with_labels(labels, list("ABCD")), TopicDescriptions(())
    assert (Guess.of(corpus, settings).topics[order] == labels[order]).mean() > 0.6  # so a leak would show
    found = curve._point(corpus, labels >= 0, settings, order[::2]).accuracy()
    interval = binomtest(found.right, 60).proportion_ci()
    assert found.low < 0.25 < found.high and (found.low, found.high) == pytest.approx(interval)


def test_the_rest_become_predictions_and_never_gold(project, truth, tmp_path):
    label(project, truth, dealt(project, 72).item_of)
    points, guess, project = waited(labelling.curve, project), waited(exact_guess, project), acting(project)
    assert [point.labels for point in points] == [0, 18, 36, 72]
    gold, is_open = project.corpus.labels, open_sentences(project)
    is_sure = is_open & (guess.probabilities[np.arange(len(gold)), guess.topics] >= 0.6)
    with pytest.raises(TopicLensError, match="Only a lead"):
        rest.label_the_rest(acting(project, role="reviewer"), guess, 60)
    rest.label_the_rest(project, guess, 0)
    rest.label_the_rest(acting(project), guess, 60)

    project = acting(project)
    assert 0 < is_sure.sum() == rest.predicted(project) == rest.by_confidence(project, guess)[60:].sum()
    assert sorted(rest.unsure_queue(project, guess, 60).item_of) == np.flatnonzero(is_open & ~is_sure).tolist()
    assert np.array_equal(project.corpus.labels, gold)
    write_corpus(corrected_corpus(project), tmp_path / "out.jsonl")
    back = read_corpus(tmp_path / "out.jsonl")
    assert np.array_equal(back.labels >= 0, gold >= 0)
    waited(exact_guess, project)
    (tmp_path / "model").write_bytes(guess_file(project))
    again = load(tmp_path / "model").predict(truth).to_frame()[is_sure]
    stored = [back.sentence_extras[at] for at in np.flatnonzero(is_sure)]
    assert [one["label"] for one in stored] == again["label"].tolist()
    assert [one["probability"] for one in stored] == pytest.approx(again["probability"].tolist(), abs=2e-4)

    decide(project, [Edit(at := int(is_sure.argmax()), "label", int(guess.topics[is_sure.argmax()]))])
    rest.withdraw_predictions(acting(project))
    assert rest.predicted(acting(project)) == 0
    assert np.flatnonzero(acting(project).corpus.labels != gold).tolist() == [at]


def test_the_list_adds_describes_and_removes_but_keeps_a_topic_in_use(project, truth):
    listed = {name: text for name, text in LISTED.items() if name != "Webcam"} | {"Price": "euros", "Sound": "bass"}
    with pytest.raises(TopicLensError, match="Only a lead"):
        topics.save_topic_list(acting(project, role="reviewer"), listed, LISTED)
    topics.add_topic(acting(project, "second"), "Meanwhile")
    topics.save_topic_list(project, listed, LISTED)
    assert topics.descriptions(acting(project)) == listed | {"Meanwhile": ""}
    undo(project)
    assert "Webcam" in topics.descriptions(acting(project))
    decide(project, [Edit(0, "label", project.corpus.topics.index("Sound"))])
    with pytest.raises(TopicLensError, match="'Sound' has sentences"):
        topics.save_topic_list(acting(project), {"New": ""}, {"Sound": "bass"})
    assert "New" not in acting(project).corpus.topics


def test_with_sets_no_topic_is_an_answer_and_the_rest_get_their_whole_sets(workspace):
    truth = reviews(40)
    is_open = truth.document_of >= 30
    project = opened(
        workspace, workspace.import_corpus(truth.with_annotations(truth.annotations.only(~is_open)), "sets")
    )
    np.testing.assert_array_equal(open_sentences(project), is_open)
    assert is_open[[*dealt(project, 12).item_of]].all()
    guess = waited(exact_guess, project)
    counts = labelling.topic_counts(project, guess)
    assert sum(one.labelled + one.guessed for one in counts) == len(truth.annotations.topics)
    rest.label_the_rest(project, guess, 0)
    project = opened(workspace, project.id)
    stored = [sentence for document in corrected_corpus(project).documents() for sentence in document["sentences"]]
    for at in np.flatnonzero(is_open).tolist():
        names = {truth.topics[topic] for topic in truth.annotations[at].topics}
        assert (stored[at]["status"], set(stored[at].get("labels", [stored[at]["label"]]))) == ("predicted", names)
    np.testing.assert_array_equal(open_sentences(project), is_open)
