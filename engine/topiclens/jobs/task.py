"""Short work in a thread of the server. A worker process takes longer to start than such work takes to do."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Generic, TypeVar

from topiclens.arrays import Progress
from topiclens.errors import OUT_OF_MEMORY, TopicLensError
from topiclens.jobs.job import Status

_Result = TypeVar("_Result")

_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


class Interrupt(BaseException):
    """Stops cancelled work. Like Ctrl+C, it passes whatever handles the work's own errors."""


class Task(Generic[_Result]):
    """Pages wait for it as for a `Job`. Its result is only in memory, and tasks of one name take turns."""

    def __init__(self, name: str, message: str, work: Callable[[Progress], _Result]) -> None:
        self.name, self._message, self._work, self._turn = name, message, work, _turns[name]
        self._status, self._starting = Status("idle"), threading.Lock()
        self._result: _Result | None = None
        self._is_cancelled = False

    def result(self) -> _Result | None:
        return self._result

    def status(self) -> Status:
        return self._status

    def ensure(self) -> Status:
        with self._starting:
            if self._status.state == "idle":
                self._status = Status("running", self._message, 0, time.time())
                threading.Thread(target=self._run, daemon=True).start()
        return self._status

    def restart(self) -> Status:
        with self._starting:
            if self._status.state in ("failed", "cancelled"):
                self._status = Status("idle")
            self._is_cancelled = False
        return self.ensure()

    def cancel(self) -> None:
        """It stops when it next says how far it is."""
        self._is_cancelled = True

    def _report(self, done: float) -> None:
        if self._is_cancelled:
            raise Interrupt
        self._status = Status("running", self._message, done, self._status.since)

    def _run(self) -> None:
        try:
            with self._turn:
                self._result = self._work(self._report)
            self._status = Status("done")
        except Interrupt:
            self._status = Status("cancelled")
        except (TopicLensError, MemoryError) as error:
            self._status = Status("failed", OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error))
        except Exception:  # or a page would wait for ever
            logging.getLogger("topiclens").exception("%s failed.", self._message)
            self._status = Status(
                "failed", "Something went wrong. The details are in the terminal that runs TopicLens."
            )
