"""Which sentences the audit asks about. A figure counts this selection, and the queue that it opens lists it."""

from typing import TYPE_CHECKING

from topiclens.analysis.quality.twins import OddOne, odd_ones
from topiclens.analysis.suspicion import Kind
from topiclens.arrays import Bools
from topiclens.corpus import Corpus
from topiclens.corpus.comparison import topic_sets
from topiclens.corpus.records import SET_ASIDE
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.queues.filters import Filter, matching, passing
from topiclens.project.reviewed import has_status, reviewed, statuses_by
from topiclens.project.visibility import in_sight

if TYPE_CHECKING:
    from topiclens.analysis.quality.findings import Findings


def findings_of(project: Project, in_use: PredictionsInUse, chosen: Filter) -> "Findings | Pending":
    """Among the sentences that pass the filter. What a review had settled by the training is not suspect.

    Under a filter for a topic, a wrong or extra topic must be that one, and not another of the sentence's.
    """
    from topiclens.analysis.quality.findings import Findings

    if (suspicion := in_use.suspicion()) is None:
        return Pending(in_use.audit.job, in_use.audit.suspicion)
    within = passing(project, in_use, chosen) if chosen.narrows else None
    passed_over = in_use.settled
    if chosen.topic is not None and chosen.kind != Kind.MISSING:
        passed_over = passed_over | (suspicion.label != chosen.topic)
    return Findings(_judged(project, in_use, chosen), suspicion, reviewed(project.gold), within, passed_over)


def odd_twins(project: Project, in_use: PredictionsInUse, chosen: Filter) -> list[OddOne] | Pending:
    """The sentences that are asked about, and whose twins, wherever they are, have other topics."""
    if (twins := in_use.audit.twins()) is None:
        return Pending(in_use.audit.job, in_use.audit.twins)
    corpus, is_asked = _judged(project, in_use, chosen), asked(project, in_use, chosen)
    [labels], _ = topic_sets(len(corpus.topics), corpus.annotations)
    return [one for family in twins.at_odds(labels) for one in odd_ones(family, labels) if is_asked[one.sentence]]


def asked(project: Project, in_use: PredictionsInUse, chosen: Filter) -> Bools:
    """What passes the filter, and was not settled by the training unless the filter asks for that."""
    passes = matching(project, in_use, chosen) & ~_left_out(project, chosen)
    return passes if chosen.revisits else passes & ~in_use.settled


def _judged(project: Project, in_use: PredictionsInUse, chosen: Filter) -> Corpus:
    corpus, is_left_out = in_use.trained_corpus, _left_out(project, chosen)
    return corpus.with_annotations(corpus.annotations.only(~is_left_out)) if is_left_out.any() else corpus


def _left_out(project: Project, chosen: Filter) -> Bools:
    """The reviewer's open blind work, and what was set aside at the filter's moment, unless it asks for just that."""
    is_withheld = ~in_sight(project)
    if not chosen.batch or chosen.status == SET_ASIDE:
        return is_withheld
    return is_withheld | has_status(statuses_by(project.ledger, chosen.batch), SET_ASIDE)
