"""Pages that wait for background work. The browser asks a route for news: a rerun for each would hold up keys."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from pages.server.visit import Visit
from topiclens.jobs.job import Job, Status
from topiclens.jobs.task import Task


@dataclass(frozen=True)
class Wait:
    """The browser can ask after it, by its token, for as long as someone holds on to it."""

    job: Job | Task[Any]
    needed: Callable[[], object]
    token: str = field(default_factory=lambda: secrets.token_hex(12))

    def __post_init__(self) -> None:
        _waits[self.token] = self


_waits: WeakValueDictionary[str, Wait] = WeakValueDictionary()


def report_progress(visit: Visit, message: dict[str, Any]) -> dict[str, Any]:
    """For `progress.js`. A token of an earlier run gets no news, since the page has a new one on its way."""
    if (wait := _waits.get(message["token"])) is None:
        return {}
    if isinstance(wait.job, Job) and all(one.id != wait.job.order["corpus"] for one in visit.workspace.corpora()):
        return {"isOver": True}  # the corpus has been deleted, and its work must not start again
    if wait.needed() is not None or (status := wait.job.ensure()).state in ("failed", "cancelled"):
        return {"isOver": True}
    return {"bar": news(status)}


def news(status: Status) -> dict[str, Any]:
    seconds = int(time.time() - status.since) if status.since else 0
    return {"message": status.message or "Loading", "done": status.done, "seconds": seconds}
