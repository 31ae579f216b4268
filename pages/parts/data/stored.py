"""The chosen corpus as the workspace holds it: its exports, its name, and its end."""

import streamlit as st

from pages.parts import address, tables
from pages.parts.actions import attempt
from pages.parts.audit.export import export_tool
from pages.parts.section import section
from pages.parts.sentence_list import page_of, show_rows
from pages.parts.text import counted, plain
from pages.parts.view import View
from topiclens.jobs import cache
from topiclens.store.versions import left_behind


def corpus_section(view: View) -> None:
    version = view.ledger.version
    sizes = counted(version.documents, "document"), counted(int(view.gold.offered.sum()), "topic")
    st.subheader(plain(view.stored.name), anchor=False)
    st.caption(f"{sizes[0]} in {sizes[1]}, imported on {version.imported_at[:10]}.")
    export_tool(view)
    if stranded := tables.remembered(view, "left behind", lambda: left_behind(view.ledger)):
        section(
            f"{counted(len(stranded), 'decision')} left behind",
            "This version no longer has these sentences. A decision applies again if a later version has its sentence.",
        )
        place = st.container()
        rows = [
            {"text": one.text, "label": one.decision.new_label, "note": one.document}
            for one in stranded[page_of(len(stranded), "left-behind")]
        ]
        with place:
            show_rows(view, rows, "left-behind")
    if view.visit.may_import:
        _manage(view)


def _manage(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", view.stored.name, width=360, key=f"name-{view.stored.id}")
        wants_to_rename = st.button("Rename")
        st.space("stretch")
        wants_to_delete = st.button("Delete this corpus", icon=":material/delete:")
    if wants_to_rename:
        attempt(lambda: view.visit.workspace.rename(view.stored.id, name))
    if wants_to_delete:
        _confirm(view)


@st.dialog("Delete this corpus?")
def _confirm(view: View) -> None:
    reviewed = counted(int(view.ledger.gold().reviewed.sum()), "reviewed sentence")
    st.markdown(
        f"**{plain(view.stored.name)}** goes from the workspace, with the decisions on its {reviewed}. "
        "This cannot be undone. The files that it was imported from are not touched."
    )

    def delete() -> None:
        view.visit.workspace.delete(view.stored.id)
        cache.prune(view.visit.workspace)
        address.forget("corpus", "document", "sentence", "first", "second")

    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Cancel"):
            st.rerun()
        is_sure = st.button("Delete", type="primary")
    if is_sure:
        attempt(delete)
