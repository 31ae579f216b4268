from tests.helpers import make_corpus
from topiclens.corpus.counts import opening_counts, sentence_counts, sentences_after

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
