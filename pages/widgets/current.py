"""What this run of a page looks at, read from the address and the visit."""

from typing import Any

import streamlit as st

from pages.server.visit import Visit, identify, opening_corpus
from pages.widgets import url_state
from pages.widgets.url_state import ALPHA_NAMES
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import DECODERS
from topiclens.project import Project
from topiclens.project.corpora import corpora_of
from topiclens.project.predictions.in_use import (
    PredictionsInUse,
    Training,
    follow_encoder,
    latest_trainings,
    ready_training,
)


def current_visit() -> Visit:
    return identify(st.context.cookies)


def current_project() -> Project:
    visit = current_visit()
    corpora = corpora_of(visit.workspace)
    ids = [str(stored.id) for stored in corpora]
    if url_state.get("corpus") not in (None, *ids):
        st.toast("That link names a corpus that is not in this workspace.")
    chosen = url_state.read("corpus", ids, str(opening_corpus(corpora).id))
    return visit.open(int(chosen), st.session_state.get("shows-imported", False))


def current_predictions(project: Project) -> PredictionsInUse:
    model = url_state.read("model", MODELS, DEFAULT_MODEL)
    decoder = DECODERS[DECODERS.index(url_state.read("decoder", DECODERS, DECODERS[0]))]
    step = ALPHA_NAMES.index(url_state.read("alpha", ALPHA_NAMES, ALPHA_NAMES[0]))
    follow_encoder(project)
    tool_state()  # also where the tool keeps nothing, so that the last one's is forgotten
    return PredictionsInUse(project, _held_training(project, model), model, decoder, step)


def page_state() -> dict[str, Any]:
    """What a page remembers until the visitor turns to another."""
    state: dict[str, Any] = st.session_state.setdefault("page-state", {})
    return state


def tool_state() -> dict[str, Any]:
    """What a tool or a section remembers until the visitor turns to another."""
    place = url_state.get("tool"), url_state.get("section")
    if page_state().get("tool", [None])[0] != place:
        page_state()["tool"] = place, {}
    state: dict[str, Any] = page_state()["tool"][1]
    return state


def take_up_retraining() -> None:
    page_state().pop("training", None)


def _held_training(project: Project, model: str) -> Training:
    """The latest whose predictions are ready. It stays while the visitor stays on one page or tool, so that
    nobody's retraining moves a queue or a suggestion under the visitor's hands."""
    place = project.workspace.database.uid, project.version.id, url_state.get("tool")
    if page_state().get("training", [None])[0] != place:
        if (ready := ready_training(project, model)) is None:
            return latest_trainings(project)[0]
        page_state()["training"] = place, ready
    held: Training = page_state()["training"][1]
    return held
