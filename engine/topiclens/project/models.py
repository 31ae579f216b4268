"""The model of a stored corpus, for use outside the app."""

from copy import copy

from topiclens.analysis.teaching.guess import Guess
from topiclens.errors import TopicLensError
from topiclens.models.base import Model
from topiclens.project.guessing import exact_guess
from topiclens.project.lens import Lens
from topiclens.project.project import Project

_NOT_YET = "The model is still being trained. Download it when that is done."


def trained_model(lens: Lens) -> Model | None:
    """The model that saw every document, under today's names of topics and the lens's α and decoder."""
    if (model := lens.results.whole_model()) is not None and lens.results.sequential:
        model.set_params(alpha=lens.alpha, decoder=lens.decoder)
    return model


def guessing_model(project: Project, guess: Guess) -> Model:
    """The model of a guess, under today's names of topics."""
    model = copy(guess.model)
    model.topics_ = [project.gold.corpus.topics[topic] for topic in project.gold.merged_into]
    return model


def model_file(lens: Lens) -> bytes:
    from topiclens.models.saving import model_bytes

    if (model := trained_model(lens)) is None:
        raise TopicLensError(_NOT_YET)
    return model_bytes(model)


def guess_file(project: Project) -> bytes:
    """The model of a corpus that is being labelled. It knows every label so far, and the topics' descriptions."""
    from topiclens.models.saving import model_bytes

    if not isinstance(guess := exact_guess(project), Guess):
        raise TopicLensError(_NOT_YET)
    return model_bytes(guessing_model(project, guess))
