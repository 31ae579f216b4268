"""Cross-validation leaves out what only words need, and must still score the model that the app shows."""

import numpy as np
import pytest

from topiclens.analysis.evaluation.cross_validation import fit_fold
from topiclens.analysis.evaluation.folds import assign_folds
from topiclens.models.registry import make_model
from topiclens.models.settings import DECODERS


@pytest.mark.parametrize("name", ["me-hmm", "me-hmm-plus"])
def test_the_choices_are_those_of_a_whole_fit_and_decoding(sample, name):
    corpus, model = sample.select(range(12)), make_model(name, encoder=None)
    folds = assign_folds(corpus, 3)
    held_out, fitted = folds.held_out(corpus, 0), fit_fold(model, corpus, folds, 0)
    choices = model.held_out_choices(corpus.select(np.flatnonzero(folds.of_part != 0)), held_out, DECODERS)
    for decoder, (annotations, likeliest) in zip(DECODERS, choices, strict=True):
        [decoding] = fitted.decode(held_out, [model.alpha], decoder)
        assert annotations.main.tolist() == likeliest.tolist() == decoding.sentence_topics.tolist()
