"""A lead settles what people disagree on."""

import streamlit as st

from pages.widgets.current import tool_state
from pages.widgets.filters import queue_filter, say_empty
from pages.widgets.reading.queue import show_queue
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues.contents import disputes_queue, narrowed


def adjudication_section(project: Project, in_use: PredictionsInUse) -> None:
    # The list opens as the open disputes, and then only grows, so that no ruling and no new conflict moves a sentence.
    key = f"disputes-{project.workspace.database.uid}-{project.version.id}"
    queue = disputes_queue(project, tool_state().get(key, ()))
    tool_state()[key] = list(queue.item_of)
    if not queue.items:
        st.success("There is nothing to adjudicate.", icon=":material/check:")
        return
    st.caption("Press a topic's key to rule. Every decision stays in the history.")
    if (queue := narrowed(project, in_use, queue, chosen := queue_filter(project))).items:
        show_queue(project, in_use, queue)
    else:
        say_empty(chosen)
