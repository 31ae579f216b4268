"""The orders in which documents typically take their topics."""

from pages.parts import components, tables
from pages.parts.section import section
from pages.parts.view import View
from topiclens.analysis.outlines import typical_outlines
from topiclens.models.registry import MODELS


def outlines_section(view: View) -> None:
    if (model := view.results.whole_model()) is None:
        return
    title, transitions = MODELS[view.model].title, model.transitions(view.alpha)
    key = "outlines", tables.results_key(view, view.results), view.step
    if not (outlines := tables.remembered(view, key, lambda: typical_outlines(view.corpus, transitions))):
        section("Typical outlines", "There are none: no document has more than one topic.")
        return
    source = f"under the transitions of {title}"
    if transitions is None:
        source = f"as counted in the gold labels, since {title} has no transition probabilities"
    section(
        "Typical outlines",
        f"The likeliest orders of topics {source}. A figure is the chance of that step; a bar is the passage's length.",
    )
    described = components.topics_data(view)
    data = [[{**passage._asdict(), "topic": described[passage.topic]} for passage in outline] for outline in outlines]
    components.show("outlines", {"outlines": data})
