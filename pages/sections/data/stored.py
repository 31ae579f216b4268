"""The chosen corpus as the workspace holds it: its exports, its name, and its end."""

import streamlit as st

from pages.sections.data.following import answers_under, ask
from pages.server.states import annotation_data
from pages.widgets import dialogs, url_state
from pages.widgets.actions import attempt, on_click_in, on_switch
from pages.widgets.export import export_tool
from pages.widgets.section import section
from pages.widgets.sentence_list import page_of, show_rows
from pages.widgets.text import counted, plain
from topiclens.project import Project, Right, corpora, switches
from topiclens.project.labels.counts import totals
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.versions import left_behind, place_left_behind


def corpus_section(project: Project, in_use: PredictionsInUse) -> None:
    version = project.version
    sizes = counted(version.documents, "document"), counted(int(project.gold.offered.sum()), "topic")
    st.subheader(plain(project.stored.name), anchor=False)
    st.caption(f"{sizes[0]} in {sizes[1]}, imported on {version.imported_at[:10]}.")
    _switches(project)
    export_tool(project, in_use)
    may_manage = project.reviewer.may(Right.MANAGE_CORPORA)
    if may_manage and any(one.candidates for one in remembered(left_behind)(project)):
        key = f"left-{version.id}"
        ask(project, remembered(left_behind)(project), key)
        placing = on_click_in(project, "place", lambda: place_left_behind(project, answers_under(key)))
        st.button("Place the decisions", type="primary", **placing)
    if stranded := [one for one in remembered(left_behind)(project) if not (may_manage and one.candidates)]:
        section(
            f"{counted(len(stranded), 'decision')} left behind",
            "These have no sentence in this version. A decision applies again if a later version has its sentence.",
        )
        place = st.container()
        rows = [
            {
                "text": one.text,
                "label": annotation_data(one.decision.new),
                "note": one.document + " · blind answer" * one.is_blind_answer,
            }
            for one in stranded[page_of(len(stranded), "left-behind")]
        ]
        with place:
            show_rows(project, rows, "left-behind")
    if may_manage:
        _manage(project)


def _switches(project: Project) -> None:
    several, sentiment = project.corpus.allows_several, switches.shows_sentiment(project)
    has_sentiment = project.gold.corpus.has_sentiment or project.gold.imported.has_sentiment
    with st.container(horizontal=True, gap="large"):
        st.toggle(
            "Several topics a sentence, or none",
            help="Reviewers can then add and remove topics, and the models are trained again to predict sets.",
            disabled=not project.reviewer.may(Right.MANAGE_CORPORA),
            **on_switch(f"several-{project.id}", several, lambda is_on: switches.allow_several(project, is_on)),
        )
        st.toggle(
            "A sentiment for each topic",
            help="Positive, negative, neutral or mixed. It stays on while any sentence has one.",
            disabled=has_sentiment or not project.reviewer.may(Right.EDIT_TOPICS),
            **on_switch(f"sentiment-{project.id}", sentiment, lambda is_on: switches.show_sentiment(project, is_on)),
        )


def _manage(project: Project) -> None:
    key, dialog = f"name-{project.id}", f"delete-{project.id}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name", project.stored.name, width=360, key=key)
        st.button("Rename", **on_click_in(project, "rename", lambda: corpora.rename(project, st.session_state[key])))
        st.space("stretch")
        opening = on_click_in(project, "delete", lambda: dialogs.ask_for(dialog))
        st.button("Delete this corpus", icon=":material/delete:", **opening)
    dialogs.show(dialog, "Delete this corpus?", lambda: _confirm(project))


def _confirm(project: Project) -> None:
    reviewed = counted(totals(project).reviewed, "reviewed sentence")
    left = len(remembered(left_behind)(project))
    more = f" and the {counted(left, 'decision')} left behind by earlier versions" if left else ""
    st.markdown(
        f"**{plain(project.stored.name)}** goes from the workspace, with the decisions on its {reviewed}{more}. "
        "It is erased from the backups that upgrades made, too. "
        "This cannot be undone. The files that it was imported from are not touched."
    )

    def delete() -> None:
        # First, because the end of a training can have the page run again before the corpus is gone.
        others = [str(one.id) for one in project.workspace.corpora() if one.id != project.id]
        url_state.write("corpus", others[-1] if others else None)
        corpora.delete(project)

    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Cancel"):
            dialogs.close()
            st.rerun()
        is_sure = st.button("Delete", type="primary")
    if is_sure:
        attempt(delete)
