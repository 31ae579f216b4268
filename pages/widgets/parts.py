"""A page of several parts: tabs for those that most visits need, and a menu for the rest."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import streamlit as st

from pages.widgets import header, url_state
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse


class Part(NamedTuple):
    title: str
    """Parts of one title share a tab, which opens the first. They offer the choice among themselves."""
    purpose: str
    """What it is for and what to do, in a line of Markdown."""
    draw: Callable[[], None]
    place: Literal["tab", "menu", "nowhere"] = "tab"
    """A part with nothing to show for this corpus is offered nowhere, but its address still leads to it."""
    is_guessed: bool = False
    """As `header.notes` takes it."""
    is_of_the_corpus: bool = True
    """If not, the open corpus and its settings have no effect here, and are left out."""


Parts = Mapping[str, Part]
"""By their names in the address."""


def show_parts(
    project: Project,
    in_use: PredictionsInUse,
    parts: Parts,
    name: str = "section",
    controls: Callable[[], None] | None = None,
) -> None:
    """The address holds the chosen part under `name`. The page's own `controls` stand before the shared ones."""
    part = parts[chosen := url_state.read(name, parts, next(iter(parts)))]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _tabs(name, parts, chosen)
        _menu(name, {one: parts[one].title for one in parts if parts[one].place == "menu"})
        st.space("stretch")
        if controls:
            controls()
        if part.is_of_the_corpus:
            header.corpus_switcher(project)
            header.settings(project, in_use)
    if part.is_of_the_corpus:
        header.notes(project, in_use, part.purpose, is_guessed=part.is_guessed)
    else:
        st.caption(part.purpose)
    with st.container(key=f"part-{chosen}"):
        part.draw()


def _tabs(name: str, parts: Parts, chosen: str) -> None:
    opened_by: dict[str, str] = {}
    for one, part in parts.items():
        if part.place == "tab" or one == chosen:
            opened_by.setdefault(part.title, one)
    if len(opened_by) == 1:
        st.title(parts[chosen].title, anchor=False, width="content")
        return
    st.segmented_control(
        name.capitalize(),
        list(opened_by.values()),
        format_func=lambda one: parts[one].title,
        required=True,
        label_visibility="collapsed",
        **url_state.bound(name, opened_by[parts[chosen].title]),
    )


def _menu(name: str, titles: dict[str, str]) -> None:
    if titles:
        st.menu_button(
            "More tools",
            list(titles),
            format_func=titles.__getitem__,
            type="tertiary",
            key="more-parts",
            on_click=lambda: url_state.write(name, st.session_state["more-parts"]),
        )
