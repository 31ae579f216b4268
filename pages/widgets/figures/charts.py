"""What the Altair charts share."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import streamlit as st

from topiclens.project.memo import remembered

# These show on the light theme and on the dark one, so a chart need not know which is on.
ACCENT = "#5472ea"
GREY = "#868e9e"
INK = "currentColor"


def show_chart(build: Callable[..., Any], *arguments: Any) -> None:
    """Draw the Altair chart `build(*arguments)`. Altair takes far longer to build one than the browser to draw it."""
    st.vega_lite_chart(spec=deepcopy(_spec(build, *arguments)), width="stretch")


@remembered
def _spec(build: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
    spec: dict[str, Any] = build(*arguments).to_dict(validate=False)
    spec.pop("config", None)  # Altair's default size would override Streamlit's
    return spec
