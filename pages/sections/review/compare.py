"""A second model, or a second source of labels, in the reader."""

from pages.widgets import url_state
from pages.widgets.progress import watch
from topiclens.models.registry import MODELS
from topiclens.project import Project
from topiclens.project.compare.sides import sources_of
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.team.sources import GOLD, MODEL, Source


def compared_with(project: Project, in_use: PredictionsInUse) -> tuple[str | None, Source | None]:
    """The model and the source that the address names."""
    sources = _sources(project)
    beside = sources.get(url_state.read_optional("source", sources) or "")
    return url_state.read_optional("compare", _models(in_use)), beside


def choose_compared(project: Project, in_use: PredictionsInUse) -> None:
    url_state.filter_box("A second model, side by side", "compare", _models(in_use), placeholder="None")
    named = {key: one.title for key, one in _sources(project).items()}
    url_state.filter_box("Other labels, under each sentence", "source", named, placeholder="None")


def _models(in_use: PredictionsInUse) -> dict[str, str]:
    return {name: entry.title for name, entry in MODELS.items() if name != in_use.model}


def _sources(project: Project) -> dict[str, Source]:
    return {one.key: one for one in sources_of(project) if one not in (GOLD, MODEL)}


def watch_compared(in_use: PredictionsInUse, compared: str | None, document: int) -> None:
    """The reader decodes a document itself, so the folds' models are all that it needs."""
    if compared:
        watch(in_use.results_of(compared).folds_job, lambda: in_use.readings(document, compared))
