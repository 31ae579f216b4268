"""The part of a comparison that the address names."""

from itertools import product

from pages.widgets import url_state
from topiclens.corpus.annotation import SENTIMENTS, UNLABELLED
from topiclens.project import Project
from topiclens.project.compare.selection import Selection
from topiclens.project.compare.sides import Sides
from topiclens.project.queues.filters import slicer_of

_PARAMETERS = ("cell", "felt", "topic", "slice")
SENTIMENT_CELLS = {f"{a}-{b}": (a, b) for a, b in product(range(len(SENTIMENTS)), repeat=2)}


def chosen_selection(project: Project) -> Selection:
    """A topic that has been merged away stands for the one that it has become."""
    topics = {str(one): project.gold.merges(one) for one in range(UNLABELLED, len(project.corpus.topics))}
    cell = url_state.get("cell") or ""
    row, _, column = cell[1:].partition("-")
    if (row := cell[:1] + row) in topics and column in topics:
        return Selection(cell=(topics[row], topics[column]))
    if felt := url_state.read_optional("felt", SENTIMENT_CELLS):
        return Selection(sentiments=SENTIMENT_CELLS[felt])
    if topic := url_state.read_optional("topic", topics):
        return Selection(topic=topics[topic])
    if (value := url_state.get("slice")) and (by := url_state.read_optional("across", slicer_of(project).columns)):
        return Selection(slice=(by, value))
    return Selection()


def parameters_of(selection: Selection) -> dict[str, str]:
    if selection.cell is not None:
        return {"cell": "{}-{}".format(*selection.cell)}
    if selection.sentiments is not None:
        return {"felt": "{}-{}".format(*selection.sentiments)}
    if selection.topic is not None:
        return {"topic": str(selection.topic)}
    return {} if selection.slice is None else {"across": selection.slice[0], "slice": selection.slice[1]}


def select(parameters: dict[str, str]) -> None:
    url_state.forget(*(name for name in (*_PARAMETERS, "page") if name not in parameters))
    for name, value in parameters.items():
        url_state.write(name, str(value))


def link_to(sides: Sides, selection: Selection) -> dict[str, object]:
    """As `toolLink` takes it."""
    parameters = parameters_of(selection)
    href = url_state.link_here({"ours": sides.ours.key, "theirs": sides.theirs.key, **parameters})
    return {"href": href, "parameters": parameters}


def described(project: Project, sides: Sides, selection: Selection) -> str:
    names, ours, theirs = [*project.gold.corpus.topics, "nothing"], sides.ours.title, sides.theirs.title
    for cell, words in ((selection.cell, names), (selection.sentiments, SENTIMENTS)):
        if cell is not None:
            return f"{ours} has {words[cell[0]]}, and {theirs} has {words[cell[1]]}."
    if selection.topic is not None:
        return f"Only one of the two has {names[selection.topic]}."
    return "They differ." if selection.slice is None else "They differ, and {} is {}.".format(*selection.slice)
