"""Parts of a page that answer a click by running again alone, which is quicker than the whole page."""

from collections.abc import Callable

import streamlit as st

from pages.widgets import url_state
from pages.widgets.current import current_visit
from topiclens.project.predictions.in_use import PredictionsInUse


@st.fragment
def on_its_own(in_use: PredictionsInUse, draw: Callable[[], None]) -> None:
    """`draw()`. If it moves α or the decoder, or follows a link, the whole page runs again."""
    current_visit()  # a fragment runs without the page's own check
    if not url_state.is_at(alpha=url_state.ALPHA_NAMES[in_use.step], decoder=in_use.decoder):
        st.rerun()
    draw()
    url_state.take_step()
