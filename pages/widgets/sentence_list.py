"""A list of sentences from anywhere in the corpus, each linking into its review."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.server.cells import PAGE_SIZE, place_of
from pages.server.states import annotation_data
from pages.widgets import components, url_state
from topiclens.arrays import Ints
from topiclens.corpus import UNLABELLED
from topiclens.project import Project
from topiclens.project.visibility import in_sight, is_withheld


def page_of(count: int, key: str, size: int = PAGE_SIZE, parameter: str | None = None) -> slice:
    """Page buttons, if `count` rows need them, and the rows to show.

    The address holds the page under `parameter`. Without one, a new `key` starts at the first page.
    """
    pages = -(-count // size)
    if pages <= 1:
        page = 1
    elif parameter:
        page = url_state.page_buttons(parameter, pages, key)
    else:
        page = st.pagination(pages, key=f"page-{key}-{pages}")
    return slice((page - 1) * size, page * size)


def sentence_list(
    project: Project,
    sentences: Ints,
    key: str,
    note: Callable[[int], str] | None = None,
    *,
    labelled: bool = True,
    parameter: str | None = None,
) -> None:
    """Show `sentences` a page at a time, with an optional remark on each. If not `labelled`, without their gold
    labels, which suits a narrow panel whose heading names the label."""
    rows, sentences = st.container(), sentences[in_sight(project)[sentences]]
    shown = sentences[page_of(len(sentences), key, parameter=parameter)].tolist()
    with rows:
        show_rows(
            project, [sentence_row(project, at, note(at) if note else "") for at in shown], key, labelled=labelled
        )


def sentence_row(project: Project, sentence: int, note: str = "") -> dict[str, Any]:
    """As `sentences.js` takes it. A withheld sentence is not named, since what stands around it tells its label."""
    if is_withheld(project, sentence):
        return {
            "text": "A sentence of your blind work.",
            "label": UNLABELLED,
            "place": {"document": "", "sentence": ""},
            "link": url_state.link_to_page("team", {"section": "work"}),
            "isWithheld": True,
        }
    return {
        "text": project.corpus.texts[sentence],
        "label": annotation_data(
            (project.corpus.annotations if project.shows_imported else project.gold.kept)[sentence]
        ),
        "place": place_of(project.corpus, sentence),
        "link": url_state.link_to(project.corpus, sentence),
        "note": note,
    }


def show_rows(
    project: Project,
    rows: list[dict[str, Any]],
    key: str,
    *,
    labelled: bool = True,
    on: components.Handlers | None = None,
) -> None:
    rows = [row for row in rows if "isWithheld" not in row]
    data = {"rows": rows, "topics": components.topics_data(project), "labelled": labelled}
    components.show("sentences", data, key=key, on={**components.LINK_HANDLERS, **(on or {})})
