"""Choosing the document to review: search, order, and the way to the next one."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.sections.review.narrowing import Narrowing, narrowing
from pages.widgets import url_state
from pages.widgets.reading import paste
from pages.widgets.text import counted
from topiclens.analysis.search import documents_matching
from topiclens.project import Project
from topiclens.project.documents import ORDERS, document_counts
from topiclens.project.predictions.in_use import PredictionsInUse

_MOST_LISTED, _BEFORE, _AFTER = 1000, 3, 200


class Sorting(NamedTuple):
    order: str
    is_reversed: bool


@dataclass(frozen=True)
class Choice:
    ids: list[str]
    """Of every document in the corpus."""
    order: list[int]
    """The documents that match the search, in the chosen order."""
    document: int
    query: str
    narrowed: Narrowing | None
    sorting: Sorting
    is_listing: bool
    """Whether the list of documents stands in place of the text."""

    @property
    def upcoming(self) -> list[int]:
        return self.order[self.order.index(self.document) + 1 :] if self.document in self.order else self.order

    def neighbour(self, by: int) -> int | None:
        at = self.order.index(self.document) + by if self.document in self.order else 0
        return self.order[at] if 0 <= at < len(self.order) else None

    def turn(self, by: Any) -> None:
        """From the document in the address, since the reader may have turned since this run."""
        name = url_state.get("document")
        now = replace(self, document=self.ids.index(name)) if name is not None and name in self.ids else self
        if by in (-1, 1) and (document := now.neighbour(by)) is not None:
            open_document(self.ids[document])


def choose_document(project: Project, in_use: PredictionsInUse, filter_row: DeltaGenerator) -> Choice:
    """Draw the controls, and return what they and the address say."""
    query = url_state.text_box(
        "Search documents",
        "search",
        _open_the_first,
        placeholder="Search",
        icon=":material/search:",
        label_visibility="collapsed",
        width=150,
    )
    narrowed = narrowing(project, in_use, filter_row, _open_the_first)
    sorting = Sorting(
        url_state.read_optional("order", ORDERS) or "corpus", bool(url_state.read_optional("reverse", ["1"]))
    )
    is_listing = bool(url_state.read_optional("list", ["1"])) and not url_state.get("pasted")
    st.button(
        "Documents",
        icon=":material/list:",
        type="primary" if is_listing else "secondary",
        help="Back to the text" if is_listing else "List and sort the documents",
        on_click=_switch_list,
        args=[not is_listing],
    )
    order, remarks = _ordered(project, in_use, query, narrowed, sorting, is_listing)
    ids, numbers = project.corpus.ids, project.keys.document_numbers
    if (url_state.get("document") or ids[0]) not in numbers:
        st.toast("That link names a document that is not in this corpus.")
    if st.session_state.pop("opens-the-first", False) and order:
        url_state.write("document", ids[order[0]])
    document = numbers[url_state.read("document", numbers, ids[order[0] if order else 0])]
    choice = Choice(ids, order, document, query, narrowed, sorting, is_listing)

    _document_box(choice, remarks)
    for by, name, icon in ((-1, "Previous", "chevron_left"), (1, "Next", "chevron_right")):
        is_end = choice.neighbour(by) is None
        st.button(
            f":material/{icon}:", help=f"{name} document", key=name, disabled=is_end, on_click=choice.turn, args=[by]
        )
    return choice


def _document_box(choice: Choice, remarks: dict[int, str]) -> None:
    """A long list would hold up the browser at every run, so only the nearest are offered. Search finds any id."""
    ids, listed = choice.ids, choice.order
    if is_cut := len(listed) > _MOST_LISTED:
        at = listed.index(choice.document) if choice.document in listed else 0
        listed = listed[max(at - _BEFORE, 0) : at + _AFTER]
    labels = {ids[one]: ids[one] + remarks.get(one, "") for one in [*listed, choice.document]}
    st.selectbox(
        "Document",
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        filter_mode=None if is_cut else "fuzzy",
        **url_state.bound("document", ids[choice.document], then=_to_the_text),
    )


def purpose(choice: Choice, is_pasted: bool) -> str:
    """What to do here, or what a search has found."""
    if is_pasted:
        return "A model that has learned from this corpus has labelled your text. Point at a word to see why."
    if choice.query or choice.narrowed:
        return f"**{counted(len(choice.order), 'document')} found.**" if choice.order else "**No document matches.**"
    if choice.is_listing:
        return "Click a column's name to sort the documents, and a document to read it."
    return "Read a document and correct its labels: click a sentence, and then its topic on the right."


def open_document(document_id: str) -> None:
    url_state.write("document", document_id)
    _to_the_text()


def sort_by(sorting: Sorting) -> None:
    url_state.write("order", sorting.order)
    url_state.write("reverse", "1" if sorting.is_reversed else None)
    _open_the_first()


def _switch_list(is_on: bool) -> None:
    url_state.write("list", "1" if is_on else None)
    paste.forget()


def _to_the_text() -> None:
    url_state.forget("list")
    _left_the_document()


def _open_the_first() -> None:
    st.session_state["opens-the-first"] = True
    _left_the_document()


def _left_the_document() -> None:
    url_state.forget("sentence", "page")
    paste.forget()


def _ordered(
    project: Project,
    in_use: PredictionsInUse,
    query: str,
    narrowed: Narrowing | None,
    sorting: Sorting,
    is_listing: bool,
) -> tuple[list[int], dict[int, str]]:
    """The order is kept while labels are edited. Otherwise mending a document would move it, and "next" with it.

    Only the list sorts afresh.
    """
    counts = None if sorting == ("corpus", False) else document_counts(project, in_use)
    noted = counts and {"disagreement": counts.to_decide, "changes": counts.changes}.get(sorting.order)
    settings = in_use.training.id, in_use.model, in_use.decoder, in_use.step, project.shows_imported
    identity = project.version.id, query, narrowed and narrowed.chosen, sorting, None if noted is None else settings
    if is_listing or st.session_state.get("document-list", [None])[0] != identity:
        found = documents_matching(project.searchable(query), query, narrowed and narrowed.passes)
        order, remarks = (counts.in_order(found, *sorting) if counts else found).tolist(), {}
        if noted is not None:
            noun = "change" if sorting.order == "changes" else "likely error"
            remarks = {document: f" · {counted(int(noted[document]), noun)}" for document in order}
        st.session_state["document-list"] = identity, order, remarks
    return st.session_state["document-list"][1:]  # type: ignore[no-any-return]
