"""Compare: where two sets of labels differ, which is better, and what the final labels are."""

from pages.sections.compare.differences import differences_section
from pages.sections.compare.settle import settle_section
from pages.sections.compare.sources import sources_section
from pages.sections.compare.verdict import verdict_section
from pages.widgets import header
from pages.widgets.current import current_predictions, current_project
from topiclens.project import Right

project = current_project()
in_use = current_predictions(project)
sections = {
    "differences": ("Differences", lambda: differences_section(project, in_use)),
    "better": ("Which is better?", lambda: verdict_section(project, in_use)),
}
if project.reviewer.may(Right.ADJUDICATE):
    sections["settle"] = ("Settle", lambda: settle_section(project, in_use))
if project.reviewer.may(Right.MANAGE_CORPORA):
    sections["sources"] = ("Sources", lambda: sources_section(project))

header.sections(project, in_use, sections)
