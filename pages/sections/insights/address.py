"""The question that the address asks, the controls that change it, and the part whose quotes are open."""

from typing import Any

import streamlit as st

from pages.widgets import callbacks, url_state
from pages.widgets.text import plain
from topiclens.analysis.insights.columns import Column
from topiclens.analysis.insights.mentions import KINDS
from topiclens.analysis.insights.selection import Part, Question, Selection, subjects_of
from topiclens.project import Project
from topiclens.project.insights import columns_of
from topiclens.project.labels.topic_styles import offered_titles, topic_styles

_FILTER = "in."
_NOTHING = "-"
_OPEN = ("quotes", "row", "value", "sentiment", "page")
_PAGES = ("rows", "ranks", "columns")
_COUNTING = {"": "Where there are opinions", "yes": "Always", "no": "Never"}
_MOST_OPTIONS = 5000


def ask(project: Project) -> Question:
    """Draw the filters, and return what they say."""
    columns = columns_of(project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        subjects = _subject_titles(project)
        topic = url_state.filter_box("Topic", "topic", subjects, _start_again, placeholder="All topics", width=260)
        titles = {name: name for name in columns.offered} | {_NOTHING: "Nothing"}
        by = url_state.read("by", titles, columns.usual or _NOTHING)
        if columns.offered:
            binding = url_state.bound("by", by, _start_again, key=f"-{project.id}")
            st.selectbox("Compare by", list(titles), format_func=titles.__getitem__, width=260, **binding)
        is_gold_only = bool(url_state.read_optional("gold", ["1"]))
        on = sum(url_state.get(_FILTER + name) in columns[name].numbers for name in columns.offered)
        on += is_gold_only + bool(url_state.get("search"))
        with st.popover(f"Filters ({on})" if on else "Filters", icon=":material/filter_list:", key="insight-filters"):
            where = [(name, value) for name in columns.offered if (value := _value_box(columns[name]))]
            search = url_state.text_box("Containing", "search", _start_again, placeholder="Any words")
            counting = url_state.read_optional("opinions", _COUNTING) or ""
            binding = url_state.bound("opinions", counting, _start_again)
            st.selectbox("Show sentiment", list(_COUNTING), format_func=_COUNTING.__getitem__, **binding)
            st.toggle("Gold labels alone, with no guess", **callbacks.showing("gold-alone", is_gold_only, _switch_gold))
    with_sentiment = counting == "yes" if counting else None
    return Question(topic, None if by == _NOTHING else by, tuple(where), search, is_gold_only, with_sentiment)


def _subject_titles(project: Project) -> dict[str, str]:
    subjects = subjects_of(project.corpus.topics, [one.group for one in topic_styles(project)]).values()
    groups, titles = {one.topics[0]: one for one in subjects if len(one.topics) > 1}, dict[str, str]()
    group_of = {topic: group for group in groups.values() for topic in group.topics}
    for topic, title in offered_titles(project).items():
        if group := group_of.get(topic):
            titles[group.key] = f"{group.name} (the whole group)"
        titles[str(topic)] = title
    return titles


def _value_box(column: Column) -> str | None:
    """Of very many values, it lists the first. The others are reached by a click on their quotes."""
    name = _FILTER + column.name
    listed = [*column.values[:_MOST_OPTIONS], *filter(None, [url_state.read_optional(name, column.numbers)])]
    titles = {value: value for value in (sorted(listed, key=str.casefold) if column.kind == "names" else listed)}
    return url_state.filter_box(plain(column.name), name, titles, _start_again)


def _switch_gold(is_on: bool) -> None:
    url_state.write("gold", "1" if is_on else None)
    url_state.forget("page", *_PAGES)


def _start_again() -> None:
    url_state.forget(*_OPEN, *_PAGES)


def clear_filters(question: Question) -> None:
    url_state.forget("topic", "search", "gold", *(_FILTER + name for name, _ in question.where))
    _start_again()


def narrow_to(selection: Selection, part: Part) -> None:
    """Make filters of a part's topic and value."""
    if part.subject:
        url_state.write("topic", part.subject.key)
    if selection.column and part.value is not None:
        url_state.write(_FILTER + selection.column.name, selection.column.values[part.value])
    _start_again()


def opened_part(selection: Selection) -> Part | None:
    if not url_state.read_optional("quotes", ["1"]):
        return None
    numbers = selection.column.numbers if selection.column else {}
    row, value = url_state.read_optional("row", selection.subjects), url_state.read_optional("value", numbers)
    sentiment = url_state.read_optional("sentiment", KINDS if selection.has_sentiment else ())
    return Part(
        selection.subjects.get(row or ""), numbers.get(value or ""), KINDS.index(sentiment) if sentiment else None
    )


def target_of(selection: Selection, part: Part) -> dict[str, str]:
    """The parameters that open a part's quotes."""
    return {
        "quotes": "1",
        "row": part.subject.key if part.subject else "",
        "value": selection.column.values[part.value] if selection.column and part.value is not None else "",
        "sentiment": "" if part.sentiment is None else KINDS[part.sentiment],
    }


def open_quotes(target: Any) -> None:
    """From a `target_of`. An empty one closes them."""
    for name in _OPEN:
        url_state.write(name, str(target.get(name, "")))
