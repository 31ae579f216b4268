"""Narrowing a queue, a search or the audit's figures to a slice, a topic or a status."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from topiclens.analysis.suspicion import Suspicion
from topiclens.arrays import Bools
from topiclens.corpus.records import SET_ASIDE, STATUSES
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.project import Imported, Project
from topiclens.project.reviewed import REVIEWED, has_status, statuses_by
from topiclens.project.visibility import in_sight

if TYPE_CHECKING:
    from topiclens.analysis.quality.slicing import Slicer

STATUS_FILTERS = (STATUSES[0], REVIEWED, *STATUSES[1:])


class Filter(NamedTuple):
    """Sentences must meet every part that is given. No later decision changes which do, so a queue holds still."""

    column: str | None = None
    value: str | None = None
    topic: int | None = None
    """A gold topic at the training in use."""
    suggested: int | None = None
    """The topic that the audit suggests."""
    status: str | None = None
    """One of `STATUS_FILTERS`."""
    batch: int = 0
    """Its moment: a sentence has the status that it had after this batch of decisions."""
    kind: int | None = None
    """The `Kind` of error that the audit suspects."""

    @property
    def narrows(self) -> bool:
        return self._replace(batch=0) != EVERYTHING

    def as_of_now(self, project: Project) -> "Filter":
        """For a figure, or for a queue that is being opened. It gets a moment only if that can make a difference."""
        matters = self.status is not None or project.gold.has_status(SET_ASIDE).any()
        return self._replace(batch=project.gold.batch if matters else 0)

    @property
    def revisits(self) -> bool:
        """Whether it asks for sentences that have been decided, which queues otherwise leave out or pass over."""
        return self.status not in (None, "unreviewed", "predicted")


EVERYTHING = Filter()


def slicer_of(project: Project | Imported) -> "Slicer":
    """Of the corpus as it was delivered: a correction does not move a sentence to another annotator."""
    from topiclens.analysis.quality.slicing import Slicer

    return remembered(Slicer)(project.ledger.source)


def in_slice(project: Project, chosen: Filter) -> Bools | None:
    """For each sentence, whether it is in the filter's slice. None if it names none."""
    if chosen.column is None or chosen.value is None:
        return None
    return slicer_of(project).by(chosen.column).holding(chosen.value, len(project.corpus.texts))


def matching(project: Project, in_use: PredictionsInUse, chosen: Filter) -> Bools:
    """For each sentence, whether a list under this filter has it: it passes, and is not withheld."""
    return passing(project, in_use, chosen) & in_sight(project)


def passing(project: Project, in_use: PredictionsInUse, chosen: Filter) -> Bools:
    """For each sentence, whether it passes. Until the audit is there, none has a suggestion."""
    passes = np.ones(len(project.corpus.texts), dtype=bool)
    if (within := in_slice(project, chosen)) is not None:
        passes &= within
    if chosen.topic is not None:
        passes &= in_use.trained_corpus.annotations.has(chosen.topic)
    if chosen.suggested is not None or chosen.kind is not None:
        passes &= (suspicion := in_use.suspicion()) is not None and _as_advised(project, suspicion, chosen)
    if chosen.status is not None:
        passes &= has_status(statuses_by(project.ledger, chosen.batch), chosen.status)
    return passes


def matching_now(project: Project, in_use: PredictionsInUse, chosen: Filter) -> Bools:
    """As `matching`, but by the current label and status, as a search goes."""
    passes = matching(project, in_use, chosen._replace(topic=None, batch=project.gold.batch))
    return passes if chosen.topic is None else passes & project.corpus.annotations.has(chosen.topic)


def _as_advised(project: Project, suspicion: Suspicion, chosen: Filter) -> Bools:
    passes = suspicion.suspect if project.corpus.allows_several else np.ones(len(suspicion.score), bool)
    for wanted, found in ((chosen.suggested, suspicion.suggested), (chosen.kind, suspicion.kind)):
        if wanted is not None:
            passes &= found == wanted
    return passes
