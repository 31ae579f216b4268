"""The audit's answer for a stored corpus: its findings, what the reviewers have made of them, and what to do next."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from topiclens.analysis.quality.findings import Findings
from topiclens.analysis.quality.outlook import Outlook, outlook
from topiclens.analysis.quality.shares import Slice
from topiclens.analysis.quality.slicing import DOCUMENT
from topiclens.analysis.quality.twins import OddOne
from topiclens.project.labels.changes import changes
from topiclens.project.memo import Once, remembered
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.quality.sampling import ENOUGH_ANSWERS, ErrorRates, error_rates
from topiclens.project.quality.suspects import findings_of, odd_twins
from topiclens.project.queues.filters import EVERYTHING, Filter, slicer_of
from topiclens.project.reviewed import settled

NEXT_REVIEWS = 100

_WORTH_REVIEWING = 0.1  # errors found for each review


class Step(Enum):
    HABIT = auto()
    SUSPECTS = auto()
    SAMPLE = auto()
    RETRAIN = auto()
    DELIVER = auto()


@dataclass(frozen=True, eq=False)
class Overview:
    _project: Project
    _in_use: PredictionsInUse
    findings: Findings
    odd_twins: list[OddOne]

    @Once
    def rates(self) -> ErrorRates | None:
        return error_rates(self._project, self.findings.within)

    @Once
    def changed(self) -> int:
        """The suspects that a review has given another label. A merge, made or taken back, changes none."""
        findings = self.findings
        return int(np.count_nonzero(changes(self._project).relabelled & findings.is_suspect & findings.is_reviewed))

    @property
    def edits(self) -> int:
        """The sentences of the corpus that have been edited since the audit saw them."""
        return self._in_use.edits_since_training

    @Once
    def outlook(self) -> Outlook:
        """What reviewing the next `NEXT_REVIEWS` suspects would find, or as many as are left."""
        findings, chances = self.findings, self.findings.suspicion.probability
        upcoming = findings.suspects[~findings.is_reviewed[findings.suspects]][:NEXT_REVIEWS]
        tried = findings.suspects[settled(self._project.gold)[findings.suspects]]
        was_wrong = changes(self._project).relabelled[tried]
        return outlook(chances[upcoming], chances[tried], was_wrong, findings.corpus.document_of[tried])

    @Once
    def next_step(self) -> Step:
        if any(habit.is_open for habit in self.findings.habits):
            return Step.HABIT
        if self.outlook.reviews and self.outlook.errors >= _WORTH_REVIEWING * self.outlook.reviews:
            return Step.SUSPECTS
        whole = error_rates(self._project)
        if (whole.current.answered if whole else 0) < min(ENOUGH_ANSWERS, len(self.findings.labels)):
            return Step.SAMPLE
        return Step.RETRAIN if self._in_use.edits_since_training else Step.DELIVER

    @property
    def columns(self) -> list[str]:
        """Those that it can be sliced by. Topics have `findings.topics`."""
        return slicer_of(self._project).columns

    def slices(self, column: str) -> list[Slice]:
        """The largest share first."""
        if column not in self._slices:
            self._slices[column] = self.findings.slices(slicer_of(self._project).by(column))
        return self._slices[column]

    @Once
    def compared(self) -> list[str]:
        """The columns that have slices to compare, documents apart."""
        return [column for column in self.columns if column != DOCUMENT and column not in self.not_compared]

    @Once
    def not_compared(self) -> dict[str, str]:
        """The other imported columns, each with the reason."""
        slicer = slicer_of(self._project)
        return {column: why for column in self.columns if column != DOCUMENT and (why := slicer.by(column).caveat)}

    @Once
    def standing_out(self) -> list[tuple[str, Slice]]:
        """Of the `compared` columns, the surest to be bad first."""
        found = [(column, one) for column in self.compared for one in self.slices(column) if one.stands_out]
        return sorted(found, key=lambda pair: -pair[1].low)

    @Once
    def _slices(self) -> dict[str, list[Slice]]:
        return {}


def overview(project: Project, in_use: PredictionsInUse, chosen: Filter = EVERYTHING) -> Overview | Pending:
    """Of the labels at the training in use, in the filter's slice. What has been set aside since is left out."""
    slicer_of(project)  # while the audit runs, and not after it
    if in_use.suspicion() is None:
        return Pending(in_use.audit.job, in_use.audit.suspicion)
    if in_use.audit.twins() is None:
        return Pending(in_use.audit.job, in_use.audit.twins)
    return _overview(project, in_use.of_training(), Filter(chosen.column, chosen.value).as_of_now(project))


@remembered
def _overview(project: Project, in_use: PredictionsInUse, chosen: Filter) -> Overview:
    findings, odd = findings_of(project, in_use, chosen), odd_twins(project, in_use, chosen)
    assert not isinstance(findings, Pending) and not isinstance(odd, Pending)
    return Overview(project, in_use, findings, odd)
