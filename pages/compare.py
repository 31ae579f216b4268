"""Compare: where two sets of labels differ, which is better, and what the final labels are."""

from pages.sections.compare.differences import differences_section
from pages.widgets import header
from pages.widgets.current import current_predictions, current_project

project = current_project()
in_use = current_predictions(project)
sections: header.Parts = {
    "differences": ("Differences", lambda: differences_section(project, in_use)),
}
header.sections(project, in_use, sections)
