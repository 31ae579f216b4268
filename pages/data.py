"""Data: bring a corpus in, label new text, and take the results out."""

from pages.parts import header
from pages.parts.data.importing import import_section
from pages.parts.data.new_text import new_text_section
from pages.parts.data.stored import corpus_section
from pages.parts.view import current_view

view = current_view()
sections = {"corpus": ("Export and manage", corpus_section)}
if view.visit.may_import:
    sections = {"import": ("Import", import_section), "new": ("Label new text", new_text_section), **sections}

header.sections(view, sections)
