import numpy as np
import pytest

from tests.helpers import make_corpus
from topiclens.analysis.audit import find_habits
from topiclens.analysis.audit.habits import contested_passages
from topiclens.analysis.audit.maxent import word_bags
from topiclens.analysis.topics.passages import NOWHERE, Passages, Place

WORDS = {"I": "meet this newcomer", "A": "firm keys", "B": "bright screen", "S": "overall worth buying"}


def corpus_of(*documents):
    """A letter is a sentence with that label. `s` is labelled S but reads like I."""
    return make_corpus(*([(WORDS.get(c, WORDS["I"]), c.upper()) for c in letters] for letters in documents))


@pytest.mark.parametrize(
    ("letters", "place"),
    [
        ("SSAAAAAA", Place.OPENING),
        ("BBSAAAAAA", Place.OPENING),
        ("BBBSAAAAAAAAA", Place.EARLY),
        ("AASAA", Place.MIDDLE),
        ("AAS", Place.CLOSING),
        ("AAAAAASB", Place.CLOSING),
        ("SSS", NOWHERE),
    ],
)
def test_a_passage_has_its_place(letters, place):
    corpus = corpus_of(letters)
    passages = Passages.of(corpus)
    assert passages.places[passages.labels == corpus.topics.index("S")].tolist() == [place]


def test_a_label_at_both_ends_is_a_habit_with_its_counts():
    corpus = corpus_of(*["IIAABBAASS"] * 36, *["ssAABBAASS"] * 24)
    (habit,) = find_habits(corpus, corpus.topics.index("S"))
    assert (habit.places, habit.documents) == ((Place.CLOSING, Place.OPENING), (60, 24))
    assert habit.sentence == "S is used in two distinct places: it closes 60 documents and also opens 24."


@pytest.mark.parametrize(
    "documents",
    [["IIAABBAASS"] * 30, ["SASASASAS", "ASASASASA"] * 30, ["IIAABBAASS"] * 30 + ["SSAABBAASS"] * 2],
    ids=["one place", "everywhere", "two exceptions"],
)
def test_other_patterns_are_no_habit(documents):
    corpus = corpus_of(*documents)
    assert find_habits(corpus, corpus.topics.index("S")) == []


@pytest.mark.parametrize(("opening", "expected"), [("ss", 24), ("SS", 0)])
def test_openings_are_contested_only_if_they_read_like_their_rival(opening, expected):
    corpus = corpus_of(*["IIAABBAASS"] * 36, *[opening + "AABBAASS"] * 24)
    passages = Passages.of(corpus)
    contested = contested_passages(passages, word_bags(corpus.tokens), len(corpus.topics))
    assert contested.sum() == expected
    assert np.isin(passages.starts[:-1][contested], corpus.starts[36:]).all()
