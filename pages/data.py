"""Data: bring a corpus in, label new text, and take the results out."""

from pages.sections.data.importing import import_section
from pages.sections.data.new_text import new_text_section
from pages.sections.data.stored import corpus_section
from pages.widgets import address, header
from pages.widgets.current import current_lens, current_project, current_visit, take_up_retraining
from topiclens.project import Right
from topiclens.project.lens import latest_trainings

project = current_project()
take_up_retraining()  # no queue here has to hold still
lens = current_lens(project)
if address.get("section") == "new":  # what is stored or downloaded there waits for the model that the settings show
    lens = lens.after(latest_trainings(project)[0])
sections: header.Parts = {"corpus": ("Export and manage", lambda: corpus_section(project, lens))}
if project.reviewer.may(Right.MANAGE_CORPORA):
    sections = {
        "import": ("Import", lambda: import_section(current_visit())),
        "new": ("Label new text", lambda: new_text_section(project, lens)),
        **sections,
    }

header.sections(project, lens, sections)
