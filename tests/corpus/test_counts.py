from tests.helpers import make_corpus
from topiclens import Corpus
from topiclens.corpus.counts import (
    opening_counts,
    sentence_counts,
    sentences_after,
    sentences_with_both,
    together_counts,
)

CORPUS = make_corpus(
    [("0", "A"), ("1", "B"), ("2", "B"), ("3", "A")],
    [("4", "B"), ("5", "A"), "6", ("7", "B")],
    ["8", ("9", "A"), ("10", "B")],
    topics=["A", "B", "Unused"],
)


def test_unlabelled_sentences_count_for_no_topic():
    assert sentence_counts(CORPUS).tolist() == [4, 5, 0]
    assert opening_counts(CORPUS).tolist() == [1, 1, 0]


def test_a_succession_crosses_no_document_start_and_no_unlabelled_sentence():
    assert sentences_after(CORPUS, 0, 1).tolist() == [1, 10]
    assert sentences_after(CORPUS, 1, 1).tolist() == [2]


def test_each_topic_of_a_set_counts_and_pairs_equal_their_lists():
    sets = [["A", "B"], ["B"], [], ["C", "B", "A"]]
    corpus = Corpus.from_documents([{"sentences": [{"text": "x", "labels": one} for one in sets]}])
    assert sentence_counts(corpus).tolist() == [2, 3, 1] and opening_counts(corpus).tolist() == [1, 1, 0]
    assert sentences_after(corpus, 1, 1).tolist() == [1]
    assert together_counts(corpus).tolist() == [[0, 2, 1], [2, 1, 1], [1, 1, 0]]
    listed = [[len(sentences_with_both(corpus, row, column)) for column in range(3)] for row in range(3)]
    assert listed == together_counts(corpus).tolist()
