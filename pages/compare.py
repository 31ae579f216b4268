"""Compare: where two sets of labels differ, which is better, and what the final labels are."""

from pages.sections.compare.differences import differences_purpose, differences_section
from pages.sections.compare.settle import settle_section
from pages.sections.compare.sources import sources_section
from pages.sections.compare.verdict import verdict_section
from pages.widgets.current import current_predictions, current_project
from pages.widgets.parts import Part, show_parts
from topiclens.project import Right

project = current_project()
in_use = current_predictions(project)
parts = {
    "differences": Part("Differences", differences_purpose(project), lambda: differences_section(project, in_use)),
    "better": Part(
        "Which is better?",
        "Find the better of two sets of labels, by judging a few of their differences blind.",
        lambda: verdict_section(project, in_use),
    ),
}
if project.reviewer.may(Right.ADJUDICATE):
    parts["settle"] = Part(
        "Settle",
        "Decide each difference. Press **<** or **>** to take one side, or click a topic.",
        lambda: settle_section(project, in_use),
    )
if project.reviewer.may(Right.MANAGE_CORPORA):
    parts["sources"] = Part(
        "Sources",
        "Upload a second set of labels for the same text, from a vendor, an expert or a model.",
        lambda: sources_section(project),
    )

show_parts(project, in_use, parts)
