import copy

import numpy as np
import pytest

from tests.helpers import make_corpus
from topiclens import Corpus, TopicLensError

RECORDS = [
    {
        "id": "r1",
        "url": "kept",
        "sentences": [
            {"text": "Firm keys, tiny pad.", "label": "Keyboard", "spans": [[0, 10, "Keyboard"], [11, 20, "Touchpad"]]},
            {"text": "Hm.", "label": None, "note": {"any": ["thing"]}},
        ],
    },
    {"id": "r2", "sentences": [{"text": "Loud.", "label": "Noise", "status": "predicted"}]},
    {"id": "r3", "sentences": [{"text": "Dim.", "label": "Display", "votes": {"a": "Display", "b": "Webcam"}}]},
]


def test_records_survive_a_round_trip_and_are_not_altered():
    records = copy.deepcopy(RECORDS)
    assert list(Corpus.from_documents(records).documents()) == records == RECORDS


def test_given_topics_come_first_and_all_others_follow_by_name():
    corpus = Corpus.from_documents(RECORDS, ["Noise", "Unused", "Noise"])
    assert corpus.topics == ("Noise", "Unused", "Display", "Keyboard", "Touchpad", "Webcam")


def test_a_predicted_label_is_never_gold():
    assert Corpus.from_documents(RECORDS).labels.tolist() == [1, -1, -1, 0]


@pytest.mark.parametrize("tokenised", [False, True])
def test_a_selection_keeps_each_documents_text_labels_and_extras(tokenised):
    corpus = Corpus.from_documents(RECORDS)
    if tokenised:
        assert len(corpus.tokens.ids) == 12
    chosen = corpus.select([2, 0])
    assert list(chosen.documents()) == [RECORDS[2], RECORDS[0]]
    assert chosen.topics == corpus.topics
    assert [chosen.tokens.vocabulary[word] for word in chosen.tokens.ids[:3]] == ["dim", ".", "firm"]


def test_other_labels_leave_the_original_alone():
    corpus = make_corpus([("a", "A"), ("b", "B")])
    assert corpus.with_labels(np.array([1, -1])).labels.tolist() == [1, -1]
    assert corpus.labels.tolist() == [0, 1]


def test_sentences_know_their_document_and_their_place_in_it():
    corpus = make_corpus(["a", "b"], ["c"])
    assert corpus.document_of.tolist() == [0, 0, 1]
    assert corpus.positions.tolist() == [0.25, 0.75, 0.5]


def test_a_document_without_an_id_gets_its_number_and_an_empty_one_is_left_out():
    one = [{"text": "a"}]
    corpus = Corpus.from_documents([{"id": 0, "sentences": one}, {"sentences": []}, {"sentences": one}])
    assert corpus.ids == ["0", "3"]


def test_labels_may_be_numbers_or_missing_as_pandas_gives_them():
    corpus = make_corpus([("a", label) for label in (6, "6", np.int64(6), 6.0, 6.5, float("nan"), "", None)])
    assert corpus.topics == ("6", "6.5")
    assert corpus.labels.tolist() == [0, 0, 0, 0, 1, -1, -1, -1]


@pytest.mark.parametrize("document", ["text", None, {"id": "r"}, {"sentences": "text"}, {"sentences": {"text": "a"}}])
def test_a_malformed_document_is_named(document):
    with pytest.raises(TopicLensError, match=r'Document 2 .* "sentences"'):
        Corpus.from_documents([RECORDS[0], document])


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("bare text", '"text"'),
        ({"label": "A"}, '"text"'),
        ({"text": 5}, '"text"'),
        ({"text": "abc", "label": ["A", "B"]}, "one name or number"),
        ({"text": "abc", "spans": "A"}, "must be a list"),
        ({"text": "abc", "spans": [[0, 2]]}, "start, end, topic"),
        ({"text": "abc", "spans": [["0", 2, "A"]]}, "start, end, topic"),
        ({"text": "abc", "spans": [[0, 2, None]]}, "start, end, topic"),
        ({"text": "abc", "spans": [[0, 4, "A"]]}, "within its 3 characters"),
        ({"text": "abc", "spans": [[2, 1, "A"]]}, "within its 3 characters"),
        ({"text": "abc", "votes": ["A"]}, '"votes"'),
        ({"text": "abc", "votes": {"a": {}}}, "a vote must be"),
    ],
)
def test_a_malformed_sentence_is_named_with_its_cause(sentence, cause):
    with pytest.raises(TopicLensError, match=f"Document r9, sentence 2: .*{cause}"):
        Corpus.from_documents([{"id": "r9", "sentences": [{"text": "fine"}, sentence]}])


def test_more_labels_than_can_be_numbered_are_refused():
    with pytest.raises(TopicLensError, match="33,000 different labels"):
        make_corpus([("a", str(number)) for number in range(33_000)])
