"""What a newcomer is shown first: a change inside a sentence, a wrong label, and what is liked and disliked."""

from typing import NamedTuple

from topiclens.analysis.insights.answer import Share, ranked_shares
from topiclens.analysis.insights.mentions import NEGATIVE, POSITIVE
from topiclens.analysis.insights.quotes import Quote, typical_points
from topiclens.analysis.insights.selection import Part, Selection
from topiclens.analysis.sentence_predictions import PredictedRun
from topiclens.corpus.annotation import Annotation
from topiclens.project.memo import remembered
from topiclens.project.predictions.advice import advice
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.queues.contents import Queue, errors_queue, mixed_queue, open_items
from topiclens.project.story import clearest_change
from topiclens.project.visibility import is_withheld, items_in_sight

_CANDIDATES = 20
_TOPICS = 3
_LINE = 75  # characters
_LENGTHS = range(40, 140)  # characters: long enough to judge, and short enough to take in at a glance


class Change(NamedTuple):
    sentence: int
    runs: tuple[PredictedRun, ...]
    queued: int
    """The sentences in the queue of changes."""


class Error(NamedTuple):
    sentence: int
    judged: Annotation
    offered: Annotation
    queued: int
    """The sentences in the queue of likely errors."""


class Opinion(NamedTuple):
    share: Share
    quote: Quote


def change(project: Project, in_use: PredictionsInUse) -> Change | Pending | None:
    """As read by a model that never saw it. None if the model sees no change."""
    if isinstance(queue := mixed_queue(project, in_use), Pending):
        return queue
    sentence = clearest_change(in_use.results, in_use.trained_corpus.labels)
    document = int(project.corpus.document_of[sentence])
    if is_withheld(project, sentence) or not (readings := in_use.readings(document, in_use.model)):
        return None
    reading = readings[sentence - project.corpus.sentences_of(document).start]
    _, runs = reading.outcomes[reading.outcome_at[0]]
    return Change(sentence, runs, _size_in_sight(project, queue)) if len(runs) > 1 else None


def error(project: Project, in_use: PredictionsInUse) -> Error | Pending | None:
    """One of the likeliest that nobody has reviewed. A sentence whose one topic is wrong is the easiest to see."""
    if isinstance(queue := errors_queue(project, in_use), Pending):
        return queue
    items = items_in_sight(project, queue.origin, open_items(project, queue))[:_CANDIDATES]
    advised, size = advice(in_use), _size_in_sight(project, queue)
    found = [
        Error(at, judged, offered, size)
        for at in (item.sentences.start for item in items)
        if advised and (judged := advised.judged[at]) and (offered := advised.offered[at]) and judged != offered
    ]

    def plainness(one: Error) -> tuple[bool, ...]:
        is_swap = len(one.judged.topics) == len(one.offered.topics) == 1
        return is_swap, len(project.corpus.texts[one.sentence]) in _LENGTHS

    return max(found, key=plainness, default=None)


@remembered
def opinions(selection: Selection) -> tuple[list[Opinion], list[Opinion]]:
    """The topics that are liked most for their size, and those that are disliked most. None is in both lists."""
    liked, disliked = (ranked_shares(selection, one) for one in (POSITIVE, NEGATIVE))

    def leading(own: list[Share], others: list[Share]) -> list[Opinion]:
        against = {one.part.subject: one.low - one.usual for one in others}
        shares = [one for one in own if one.low - one.usual > against.get(one.part.subject, -1)][:_TOPICS]
        return [Opinion(one, _plainest_quote(selection, one.part)) for one in shares]

    return leading(liked, disliked), leading(disliked, liked)


def _plainest_quote(selection: Selection, part: Part) -> Quote:
    """Of the most typical, a whole sentence that fits on a line, if there is one."""
    quotes = [one.quote for one in typical_points(selection, part, most=_CANDIDATES // 2)]
    return min(quotes, key=lambda one: (bool(one.before or one.after), len(one.clause) > _LINE))


def _size_in_sight(project: Project, queue: Queue) -> int:
    return sum(len(item.sentences) for item in items_in_sight(project, queue.origin, queue.items))
