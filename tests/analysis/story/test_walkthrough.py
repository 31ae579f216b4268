import numpy as np
import pytest

from tests.helpers import make_corpus, tiny_reviews
from topiclens.analysis.story.showcase import SentenceContext
from topiclens.analysis.story.walkthrough import count_changes, walk_through
from topiclens.models.registry import make_model

DISPLAY, KEYBOARD, SOUND = range(3)
MIXED = "Bright sharp screen colours, firm typing keys travel zzz"


@pytest.fixture(scope="module")
def model():
    return make_model("me-hmm").fit(tiny_reviews(30))


def walk(model, texts, place=0, into=(0, 1, 2)):
    return walk_through(SentenceContext(model, texts, place, np.array(into)))


def test_each_stage_of_a_mixed_sentence(model):
    found = walk(model, ["The screen is bright.", MIXED], 1)
    assert "".join(found.words) == f"The screen is bright. {MIXED} "
    assert "".join(found.words[found.focus]).strip() == MIXED
    assert found.pair == (DISPLAY, KEYBOARD)
    assert found.alone[found.focus].tolist() == [DISPLAY] * 4 + [-1] + [KEYBOARD] * 4 + [-1]
    assert count_changes(found.alone[found.focus]) == count_changes(found.viterbi) == 1
    assert np.isnan(found.weights[-1]).all()
    weights = {word: model.word_weights()[row, KEYBOARD] for word, row in model.vocabulary_.items()}
    assert found.top_words[1] == sorted(weights.items(), key=lambda one: -one[1])[:6]
    assert found.probabilities.argmax(axis=1).tolist() == found.posterior[0].tolist()
    # Each of the 30 reviews has 13 words and marks on Display, then 12 on Keyboard, then 12 on Sound.
    assert found.transitions.tolist() == [[360, 30, 0], [0, 330, 30], [0, 0, 330]]


def test_a_merged_topic_is_gone_from_every_picture(model):
    found = walk(model, [MIXED], into=(DISPLAY, SOUND, SOUND))
    assert found.pair == (DISPLAY, SOUND)
    assert KEYBOARD not in {*found.alone, *found.viterbi, *found.posterior.ravel(), *found.leading_topics}
    assert found.probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert walk(model, [MIXED], into=(SOUND, SOUND, SOUND)) is None


def test_a_long_sentence_is_shown_around_its_change(model):
    found = walk(model, ["bright screen " * 200 + "firm keys " * 200])
    assert found.is_cut
    assert len("".join(found.words)) <= 250
    assert (found.viterbi[0], found.viterbi[-1]) == (DISPLAY, KEYBOARD)


@pytest.mark.parametrize("text", ["?", "x" * 5000, "屏幕很亮，键盘很好。", "İstanbul  e\u0301 👩‍👩‍👧 <b>", "שלום עולם"])
def test_any_text_has_a_topic_for_each_word_shown(model, text):
    found = walk(model, [text])
    assert 0 < len(found.words) == len(found.alone) == len(found.viterbi) == make_corpus([text]).tokens.lengths[0]
    assert found.pair[0] != found.pair[1]
