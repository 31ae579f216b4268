"""Which sources a reviewer can compare, and the comparison of two."""

from dataclasses import dataclass

from topiclens.analysis.compare.differences import Comparison
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.records import SET_ASIDE
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.team.sources import GOLD, IMPORTED, MODEL, Source, annotations_of, brought, people
from topiclens.project.visibility import in_sight

_FEW = 10


@dataclass(frozen=True, eq=False)
class Sides:
    """Two sources. `comparison` leaves out what is set aside, and what the reviewer's blind work withholds."""

    ours: Source
    theirs: Source
    comparison: Comparison


def sources_of(project: Project) -> list[Source]:
    """Gold first, and then the others in the order in which they are worth comparing with it."""
    annotators, reviewers = people(project)
    return [GOLD, *(Source("brought", one.name) for one in brought(project)), *annotators, MODEL, IMPORTED, *reviewers]


def said_by(project: Project, in_use: PredictionsInUse, source: Source) -> Annotations | Pending:
    """`annotations_of`, also for our own model: its out-of-fold predictions."""
    if source != MODEL:
        return annotations_of(project, source)
    if (predictions := in_use.predictions()) is None:
        return Pending(in_use.results.job, in_use.predictions)
    return predictions.annotations


def compared(project: Project, in_use: PredictionsInUse, ours: Source, theirs: Source) -> Sides | Pending:
    has_model = MODEL in (ours, theirs)
    if has_model and isinstance(waiting := said_by(project, in_use, MODEL), Pending):
        return waiting
    return _compared(project, in_use, ours, theirs)


def against_gold(project: Project, in_use: PredictionsInUse) -> list[Sides]:
    """For the report: each source that was brought, and the imported annotators unless they are a crowd."""
    annotators = people(project)[0]
    others = [*(Source("brought", one.name) for one in brought(project)), *annotators * (len(annotators) <= _FEW)]
    found = (_compared(project, in_use, GOLD, other) for other in others)
    return [sides for sides in found if sides.comparison.sentences]


@remembered
def _compared(project: Project, in_use: PredictionsInUse, ours: Source, theirs: Source) -> Sides:
    first, second = (said_by(project, in_use, one) for one in (ours, theirs))
    assert not isinstance(first, Pending) and not isinstance(second, Pending)
    return Sides(ours, theirs, comparison_of(project, first, second))


def comparison_of(project: Project, ours: Annotations, theirs: Annotations) -> Comparison:
    counts = in_sight(project) & ~project.gold.has_status(SET_ASIDE)
    return Comparison(ours.only(counts), theirs.only(counts), len(project.gold.corpus.topics))
