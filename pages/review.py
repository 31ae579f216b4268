"""Review: read a document under its gold labels and its predictions, and correct it."""

import streamlit as st

from pages.sections.review.compare import choose_compared, compared_with, watch_compared
from pages.sections.review.documents import choose_document, purpose
from pages.sections.review.listing import document_list
from pages.widgets import header, url_state
from pages.widgets.current import current_predictions, current_project
from pages.widgets.progress import watch
from pages.widgets.reading import paste, reader
from pages.widgets.reading.guess import current_guess
from topiclens.project.predictions.guessing import shows_guess

project = current_project()
in_use = current_predictions(project)
bar, filter_row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall"), st.empty()
with bar:
    choice = choose_document(project, in_use, filter_row)
    paste.button(in_use)
    pasted = paste.pasted()
    header.corpus_switcher(project)
    header.settings(project, in_use, None if pasted else lambda: choose_compared(project, in_use))
compared, beside = compared_with(project, in_use)
is_guessed = shows_guess(project, in_use) and not compared
header.notes(project, in_use, purpose(choice, is_pasted=bool(pasted)), is_guessed=is_guessed)

if pasted:
    watch(in_use.results.job, in_use.results.whole_model)
    st.button("Back to the corpus", icon=":material/arrow_back:", on_click=paste.forget)
    reader.show_new_text(project, in_use, "Your text", pasted)
elif choice.is_listing:
    if not is_guessed:
        watch(in_use.results.job, in_use.results.predictions)
    document_list(project, in_use, choice)
else:
    guess = current_guess(project) if is_guessed else None
    if not is_guessed:
        watch(in_use.results.job, lambda: in_use.readings(choice.document, in_use.model))
    watch_compared(in_use, compared, choice.document)
    reader.show_document(
        project,
        in_use,
        choice.document,
        cursor=url_state.read_number("sentence"),
        search=choice.query,
        among=choice.narrowed and choice.narrowed.passes,
        compared=compared,
        beside=beside,
        guess=guess,
        on={"turn": choice.turn},
        hasPrevious=choice.neighbour(-1) is not None,
        hasNext=choice.neighbour(1) is not None,
        isUntrained=not is_guessed and in_use.results.job.status().needs_labels and not in_use.edits_since_training,
        upcoming=choice.upcoming,
    )

paste.dialog(project)
