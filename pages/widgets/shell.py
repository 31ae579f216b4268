"""What surrounds every page: navigation, the edits still on their way, and errors."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal
from urllib.parse import urlsplit

import streamlit as st
from streamlit.navigation.page import Page

from pages.server.assets import WEB
from pages.widgets import account, components, url_state
from pages.widgets.actions import show_refusal
from pages.widgets.current import current_visit, page_state
from pages.widgets.progress import forget_waits, mount_working_bar, warn_of_full_disk
from pages.widgets.text import plain
from topiclens.errors import OUT_OF_MEMORY, DeletedError, TopicLensError
from topiclens.project.team.sharing import has_a_team


def run(menus: Mapping[str, Sequence[Page]]) -> None:
    """The pages of the menu with no name stand in the bar itself."""
    logo = str(WEB / "logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    st.logo(logo)
    page = st.navigation(menus, position="top")
    st.set_page_config(page_title=f"{page.title} · TopicLens")
    if "page" not in st.session_state and urlsplit(st.context.url or "").path.strip("/") != page.url_path:
        st.toast("That link names a page that does not exist.")  # Streamlit's own dialogs are turned off
    if st.session_state.get("page") != page.title:
        page_state().clear()
    st.session_state["page"] = page.title
    url_state.arrive(f"/{page.url_path}")
    forget_waits()
    st.html(WEB / "page.css")
    unseen = st.container(key="courier", gap=None)  # gaps would cover the controls beneath
    try:
        visit = current_visit()
        with unseen:
            components.show("courier", {"scope": visit.scope})
            mount_working_bar()
            account.show(visit)
        warn_of_full_disk(visit)
        show_refusal()
        if not url_state.is_leaving():
            page.run()
    except DeletedError:  # while this page was being drawn
        url_state.forget("corpus")
        st.rerun()
    except TopicLensError as error:
        show_error(error)
    except MemoryError:
        show_error(TopicLensError(OUT_OF_MEMORY))
    url_state.take_step()
    with unseen:
        paths = [f"/{one.url_path}" for pages in menus.values() for one in pages]
        components.show("address", {**url_state.browser_data(), "paths": paths})


def team_visibility() -> Literal["visible", "hidden"]:
    """Someone who works alone sees no Team page."""
    with suppress(TopicLensError):  # `run` meets the same error, and shows it
        visit = current_visit()
        if account.is_named(visit) or has_a_team(visit.workspace):
            return "visible"
    return "hidden"


def show_error(error: Exception) -> bool:
    """Take the place of a traceback, which goes to the server's log."""
    if isinstance(error, TopicLensError):
        st.error(plain(str(error)), icon=":material/error:")
    else:
        st.error(
            "Something went wrong on this page. Every decision shown as saved is safe. Reload to try again; "
            "the details are in the terminal that runs TopicLens.",
            icon=":material/error:",
        )
    return True
