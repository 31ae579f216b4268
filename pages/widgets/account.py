"""The visitor's name: shown in the corner of every page, and chosen freely on one's own machine."""

import streamlit as st

from pages.server import demo
from pages.server.visit import NAME_COOKIE, Visit, login_name
from pages.widgets import components
from pages.widgets.text import plain
from topiclens.errors import TopicLensError
from topiclens.project.team.roles import LONGEST_NAME, reviewer_name


def is_named(visit: Visit) -> bool:
    """Whether the visitor has signed in, or has chosen a name."""
    return visit.mode == "team" or (visit.mode == "local" and visit.reviewer.name != login_name())


def show(visit: Visit) -> None:
    data = {
        "scope": visit.scope,
        "mode": visit.mode,
        "name": visit.reviewer.name,
        "isLead": visit.reviewer.role == "lead",
        "isNamed": is_named(visit),
        "newName": st.session_state.get("new-name"),
        "nameCookie": NAME_COOKIE,
    }
    components.show("account", data)
    if visit.mode == "demo":
        components.show("demo", {"copy": visit.scope, "hours": demo.copies().limits.lifetime / 3600})


def name_field(visit: Visit) -> None:
    """For the settings. Where reviewers sign in, the token gives the name."""
    if visit.mode == "local":
        st.text_input(
            "Your name",
            visit.reviewer.name,
            max_chars=LONGEST_NAME,
            key="reviewer-name",
            on_change=_rename,
            help="Decisions made in this browser are logged under it.",
        )


def _rename() -> None:
    """Only the browser can set its cookie. An empty name goes back to the login name."""
    typed = st.session_state["reviewer-name"].strip()
    try:
        st.session_state["new-name"] = reviewer_name(typed) if typed else ""
    except TopicLensError as error:
        st.toast(plain(str(error)))
