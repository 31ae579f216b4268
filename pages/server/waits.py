"""Pages that wait for background work. The browser asks a route for news: a rerun for each would hold up keys."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from pages.server.visit import Visit
from topiclens.errors import CancelledError
from topiclens.jobs.job import Job, Status
from topiclens.jobs.task import Interrupt, Task
from topiclens.progress import reporting, time_left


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
    """As the bar of `progress.js` takes it."""
    now, since = time.time(), status.since or status.at
    left = time_left(status.done, status.at - since, now - status.at)
    return {"message": status.message or "Loading", "done": status.done, "seconds": int(now - since), "left": left}


@dataclass
class _Work:
    status: Status
    can_cancel: bool = False
    is_cancelled: bool = False


class Foreground:
    """The work that one browser tab is waiting for, in a run of its page or in a request."""

    def __init__(self) -> None:
        self.token, self.works = secrets.token_hex(12), dict[object, _Work]()
        _foregrounds[self.token] = self


_foregrounds: WeakValueDictionary[str, Foreground] = WeakValueDictionary()


@contextmanager
def in_foreground(token: str | None, message: str) -> Iterator[None]:
    """Show the phases of this block in the bar of that tab. Cancel raises `CancelledError`."""
    works, since = (_foregrounds.get(token or "") or Foreground()).works, time.time()
    work = works[key := object()] = _Work(Status("running", message, 0, since))

    def tell(done: float) -> None:
        if work.is_cancelled:
            raise Interrupt
        work.can_cancel = True
        if done > work.status.done:
            work.status = Status("running", message, done, since)

    try:
        with reporting(tell):
            yield
    except Interrupt:
        raise CancelledError(f"{message} was cancelled. Nothing has been changed.") from None
    finally:
        del works[key]


def report_foreground(visit: Visit, message: dict[str, Any]) -> dict[str, Any]:
    """For `working.js`, about the latest work."""
    if not ((tab := _foregrounds.get(message["token"])) and (works := list(tab.works.values()))):
        return {}
    work = works[-1]
    work.is_cancelled |= bool(message.get("cancels"))
    return {"bar": news(work.status), "canCancel": work.can_cancel and not work.is_cancelled}
