"""The panel beside the figures: pros and cons, or all the quotes of a bar or a cell."""

from functools import partial
from typing import Any

import streamlit as st

from pages.sections.insights.address import narrow_to, open_quotes, target_of
from pages.server.cells import place_of
from pages.widgets import components, url_state
from pages.widgets.actions import do
from pages.widgets.current import current_project, page_state
from pages.widgets.sentence_list import page_of
from topiclens.analysis.insights.looks import LOOKS, look_of
from topiclens.analysis.insights.mentions import NEGATIVE, POSITIVE, UNRATED
from topiclens.analysis.insights.quotes import Quote, quote, typical_points
from topiclens.analysis.insights.selection import Part, Selection
from topiclens.corpus.keys import Key
from topiclens.project import Project
from topiclens.project.insights import correct
from topiclens.project.labels.editing import next_undo, undo
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse

_PAGE_SIZE = 20
_CORRECTED = "corrected"


def quotes_section(project: Project, in_use: PredictionsInUse, selection: Selection, part: Part | None) -> None:
    listed, whole = st.container(), (part or Part())._replace(sentiment=None)
    counts, last = selection.counts(whole), next_undo(project)
    tabs: list[tuple[str, Part | None, dict[str, str]]] = []
    if part is None:
        tabs.append(("Pros and cons" if selection.has_sentiment else "Typical", None, {}))
    kinds = [kind for kind in LOOKS if selection.has_sentiment and (counts[kind] or (part and part.sentiment == kind))]
    for kind in (*kinds, None):
        own = whole._replace(sentiment=kind)
        count = counts.sum() if kind is None else counts[kind]
        tabs.append((f"{'All' if kind is None else LOOKS[kind].title} {count:,}", own, target_of(selection, own)))
    data = {
        "title": selection.title(whole),
        "isOpen": part is not None,
        "tabs": [{"title": title, "isOn": own == part, "target": target} for title, own, target in tabs],
        "lists": _listed(project, selection, part) if part else _pros_and_cons(project, selection),
        "looks": [look._asdict() | {"kind": kind} for kind, look in LOOKS.items()],
        "mayCorrect": selection.has_sentiment and not project.shows_imported,
        "narrow": _narrowing(selection, whole),
        "undo": last.description if last and last.id == page_state().get(_CORRECTED) else "",
        "page": url_state.get("page"),
    }
    handlers = {
        "show": open_quotes,
        "undo": lambda _: do(_undo_correction),
        "narrow": lambda _: narrow_to(selection, whole),
        "correct": lambda said: do(partial(_correct, in_use, said)),
    }
    with listed:
        components.show("quotes", data, on={**components.LINK_HANDLERS, **handlers})


def _correct(in_use: PredictionsInUse, said: Any) -> None:
    project = current_project()
    correct(project, in_use, Key(*said["key"]), int(said["topic"]), int(said["sentiment"]))
    page_state()[_CORRECTED] = (last := next_undo(project)) and last.id


def _undo_correction() -> None:
    """Only that: a second click, or work in another tab, must not make it undo something else."""
    project = current_project()
    if (last := next_undo(project)) and last.id == page_state().pop(_CORRECTED, None):
        undo(project)


def _narrowing(selection: Selection, whole: Part) -> str:
    """What the button says that makes filters of the open part. Empty where there is none."""
    if whole.value is not None:
        return "See its pros and cons" if selection.has_sentiment else "Show only this"
    if whole.subject is None or whole.subject == selection.subject:
        return ""
    if len(whole.subject.topics) > 1:
        return "See its topics"
    return f"Compare it by {selection.column.name}" if selection.column else "Show only this"


def _listed(project: Project, selection: Selection, part: Part) -> list[dict[str, Any]]:
    found = selection.quotes(part)
    shown = found[page_of(len(found), "quotes", _PAGE_SIZE, "page")].tolist()
    return [{"quotes": [_row(project, selection, quote(selection, mention)) for mention in shown]}]


def _pros_and_cons(project: Project, selection: Selection) -> list[dict[str, Any]]:
    titles: dict[int | None, str] = {NEGATIVE: "Cons", POSITIVE: "Pros"} if selection.has_sentiment else {None: ""}
    return [
        {
            "title": f"{look_of(kind).sign} {title}".strip(),
            "colour": look_of(kind).colour,
            "quotes": [
                _row(project, selection, one.quote)
                | {"among": {"count": one.mentions, "target": target_of(selection, one.part)}}
                for one in remembered(typical_points)(selection, Part(sentiment=kind), 3 if title else 6)
            ],
        }
        for kind, title in titles.items()
    ]


def _row(project: Project, selection: Selection, one: Quote) -> dict[str, Any]:
    """As `quotes.js` takes it."""
    corpus = selection.corpus
    return {
        **one._asdict(),
        "colour": LOOKS[one.sentiment].colour,
        "kind": "" if one.sentiment == UNRATED else one.kind,
        "topicName": corpus.topics[one.topic],
        "key": project.keys.key(one.sentence),
        "place": place_of(corpus, one.sentence),
        "link": url_state.link_to(corpus, one.sentence),
    }
