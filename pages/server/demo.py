"""The demo: its scratch copies, and the results that are made before anyone asks."""

import os
import threading
import time
from functools import cache
from typing import Any

from topiclens.jobs.job import Job, stop_workers
from topiclens.jobs.results import Results
from topiclens.jobs.task import Task
from topiclens.models.registry import MODELS
from topiclens.project import Project
from topiclens.project.predictions import encoding
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, follow_encoder, latest_trainings
from topiclens.project.scratch import Limits, ScratchCopies
from topiclens.project.team.roles import OWNER

_SWEEP_SECONDS = 30
_POLL_SECONDS = 0.2
_MOST_SENTENCES_FOR_SLOW = 10_000
"""On a larger corpus, the slow models are trained only if a visitor asks."""


@cache
def copies() -> ScratchCopies:
    return ScratchCopies(Limits(), staged=os.environ.get("TOPICLENS_DEMO", ""))


def prepare() -> None:
    """Make what the first pages need, before the first visitor is let in. Work that fails is left to its page."""
    # Slow to import, and every server imports this module.
    from topiclens.analysis.insights.selection import Question, Selection
    from topiclens.project import highlights, insights, story
    from topiclens.project.queues.sentiments import awaited_doubts

    os.environ["TOPICLENS_VECTORS"] = str(copies().folder / "vectors")  # so that they go with the demo
    _encode()
    project = Project(copies().template, copies().ledger, OWNER)
    in_use = PredictionsInUse(project, copies().training)
    print("Training the models and the audit", flush=True)
    _finish(in_use.results.job, in_use.audit.job, _results(story.PAPER_MODEL).job, _results(story.BASELINE).job)
    doubts = [pending.job] if (pending := awaited_doubts(in_use)) else []
    selection = None
    while insights.has_mentions(project):  # its sentiments may have to wait for predicted topics
        selection = insights.select(project, in_use, Question())
        if not (isinstance(selection, Pending) and _finish(selection.job)):
            break
    _finish(*doubts)
    highlights.change(project, in_use)
    if isinstance(selection, Selection):
        highlights.opinions(selection)  # for the libraries that it loads
    if story.is_ready(paper := story.paper_predictions(project)):
        story.chosen_passage(project, paper)


def _finish(*jobs: Job | Task[Any]) -> bool:
    """Wait for the jobs, and return whether all are done."""
    while "running" in (states := {job.ensure().state for job in jobs}):
        time.sleep(_POLL_SECONDS)
    return states <= {"done"}


def _encode() -> None:
    """Settle the template's switch, so that every visitor's copy is alike and none starts a download."""
    project = Project(copies().template, copies().ledger, OWNER)
    said = {"", "Starting"}
    while (unfinished := encoding.unfinished_encoding(project)) and unfinished[1].state == "running":
        if (message := unfinished[1].message) not in said:
            print(message, flush=True)
            said.add(message)
        time.sleep(_POLL_SECONDS)
    if cause := unfinished[1].message if unfinished else encoding.obstacle(project):
        print(f"Going on without the encoder. {cause}", flush=True)
    encoding.choose(project, ready.name if (ready := encoding.ready_encoder(project)) else None)
    follow_encoder(project)
    [copies().training] = latest_trainings(project)


def tend(stopping: threading.Event) -> None:
    """Train the other models, one at a time, and clear away what has expired."""
    is_small = copies().ledger.version.sentences <= _MOST_SENTENCES_FOR_SLOW
    waiting = [_results(model).job for model, entry in MODELS.items() if is_small or not entry.slow]
    while not stopping.wait(2 if waiting else _SWEEP_SECONDS):
        if waiting and waiting[0].ensure().state != "running":
            del waiting[0]
        copies().sweep()


def close() -> None:
    stop_workers()
    copies().close()


def _results(model: str) -> Results:
    return Results(copies().template, copies().ledger, copies().training, model)
