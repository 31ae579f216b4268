"""The blind sample of a stored corpus, and what its answers say so far."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.quality.error_rate import (
    Estimate,
    Kinds,
    draw_sample,
    estimate,
    estimate_kinds,
    estimate_sentiment,
)
from topiclens.arrays import Bools, Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.records import SET_ASIDE
from topiclens.project.project import Project
from topiclens.project.team.sources import Source, annotations_of
from topiclens.store import imports
from topiclens.store.layers import State

ENOUGH_ANSWERS = 100
"""In the blind sample, for a first estimate."""

_KINDS = ("A wrong topic", "A missing topic", "An extra topic")


class ErrorRates(NamedTuple):
    imported: Estimate
    current: Estimate
    unsure: int
    """Sampled sentences that the reviewer could not decide, or set aside. They count in neither estimate."""
    kinds: tuple[Kinds, Kinds] | None
    """Of the imported labels and of the current ones. None where a sentence has one topic."""
    sentiment: tuple[Estimate | None, Estimate | None]
    """Likewise. A wrong sentiment counts only here."""

    def details(self, of_current: bool) -> list[tuple[str, Estimate]]:
        """What is reported beside one of the two rates, by name."""
        kinds, sentiment = self.kinds and self.kinds[of_current], self.sentiment[of_current]
        found = [*zip(_KINDS, kinds, strict=True)] if kinds else []
        return found + ([("A wrong sentiment", sentiment)] if sentiment else [])


def sample_of(project: Project) -> Ints:
    if (sample := project.ledger.mapping.sample) is not None:
        return np.array(sample, dtype=np.int64)
    return draw_sample(project.ledger.source.annotations.is_labelled, seed=int(project.version.content_hash[:16], 16))


def error_rates(project: Project, within: Bools | None = None) -> ErrorRates | None:
    """Of the corpus, or of the sentences that `within` marks. None until one of them has an answer that counts."""
    states = {at: state for at, state in _answered(project).items() if within is None or within[at]}
    sentences = np.array(list(states), dtype=np.int64)
    answers = annotations_of(project, Source("sample")).select(sentences)
    if not answers.is_labelled.any():
        return None
    imported, current = (annotations_of(project, one).select(sentences) for one in (Source("imported"), Source("gold")))
    unsure = sum(state.status in ("unsure", SET_ASIDE) for state in states.values())
    kinds = estimate_kinds(imported, answers), estimate_kinds(current, answers)
    return ErrorRates(
        estimate(imported, answers),
        estimate(current, answers),
        unsure,
        kinds if project.corpus.allows_several else None,
        (estimate_sentiment(imported, answers), estimate_sentiment(current, answers)),
    )


def sample_answers(project: Project) -> Annotations:
    """Those of the blind sample's answers that count."""
    answers = annotations_of(project, Source("sample"))
    return answers.only(np.isin(np.arange(len(answers)), list(_answered(project))))


def is_renewed(project: Project) -> bool:
    """Whether a newer version, or an upgrade, may have put sentences among those that were answered."""
    if project.ledger.mapping.sample is not None:
        return True
    with project.ledger.database.reading() as db:
        return imports.versions(db, project.id)[0].id != project.version.id


def answers_awaited(project: Project) -> int:
    """How many sentences must be answered before the answers that were given earlier make an estimate again."""
    return _counted(project)[1]


def _answered(project: Project) -> dict[int, State]:
    return _counted(project)[0]


def _counted(project: Project) -> tuple[dict[int, State], int]:
    """The answers that count, and how many are awaited.

    Only an unbroken start of a renewed sample is random: beyond the first gap, the answered are the older sentences.
    """
    ledger, sample = project.ledger, sample_of(project)
    sample = sample[~ledger.gold().has_status(SET_ASIDE)[sample]]
    states = {at: ledger.answer(at) for at in np.intersect1d(sample, ledger.answered()).tolist()}
    states = {at: state for at, state in states.items() if state.standing}
    if not states or not is_renewed(project):
        return states, 0
    is_answered = np.isin(sample, list(states))
    gaps = np.flatnonzero(~is_answered[: np.flatnonzero(is_answered)[-1]])
    if awaited := int(np.count_nonzero(gaps < ENOUGH_ANSWERS)):
        return {}, awaited
    return {at: states[at] for at in sample[: gaps[0] if len(gaps) else len(states)].tolist()}, 0
