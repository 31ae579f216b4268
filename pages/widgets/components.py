"""Components: ES modules in `web/`, served as they are, with no build step."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from pages.server.assets import WEB, WEB_PATH
from pages.widgets import callbacks, url_state
from pages.widgets.url_state import ALPHA_NAMES
from topiclens.models.settings import ALPHAS, alpha_text
from topiclens.project import Project
from topiclens.project.labels.topic_styles import listed_order, topic_styles
from topiclens.project.predictions.in_use import PredictionsInUse

Handlers = Mapping[str, Callable[[Any], None]]

_MADE_OF = {"cell": ("pair", "sentences"), "working": ("progress",)}
"""Components that draw others, and so need their style sheets."""


def show(name: str, data: dict[str, Any], *, key: str | None = None, on: Handlers | None = None) -> None:
    """Mount `web/<name>.js` with `base.css` and its own style sheets.

    Its `send(event, value)` calls `on[event]` once, even if another run cuts short the one that it starts.
    """
    css, js = _sources(name)
    mount = st.components.v2.component(f"topiclens_{name}", css=css, js=js)
    # As bytes, or Streamlit would spend a second on importing pandas, to look for data frames in it.
    callbacks.with_events(f"component-{key or name}", on or {}, partial(mount, data=json.dumps(data).encode()))


def last_sent(key: str, event: str) -> Any:
    """The value of a component's latest `send(event, value)`, even if its handler has yet to be called. Or None."""
    message = (st.session_state.get(f"component-{key}") or {}).get(event)
    return message.get("value") if isinstance(message, dict) else None


@lru_cache
def _sources(name: str) -> tuple[str, str]:
    parts = [WEB / f"{part}.css" for part in _MADE_OF.get(name, ())]
    sheets = [WEB / "base.css", *parts, *WEB.glob(f"{name}.css"), *sorted(WEB.glob(f"{name}/*.css"))]
    js = f'const module = await import(location.origin + "{WEB_PATH}/{name}.js");\nexport default module.default;\n'
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets), js


def topics_data(project: Project) -> list[dict[str, Any]]:
    """By topic number, as `topicChip` and `reader/picker.js` take them."""
    styles, offered = topic_styles(project), project.gold.offered.tolist()
    places = {topic: place for place, topic in enumerate(listed_order(styles))}
    return [
        {**one._asdict(), "shortName": one.short_name, "place": places[topic], "offered": offered[topic]}
        for topic, one in enumerate(styles)
    ]


def alpha_data(in_use: PredictionsInUse) -> dict[str, Any]:
    """As `alpha.js` takes it."""
    names = [alpha_text(alpha) for alpha in ALPHAS]
    return {"names": names, "step": in_use.step, "decoder": in_use.decoder, "applies": in_use.results.sequential}


def _set_alpha(step: Any) -> None:
    if step in range(len(ALPHAS)):
        url_state.write("alpha", ALPHA_NAMES[step])


def page_link(page: str, **parameters: str) -> dict[str, Any]:
    return {"href": url_state.link_to_page(page, parameters), "parameters": {"page": page, **parameters}}


def _open_page(parameters: Any) -> None:
    url_state.go(**{str(name): str(value) for name, value in parameters.items()})


def _open_review(place: Any) -> None:
    url_state.go("review", document=str(place["document"]), sentence=str(place["sentence"]))


ALPHA_HANDLERS: Handlers = {"alpha": _set_alpha}
"""For a component with the slider of `alpha.js`."""

LINK_HANDLERS: Handlers = {"open": _open_review}
"""For a component with links made by `reviewLink` of `dom.js`."""

PAGE_HANDLERS: Handlers = {"follow": _open_page}
"""For a component with links made by `page_link` and `toolLink` of `shares.js`."""
