"""Which sentences the audit asks about. A figure counts this selection, and the queue that it opens lists it."""

from typing import TYPE_CHECKING

from topiclens.analysis.quality.twins import OddOne, odd_ones
from topiclens.arrays import Bools
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.records import SET_ASIDE
from topiclens.project.filters import Filter, matching, passing
from topiclens.project.lens import Lens, Pending
from topiclens.project.project import Project
from topiclens.project.reviewed import has_status, reviewed, statuses_by
from topiclens.project.sight import in_sight

if TYPE_CHECKING:
    from topiclens.analysis.quality.findings import Findings


def findings_of(project: Project, lens: Lens, chosen: Filter) -> "Findings | Pending":
    """Among the sentences that pass the filter. What a review had settled by the training is not suspect."""
    from topiclens.analysis.quality.findings import Findings

    if (suspicion := lens.suspicion()) is None:
        return Pending(lens.audit.job, lens.audit.suspicion)
    within = passing(project, lens, chosen) if chosen.narrows else None
    return Findings(_judged(project, lens, chosen), suspicion, reviewed(project.gold), within, lens.settled)


def odd_twins(project: Project, lens: Lens, chosen: Filter) -> list[OddOne] | Pending:
    """The sentences that are asked about, and whose twins, wherever they are, have another label."""
    if (twins := lens.audit.twins()) is None:
        return Pending(lens.audit.job, lens.audit.twins)
    labels, is_asked = _judged(project, lens, chosen).labels, asked(project, lens, chosen)
    return [one for family in twins.at_odds(labels) for one in odd_ones(family, labels) if is_asked[one.sentence]]


def asked(project: Project, lens: Lens, chosen: Filter) -> Bools:
    """What passes the filter, and was not settled by the training unless the filter asks for that."""
    passes = matching(project, lens, chosen) & ~_left_out(project, chosen)
    return passes if chosen.revisits else passes & ~lens.settled


def basis(lens: Lens) -> int:
    """For the key of a remembered figure or list. An undo can reach behind a training, and change what was settled."""
    return hash((lens.settled.tobytes(), lens.trained_corpus.labels.tobytes()))


def _judged(project: Project, lens: Lens, chosen: Filter) -> Corpus:
    corpus, is_left_out = lens.trained_corpus, _left_out(project, chosen)
    if not is_left_out.any():
        return corpus
    labels = corpus.labels.copy()
    labels[is_left_out] = UNLABELLED
    return corpus.with_labels(labels)


def _left_out(project: Project, chosen: Filter) -> Bools:
    """The reviewer's open blind work, and what was set aside at the filter's moment, unless it asks for just that."""
    is_withheld = ~in_sight(project)
    if not chosen.batch or chosen.status == SET_ASIDE:
        return is_withheld
    return is_withheld | has_status(statuses_by(project.ledger, chosen.batch), SET_ASIDE)
