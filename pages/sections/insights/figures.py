"""The figures: topics by mentions, one topic by a column, the trend, and the grid."""

from collections.abc import Sequence

import streamlit as st

from pages.sections.insights import charts
from pages.sections.insights.address import target_of
from pages.sections.insights.charts import Mark, show_marks, show_rows
from pages.widgets import components, url_state
from pages.widgets.section import section
from pages.widgets.sentence_list import page_of
from pages.widgets.text import counted, plain
from topiclens.analysis.insights.columns import Column
from topiclens.analysis.insights.looks import LOOKS, cell_of, full_length, grid_key, look_of, piece_text
from topiclens.analysis.insights.mentions import NEGATIVE, POSITIVE
from topiclens.analysis.insights.selection import Part, Selection, Subject
from topiclens.analysis.quality.slicing import EMPTY
from topiclens.arrays import Ints

_ROWS, _COLUMNS = 12, 10
_CHARACTERS_ACROSS = 80
_LONGEST_BAR = 0.89
_ROOM_FOR_A_DIGIT = 0.017
_MEASURES = {"complaints": NEGATIVE, "praise": POSITIVE, "mentions": None}


def figures_section(selection: Selection, opened: Part | None) -> None:
    column, figures = selection.column, _Figures(selection, opened)
    rows = selection.rows
    if len(rows) > 1 or not column:
        rows = figures.topics()
    if column and column.kind == "dates":
        figures.trend(column)
    elif column and selection.subject:
        figures.ranking(column, selection.subject)
    if column and (len(selection.rows) > 1 or column.kind == "dates"):
        figures.grid(column, rows)


