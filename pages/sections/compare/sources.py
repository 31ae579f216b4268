"""Bringing a source from a file, and the list of those that are there."""

from collections.abc import Hashable, Mapping
from functools import partial
from pathlib import PurePath
from typing import TypeVar

import numpy as np
import streamlit as st

from pages.widgets import url_state
from pages.widgets.actions import on_click_in, on_switch
from pages.widgets.current import take_up_retraining
from pages.widgets.progress import working
from pages.widgets.section import section
from pages.widgets.text import counted, plain
from pages.widgets.upload import forget_upload, upload
from topiclens.corpus import Corpus
from topiclens.project import Project
from topiclens.project.compare import bringing
from topiclens.project.compare.bringing import Preview, Target
from topiclens.project.labels.topic_styles import offered_titles
from topiclens.project.team.sources import Source, annotations_of, brought, people

_MOST_BOXES = 60
_MOST_UNMATCHED = 500
_MODEL_HELP = "A model's labels are never counted as a person's votes."

_Topic = TypeVar("_Topic", bound=Hashable)


def sources_section(project: Project) -> None:
    left, right = st.columns([64, 36], gap="large")
    with left:
        section("Bring a source", "Other labels for this corpus's text. They never change a gold label by themselves.")
        if uploaded := upload("A file in any format. Nothing is stored before you confirm.", "source"):
            file_name, reading = uploaded
            with working("Matching the sentences"):
                shown = bringing.preview(project, reading.corpus)
            _preview(project, shown, reading.corpus, PurePath(file_name).name.split(".")[0])
    with right:
        _stored(project)


def _preview(project: Project, shown: Preview, file: Corpus, suggested: str) -> None:
    key = f"source-{project.id}-{hash(st.session_state['source']['identity'])}"
    if not (labelled := shown.matched + len(shown.unmatched)):
        st.error(
            "This file has no labels. Choose their column under **Change how the file is read**.",
            icon=":material/error:",
        )
        return
    rest = len(project.corpus.texts) - shown.matched
    section(
        f"{shown.matched:,} of {counted(labelled, 'labelled sentence')} matched",
        f"The corpus has {rest:,} more, on which this source says nothing." if rest else "That is the whole corpus.",
    )
    if len(shown.unmatched):
        with st.expander(f"{len(shown.unmatched):,} did not match, and will be left out"):
            st.caption("Their text is not in the corpus, or stands in it several times with nothing to tell which.")
            listed = shown.unmatched[:_MOST_UNMATCHED].tolist()
            table = {
                "Document": [file.ids[file.document_of[at]] for at in listed],
                "Text": [file.texts[at] for at in listed],
            }
            st.dataframe(table, hide_index=True)
    if unknown := shown.unknown:
        section(f"{counted(len(unknown), 'topic')} that this corpus lacks", "Say what each counts as.")
    mapping = _mapping(project, {name: (name, size) for name, size in unknown.items()}, key)

    def bring() -> None:
        given, is_model = st.session_state[f"{key}-name"], st.session_state[f"{key}-model"]
        chosen = {name: st.session_state.get(f"{key}-{name}", target) for name, target in mapping.items()}
        _open(bringing.bring(project, shown, given, chosen, is_model))
        forget_upload("source")
        take_up_retraining()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        longest = bringing.LONGEST_NAME
        name = st.text_input("Name", suggested[:longest], max_chars=longest, key=f"{key}-name")
        st.checkbox("A model's labels", shown.is_predicted, key=f"{key}-model", help=_MODEL_HELP)
        is_there = any(one.name == name.strip() for one in brought(project))
        label = "Replace the source" if is_there else "Bring it in"
        st.button(label, type="primary", disabled=not shown.matched, **on_click_in(project, "bring", bring))


def _mapping(project: Project, topics: Mapping[_Topic, tuple[str, int]], key: str) -> dict[_Topic, Target]:
    """A box for each of `topics`, which have their names and sizes."""
    titles: dict[Target, str] = {"own": "A topic of its own", "left out": "Leave these sentences out"}
    titles |= offered_titles(project).items()
    if len(topics) > _MOST_BOXES:
        st.caption(f"The {_MOST_BOXES} largest are shown. The others stay topics of their own.")
    with st.container(horizontal=True):
        return {
            topic: st.selectbox(
                f"{plain(name)} ({size:,})",
                list(titles),
                format_func=titles.__getitem__,
                key=f"{key}-{topic}",
                width=225,
            )
            for topic, (name, size) in list(topics.items())[:_MOST_BOXES]
        }


def _stored(project: Project) -> None:
    section("Sources", "Imported annotators, reviewers and our own model are sources already.")
    for number, name, is_model in brought(project):
        size = int(np.count_nonzero(annotations_of(project, Source("brought", name)).is_labelled))
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"**{plain(name)}** · {counted(size, 'sentence')}")
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                binding = on_switch(f"is-model-{number}", is_model, partial(bringing.mark, project, name))
                st.checkbox("A model's", help=_MODEL_HELP, width="stretch", **binding)
                st.button("Compare", key=f"open-{number}", on_click=_open, args=[name])
                with st.popover("Remove", key=f"removing-{number}"):
                    st.caption("Its labels are deleted. Gold, and what was taken from it, stay as they are.")
                    remove = partial(bringing.remove, project, name)
                    st.button("Remove this source", type="primary", **on_click_in(project, f"remove-{number}", remove))
            if own := bringing.own_topics(project, name):
                with st.expander(f"{counted(len(own), 'topic')} that only it has"):
                    names = project.gold.corpus.topics
                    mapping = _mapping(project, {at: (names[at], n) for at, n in own.items()}, f"map-{number}")
                    save = partial(bringing.map_topics, project, name, mapping)
                    st.button("Map the topics", **on_click_in(project, f"mapping-{number}", save))
    if annotators := [one.name for one in people(project)[0]]:
        with st.expander("Is an imported annotator a model?"):
            chosen = st.selectbox("Annotator", annotators, index=None, help=_MODEL_HELP)
            mark = partial(bringing.mark_annotator, project, chosen or "")
            st.button("Mark it as a model", disabled=chosen is None, **on_click_in(project, "mark-annotator", mark))


def _open(name: str) -> None:
    url_state.go_here({"section": "differences", "theirs": Source("brought", name).key})
