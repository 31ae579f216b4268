"""Annotators: a table of them all, and for each a scorecard with examples to send back."""

import math
import re

import streamlit as st

from pages.sections.audit.links import HANDLERS, Data, link, share_data
from pages.widgets import components, url_state
from pages.widgets.current import tool_state
from pages.widgets.downloads import download_button
from pages.widgets.filters import filter_row
from pages.widgets.progress import awaited
from pages.widgets.reading.queue import show_queue
from pages.widgets.section import section
from pages.widgets.sentence_list import page_of, sentence_row, show_rows
from pages.widgets.text import counted, plain
from topiclens.analysis.intervals import CONFIDENCE
from topiclens.analysis.quality.annotators import Example, Scorecard, mixups
from topiclens.analysis.quality.shares import Slice, by_sureness
from topiclens.analysis.quality.slicing import ANNOTATOR
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.quality.annotators import (
    PARTS,
    annotator_queue,
    annotators,
    naming_columns,
    set_names,
    standing,
    to_send_back,
    usual_column,
)
from topiclens.project.quality.overview import overview
from topiclens.project.queues.filters import EVERYTHING, Filter, slicer_of
from topiclens.project.visibility import is_withheld

_PAGE, _EXAMPLES, _MIXUPS = 25, 20, 6
_BACK = "Back to the scorecard"
_BARE = {"label_visibility": "collapsed", "width": 230}
_ORDERS = {
    "others": "Least agreement with others",
    "reviewed": "Most corrected in review",
    "suspect": "Most likely errors first",
    "labels": "Most labels first",
}
_HOW_TO_BRING = (
    "This corpus names no annotators. On the **Data** page, import a file with a column `annotator`, with a column for "
    "each of them such as `vote:kim`, or straight from Label Studio, doccano or Prodigy."
)


def annotators_tool(project: Project, in_use: PredictionsInUse) -> None:
    bar = filter_row()
    with bar:
        column = _column_box(project)
    if column is None or (missing := _why_nobody(project, column)):
        choose = " If a column above names them, choose it." * bool(naming_columns(project))
        st.info(_HOW_TO_BRING + choose if column is None else missing, icon=":material/info:")
        return
    cards = annotators(project, column).scorecards
    with bar:
        name = next(iter(cards)) if len(cards) == 1 else _annotator_box(list(cards))
    if name is not None and (part := url_state.read_optional("show", PARTS)):
        _queue(project, in_use, column, name, part)
        return
    tool_state().pop("annotator-queue", None)
    found = awaited(overview(project, in_use))
    is_fair = not slicer_of(project).by(column).is_selective
    slices = {one.value: one for one in by_sureness(found.slices(column))} if found else {}
    if name is None:
        with bar:
            order = _order_box(cards, is_fair)
        _table(column, cards, slices, order)
    else:
        examples = [one for one in to_send_back(project, column, name) if not is_withheld(project, one.sentence)]
        row = {**_row(column, cards[name], slices.get(name)), "hasSuspects": bool(slices)}
        _scorecard(project, in_use, row, column, examples)


def _first_page() -> None:
    url_state.forget("page", "show", "confusion")


def _start_over() -> None:
    url_state.forget("annotator")
    _first_page()


def _column_box(project: Project) -> str | None:
    columns, usual = naming_columns(project), usual_column(project)
    column = url_state.read("column", columns, usual) if usual else url_state.read_optional("column", columns)
    if columns and columns != [usual]:
        titles = {one: f"Named by: {one}" for one in columns}
        url_state.filter_box("Named by", "column", titles, _start_over, placeholder="Choose a column", **_BARE)
    return column


def _why_nobody(project: Project, column: str) -> str | None:
    if column != ANNOTATOR and slicer_of(project).by(column).names_rows:
        return f"Nearly every sentence has its own {plain(column)}, so that names no annotators."
    if not annotators(project, column).scorecards:
        return f"No sentence with a value of {plain(column)} has a label."
    return None


def _order_box(cards: dict[str, Scorecard], has_suspects: bool) -> str:
    """Without suspect shares, agreement leads."""
    compared = [part for part in ("others", "reviewed") if any(getattr(card, part) for card in cards.values())]
    titles = {key: _ORDERS[key] for key in (*["suspect"] * has_suspects, *compared, "labels")}
    usual = next(iter(titles))
    return url_state.filter_box("Order", "order", titles, _first_page, placeholder=titles[usual], **_BARE) or usual


