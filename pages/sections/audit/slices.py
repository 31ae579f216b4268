"""Breakdown: the share of likely errors by vendor, batch, annotator, document or any other column."""

import streamlit as st

from pages.sections.audit.links import HANDLERS, link, share_data
from pages.widgets import components, url_state
from pages.widgets.filters import column_box, filter_row
from pages.widgets.progress import awaited
from pages.widgets.sentence_list import page_of
from pages.widgets.text import counted, plain
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.analysis.quality.shares import by_sureness
from topiclens.analysis.quality.slicing import DOCUMENT
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.quality.overview import overview
from topiclens.project.queues.filters import Filter, slicer_of
from topiclens.project.reviewed import REVIEWED

_PAGE = 25


def slices_tool(project: Project, in_use: PredictionsInUse) -> None:
    if (found := awaited(overview(project, in_use))) is None or (total := found.findings.total) is None:
        return
    column = url_state.read("by", found.columns, next(iter(found.compared), DOCUMENT))
    slices, caveat = found.slices(column), slicer_of(project).by(column).caveat
    flagged = sum(one.stands_out for one in slices)
    with filter_row():
        column_box(project, label_visibility="collapsed", width=190)
        if not caveat:
            verdict = f"**{flagged:,} stand{'s' * (flagged == 1)} out**" if flagged else "None stands out"
            st.markdown(f"{counted(len(slices), 'value')}. {verdict}, allowing for their number and their topics.")
    if caveat:
        st.info(plain(caveat), icon=":material/info:")
    if not slices:
        return
    if len(slices) > _PAGE:
        slices = by_sureness(slices)
        st.caption("The surest to be bad come first, so that one likely error in one label does not lead.")
    table = st.container()
    rows = [
        {
            **share_data(one),
            "overview": link("overview", chosen := Filter(column, one.value)),
            "link": link("errors", chosen),
            "reviewedLink": link("errors", chosen, status=REVIEWED),
        }
        for one in slices[page_of(len(slices), f"slices-{column}", _PAGE, "page")]
    ]
    with table:
        data = {"column": column, "rows": rows, "whole": total.share, "confidence": f"{CONFIDENCE:.0%}"}
        components.show("slices", data, on=HANDLERS)
