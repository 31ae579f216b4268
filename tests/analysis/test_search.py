import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import make_corpus, tiny_reviews
from topiclens import Corpus
from topiclens.analysis.search import Query, documents_matching, find_sentences, words_found
from topiclens.analysis.topics.passages import Place
from topiclens.corpus.annotation import Annotations


def holding(texts, text):
    return find_sentences(make_corpus(texts), Query(text), None).tolist()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("STRASSE", [0]),
        ("caf\u00e9", [1]),
        ("tery li", [2]),
        ("battery life", [2]),
        ("batter life", []),
        ("life. the", []),  # in two sentences
        ("3.5", [3]),
        ("5 kg,", [3]),
        (".*", []),
    ],
)
def test_a_text_is_found_in_any_case_and_spacing(text, found):
    assert holding(["Die Straße.", "A cafe\u0301", "Battery \n life.", "The 3.5 kg, net"], text) == found


@settings(max_examples=300)
@given(
    st.lists(st.text("abA ,é", max_size=12), min_size=1, max_size=8), st.text("abB ,é", max_size=5).filter(str.strip)
)
def test_a_search_finds_what_reading_every_sentence_finds(texts, text):
    def spaced(one):
        return " ".join(re.sub(",", " , ", one.lower()).split())

    assert holding(texts, text) == [at for at, one in enumerate(texts) if spaced(text) in spaced(one)]


def test_a_long_sentence_finds_itself():
    texts = [" ".join(f"w{number}" for number in range(start, 100)) for start in (0, 1)]
    assert holding(texts, texts[0]) == [0]
    assert holding(texts, texts[1]) == [0, 1]


def test_a_search_meets_every_part():
    corpus = tiny_reviews(2)

    def found(predicted=corpus.labels[::-1], among=None, **parts):
        sets = None if predicted is None else Annotations.of_labels(predicted)
        return find_sentences(corpus, Query(**parts.pop("query", {}), **parts), sets, among).tolist()

    assert found(text="BRIGHT") == [0, 1, 6, 7]
    assert found(text=".*") == []
    assert found(gold=1, among=np.arange(12) % 2 == 1) == [3, 9]
    assert found(place=Place.CLOSING) == found(query={"predicted": 0}) == [4, 5, 10, 11]
    assert found(None, query={"predicted": 0}) == []
    assert documents_matching(corpus, "keys 1").tolist() == documents_matching(corpus, "D2").tolist() == [1]


@pytest.mark.parametrize(
    ("text", "words"),
    [("", []), ("LIFE", [3, 6]), ("tery   li", [2, 3]), ("batter life", []), ("life,a", [3, 4, 5]), ("strasse", [0])],
)
def test_the_words_of_a_hit_are_found_as_its_sentence_is(text, words):
    sentence = "Stra\u00dfe has battery life, a lifetime"
    assert words_found(sentence, text) == words
    assert not text or bool(words) == bool(holding([sentence], text))


def test_a_search_without_spaces_finds_any_run_of_letters():
    corpus = make_corpus(["朋友说电池还可以。"], ["屏幕一般。"])
    assert documents_matching(corpus, "池还").tolist() == [0]
    assert words_found(corpus.texts[0], "池还") == [2, 3]


def test_a_document_is_found_only_by_a_sentence_that_passes_the_filter():
    documents = {"red": ["blue", "green"], "b": ["red", "blue"], "c": ["red", "red"]}
    corpus = Corpus.from_documents(
        [{"id": name, "sentences": [{"text": text} for text in texts]} for name, texts in documents.items()], ["A"]
    )
    among = np.array([False, True, False, True, False, False])
    assert [documents_matching(corpus, text, among).tolist() for text in ("", "blue", "red")] == [[0, 1], [1], [0]]
