"""A part of a comparison. Its figure, its list, its queue and its bulk edit all take their sentences from here."""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints
from topiclens.project.compare.sides import Sides
from topiclens.project.project import Project
from topiclens.project.queues.filters import slicer_of


class Selection(NamedTuple):
    """The first part that is given counts. With none, it is all the disagreements."""

    cell: tuple[int, int] | None = None
    """Our topic and theirs. `UNLABELLED` is nothing."""
    sentiments: tuple[int, int] | None = None
    topic: int | None = None
    """One that only one of the two gives."""
    slice: tuple[str, str] | None = None
    """A column and its value."""

    @property
    def is_agreement(self) -> bool:
        return any(one is not None and one[0] == one[1] for one in (self.cell, self.sentiments))


ALL = Selection()


def selected(project: Project, sides: Sides, selection: Selection) -> Ints:
    found = sides.comparison
    if selection.cell is not None:
        return found.cell(*selection.cell)
    if selection.sentiments is not None:
        return found.sentiment_cell(*selection.sentiments)
    if selection.topic is not None:
        return found.differing_on(selection.topic)
    if selection.slice is not None:
        column, value = selection.slice
        return np.flatnonzero(slicer_of(project).by(column).holding(value, len(found.differs)) & found.differs)
    return found.disagreements
