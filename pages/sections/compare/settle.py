"""A lead settles what two sources, or the people on a corpus, disagree on."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.sections.compare.choosing import chosen_sides
from pages.sections.compare.selecting import chosen_selection, described
from pages.widgets import bulk, url_state
from pages.widgets.actions import on_click_in
from pages.widgets.current import tool_state
from pages.widgets.filters import filter_row, queue_filter, say_empty
from pages.widgets.progress import awaited, working
from pages.widgets.reading.queue import Offers, show_queue
from pages.widgets.section import section
from pages.widgets.text import counted, plain
from topiclens.errors import TopicLensError
from topiclens.progress import phase
from topiclens.project import Project
from topiclens.project.compare.selection import ALL, Selection
from topiclens.project.compare.settling import differences_queue, offers, peoples_offers, plan_taking, unlabelled
from topiclens.project.compare.sides import Sides
from topiclens.project.origins import BULK
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues.contents import Queue, disputes_queue, narrowed
from topiclens.project.team.sources import GOLD, Source, brought

_AMONG = {"sources": "Two sources", "people": "Reviewers and votes"}


def settle_section(project: Project, in_use: PredictionsInUse) -> None:
    usual = "sources" if brought(project) or url_state.get("theirs") else "people"
    among = url_state.read("among", [*_AMONG, "chosen"], usual)
    with (row := filter_row()):
        st.segmented_control(
            "Differences between",
            list(_AMONG),
            format_func=_AMONG.__getitem__,
            required=True,
            label_visibility="collapsed",
            **url_state.bound("among", "people" if among == "people" else "sources", lambda: url_state.forget("take")),
        )
        sides = None if among == "people" else chosen_sides(project, in_use)
    if among == "people":
        _among_people(project, in_use, row)
    elif sides:
        selection = chosen_selection(project) if among == "chosen" else ALL
        take = url_state.read_optional("take", ("ours", "theirs", "gaps"))
        if take is None:
            _between_sources(project, in_use, sides, selection, row)
        else:
            _take(project, sides, sides.ours if take == "ours" else sides.theirs, None if take == "gaps" else selection)


def _among_people(project: Project, in_use: PredictionsInUse, row: DeltaGenerator) -> None:
    # The list opens as the open disputes, and then only grows, so that no ruling and no new conflict moves a sentence.
    key = f"disputes-{project.workspace.database.uid}-{project.version.id}"
    queue = disputes_queue(project, tool_state().get(key, ()))
    tool_state()[key] = list(queue.item_of)
    if queue.items:
        _show(project, in_use, queue, partial(peoples_offers, project), row)
    else:
        st.success("Reviewers have no conflicts, and no imported votes differ.", icon=":material/check:")


def _between_sources(
    project: Project, in_use: PredictionsInUse, sides: Sides, selection: Selection, row: DeltaGenerator
) -> None:
    # A ruling ends a disagreement with gold, so the queue is kept as it opened, and what each side said with it.
    place = project.imported.cache_key, sides.ours, sides.theirs, selection, brought(project), len(project.blind_work)
    if tool_state().get("differences", [None])[0] != repr(place):
        waits = tool_state().get("waits", True)
        if (queue := awaited(differences_queue(project, in_use, sides, selection, waits), "settle")) is None:
            st.button("Start now, in reading order", on_click=partial(tool_state().update, waits=False))
            return
        tool_state()["differences"] = repr(place), queue, sides
    else:
        awaited(None, "settle")
    _, queue, held = tool_state()["differences"]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if selection != ALL:
            st.caption(plain(described(project, sides, selection)), width="content")
            st.button("Show all", type="tertiary", on_click=url_state.write, args=["among", "sources"])
        if sides.theirs != GOLD and (gaps := len(unlabelled(project, sides.comparison.theirs))):
            label = f"Take {plain(sides.theirs.title)} for the {counted(gaps, 'sentence')} without a gold label"
            st.button(label, type="tertiary", icon=":material/add:", on_click=url_state.write, args=["take", "gaps"])
    if queue.items:
        _show(project, in_use, queue, partial(offers, project, held), row)
    else:
        bulk.undo_note(project, BULK)
        st.success(
            "There is nothing to settle between these two. Export the result under **Data**.", icon=":material/check:"
        )


def _show(project: Project, in_use: PredictionsInUse, queue: Queue, offered: Offers, row: DeltaGenerator) -> None:
    if (queue := narrowed(project, in_use, queue, chosen := queue_filter(project, row))).items:
        show_queue(project, in_use, queue, offers=offered)
    else:
        say_empty(chosen)


def _take(project: Project, sides: Sides, source: Source, selection: Selection | None) -> None:
    def leave(section: str) -> None:
        url_state.forget("take", "page")
        url_state.write("section", section)
        url_state.write("among", "sources")

    def carry_out() -> None:
        bulk.carry_out(project, plan)
        leave("differences")

    says = "They have no gold label." if selection is None else described(project, sides, selection)
    section("Take one side", plain(f"{says} They get what {source.title} says. One undo takes it all back."))
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        protects = bulk.protect_box(project, "take")
    try:
        with working("Preparing the preview"), phase():
            plan = plan_taking(project, sides, source, selection, bulk.unticked(project), protects)
    except TopicLensError as error:
        st.error(plain(str(error)), icon=":material/error:")
        row.button("Cancel", on_click=leave, args=["differences"])
        return
    row.markdown(bulk.summary(plan), width="stretch")
    label = f"Take {plain(source.title)}"
    row.button(label, type="primary", disabled=not len(plan.chosen), **on_click_in(project, "take-all", carry_out))
    row.button("Cancel", on_click=leave, args=["differences"])
    bulk.preview(project, plan.sentences, "take", plan)
