from itertools import zip_longest

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from topiclens import Corpus
from topiclens.corpus.annotation import NO_SENTIMENT, Annotation, Annotations
from topiclens.corpus.comparison import Difference, difference, differences, swaps

POSITIVE, NEGATIVE, NEUTRAL, MIXED = range(4)

annotation = st.none() | st.builds(
    Annotation.of,
    st.lists(st.tuples(st.integers(0, 4), st.integers(-1, 3)), max_size=4),
    st.sampled_from([None, (), ((0, 3, 1),)]),
)
pairs = st.lists(st.tuples(annotation, annotation), min_size=1, max_size=12)


def listed(annotations):
    return [annotations[at] for at in range(len(annotations))]


def test_a_topic_that_comes_twice_keeps_its_first_place_and_joins_its_sentiments():
    pairs = [(3, POSITIVE), (1, NEUTRAL), (3, NEGATIVE), (1, NEGATIVE), (2, NO_SENTIMENT)]
    assert Annotation.of(pairs) == Annotation((3, 1, 2), (MIXED, NEGATIVE, NO_SENTIMENT))
    assert Annotation.of([(3, NO_SENTIMENT)]) == Annotation((3,))


def test_no_topic_is_not_unlabelled():
    annotations = Annotations.of([Annotation(()), None, Annotation((2, 0))])
    assert annotations.is_labelled.tolist() == [True, False, True] and annotations.main.tolist() == [-1, -1, 2]
    assert difference(Annotation(()), None) == Difference.LABELLED
    assert listed(Annotations.of_labels(np.array([1, -1]))) == [Annotation((1,)), None]


@given(st.lists(annotation, min_size=1, max_size=12), st.data())
def test_masking_and_renumbering_behave_as_on_a_list(ours, data):
    flat, numbers = Annotations.of(ours), [0, 0, 2, 2, 1]
    assert flat.listed() == ours
    is_kept = data.draw(st.lists(st.booleans(), min_size=len(ours), max_size=len(ours)))
    assert listed(flat.only(np.array(is_kept))) == [
        one if kept else None for one, kept in zip(ours, is_kept, strict=True)
    ]
    assert listed(flat.renumbered(np.array(numbers))) == [
        one and Annotation.of([(numbers[topic], said) for topic, said in one.pairs()], one.spans and ((0, 3, 0),))
        for one in ours
    ]


def test_a_corpus_keeps_its_annotations_in_step_with_its_labels():
    corpus = Corpus.from_documents([{"sentences": [{"text": "Fine.", "label": "A"}]}] * 3, ["A", "B"])
    both, nothing = Annotation((1, 0), (NEGATIVE, NO_SENTIMENT)), Annotation(())
    corpus = corpus.with_annotations(Annotations.of([both, nothing, both]))
    assert corpus.labels.tolist() == [1, -1, 1]
    assert listed(corpus.with_labels(np.array([1, -1, 0])).annotations) == [both, nothing, Annotation((0,))]
    assert [document["sentences"] for document in corpus.select([1, 0]).documents()] == [
        [{"text": "Fine.", "label": None, "labels": []}],
        [{"text": "Fine.", "label": "B", "labels": ["B", "A"], "sentiment": {"B": "negative"}}],
    ]


def test_differences_worked_by_hand():
    ours = Annotation((0, 1), (POSITIVE, NEGATIVE))
    assert difference(ours, Annotation((1, 0), (NEGATIVE, POSITIVE))) == Difference.MAIN
    assert difference(ours, Annotation((0,), (NEGATIVE,))) == Difference.TOPICS | Difference.SENTIMENT
    assert difference(ours, Annotation((0, 1))) == Difference.SENTIMENT_GIVEN
    assert difference(ours, ours._replace(spans=((0, 3, 1),))) == Difference.SPANS
    assert difference(ours, ours._replace(spans=())) == Difference.NONE


@given(pairs, st.data())
def test_flat_arrays_behave_as_a_list(both, data):
    ours, theirs = zip(*both, strict=True)
    flat, chosen = Annotations.of(ours), data.draw(st.lists(st.integers(0, len(ours) - 1)))
    assert listed(flat) == list(ours)
    assert listed(flat.select(np.array(chosen, int))) == [ours[at] for at in chosen]
    expected = [(theirs if at in chosen else ours)[at] for at in range(len(ours))]
    assert listed(flat.replaced({at: theirs[at] for at in chosen})) == expected
    assert flat.has(2).tolist() == [bool(one and 2 in one.topics) for one in ours]


@given(pairs)
def test_a_corpus_is_compared_as_its_sentences_are(both):
    ours, theirs = (Annotations.of(side) for side in zip(*both, strict=True))
    assert differences(ours, theirs).tolist() == [difference(*pair) for pair in both]
    expected = []
    for at, (a, b) in enumerate(both):
        if a and b:
            left = ([topic for topic in one.topics if topic not in other.topics] for one, other in ((a, b), (b, a)))
            cells = [*((topic, topic) for topic in a.topics if topic in b.topics), *zip_longest(*left, fillvalue=-1)]
            expected += [(at, *cell) for cell in cells or [(-1, -1)]]
    assert sorted(zip(*(column.tolist() for column in swaps(ours, theirs)), strict=True)) == sorted(expected)
