"""Team: share out the work, and see how well people agree."""

from pages.sections.team.overview import overview_section
from pages.sections.team.sharing import sharing_section
from pages.sections.team.work import work_section
from pages.widgets.current import current_predictions, current_project
from pages.widgets.parts import Part, show_parts
from topiclens.project import Right

project = current_project()
in_use = current_predictions(project)
overview = Part(
    "Progress and agreement",
    "See how far each reviewer is, and how well they agree.",
    lambda: overview_section(project),
)
work = Part("My work", "Decide the sentences that were shared out to you.", lambda: work_section(project, in_use))
share = Part("Share out", "Divide a queue or some documents among reviewers.", lambda: sharing_section(project, in_use))
is_lead = project.reviewer.may(Right.SHARE_OUT)

show_parts(
    project,
    in_use,
    {"overview": overview, "share": share, "work": work} if is_lead else {"work": work, "overview": overview},
)
