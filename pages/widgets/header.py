"""The controls at the top of a page: the corpus, and the settings that all pages share."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.widgets import account, encoder, url_state
from pages.widgets.actions import on_click
from pages.widgets.current import current_visit, take_up_retraining
from pages.widgets.progress import rerun_when_ready
from pages.widgets.text import counted, plain
from topiclens.models.registry import MODELS
from topiclens.project import Project, Right
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings, retrain
from topiclens.project.visibility import withheld

SAMPLE_NOTE = "The sample is model-written and model-labelled. Scores on it say nothing about real reviews."

Parts = Mapping[str, tuple[str, Callable[[], None]]]
"""By their names in the address: the title of each part of a page, and what draws it."""


def header(project: Project, in_use: PredictionsInUse, title: str) -> None:
    """A title with the shared controls beside it, and the notes under it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        corpus_switcher(project)
        settings(project, in_use)
    notes(project, in_use)


def sections(project: Project, in_use: PredictionsInUse, parts: Parts) -> None:
    """A page of several parts: their row, the shared controls, and the chosen part."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        chosen = tabs("section", {name: title for name, (title, _) in parts.items()})
        st.space("stretch")
        corpus_switcher(project)
        settings(project, in_use)
    notes(project, in_use)
    with st.container(key=f"part-{chosen}"):
        parts[chosen][1]()


def tabs(name: str, titles: dict[str, str]) -> str:
    """A row of the parts of a page. The address holds the chosen one under `name`; the first is the default."""
    chosen = url_state.read(name, titles, next(iter(titles)))
    st.segmented_control(
        name.capitalize(),
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **url_state.bound(name, chosen),
    )
    return chosen


def grouped_tabs(name: str, groups: Mapping[str, Parts]) -> None:
    """The groups, and the parts of the one that the address is in. A group opens at its first part."""
    group = next(title for title, parts in groups.items() if url_state.get(name) in parts)
    st.session_state[key := f"{name}-group"] = group
    st.segmented_control(
        "Task",
        list(groups),
        required=True,
        label_visibility="collapsed",
        key=key,
        on_change=lambda: url_state.write(name, next(iter(groups[st.session_state[key]]))),
    )
    with st.container(key="group-parts", width="content"):
        st.pills(
            name.capitalize(),
            list(groups[group]),
            format_func=lambda part: groups[group][part][0],
            required=True,
            label_visibility="collapsed",
            **url_state.bound(name, url_state.get(name), key=f"-{group}"),
        )


def corpus_switcher(project: Project) -> None:
    names = {str(stored.id): stored.name for stored in project.workspace.corpora()}
    st.selectbox(
        "Corpus",
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        width=215,
        **url_state.bound("corpus", str(project.id)),
    )


def settings(project: Project, in_use: PredictionsInUse) -> None:
    with st.popover(MODELS[in_use.model].title, icon=":material/tune:", key="settings"):
        st.selectbox(
            "Model", list(MODELS), format_func=lambda name: MODELS[name].title, **url_state.bound("model", in_use.model)
        )
        st.caption(MODELS[in_use.model].summary)
        # A page drops its progress bar once it has what it shows, and a slow model trains on long after that.
        job = in_use.results.job
        if job.slow and project.reviewer.may(Right.DIRECT_TRAINING) and job.status().state in ("idle", "running"):
            st.button("Stop training", icon=":material/stop_circle:", on_click=job.cancel)
        encoder.switch(project)
        st.toggle(
            "Show the imported labels",
            key="shows-imported",
            persist_state="session",
            help="Gold labels as they were imported, without anyone's decisions.",
        )
        st.button(
            "Retrain on the current labels",
            icon=":material/refresh:",
            disabled=not in_use.after(latest_trainings(project)[0]).is_behind,
            **on_click(partial(retrain, project)),
        )
        account.name_field(current_visit())


def notes(project: Project, in_use: PredictionsInUse, *more: str, is_guessed: bool = False) -> None:
    """Where the page `is_guessed`, it follows the labels by itself, and the age of the training is of no interest."""
    said = [*more, SAMPLE_NOTE] if project.stored.is_sample else [*more]
    if project.shows_imported:
        said.append("**Showing the imported labels**, without decisions.")
    if (hidden := withheld(project)) and url_state.get("section") != "work":
        work = f"[your blind work]({url_state.link_to_page('team', {'section': 'work'})})"
        said.append(f"Labels and lists leave out {counted(len(hidden), 'sentence')} until you have answered {work}.")
    if edits := 0 if is_guessed else in_use.edits_since_training:
        old = f"The predictions are {counted(edits, 'edit')} old."
        said.append(f"{counted(edits, 'new label')}." if in_use.results.job.status().needs_labels else old)
    # Always there, so that what follows keeps its place, and with it its scroll position and focus.
    with st.container(key="notes", horizontal=True, vertical_alignment="center"):
        if said:
            st.caption(" ".join(said), width="content")
        if not is_guessed and (newest := latest_trainings(project)[0]).id != in_use.training.id:
            _retraining(in_use, in_use.after(newest))
        elif edits and url_state.get("tool") != "retrain":
            st.button("Retrain now", type="tertiary", icon=":material/refresh:", **on_click(partial(retrain, project)))
        encoder.note(project)


def _retraining(held: PredictionsInUse, newest: PredictionsInUse) -> None:
    results = newest.results
    change = "" if held.encoder == newest.encoder else f" {'with' if newest.encoder else 'without'} the encoder"
    job = replace(results.job, spare_time=True)  # people go on working with the old predictions
    if results.predictions() is not None:
        label, icon = f"Use the retrained model{',' if change else ''}{change}", ":material/autorenew:"
        st.button(label, type="tertiary", icon=icon, on_click=take_up_retraining)
    elif (status := job.ensure()).state in ("failed", "cancelled"):
        st.caption(f"Retraining {'failed' if status.state == 'failed' else 'was cancelled'}. {plain(status.message)}")
    else:
        st.caption(f"Retraining{change}…", width="content")
        rerun_when_ready(job, results.predictions, "retraining")
