"""Team: share out the work, and see how well people agree."""

from pages.sections.team.overview import overview_section
from pages.sections.team.sharing import sharing_section
from pages.sections.team.work import work_section
from pages.widgets import header
from pages.widgets.current import current_predictions, current_project
from topiclens.project import Right

project = current_project()
in_use = current_predictions(project)
overview, work = (
    ("Progress and agreement", lambda: overview_section(project)),
    ("My work", lambda: work_section(project, in_use)),
)
sections = {"work": work, "overview": overview}
if project.reviewer.may(Right.SHARE_OUT):
    sections = {
        "overview": overview,
        "share": ("Share out", lambda: sharing_section(project, in_use)),
        "work": work,
    }

header.sections(project, in_use, sections)
