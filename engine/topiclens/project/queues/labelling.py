"""Labelling a corpus from nothing: what to ask next, and how far it has come."""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from topiclens.analysis.active_learning.choosing import RANDOM_EVERY, choose
from topiclens.analysis.active_learning.curve import Point, learning_curve
from topiclens.analysis.active_learning.guess import Guess, TopicDescriptions
from topiclens.arrays import Ints
from topiclens.corpus import Corpus
from topiclens.jobs.task import Task
from topiclens.project.memo import remembered
from topiclens.project.origins import LABELLING
from topiclens.project.predictions.guessing import gold_with_words, model_settings, open_sentences
from topiclens.project.predictions.in_use import Pending
from topiclens.project.project import Project
from topiclens.project.queues.contents import Queue, QueueItem

FEWEST_RANDOM = 5
"""With fewer, no score is given."""

_DRAWN = "Drawn at random, to measure the model fairly."
_MOST_SCORED = 1000


class RandomShare(NamedTuple):
    labelled: Ints
    """A simple random sample of the sentences that came without a label."""
    is_held_up: bool
    """Whether one was skipped, so that those which were labelled after it do not count yet."""


class TopicCount(NamedTuple):
    topic: int
    labelled: int
    guessed: int
    """Among the open sentences."""


def dealt_further(project: Project, guess: Guess, queue: Queue, wanted: int) -> Queue:
    """`queue` with more items, up to `wanted`. Its earlier ones stay as they are, so nothing moves under the cursor."""
    items, is_free = list(queue.items), open_sentences(project)
    dealt = np.array([item.sentences.start for item in items], np.int64)
    waiting = dealt[is_free[dealt]]
    is_free[dealt] = False
    drawn = (at for at in _random_order(project.ledger.source).tolist() if is_free[at])
    chosen = choose(guess, project.gold.corpus.annotations, is_free, waiting)
    while len(items) < wanted and is_free.any():
        if len(items) % RANDOM_EVERY == RANDOM_EVERY - 1 and (at := next(drawn, None)) is not None:
            reason = _DRAWN
        else:
            at, topic = next(chosen)
            name = None if topic is None else project.gold.corpus.topics[topic]
            reason = f"Looking for examples of {name}." if name else "The model is unsure of many sentences like this."
        is_free[at] = False
        items.append(QueueItem(range(at, at + 1), reason))
    return Queue(LABELLING, items, queue.address)


def random_share(project: Project) -> RandomShare:
    """The start of the random order, up to its first open sentence. It counts wherever those were labelled."""
    order = _random_order(project.ledger.source)
    is_open = open_sentences(project)[order]
    stop = int(is_open.argmax()) if is_open.any() else len(order)
    labelled = order[:stop][project.gold.corpus.annotations.is_labelled[order[:stop]]]
    following = is_open[stop + 1 : stop + 4]
    return RandomShare(labelled[:_MOST_SCORED], len(following) > 0 and not following.any())


def curve(project: Project) -> list[Point] | Pending:
    """Empty while too few random sentences have a label."""
    if len(random_share(project).labelled) < FEWEST_RANDOM:
        return []
    task = _curve_task(project, model_settings(project))
    return task.result() or Pending(task, task.result)


@remembered
def _curve_task(project: Project, settings: TopicDescriptions) -> Task[list[Point]]:
    order, random, message = _labelling_order(project), random_share(project).labelled, "Scoring the random sentences"
    return Task("curve", message, lambda told: learning_curve(gold_with_words(project), settings, order, random, told))


def topic_counts(project: Project, guess: Guess) -> list[TopicCount]:
    gold, width = project.gold, len(project.gold.offered)
    labelled = np.bincount(gold.corpus.annotations.topics, minlength=width)
    guessed = np.bincount(
        gold.merges.annotations(guess.annotations).only(open_sentences(project)).topics, minlength=width
    )
    return [TopicCount(at, int(labelled[at]), int(guessed[at])) for at in np.flatnonzero(gold.offered).tolist()]


@remembered
def _random_order(source: Corpus) -> Ints:
    """The sentences that came without a label, by a hash of each: the order holds in a newer version too."""
    unlabelled = np.flatnonzero(~source.annotations.is_labelled)
    documents = source.document_of[unlabelled]
    places = zip(documents.tolist(), (unlabelled - source.starts[documents]).tolist(), strict=True)
    hashes = [blake2b(f"{source.ids[one]} {at}".encode(), digest_size=8).digest() for one, at in places]
    return unlabelled[np.argsort(np.frombuffer(b"".join(hashes), ">u8"))]


def _labelling_order(project: Project) -> Ints:
    """The sentences that have a label and came without one, in the order in which they were first decided."""
    ledger = project.ledger
    with ledger.held():
        found = list(ledger.index.sentences)
    order = np.array([at for at in dict.fromkeys(found) if at is not None], np.int64)
    is_new = ~ledger.source.annotations.is_labelled & project.gold.corpus.annotations.is_labelled
    return np.asarray(order[is_new[order]])
