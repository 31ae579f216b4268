"""The model of a stored corpus, for use outside the app."""

from copy import copy

from topiclens.analysis.active_learning.guess import Guess
from topiclens.errors import TopicLensError
from topiclens.models.base import Model
from topiclens.models.storage import model_bytes
from topiclens.project.predictions.guessing import exact_guess
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.project import Project

_NOT_YET = "The model is still being trained. Download it when that is done."


def trained_model(in_use: PredictionsInUse) -> Model | None:
    """The model that saw every document, under today's names of topics and the α and decoder in use."""
    if (model := in_use.results.whole_model()) is not None and in_use.results.sequential:
        model.set_params(alpha=in_use.alpha, decoder=in_use.decoder)
    return model


def guessing_model(project: Project, guess: Guess) -> Model:
    """The model of a guess, under today's names of topics."""
    model = copy(guess.model)
    model.topics_ = [project.gold.corpus.topics[topic] for topic in project.gold.merged_into]
    return model


def model_file(in_use: PredictionsInUse) -> bytes:
    if (model := trained_model(in_use)) is None:
        raise TopicLensError(_NOT_YET)
    return model_bytes(model)


def guess_file(project: Project) -> bytes:
    """The model of a corpus that is being labelled. It knows every label so far, and the topics' descriptions."""
    if not isinstance(guess := exact_guess(project), Guess):
        raise TopicLensError(_NOT_YET)
    return model_bytes(guessing_model(project, guess).fit_sentiment(guess.corpus))
