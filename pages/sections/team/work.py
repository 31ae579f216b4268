"""The work that the visitor has been given."""

import streamlit as st

from pages.widgets.filters import queue_filter, say_empty
from pages.widgets.reading.queue import show_queue
from pages.widgets.text import counted
from topiclens.project import Project
from topiclens.project.origins import ASSIGNED, BLIND
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues.contents import assigned_queues, narrowed
from topiclens.project.queues.filters import EVERYTHING

_TITLES = {BLIND: "Blind", ASSIGNED: "With labels shown"}


def work_section(project: Project, in_use: PredictionsInUse) -> None:
    if not (queues := {queue.origin: queue for queue in assigned_queues(project)}):
        st.info(
            "Nothing of this corpus is shared out to you. Ask a lead, or read it under **Review**.",
            icon=":material/info:",
        )
        return
    origin = st.radio(
        "Part",
        list(queues),
        format_func=lambda one: f"{_TITLES[one]} ({counted(queues[one].size, 'sentence')})",
        horizontal=True,
        label_visibility="collapsed",
    )
    if origin == BLIND:
        st.caption("Someone else gets each of these too. Labels and suggestions are hidden: choose a topic yourself.")
    chosen = EVERYTHING if origin == BLIND else queue_filter(project)
    if (queue := narrowed(project, in_use, queues[origin], chosen)).items:
        show_queue(project, in_use, queue)
    else:
        say_empty(chosen)
