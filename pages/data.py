"""Data: bring a corpus in, and take the results out."""

from pages.sections.data.importing import import_section
from pages.sections.data.stored import corpus_section
from pages.widgets.current import current_predictions, current_project, current_visit, take_up_retraining
from pages.widgets.export import EXPORT_PURPOSE
from pages.widgets.parts import Part, show_parts
from topiclens.project import Right

project = current_project()
take_up_retraining()  # no queue here has to hold still
in_use = current_predictions(project)
parts = {}
if project.reviewer.may(Right.MANAGE_CORPORA):
    parts["import"] = Part(
        "Import",
        "Upload a file, check the preview, and press **Import**. Nothing is stored before that.",
        lambda: import_section(current_visit()),
        is_of_the_corpus=False,
    )
parts["corpus"] = Part("Export and manage", EXPORT_PURPOSE, lambda: corpus_section(project, in_use))

show_parts(project, in_use, parts)
