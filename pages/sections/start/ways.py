"""The ways in: bring a file, explore the corpus, or see how the method works."""

from typing import Any

from pages.widgets import components
from topiclens.project import Project, Right


def ways_section(project: Project) -> None:
    def way(title: str, says: str, page: str, **parameters: str) -> dict[str, Any]:
        return {"title": title, "says": says, "link": components.page_link(page, **parameters)}

    corpus = "the sample" if project.stored.is_sample else "this corpus"
    ways = [
        way(f"Explore {corpus}", "Read a document with its labels, and correct one.", "review"),
        way("See how the method works", "Seven pictures, from a sentence to the audit.", "story"),
    ]
    if project.reviewer.may(Right.MANAGE_CORPORA):
        says = "A spreadsheet, text or an export, labelled or not."
        ways.insert(0, way("Bring a file", says, "data", section="import"))
    components.show("ways", {"ways": ways}, on=components.PAGE_HANDLERS)
