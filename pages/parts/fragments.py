"""Parts of a page that answer a click by running again alone, which is quicker than the whole page."""

from collections.abc import Callable

import streamlit as st

from pages.parts import address
from pages.parts.view import ALPHA_NAMES, View, current_visit


@st.fragment
def on_its_own(draw: Callable[[View], None], view: View) -> None:
    """`draw(view)`. If it sets α or the decoder, or follows a link, the whole page runs again."""
    current_visit()  # a fragment runs without the page's own check
    if not address.is_at(alpha=ALPHA_NAMES[view.step], decoder=view.decoder):
        st.rerun()
    draw(view)
