"""What the report shows of the audit's findings. It chooses rows, and works out no figure."""

from functools import partial
from typing import Any, NamedTuple

from topiclens.analysis.quality.shares import Slice, clearest
from topiclens.analysis.quality.slicing import DOCUMENT
from topiclens.analysis.quality.twins import OddOne
from topiclens.corpus.comparison import Difference, difference
from topiclens.corpus.records import STATUSES
from topiclens.project import Project
from topiclens.project.labels.topics import guidelines
from topiclens.project.quality.overview import Overview
from topiclens.project.quality.verdict import next_step
from topiclens.project.wording import label_name, place_of

_SUMMARY_ROWS, _TOPIC_ROWS, _SLICE_ROWS = 5, 40, 10
_PAIRS, _TWINS = 6, 5


class Chart(NamedTuple):
    column: str
    summary: list[Slice]
    rows: list[Slice]
    slices: int
    standing_out: int


class Example(NamedTuple):
    text: str
    place: str
    judged: tuple[int, ...]
    """The topics that the audit saw."""
    now: str | None
    """Its label in words, if it has other topics by now."""
    status: str


def suspects_data(project: Project, found: Overview) -> dict[str, Any] | None:
    """For the templates. The first of the `slices` is the summary's. None if no label was judged."""
    findings = found.findings
    if findings.total is None:
        return None
    columns = dict.fromkeys([*(column for column, _ in found.standing_out), *found.compared, DOCUMENT])
    charts = (_chart(column, found.slices(column), _SLICE_ROWS) for column in columns)
    topics = list(findings.topics.values())
    return {
        "total": findings.total,
        "kinds": findings.kinds,
        "changed": found.changed,
        "edits": found.edits,
        "step": next_step(found),
        "topics": _chart("topic", topics, _TOPIC_ROWS)._replace(
            summary=clearest([one for one in topics if one.suspects], _SUMMARY_ROWS)
        ),
        "numbers": {one.value: topic for topic, one in findings.topics.items()},
        "too_rare": findings.too_rare,
        "slices": [chart for chart in charts if chart.slices > 1],
        "not_compared": found.not_compared,
        "pairs": findings.confusions(_PAIRS),
        "guidelines": guidelines(project),
        "habits": findings.habits,
        "twins": _one_of_each_family(found.odd_twins)[:_TWINS],
        "twin_count": len(found.odd_twins),
        "example": partial(_example, project, found),
    }


def _chart(column: str, slices: list[Slice], rows: int) -> Chart:
    flagged = sum(one.stands_out for one in slices)
    return Chart(column, clearest(slices, _SUMMARY_ROWS), clearest(slices, rows), len(slices), flagged)


def _one_of_each_family(twins: list[OddOne]) -> list[OddOne]:
    firsts: dict[int, OddOne] = {}
    for one in twins:
        if one.sentence not in firsts:  # in a tie, each is the other's twin
            firsts.setdefault(one.twin, one)
    return list(firsts.values())


def _example(project: Project, found: Overview, at: int) -> Example:
    gold, judged = project.gold, found.findings.corpus.annotations[at]
    current, status = gold.corpus.annotations[at], STATUSES[gold.statuses[at]]
    now = label_name(gold, current) if difference(judged, current) & (Difference.TOPICS | Difference.LABELLED) else None
    return Example(gold.corpus.texts[at], place_of(gold, at), judged.topics if judged else (), now, status)
