import numpy as np
import pytest

from topiclens.analysis.quality.outlook import outlook

CHANCES = np.linspace(0.95, 0.5, 200)
DOCUMENTS = np.arange(200)


def after(was_wrong, chances=CHANCES):
    tried = len(was_wrong)
    return outlook(chances[tried:][:100], chances[:tried], np.array(was_wrong, bool), DOCUMENTS[:tried])


def test_a_sure_model_is_not_taken_at_its_word():
    found = after([], np.ones(100))
    assert found.low < 70 and found.errors < 90 and found.high <= 100


@pytest.mark.parametrize("scale", [0.3, 0.6, 1.0])
def test_reviews_narrow_the_range_around_the_truth(scale):
    draws = np.random.default_rng(0).random((50, 200)) < scale * CHANCES
    before, found = after([]), [after(one[:100]) for one in draws]
    assert np.mean([one.low <= wrong[100:].sum() <= one.high for one, wrong in zip(found, draws, strict=True)]) >= 0.8
    assert max(one.high - one.low for one in found) < 0.7 * (before.high - before.low)


def test_one_passage_says_less_than_as_many_scattered_sentences():
    kept = np.zeros(16, bool)
    passage = outlook(CHANCES[16:116], CHANCES[:16], kept, np.zeros(16, int))
    assert after(kept).errors < passage.errors < after([]).errors
