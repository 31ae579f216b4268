"""Data: bring a corpus in, label new text, and take the results out."""

import streamlit as st

from pages.parts import header
from pages.parts.data.importing import import_section
from pages.parts.data.new_text import new_text_section
from pages.parts.data.stored import corpus_section
from pages.parts.view import current_view

view = current_view()
sections = {"corpus": ("Export and manage", corpus_section)}
if view.visit.may_import:
    sections = {"import": ("Import", import_section), "new": ("Label new text", new_text_section), **sections}

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    section = header.tabs("section", {name: title for name, (title, _) in sections.items()})
    st.space("stretch")
    header.corpus_switcher(view)
    header.settings(view)
with st.container(key=f"data-{section}"):
    sections[section][1](view)
