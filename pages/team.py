"""Team: share out the work, see how well people agree, and settle their conflicts."""

from pages.parts import header
from pages.parts.team.adjudication import adjudication_section
from pages.parts.team.overview import overview_section
from pages.parts.team.sharing import sharing_section
from pages.parts.team.work import work_section
from pages.parts.view import current_view

view = current_view()
overview, work = ("Progress and agreement", overview_section), ("My work", work_section)
sections = {"work": work, "overview": overview}
if view.visit.is_lead:
    sections = {
        "overview": overview,
        "share": ("Share out", sharing_section),
        "adjudicate": ("Adjudicate", adjudication_section),
        "work": work,
    }

header.sections(view, sections)
