"""Which of two sources is better: the blind sample of their disagreements, and what its answers say so far.

The sample's order comes from the sentences' keys, so its start is a random sample of whatever the disagreements are
after a merge or a newer version. Gold and reviewers count as they stood at the deal: were one corrected wherever it had
lost, only its wins would be left.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from topiclens.analysis.compare.differences import Comparison
from topiclens.analysis.compare.verdict import Dispute, Interval, Outcome, Tally, outcome
from topiclens.analysis.quality.error_rate import SAMPLE_SIZE
from topiclens.arrays import Ints
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.comparison import DISAGREEMENT, Difference, differ
from topiclens.project.compare.sides import Sides, comparison_of
from topiclens.project.memo import remembered
from topiclens.project.origins import VERDICT
from topiclens.project.project import Imported, Project
from topiclens.project.queues.contents import Queue, QueueItem
from topiclens.project.team.roles import Right
from topiclens.project.team.sources import as_it_stood
from topiclens.store import verdicts

SHARED_ERRORS = "This reads only where the two differ, so it cannot see the errors that both share."


@dataclass(frozen=True, eq=False)
class Verdict:
    sides: Sides
    """As they stood at the deal."""
    sample: list[int]
    tally: Tally
    """Of the answers up to the first sentence without one. To skip the hard ones would tilt the sample."""
    waiting: int
    """The answers beyond that sentence."""
    edited: int
    """The sentences in which a side has changed since the deal."""

    @property
    def is_complete(self) -> bool:
        return self.tally.answers == len(self.sample)

    @property
    def lead_in_sentences(self) -> Interval:
        """In how many more sentences of the corpus the first source is right than the second."""
        return self.tally.lead.times(len(self.sides.comparison.disagreements))

    @property
    def headline(self) -> str:
        if winner := self.tally.winner:
            return f"{(self.sides.ours if winner == Outcome.OURS else self.sides.theirs).title} is better."
        return "Too close to call." if self.is_complete else "No winner yet."

    @property
    def meaning(self) -> str:
        """Over all the sentences that both label, from the side that is ahead."""
        sides, lead, n = self.sides, self.lead_in_sentences, self.sides.comparison.sentences
        ahead, behind = (sides.ours, sides.theirs) if lead.estimate >= 0 else (sides.theirs, sides.ours)
        lead = lead.times(1 if lead.estimate >= 0 else -1)
        margin = f"{lead.estimate:,.0f} more than" if lead.estimate else "as many as"
        said = f"Of the {n:,} sentences that both label, {ahead.title} is right in"
        if self.tally.answers == len(sides.comparison.disagreements):
            return f"{said} {margin} {behind.title}. Every disagreement is answered."
        low = f"{-lead.low:,.0f} fewer" if lead.low < 0 else f"{lead.low:,.0f}"
        return (
            f"{said} about {margin} {behind.title} (from {low} to {lead.high:,.0f} more). "
            f"That is {100 * lead.estimate / n:.1f} points of accuracy "
            f"({100 * lead.low / n:.1f} to {100 * lead.high / n:.1f})."
        )


def deal(project: Project, sides: Sides, again: bool = False) -> None:
    """Everyone fills in one sample. To deal `again` takes the sides as they are now, and is a lead's to do."""
    with project.writing(Right.ADJUDICATE if again else None) as db:
        if again or verdicts.dealt_at(db, project.id, _pair(sides)) is None:
            verdicts.deal(db, project.id, _pair(sides))


def verdict_of(project: Project, sides: Sides) -> Verdict | None:
    """None until the sample is dealt."""
    with project.workspace.database.reading() as db:
        if (dealt := verdicts.dealt_at(db, project.id, _pair(sides))) is None:
            return None
    ledger, (sides, edited) = project.ledger, _as_dealt(project, sides, dealt)
    found = sides.comparison
    sample = _drawn(project.imported, f"{_pair(sides)} {dealt}", found.disagreements)
    with ledger.held():
        answered = set(ledger.answered(VERDICT))
        states = {at: state for at in sample if at in answered and (state := ledger.answer(at, VERDICT)).standing}
    tally = Tally.of(
        outcome(*_said(found, at), states[at].annotation if states[at].status == "changed" else None)
        for at in takewhile(states.__contains__, sample)
    )
    return Verdict(sides, sample, tally, len(states) - tally.answers, edited)


def verdict_queue(project: Project, verdict: Verdict) -> Queue:
    """Each item says what is in dispute, in words that would be the same if the two sources changed places."""
    found = verdict.sides.comparison
    items = [QueueItem(range(at, at + 1), _question(project, *_said(found, at))) for at in verdict.sample]
    asked = repr([(item.sentences, item.reason) for item in items])
    return Queue(VERDICT, items, {"sample": hashlib.sha256(asked.encode()).hexdigest()[:12]})


def _pair(sides: Sides) -> str:
    return json.dumps(sorted([sides.ours.key, sides.theirs.key]))


@remembered
def _as_dealt(project: Project, sides: Sides, last_batch: int) -> tuple[Sides, int]:
    now = sides.comparison
    ours, theirs = (as_it_stood(project, source, last_batch) for source in (sides.ours, sides.theirs))
    if ours is None and theirs is None:
        return sides, 0
    then = comparison_of(project, now.ours if ours is None else ours, now.theirs if theirs is None else theirs)
    edits = DISAGREEMENT | Difference.LABELLED
    is_edited = differ(now.ours, then.ours, edits) | differ(now.theirs, then.theirs, edits)
    is_compared = (now.ours.is_labelled & now.theirs.is_labelled) | (then.ours.is_labelled & then.theirs.is_labelled)
    return Sides(sides.ours, sides.theirs, then), int(np.count_nonzero(is_edited & is_compared))


@remembered
def _drawn(imported: Imported, seed: str, disagreements: Ints) -> list[int]:
    def lot(sentence: int) -> bytes:
        return hashlib.sha256(json.dumps([seed, *imported.ledger.keys.key(sentence)]).encode()).digest()

    return sorted(disagreements.tolist(), key=lot)[:SAMPLE_SIZE]


def _said(found: Comparison, sentence: int) -> tuple[Annotation, Annotation]:
    ours, theirs = found.ours[sentence], found.theirs[sentence]
    assert ours and theirs
    return ours, theirs


def _question(project: Project, ours: Annotation, theirs: Annotation) -> str:
    def named(topics: Iterable[int], between: str = ", ") -> str:
        return between.join(sorted(project.gold.corpus.topics[topic] for topic in topics))

    dispute = Dispute.of(ours, theirs)
    if len(ours.topics) == len(theirs.topics) == 1 and dispute.topics and not project.corpus.allows_several:
        return f"{named(dispute.topics, ' or ')}?"
    parts = {
        "In dispute: {}.": dispute.topics,
        "In dispute: the sentiment about {}.": dispute.sentiments,
        "Both give {}.": {*ours.topics} - dispute.topics - dispute.sentiments,
    }
    return " ".join(words.format(named(topics)) for words, topics in parts.items() if topics)
