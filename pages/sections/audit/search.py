"""Search, and relabel what is found or set it aside."""

from functools import partial

import streamlit as st

from pages.widgets import bulk, url_state
from pages.widgets.actions import on_click
from pages.widgets.filters import STATUS_TITLES, slice_filter, topic_number, topic_titles
from pages.widgets.progress import watch
from pages.widgets.text import counted
from topiclens.analysis.search import NO_TOPIC, Query, find_sentences
from topiclens.analysis.topics.passages import Place
from topiclens.arrays import Ints
from topiclens.jobs.results import Results
from topiclens.project import Project
from topiclens.project.labels.bulk import Plan, plan_amendment, plan_relabel, plan_set_aside
from topiclens.project.labels.sets import Amendment
from topiclens.project.memo import remembered
from topiclens.project.origins import BULK
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues.filters import Filter, matching

_PLACES = {
    Place.OPENING: "First sentences",
    Place.EARLY: "First third",
    Place.MIDDLE: "Middle third",
    Place.LATE: "Last third",
    Place.CLOSING: "Last sentences",
}
_WAYS = {
    "add": "Add a topic",
    "remove": "Remove a topic",
    "swap": "Replace the topic searched for",
    "replace": "Replace all topics",
    "none": "Remove all topics",
}


def search_tool(project: Project, in_use: PredictionsInUse) -> None:
    query, chosen = _query(project)
    if query.predicted is not None:
        watch(in_use.results.job, in_use.predictions)
    found = _found(project, in_use, in_use.results, query, chosen)
    name = f"search-{project.version.id}-{hash((query, chosen._replace(batch=0)))}"
    plan = _plan(project, found, query.gold)
    if plan is not None:
        _offer(project, plan, len(found) - len(plan.sentences))
    bulk.undo_note(project, BULK)
    bulk.preview(project, found if plan is None else plan.sentences, name, plan, parameter="page")


@remembered
def _found(project: Project, in_use: PredictionsInUse, results: Results, query: Query, chosen: Filter) -> Ints:
    predictions = results.predictions(in_use.step, in_use.decoder)
    topics = predictions.annotations if predictions else None
    return find_sentences(project.searchable(query.text), query, topics, matching(project, in_use, chosen))


def _plan(project: Project, found: Ints, searched: int | None) -> Plan | None:
    """Draw the choice of a bulk edit, and return what it would do."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(counted(len(found), "sentence"), anchor=False, width=232)
        if not len(found) or project.shows_imported:
            return None
        key = f"search-aside-{project.id}"
        is_off, way = st.session_state.get(key, False), "replace"
        if project.corpus.allows_several:
            has_topic = searched is not None and searched >= 0
            ways = {name: title for name, title in _WAYS.items() if name != "swap" or has_topic}
            way = st.selectbox("Bulk edit", ways, format_func=_WAYS.__getitem__, width=220, disabled=is_off)
        with st.container(width=230):
            label = "Topic" if project.corpus.allows_several else "Relabel them as"
            target = bulk.topic_box(project, label, "search-target", disabled=is_off or way == "none")
        why = "They stay in their documents and in exports, marked, but are not trained on, scored or queued."
        sets_aside = st.toggle("Set them aside", key=key, help=why)
        if target is None and not sets_aside and way != "none":
            return None
        left_out, protects = bulk.unticked(project), bulk.protect_box(project, "search")
    if sets_aside:
        return plan_set_aside(project, found, left_out, protects)
    if target is not None and way == "replace":
        return plan_relabel(project, found, target, left_out, protects)
    if target is None or way == "none":
        amendment = Amendment(remove=tuple(range(len(project.corpus.topics))))
    elif way == "remove":
        amendment = Amendment(remove=(target,))
    else:
        amendment = Amendment((target,), (searched,) if way == "swap" and searched is not None else ())
    return plan_amendment(project, found, amendment, left_out, protects)


def _offer(project: Project, plan: Plan, already: int) -> None:
    name, is_so = ("Set aside", "set aside") if plan.sets_aside else ("Relabel", "with that label")
    said = "need no change" if plan.amendment else f"{is_so} already"
    others = f" {already:,} {said}." if already else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            name, type="primary", disabled=not len(plan.chosen), **on_click(lambda: bulk.carry_out(project, plan))
        )
        st.markdown(f"{bulk.summary(plan)}{others} Untick a row to leave it out.")


def _query(project: Project) -> tuple[Query, Filter]:
    """Draw the filters, and return what they and the address say."""
    topics, to_first_page = topic_titles(project), partial(url_state.forget, "page")
    if project.corpus.allows_several:
        topics = {**topics, "none": "No topic"}
    places = {place.name.lower(): title for place, title in _PLACES.items()}
    with st.container(horizontal=True):
        text = url_state.text_box("Text", "search", to_first_page, placeholder="Any", icon=":material/search:")
        gold = url_state.filter_box("Gold label", "gold", topics, to_first_page)
        predicted = url_state.filter_box("Prediction", "predicted", topics, to_first_page)
        place = url_state.filter_box("Position", "position", places, to_first_page)
        status = url_state.filter_box("Status", "status", STATUS_TITLES, to_first_page)
        chosen = slice_filter(project, to_first_page, has_labels=True)
    wanted = (NO_TOPIC if one == "none" else topic_number(one) for one in (gold, predicted))
    query = Query(text, next(wanted), next(wanted), Place[place.upper()] if place else None)
    return query, chosen._replace(status=status, batch=project.gold.batch)
