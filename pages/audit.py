"""Audit: see how good the labels are, fix the wrong ones, and hand the corpus over."""

from pages.sections.audit.annotators import annotators_tool
from pages.sections.audit.correcting import QUEUES, correcting_tool
from pages.sections.audit.history import history_tool
from pages.sections.audit.overview import overview_tool
from pages.sections.audit.pair import pair_tool
from pages.sections.audit.retrain import retrain_tool
from pages.sections.audit.sample import sample_tool
from pages.sections.audit.search import search_tool
from pages.sections.audit.slices import slices_tool
from pages.sections.audit.topics import topics_tool
from pages.widgets import url_state
from pages.widgets.current import current_predictions, current_project
from pages.widgets.export import EXPORT_PURPOSE, export_tool
from pages.widgets.parts import Part, show_parts
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.quality.annotators import naming_columns

project = current_project()

TOOLS = {
    "overview": Part(
        "Overview",
        "See how good the labels are, and follow the next step. Each figure opens its sentences.",
        lambda: overview_tool(project, in_use),
    ),
    **{name: Part("Correct", one.purpose, lambda: correcting_tool(project, in_use)) for name, one in QUEUES.items()},
    "sample": Part(
        "Blind sample",
        "Measure the error rate: label random sentences without seeing their labels.",
        lambda: sample_tool(project, in_use),
    ),
    "export": Part("Export and report", EXPORT_PURPOSE, lambda: export_tool(project, in_use)),
    "slices": Part(
        "Breakdown",
        "See which vendor, batch or document has the most likely errors. Click a count to correct them.",
        lambda: slices_tool(project, in_use),
        "menu",
    ),
    "annotators": Part(
        "Annotators",
        "See how well each annotator does. Click a name for a scorecard, and for labels to send back.",
        lambda: annotators_tool(project, in_use),
        "menu" if naming_columns(project) else "nowhere",
    ),
    "pair": Part(
        "Two topics",
        "Choose two topics, and see whether the labels tell them apart.",
        lambda: pair_tool(project, in_use),
        "menu",
    ),
    "search": Part(
        "Search and relabel",
        "Find sentences, and relabel them all at once. You see a preview first, and one undo takes it back.",
        lambda: search_tool(project, in_use),
        "menu",
    ),
    "topics": Part(
        "Edit topics",
        "Rename, merge or add topics, and write their guidelines.",
        lambda: topics_tool(project),
        "menu",
    ),
    "retrain": Part(
        "Retrain",
        "Train again on your corrections. That takes what you have settled out of the queues, and alters no decision.",
        lambda: retrain_tool(project, in_use),
        "menu",
    ),
    "history": Part(
        "History",
        "See who decided what, the latest first. Revert one decision, or a whole bulk edit.",
        lambda: history_tool(project),
        "menu",
    ),
}

url_state.read("tool", TOOLS, "overview")
in_use: PredictionsInUse = current_predictions(project)  # after the tool, whose place holds its training
show_parts(project, in_use, TOOLS, "tool")
