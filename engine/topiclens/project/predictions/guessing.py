"""The guess of a corpus that is being labelled. It follows the labels by itself, and is never stored."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from topiclens.analysis.active_learning.guess import Guess, TopicDescriptions
from topiclens.arrays import Bools, Progress
from topiclens.corpus import Corpus
from topiclens.corpus.comparison import RELABELLING, differ
from topiclens.jobs.encoding import usable
from topiclens.jobs.task import Task
from topiclens.models.registry import DEFAULT_MODEL
from topiclens.project.labels.topics import descriptions
from topiclens.project.predictions.encoding import ready_encoder
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project

_FEW_LABELS = 300
_LEAST_STEP, _LONGEST_STEP, _STEP_SHARE = 4, 20, 0.05  # new labels between two trainings
_CORPORA_KEPT = 3


class Guessing(NamedTuple):
    guess: Guess | None
    """The latest. None until the first is there."""
    next: Pending | None
    """A newer one that is on its way, or has failed."""


@dataclass(frozen=True, eq=False)
class _Round:
    corpus: Corpus
    settings: TopicDescriptions
    task: Task[Guess]
    earlier: Guess | None


_rounds: OrderedDict[Hashable, _Round] = OrderedDict()
_lock = threading.Lock()


def open_sentences(project: Project) -> Bools:
    """Those that have no label, and that nobody has decided or set aside."""
    gold = project.gold
    return np.asarray(~gold.corpus.annotations.is_labelled & gold.has_status("unreviewed", "predicted"))


def has_topics(project: Project) -> bool:
    return int(project.gold.offered.sum()) >= 2


def shows_guess(project: Project, in_use: PredictionsInUse) -> bool:
    """Whether the guess stands in for predictions: most sentences are open, and the training had few labels."""
    if in_use.model != DEFAULT_MODEL or np.count_nonzero(in_use.training.annotations.is_labelled) >= _FEW_LABELS:
        return False
    return has_topics(project) and bool(open_sentences(project).mean() > 0.5)


def model_settings(project: Project) -> TopicDescriptions:
    encoder = ready_encoder(project)
    return TopicDescriptions(tuple(descriptions(project).items()), usable(encoder and [*encoder]))


def latest_guess(project: Project, is_exact: bool = False) -> Guessing:
    """Start a new one if the topics have changed, or enough labels; or any label, if it `is_exact`."""
    key, settings, corpus = (
        (project.workspace.database.uid, project.version.id),
        model_settings(project),
        project.gold.corpus,
    )
    step = 1 if is_exact else np.clip(_STEP_SHARE * corpus.annotations.is_labelled.sum(), _LEAST_STEP, _LONGEST_STEP)
    with _lock:
        last = _rounds.get(key)
        is_stale = last is None or last.settings != settings or _has_moved(last.corpus, corpus, step)
        if last is None or (is_stale and last.task.status().state != "running"):
            last = _rounds[key] = _start(project, settings, (last.task.result() or last.earlier) if last else None)
            is_stale = False
        _rounds.move_to_end(key)
        if len(_rounds) > _CORPORA_KEPT:
            _rounds.popitem(last=False)
        if last.task.status().state == "done" and not is_stale:
            return Guessing(last.task.result(), None)
    return Guessing(last.earlier, Pending(last.task, last.task.result))


def exact_guess(project: Project) -> Guess | Pending:
    """From the labels as they are now."""
    guess, coming = latest_guess(project, is_exact=True)
    return coming or cast(Guess, guess)


def gold_with_words(project: Project) -> Corpus:
    """The gold labels, whatever the reviewer has chosen to see."""
    own = replace(project, shows_imported=False)
    vars(own)["gold"] = project.gold
    return own.tokenised()


def _has_moved(before: Corpus, now: Corpus, step: float) -> bool:
    changed = np.count_nonzero(differ(before.annotations, now.annotations, RELABELLING))
    return before.allows_several != now.allows_several or bool(changed >= step)


def _start(project: Project, settings: TopicDescriptions, earlier: Guess | None) -> _Round:
    def work(_: Progress) -> Guess:
        return Guess.of(gold_with_words(project), settings)

    labels = np.count_nonzero(project.gold.corpus.annotations.is_labelled)
    task = Task("guess", "Learning from the labels" if labels else "Guessing from the topics", work)
    task.ensure()
    return _Round(project.gold.corpus, settings, task, earlier)
