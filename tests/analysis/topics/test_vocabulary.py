from itertools import combinations, product
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import make_corpus, tiny_reviews
from topiclens.analysis.topics.vocabulary import TopicWords, top_words
from topiclens.models.registry import make_model

SENTENCE = st.tuples(st.lists(st.sampled_from("abcdefg"), min_size=1).map(" ".join), st.sampled_from([*"XYZ", None]))


@given(st.lists(SENTENCE, min_size=1))
def test_pvo_is_equation_4_on_sets_of_words(sentences):
    words = TopicWords.of(make_corpus(sentences, topics="XYZ"))
    sets = [{word for text, label in sentences if label == topic for word in text.split()} for topic in "XYZ"]

    def pvo(one, other):
        return 100 * len(one & other) / max(1, len(one | other))

    for (first, one), (second, other) in product(enumerate(sets), repeat=2):
        comparison = words.compare(first, second)
        assert [words.overlaps[first, second], words.pvo(first, second)] == pytest.approx([pvo(one, other)] * 2)
        assert (comparison.in_both, comparison.in_either) == (len(one & other), len(one | other))
        assert {shared.word for shared in comparison.shared} == one & other
        assert not {own.word for own in comparison.first} & {own.word for own in comparison.second}
    pairs = [pvo(*pair) for pair in combinations(filter(None, sets), 2)]
    assert words.mean_overlap == (pytest.approx(mean(pairs)) if pairs else None)


def test_telling_words_come_before_stop_words_and_punctuation_is_left_out():
    sentences = [("the loud fan, the fan", "Noise"), ("the loud bass, the treble", "Sound"), ("the keys", "Keyboard")]
    comparison = TopicWords.of(make_corpus(sentences * 5, topics=["Noise", "Sound"])).compare(0, 1)
    assert comparison.shared == [("loud", 5, 5), ("the", 10, 10)]
    assert comparison.first == [("fan", 10, 0)]
    assert comparison.second == [("bass", 0, 5), ("treble", 0, 5)]


def test_a_larger_topic_does_not_claim_a_word_that_both_use_at_one_rate():
    corpus = make_corpus([("the fan", "Noise")] * 50 + [("the bass", "Sound")] * 2)
    assert TopicWords.of(corpus).compare(0, 1).first == [("fan", 50, 0)]


@pytest.mark.parametrize("name", ["me-hmm", "maxent"])
def test_top_words_are_each_learned_topics_own(name):
    reviews = tiny_reviews()
    shifted = reviews.with_labels(reviews.labels + 1, ["Unused", *reviews.topics])
    model = make_model(name).fit(shifted)
    found = top_words(model, TopicWords.of(shifted), 2)
    assert list(found) == [1, 2, 3]
    for topic, words in found.items():
        weights = model.word_weights()[:, topic]
        assert [weight for _, weight in words] == sorted(weights, reverse=True)[:2]
        for word, _ in words:
            used_in = {
                label + 1 for text, label in zip(reviews.texts, reviews.labels, strict=True) if word in text.lower()
            }
            assert used_in == {topic}


def test_a_word_is_no_top_word_of_a_topic_by_its_stem_alone(sample):
    model, battery = make_model("me-hmm-plus").fit(sample), sample.topics.index("Power/Battery")
    words = [word for word, _ in top_words(model, TopicWords.of(sample), 12)[battery]]
    weights = model.word_weights()[:, battery]
    assert weights[model.vocabulary_["charisma"]] > weights[model.vocabulary_[words[-1]]]
    assert "charge" in words and "charisma" not in words
