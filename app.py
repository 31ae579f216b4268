"""TopicLens in the browser. Start it with `topiclens`, or with `streamlit run app.py` in a clone."""

import sys
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.navigation.page import Page

# In a clone where the package is not installed, the engine is beside this file.
if (_engine := Path(__file__).parent / "engine").is_dir():
    sys.path.insert(0, str(_engine))

from pages.server import routes
from pages.server.guard import MIDDLEWARE
from pages.server.lifespan import lifespan
from pages.widgets import shell


def main() -> None:
    def page(name: str, icon: str, purpose: str, **more: Any) -> Page:
        return st.Page(f"pages/{name}.py", title=name.capitalize(), icon=f":material/{icon}:", help=purpose, **more)

    jobs = [
        page("start", "home", "Ways in, and what was found"),
        page("review", "article", "Read and correct", default=True),
        page("audit", "fact_check", "Check the quality of the labels"),
        page("compare", "compare_arrows", "Compare two sets of labels"),
        page("label", "new_label", "Label new text"),
        page("insights", "insights", "Learn what reviewers say"),
        page("team", "group", "Share out the work", visibility=shell.team_visibility()),
        page("data", "database", "Import and export"),
    ]
    method = [
        page("story", "slideshow", "See how the method works"),
        page("evaluate", "grid_on", "See how good the models are"),
        page("topics", "category", "See what the topics are like"),
    ]
    shell.run({"": jobs, "Method": method})


# With a function as its entry, Streamlit does not take the folder `pages` for its own and skip this file.
app = st.App(main, lifespan=lifespan, routes=routes.ROUTES, middleware=MIDDLEWARE, on_script_error=shell.show_error)
