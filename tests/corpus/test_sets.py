import numpy as np
import pandas as pd
import pytest

from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.corpus import kept_annotations
from topiclens.corpus.marks import as_written
from topiclens.corpus.metadata import metadata_columns
from topiclens.errors import TopicLensError


def corpus_of(*sentences):
    return Corpus.from_documents([{"sentences": [{"text": "Loud fans.", **one}]} for one in sentences], "ABC")


def test_sets_no_topic_and_sentiments_come_back():
    corpus = corpus_of({"labels": ["B", "A"], "sentiment": {"A": "negative"}}, {"labels": []}, {}, {"label": "C"})
    expected = [Annotation((1, 0), (-1, 1)), Annotation(()), None, Annotation((2,))]
    assert corpus.annotations.listed() == expected
    assert corpus.labels.tolist() == [1, -1, -1, 2]
    assert (corpus.allows_several, corpus.has_sentiment, corpus.sentence_extras) == (True, True, {})
    assert Corpus.from_documents(corpus.documents(), "ABC").annotations.listed() == expected
    assert corpus.select([3]).with_labels(corpus.labels[3:]).allows_several


def test_the_label_is_the_main_topic():
    corpus = corpus_of({"label": "B", "labels": ["A", "B"]}, {"label": "C", "labels": ["A", "B"]})
    assert [one.topics for one in corpus.annotations.listed()] == [(1, 0), (2, 1)]


def test_one_topic_a_sentence_allows_no_more_until_asked():
    corpus = corpus_of({"labels": ["A"], "sentiment": "good", "spans": [[0, 4, "A"], [5, 9, "B"]]})
    assert (corpus.allows_several, corpus.has_sentiment) == (False, False)
    assert metadata_columns(corpus) == {"sentiment": ["good"]}
    assert corpus.annotations[0].topics == (0,)
    assert corpus.with_several().annotations[0].topics == (0, 1)


def test_a_set_that_is_predicted_or_set_aside_is_not_gold():
    said = {"labels": ["A", "B"], "sentiment": {"B": "mixed"}}
    corpus = corpus_of(said | {"status": "predicted"}, said | {"status": "set aside"})
    assert corpus.annotations.listed() == [None, None]
    written = [as_written(one["sentences"][0]) for one in corpus.documents()]
    assert "labels" not in written[1]
    assert kept_annotations(corpus_of(*written)).listed() == [None, Annotation((0, 1), (-1, 3))]


def test_a_vote_may_be_a_set():
    votes = {"kim": ["A"], "lee": ["D", "A"], "max": [], "noa": {"label": "A", "sentiment": {"A": "neutral"}}}
    corpus = corpus_of({"votes": votes})
    shortest = {"kim": "A", "noa": {"labels": ["A"], "sentiment": {"A": "neutral"}}}
    assert corpus.sentence_extras[0]["votes"] == votes | shortest
    assert (corpus.topics, corpus.allows_several) == (tuple("ABCD"), True)


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ({"labels": "A"}, "must be a list"),
        ({"label": "A", "sentiment": {"A": "great"}}, "not 'great'"),
        ({"label": "A", "sentiment": {"B": "mixed"}}, "not one of its topics"),
    ],
)
def test_a_fault_is_named_with_its_place(sentence, message):
    with pytest.raises(TopicLensError, match=f"Document 1, sentence 1: .*{message}"):
        corpus_of(sentence)


def test_a_topic_that_the_label_replaces_takes_its_sentiment_along():
    corpus = corpus_of({"label": "C", "labels": ["A", "B"], "sentiment": {"A": "positive", "B": "negative"}})
    assert corpus.annotations[0] == Annotation((2, 1), (-1, 1))


def test_a_frame_takes_lists_and_sentiments_and_gives_them_back():
    labels, moods = [np.array([7, 5]), [], None, [5]], [["pos", "neg"], None, None, "conflict"]
    frame = pd.DataFrame({"text": list("abcd"), "label": labels, "mood": moods}, index=[4, 3, 2, 1])
    corpus = Corpus.from_frame(frame, sentiment="mood")
    assert corpus.annotations.listed() == [Annotation((1, 0), (0, 1)), Annotation(()), None, Annotation((0,), (3,))]
    back = corpus.to_frame()
    assert (back.label.tolist(), back.mood.tolist()) == ([[7, 5], [], None, [5]], frame.mood.tolist())
    with pytest.raises(TopicLensError, match="Row 1: 'meh' is not positive"):
        Corpus.from_frame(frame.assign(mood=[None, None, None, "meh"]), sentiment="mood")


def test_sets_go_through_a_frame():
    corpus = corpus_of({"labels": ["B", "A"], "sentiment": {"A": "negative"}}, {"labels": []}, {}, {"label": "C"})
    frame = corpus.to_frame()
    assert frame.labels.tolist() == [["B", "A"], [], None, ["C"]]
    again = Corpus.from_frame(frame)
    assert again.annotations.listed() == corpus.annotations.listed()
    assert again.to_frame().equals(frame)
