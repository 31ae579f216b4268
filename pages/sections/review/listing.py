"""The list of documents, with the progress and the suspects of each."""

from typing import Any

import streamlit as st

from pages.sections.review.documents import Choice, Sorting, open_document, sort_by
from pages.widgets import components, url_state
from pages.widgets.reading.reader import awaited_advice
from pages.widgets.sentence_list import page_of
from topiclens.project import Project
from topiclens.project.documents import ORDERS, document_counts
from topiclens.project.predictions.in_use import PredictionsInUse

_OPENING_CHARACTERS = 160


def document_list(project: Project, in_use: PredictionsInUse, choice: Choice) -> None:
    awaited_advice(in_use, is_due=in_use.results.predictions() is not None)
    corpus, counts, table = project.corpus, document_counts(project, in_use), st.container()
    columns = counts._asdict()
    rows = [
        {
            "id": corpus.ids[document],
            "opening": corpus.texts[corpus.starts[document]][:_OPENING_CHARACTERS],
            "href": url_state.link_to(corpus, corpus.starts[document]),
            "isOpen": document == choice.document,
            **{name: None if column is None else int(column[document]) for name, column in columns.items()},
        }
        for document in choice.order[page_of(len(choice.order), "documents", parameter="page")]
    ]
    total = {name: None if column is None else int(column[choice.order].sum()) for name, column in columns.items()}

    def sort(order: Any) -> None:
        if order in ORDERS:
            sort_by(Sorting(order, choice.sorting == (order, False)))

    data = {"rows": rows, "total": total, "documents": len(choice.order), **choice.sorting._asdict()}
    with table:
        components.show("documents", data, on={"sort": sort, "follow": lambda link: open_document(str(link["id"]))})
