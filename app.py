"""TopicLens in the browser. Start it with `topiclens`, or with `streamlit run app.py` in a clone."""

import sys
from pathlib import Path

import streamlit as st

# In a clone where the package is not installed, the engine is beside this file.
if (_engine := Path(__file__).parent / "engine").is_dir():
    sys.path.insert(0, str(_engine))

from pages.server import routes
from pages.server.guard import MIDDLEWARE
from pages.server.lifespan import lifespan
from pages.widgets import shell


def main() -> None:
    shell.run(
        [
            st.Page("pages/story.py", title="Story", icon=":material/slideshow:"),
            st.Page("pages/review.py", title="Review", icon=":material/article:", default=True),
            st.Page("pages/label.py", title="Label", icon=":material/new_label:"),
            st.Page("pages/audit.py", title="Audit", icon=":material/fact_check:"),
            st.Page("pages/compare.py", title="Compare", icon=":material/compare_arrows:"),
            st.Page("pages/evaluate.py", title="Evaluate", icon=":material/grid_on:"),
            st.Page("pages/topics.py", title="Topics", icon=":material/category:"),
            st.Page("pages/insights.py", title="Insights", icon=":material/insights:"),
            st.Page("pages/team.py", title="Team", icon=":material/group:", visibility=shell.team_visibility()),
            st.Page("pages/data.py", title="Data", icon=":material/database:"),
        ]
    )


# With a function as its entry, Streamlit does not take the folder `pages` for its own and skip this file.
app = st.App(main, lifespan=lifespan, routes=routes.ROUTES, middleware=MIDDLEWARE, on_script_error=shell.show_error)
