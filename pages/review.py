"""Review: read a document under its gold labels and its predictions, and correct it."""

import streamlit as st

from pages.parts import header, paste, reader
from pages.parts.compare import choose_compared, watch_compared
from pages.parts.documents import choose_document, search_note
from pages.parts.progress import watch
from pages.parts.view import current_view

TIPS = [
    "Gold labels stand on the left; the tint is what the model predicts. A ▸ tag marks a change inside a sentence.",
    "Drag α to make the model change topic more readily. Point at a word to see why it got its topic.",
    "≠ marks a disagreement: press ] to go to the next, a to accept it, Enter to keep the label, ? for all keys.",
]

view = current_view()
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    header.corpus_switcher(view)
    choice = choose_document(view)
    wants_to_paste, pasted = paste.button(view), paste.pasted(view)
    header.settings(view)
    compared = choose_compared(view, is_offered=not pasted)
header.notes(view, *search_note(choice))

if pasted:
    watch(view.results.job, view.results.whole_model)
    st.button("Back to the corpus", icon=":material/arrow_back:", on_click=paste.forget)
    reader.show_new_text(view, "Your text", pasted)
else:
    watch(view.results.job, lambda: view.readings(choice.document, view.model))
    watch_compared(view, compared, choice.document)
    sentence = st.query_params.get("sentence", "")
    reader.show_document(
        view,
        choice.document,
        cursor=max(int(sentence), 1) if sentence.isdecimal() and len(sentence) < 10 else 1,
        compared=compared,
        on={"turn": choice.turn},
        hasPrevious=choice.neighbour(-1) is not None,
        hasNext=choice.neighbour(1) is not None,
        isUntrained=view.results.job.status().needs_labels and not view.edits_since_training,
        upcoming=choice.neighbour(1),
        tips=None if compared or view.visit.mode == "demo" else TIPS,
    )

if wants_to_paste:
    paste.dialog(view)