class _Figures:
    def __init__(self, selection: Selection, opened: Part | None) -> None:
        self._selection, self._opened = selection, opened

    def topics(self) -> list[Subject]:
        """Returns the rows that are on this page."""
        selection = self._selection
        is_grouped = any(len(row.topics) > 1 for row in selection.rows)
        more = " Related topics are added up in groups." * is_grouped
        section("Topics by mentions", f"Click a bar to read its quotes.{more}")
        chart = st.container(gap="xsmall")
        rows = selection.rows[page_of(len(selection.rows), "rows", _ROWS, "rows")]
        longest = full_length([int(selection.total(row).sum()) for row in selection.rows])
        with chart:
            self._bars("topics", [(selection.label(row), Part(row), selection.total(row)) for row in rows], longest)
        return rows

    def ranking(self, column: Column, subject: Subject) -> None:
        selection = self._selection
        order = f"The most {'complaints' if selection.has_sentiment else 'mentions'} first. " * (column.kind == "names")
        with st.container(key="section-ranking", gap=None):
            st.header(plain(f"{subject.name} by {column.name}"), anchor=False)
            st.caption(f"{order}Click a bar to read its quotes. {plain(column.caveat)}")
        chart, values, counts = st.container(gap="xsmall"), selection.listed_values(), selection.by_value()
        shown = values[page_of(len(values), "ranks", _ROWS, "ranks")]
        with chart:
            rows = [(column.values[value], Part(None, value), counts[value]) for value in shown]
            self._bars("ranking", rows, full_length(counts.sum(axis=1).tolist()))

    def trend(self, column: Column) -> None:
        counts = self._selection.by_value()
        dated = [value for value in self._selection.listed_values() if column.values[value] != EMPTY]
        if not dated:
            return
        section("Over time", "Click a point to read its quotes.")
        kinds = [NEGATIVE, POSITIVE] if self._selection.has_sentiment else [None]
        self._legend("trend", kinds)
        marks = [
            self._mark("point", Part(None, value, kind), counts[value], text=column.values[value])
            | {"y": float(counts[value].sum() if kind is None else counts[value, kind]), "colour": look_of(kind).colour}
            for kind in kinds
            for value in range(dated[0], dated[-1] + 1)
        ]
        show_marks(charts.trend, marks, "insight-trend", 230)

    def grid(self, column: Column, rows: list[Subject]) -> None:
        selection, measure = self._selection, None
        with st.container(horizontal=True, vertical_alignment="bottom"):
            heading = st.container(key="section-grid", gap=None)
            if selection.has_sentiment:
                chosen = url_state.read_optional("show", _MEASURES) or "complaints"
                binding, measure = url_state.bound("show", chosen), _MEASURES[chosen]
                st.segmented_control(
                    "The grid counts",
                    list(_MEASURES),
                    format_func=str.capitalize,
                    required=True,
                    label_visibility="collapsed",
                    **binding,
                )
        heading.header(plain(f"Topics by {column.unit}"), anchor=False)
        st.caption(f"Click a cell to read its quotes. {plain(column.caveat)}", help=grid_key(measure))
        chart, values = st.container(), selection.listed_values(measure)
        totals = selection.by_value()
        widest = len(cell_of(totals.max(axis=0), measure, 1).text) + 1
        shown = values[page_of(len(values), "columns", min(_COLUMNS, _CHARACTERS_ACROSS // widest), "columns")]
        cells = selection.grid(rows, shown)
        is_slanted = max(len(column.values[value]) for value in shown) * len(shown) > 64
        top, width = (2.1, 0.91 / len(shown)) if is_slanted else (0.9, 1 / max(len(shown), 4))
        marks = [
            self._mark("heading", Part(None, value), totals[value], text=column.values[value])
            | {"x": (at + 0.5) * width, "x2": width, "y": -0.95}
            for at, value in enumerate(shown)
        ]
        largest = int(cells.sum(axis=2).max())
        for y, (row, own) in enumerate(zip(rows, cells, strict=True)):
            marks.append(self._mark("name", Part(row), selection.total(row), text=selection.label(row), y=y))
            for at, (value, counts) in enumerate(zip(shown, own, strict=True)):
                if counts.any():
                    cell = cell_of(counts, measure, largest)
                    part = Part(row, value, measure if measure is not None and counts[measure] else None)
                    box = self._mark("cell", part, counts, y=y, x=at * width + 0.004, x2=(at + 1) * width - 0.004)
                    fill = {"colour": look_of(measure).colour, "shade": 0.0 if cell.is_uncertain else cell.shade + 0.05}
                    marks += [box | fill, *[box | {"kind": "uncertain"}] * cell.is_uncertain]
                    said = {"x": (at + 0.5) * width, "text": cell.text, "shade": 0.7 if cell.is_uncertain else 1.0}
                    marks.append(box | {"kind": "count"} | said)
        with chart:
            show_rows(charts.grid, marks, "insight-grid", len(rows), top, is_slanted)

    def _bars(self, key: str, rows: Sequence[tuple[str, Part, Ints]], longest: int) -> None:
        has_sentiment, marks = self._selection.has_sentiment, list[Mark]()
        if has_sentiment:
            self._legend(key, [kind for kind in LOOKS if self._selection.by_topic[:, kind].any()])
        for y, (name, whole, counts) in enumerate(rows):
            x, scale = 0.0, max(longest, int(counts.sum()))
            for kind, look in LOOKS.items():
                if counts[kind]:
                    part, width = whole._replace(sentiment=kind if has_sentiment else None), counts[kind] / scale
                    piece = self._mark("piece", part, counts, y=y, x=x, colour=look.colour)
                    x += _LONGEST_BAR * float(width)
                    marks.append(piece | {"x2": max(x - 0.002, piece["x"] + 0.002)})
                    text = piece_text(kind, int(counts[kind]))
                    if has_sentiment and x - piece["x"] > _ROOM_FOR_A_DIGIT * len(text):
                        marks.append(piece | {"kind": "count", "x": (piece["x"] + x) / 2, "text": text})
            if scale > longest:
                marks.append(self._mark("cut", whole, counts, y=y, x=x - 0.02))
            marks.append(self._mark("total", whole, counts, y=y, x=x, text=f"{counts.sum():,}"))
            marks.append(self._mark("name", whole, counts, y=y, text=name))
        show_rows(charts.bars, marks, f"insight-{key}", len(rows), 0)

    def _legend(self, key: str, kinds: Sequence[int | None]) -> None:
        components.show("moods", {"looks": [look_of(kind)._asdict() for kind in kinds]}, key=f"moods-{key}")

    def _mark(self, kind: str, part: Part, counts: Ints, **more: object) -> Mark:
        """`counts` are those of the part under any sentiment."""
        said = counted(int(counts.sum()), "mention")
        if part.sentiment is not None:
            said = f"{LOOKS[part.sentiment].title.lower()}, {counts[part.sentiment]:,} of {said}"
        is_open = part == self._opened
        if kind in ("cell", "name") and self._opened:
            is_open = part[:2] == self._opened[:2]
        tip, target = f"{self._selection.title(part)}: {said}", target_of(self._selection, part)
        return {"kind": kind, "tip": tip, "target": target, "is_open": is_open, **more}