def _annotator_box(names: list[str]) -> str | None:
    titles = {name: name for name in sorted(names, key=str.casefold)}
    everyone = f"All {counted(len(names), 'annotator')}"
    return url_state.filter_box("Annotator", "annotator", titles, _first_page, placeholder=everyone, **_BARE)


def _link(column: str, name: str, **more: str) -> Data:
    return link("annotators", EVERYTHING, column=column, annotator=name, **more)


def _row(column: str, card: Scorecard, suspect: Slice | None) -> Data:
    """As `annotators.js` and `scorecard.js` take it."""
    return {
        "name": card.name,
        "labels": card.labels,
        "link": _link(column, card.name),
        "queues": {part: _link(column, card.name, show=part) for part in PARTS},
        "others": card.others and card.others._asdict(),
        "reviewed": card.reviewed and card.reviewed._asdict(),
        "blind": card.blind and card.blind._asdict(),
        "suspect": suspect and {**share_data(suspect), "link": link("errors", Filter(column, card.name))},
    }


def _table(column: str, cards: dict[str, Scorecard], slices: dict[str, Slice], order: str) -> None:
    names = [name for name in {**slices, **cards} if name in cards]
    if order == "labels":
        names.sort(key=lambda name: -cards[name].labels)
    elif order == "reviewed":
        names.sort(key=lambda name: -one.differing if (one := cards[name].reviewed) else math.inf)
    elif order == "others":
        names.sort(key=lambda name: one.share if (one := cards[name].others) else math.inf)
    table = st.container()
    rows = [
        _row(column, cards[name], slices.get(name)) for name in names[page_of(len(names), "annotators", _PAGE, "page")]
    ]
    parts = [part for part in ("others", "reviewed", "blind") if any(getattr(card, part) for card in cards.values())]
    with table:
        data = {"rows": rows, "parts": parts, "hasSuspects": bool(slices), "confidence": f"{CONFIDENCE:.0%}"}
        components.show("annotators", data, on=HANDLERS)


def _scorecard(project: Project, in_use: PredictionsInUse, row: Data, column: str, examples: list[Example]) -> None:
    name = row["name"]
    confusions = [
        {**one._asdict(), "link": _link(column, name, show="questioned", confusion=f"{one.given}-{one.instead}")}
        for one in mixups(examples)[:_MIXUPS]
    ]
    data = {**row, "confusions": confusions, "topics": components.topics_data(project)}
    if card := annotators(project, column).sentiment_card(name):
        data["sentiment"] = {part: one and one._asdict() for part, one in card._asdict().items()}
    components.show("scorecard", {**data, "confidence": f"{CONFIDENCE:.0%}"}, on=HANDLERS)
    if not examples:
        way = " Review their likely errors to find some." if row["suspect"] and row["suspect"]["suspects"] else ""
        st.caption(f"There is nothing to send back: no review and no majority has settled against them.{way}")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = counted(len(examples), "label")
        section("To send back", f"{count} that a review or a majority has settled against them, the surest first.")
        st.button("Review them", on_click=url_state.write, args=("show", "questioned"))
        with st.container(width=170):
            download_button(project, in_use, "annotator", "Download as CSV", column=column, annotator=name)
    listed = st.container()
    rows = [_example_row(project, one) for one in examples[page_of(len(examples), "examples", _EXAMPLES, "page")]]
    with listed:
        show_rows(project, rows, "examples", labelled=not project.corpus.allows_several)


def _example_row(project: Project, one: Example) -> Data:
    if project.corpus.allows_several:
        given, instead = set_names(project, one)
        return sentence_row(project, one.sentence, f"They gave {given}. {standing(one)}: {instead}.")
    return {**sentence_row(project, one.sentence, standing(one)), "label": one.given, "becomes": one.instead}


def _queue(project: Project, in_use: PredictionsInUse, column: str, name: str, part: str) -> None:
    """It is kept while it is open, or each decision would move its own sentence."""
    pair = re.fullmatch(r"(-1|\d{1,9})-(-1|\d{1,9})", url_state.get("confusion") or "")
    confusion = (int(pair[1]), int(pair[2])) if pair else None
    place = project.version.id, project.gold.merges, column, name, part, confusion
    if tool_state().get("annotator-queue", [None])[0] != place:
        tool_state()["annotator-queue"] = place, annotator_queue(project, column, name, part, confusion)
    if (queue := tool_state()["annotator-queue"][1]).items:
        show_queue(project, in_use, queue, buttons={_BACK: _first_page})
    else:
        st.info("There are no such sentences. Go back to the scorecard.", icon=":material/info:")
        st.button(_BACK, icon=":material/arrow_back:", on_click=_first_page)
