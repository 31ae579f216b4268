"""How well two sources agree, and where they differ."""

import streamlit as st

from pages.sections.compare.choosing import chosen_sides
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse


def differences_section(project: Project, in_use: PredictionsInUse) -> None:
    if sides := chosen_sides(project, in_use):
        found = sides.comparison
        st.text(f"They differ on {len(found.disagreements):,} of the {found.sentences:,} sentences that both label.")
