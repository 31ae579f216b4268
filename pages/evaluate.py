"""How well the model's out-of-fold predictions match the gold labels."""

import streamlit as st

from pages.sections.evaluate.changes import changes_section
from pages.sections.evaluate.confusion import confusion_section
from pages.sections.evaluate.contenders import contenders
from pages.sections.evaluate.curves import curves_section
from pages.sections.evaluate.scores import scores_section
from pages.widgets.current import current_predictions, current_project
from pages.widgets.header import header
from pages.widgets.progress import watch_in_turn

project = current_project()
in_use = current_predictions(project)
header(project, in_use, "Evaluate", "See how well the models predict the gold labels of documents that they never saw.")

results = in_use.results
watch_in_turn(
    (results.job, lambda: results.predictions(0, in_use.decoder)),
    (results.job, lambda: results.sweep(in_use.decoder)),
)

confusion_section(project, in_use)
left, right = st.columns([68, 32], gap="medium")
with left:
    scores_section(project, in_use, contenders(in_use))
with right:
    curves_section(project, in_use)
    changes_section(project, in_use)
