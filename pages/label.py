"""Label: from a list of topics to a labelled corpus, and new text by a trained model."""

from functools import partial

from pages.sections.label.new_text import new_text_section, pasted_text_section
from pages.sections.label.progress import progress_section
from pages.sections.label.queues import forget_queue, queue_section, unsure_section
from pages.sections.label.readiness import once_ready
from pages.sections.label.topics import add_topic_button, topics_section
from pages.widgets import url_state
from pages.widgets.current import current_predictions, current_project, take_up_retraining
from pages.widgets.parts import Part, show_parts
from topiclens.project import Right
from topiclens.project.predictions.guessing import has_topics, open_sentences
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings

project = current_project()
has_work = bool(open_sentences(project).any())
step = partial(Part, place="tab" if has_work else "nowhere", is_guessed=True)

parts = {
    "topics": step(
        "1 · Topics",
        "List your topics. The text gets a first guess from their names, before you have labelled anything.",
        lambda: topics_section(project),
    ),
    "queue": step(
        "2 · Teach",
        "Label these, and the model learns as you go. Press **a** to accept its guess, or click a topic.",
        lambda: once_ready(project, in_use, queue_section),
    ),
    "unsure": step(
        "2 · Teach",
        "Label the sentences that the model is least sure of. Press **a** to accept its guess, or click a topic.",
        lambda: once_ready(project, in_use, unsure_section),
    ),
    "progress": step(
        "3 · Finish",
        "See how often the model is right. Once that stops rising, let it label the rest.",
        lambda: once_ready(project, in_use, progress_section),
    ),
}
if project.reviewer.may(Right.MANAGE_CORPORA):
    parts["new"] = Part(
        "New text",
        "Upload more documents, and a model that has learned from this corpus labels them.",
        lambda: new_text_section(project, in_use),
    )
else:
    parts["new"] = Part(
        "New text",
        "Paste a text, and a model that has learned from this corpus labels it.",
        lambda: pasted_text_section(project, in_use),
    )

first = "topics" if not has_topics(project) else "queue" if has_work else "new"
chosen = url_state.read("section", parts, first)
if chosen == "new":  # what is stored or downloaded there waits for the model that the settings show
    take_up_retraining()
in_use: PredictionsInUse = current_predictions(project)
if chosen == "new":
    in_use = in_use.after(latest_trainings(project)[0])
if not (is_teaching := chosen in ("queue", "unsure") and has_work):
    forget_queue()
show_parts(project, in_use, parts, controls=partial(add_topic_button, project) if is_teaching else None)
