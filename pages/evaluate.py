"""How well the model's out-of-fold predictions match the gold labels."""

import streamlit as st

from pages.parts.confusion import confusion_section
from pages.parts.contenders import contenders
from pages.parts.curves import curves_section
from pages.parts.fragments import on_its_own
from pages.parts.header import header
from pages.parts.progress import watch_in_turn
from pages.parts.scores import scores_section
from pages.parts.view import current_view

view = current_view()
header(view, "Evaluate")

results = view.results
watch_in_turn(
    (results.job, lambda: results.predictions(0, view.decoder)),
    (results.job, lambda: results.sweep(view.decoder)),
)

on_its_own(confusion_section, view)
left, right = st.columns([68, 32], gap="medium")
with left:
    scores_section(view, contenders(view))
with right:
    curves_section(view)
