"""The controls at the top of a page: the corpus, and the settings that all pages share."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.widgets import account, encoder, url_state
from pages.widgets.actions import on_click
from pages.widgets.current import current_visit, take_up_retraining
from pages.widgets.progress import rerun_when_ready
from pages.widgets.text import counted, plain
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.project import Project, Right
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings, retrain
from topiclens.project.visibility import withheld

_DECODERS = {"posterior": "Posterior: each word's likeliest topic", "viterbi": "Viterbi: the likeliest sequence"}


def header(project: Project, in_use: PredictionsInUse, title: str, purpose: str) -> None:
    """A title with the shared controls beside it, and the notes under it."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, anchor=False)
        corpus_switcher(project)
        settings(project, in_use)
    notes(project, in_use, purpose)


def corpus_switcher(project: Project) -> None:
    """With one corpus there is nothing to choose, and it is only named."""
    names = {str(stored.id): stored.name for stored in project.workspace.corpora()}
    with st.container(key="corpus", width="content", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if project.stored.is_sample:
            st.caption("The sample is model-written  \nand model-labelled.", width="content", text_alignment="right")
        if len(names) == 1:
            if not project.stored.is_sample:
                st.text(project.stored.name)
            return
        st.selectbox(
            "Corpus",
            list(names),
            format_func=names.__getitem__,
            label_visibility="collapsed",
            width=215,
            **url_state.bound("corpus", str(project.id)),
        )


def settings(project: Project, in_use: PredictionsInUse, own: Callable[[], None] | None = None) -> None:
    """The page's `own` settings follow the model's."""
    label = "Settings" if in_use.model == DEFAULT_MODEL else f"Settings: {MODELS[in_use.model].title}"
    with st.popover(label, icon=":material/tune:", key="settings"):
        st.selectbox(
            "Model", list(MODELS), format_func=lambda name: MODELS[name].title, **url_state.bound("model", in_use.model)
        )
        st.caption(MODELS[in_use.model].summary)
        # A page drops its progress bar once it has what it shows, and a slow model trains on long after that.
        job = in_use.results.job
        if job.slow and project.reviewer.may(Right.DIRECT_TRAINING) and job.status().state in ("idle", "running"):
            st.button("Stop training", icon=":material/stop_circle:", on_click=job.cancel)
        if in_use.follows_chain(in_use.model):
            binding = url_state.bound("decoder", in_use.decoder)
            st.selectbox("Decoder", list(_DECODERS), format_func=_DECODERS.__getitem__, **binding)
        if own:
            own()
        encoder.switch(project)
        st.toggle(
            "Show the imported labels",
            key="shows-imported",
            persist_state="session",
            help="Gold labels as they were imported, without anyone's decisions.",
        )
        if in_use.after(latest_trainings(project)[0]).is_behind:
            st.button("Retrain on the current labels", icon=":material/refresh:", **on_click(partial(retrain, project)))
        account.name_field(current_visit())


def notes(project: Project, in_use: PredictionsInUse, purpose: str, is_guessed: bool = False) -> None:
    """What the page is for, and beside that whatever is unusual just now.

    Where the page `is_guessed`, it follows the labels by itself, and the age of the training is of no interest.
    """
    said = ["**Showing the imported labels**, without decisions."] * project.shows_imported
    if (hidden := withheld(project)) and url_state.get("section") != "work":
        work = f"[your blind work]({url_state.link_to_page('team', {'section': 'work'})})"
        said.append(f"Labels and lists leave out {counted(len(hidden), 'sentence')} until you have answered {work}.")
    if edits := 0 if is_guessed else in_use.edits_since_training:
        old = f"The predictions are {counted(edits, 'edit')} old."
        said.append(f"{counted(edits, 'new label')}." if in_use.results.job.status().needs_labels else old)
    # Always there, so that what follows keeps its place, and with it its scroll position and focus.
    with st.container(key="notes", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(purpose, width="content")
        st.space("stretch")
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
