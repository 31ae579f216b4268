"""The orders in which documents typically take their topics."""

from pages.widgets import components
from pages.widgets.section import section
from topiclens.analysis.topics.outlines import typical_outlines
from topiclens.models.registry import MODELS
from topiclens.project import Project
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse


def outlines_section(project: Project, in_use: PredictionsInUse) -> None:
    if (model := in_use.results.whole_model()) is None:
        return
    title, transitions = MODELS[in_use.model].title, model.transitions(in_use.alpha)
    if not (outlines := remembered(typical_outlines)(project.corpus, transitions)):
        section("Typical outlines", "There are none: no document has more than one topic.")
        return
    source = f"under the transitions of {title}"
    if transitions is None:
        source = f"as counted in the gold labels, since {title} has no transition probabilities"
    section(
        "Typical outlines",
        f"The likeliest orders of topics {source}. A figure is the chance of that step; a bar is the passage's length.",
    )
    described = components.topics_data(project)
    data = [[{**passage._asdict(), "topic": described[passage.topic]} for passage in outline] for outline in outlines]
    components.show("outlines", {"outlines": data})
