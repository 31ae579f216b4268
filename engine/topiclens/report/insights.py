"""Insights as one HTML file, with no scripts and nothing to fetch. Each figure is a link to its quotes."""

import json
from typing import Any

from topiclens.analysis.insights.answer import basis, findings, scope
from topiclens.analysis.insights.looks import LOOKS, cell_of, grid_key, look_of, piece_text
from topiclens.analysis.insights.mentions import NEGATIVE, POSITIVE
from topiclens.analysis.insights.quotes import quote, typical_points
from topiclens.analysis.insights.selection import Part, Question, Selection, Subject
from topiclens.analysis.insights.table import table_csv
from topiclens.errors import TopicLensError
from topiclens.progress import phase, tracked
from topiclens.project.insights import select
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.report import environment

_MOST_VALUES = 60
_VALUES_A_TABLE = 10
_MOST_QUOTES = 20_000
_FEWEST_A_LIST = 3


class _Lists:
    """The lists of quotes that something links to."""

    def __init__(self, selection: Selection) -> None:
        self._selection, self._numbers = selection, dict[Part, int]()

    def link(self, part: Part) -> str:
        return f"#quotes-{self._numbers.setdefault(part, len(self._numbers))}"

    def filled(self) -> list[dict[str, Any]]:
        """Whole, unless that would make the file too large. Then the longest keep their surest quotes."""
        selection = self._selection
        found = {part: selection.quotes(part) for part in tracked(self._numbers, len(self._numbers), 0.3, 0.7)}
        most = max(map(len, found.values()), default=0)
        while most > _FEWEST_A_LIST and sum(min(len(own), most) for own in found.values()) > _MOST_QUOTES:
            most = max(most * 3 // 4, _FEWEST_A_LIST)
        return [
            {
                "title": selection.title(part),
                "kind": look_of(part.sentiment).title,
                "count": len(own),
                "quotes": [quote(selection, mention) for mention in own[:most].tolist()],
            }
            for part, own in tracked(found.items(), len(found), 0.7, 0.85)
        ]


def insights_file(in_use: PredictionsInUse, asked: str, is_csv: bool) -> bytes:
    """What the page shows. `asked` is its `Question` as JSON."""
    topic, by, where, *rest = json.loads(asked)
    selection = select(in_use.project, in_use, Question(topic, by, tuple(map(tuple, where)), *rest))
    if isinstance(selection, Pending):
        raise TopicLensError("The guesses are being renewed. Try again in a moment.")
    return table_csv(selection) if is_csv else render_insights(selection, in_use.project.stored.name)


@phase()
def render_insights(selection: Selection, name: str) -> bytes:
    lists, corpus, column = _Lists(selection), selection.corpus, selection.column
    measure = NEGATIVE if selection.has_sentiment else None
    values = selection.listed_values(measure) if column and selection.rows else []
    shown = values[-_MOST_VALUES:] if column and column.kind == "dates" else values[:_MOST_VALUES]
    cells = selection.grid(selection.rows, shown) if shown else None
    groups = [one for one in selection.rows if len(one.topics) > 1]

    def place(sentence: int) -> str:
        document = corpus.document_of[sentence]
        return f"{corpus.ids[document]}, sentence {sentence - corpus.starts[document] + 1}"

    html = environment().get_template("insights.html")
    return html.render(
        name=name,
        selection=selection,
        scope=scope(selection),
        findings=findings(selection),
        basis=basis(selection),
        points={
            one: typical_points(selection, Part(sentiment=one)) for one in (NEGATIVE, POSITIVE) if measure is not None
        },
        within={group: _members(selection, group.topics) for group in groups},
        values=values,
        tables=[list(enumerate(shown))[at : at + _VALUES_A_TABLE] for at in range(0, len(shown), _VALUES_A_TABLE)],
        shown=shown,
        cells=cells,
        largest=0 if cells is None else int(cells.sum(axis=2).max()),
        by_value=selection.by_value(),
        measure=measure,
        lists=lists,
        looks=LOOKS,
        look_of=look_of,
        cell_of=cell_of,
        grid_key=grid_key(measure),
        piece_text=piece_text,
        place=place,
        Part=Part,
    ).encode()


def _members(selection: Selection, topics: tuple[int, ...]) -> list[Subject]:
    sizes = selection.by_topic.sum(axis=1)
    return [selection.subjects[str(topic)] for topic in sorted(topics, key=lambda one: -sizes[one]) if sizes[topic]]
