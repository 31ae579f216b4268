"""Data: bring a corpus in, label new text, and take the results out."""

from pages.sections.data.importing import import_section
from pages.sections.data.new_text import new_text_section
from pages.sections.data.stored import corpus_section
from pages.widgets import header, url_state
from pages.widgets.current import current_predictions, current_project, current_visit, take_up_retraining
from topiclens.project import Right
from topiclens.project.predictions.in_use import latest_trainings

project = current_project()
take_up_retraining()  # no queue here has to hold still
in_use = current_predictions(project)
if url_state.get("section") == "new":  # what is stored or downloaded there waits for the model that the settings show
    in_use = in_use.after(latest_trainings(project)[0])
sections: header.Parts = {"corpus": ("Export and manage", lambda: corpus_section(project, in_use))}
if project.reviewer.may(Right.MANAGE_CORPORA):
    sections = {
        "import": ("Import", lambda: import_section(current_visit())),
        "new": ("Label new text", lambda: new_text_section(project, in_use)),
        **sections,
    }

header.sections(project, in_use, sections)
