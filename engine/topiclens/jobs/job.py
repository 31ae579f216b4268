"""A job: files that a worker process makes in a folder of the cache.

The folder holds all of the job's state, so progress survives a reload and is the same for every app
process: a lock that the worker holds, `status.json`, `cancelled`, and the requests. Jobs that share a folder
take turns, and are cancelled together.
"""

import hashlib
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from topiclens.errors import TopicLensError
from topiclens.files import despite_readers, make_private_folder, whole_file

CANNOT_WRITE = 74
"""The exit code of a worker that could not even report why it failed."""

_MOST_WORKERS = 2
"""Of each kind: background work has places of its own, so nothing else ever waits for it."""

_workers: dict[Path, subprocess.Popen[bytes]] = {}
_unreported: dict[Path, "Status"] = {}  # failures that a full disk kept out of status.json
_in_background: set[Path] = set()
_starting = threading.Lock()


@dataclass(frozen=True)
class Status:
    state: Literal["idle", "running", "done", "cancelled", "failed"]
    message: str = ""
    """What the worker is doing, or why it failed."""
    done: float = 0
    since: float | None = None
    """When the worker began what it is doing, as `time.time` has it."""
    needs_labels: bool = False
    """Whether it failed for want of labels, so that trying again cannot help."""
    at: float = field(default_factory=time.time, compare=False)
    """When this was reported."""


@dataclass(frozen=True)
class Job:
    folder: Path
    outputs: tuple[str, ...]
    """The files whose presence means that the job is done."""
    order: dict[str, Any]
    """What `worker` needs to know, as JSON data."""
    background: bool = False
    """Whether it gives way to other work."""
    slow: bool = False
    """Whether every page must offer to cancel it, also one that does not wait for it."""
    spare_time: bool = False
    """Whether it takes only time that nothing else wants. A low priority alone still delays key presses."""

    @property
    def name(self) -> str:
        return self.folder.name

    def status(self) -> Status:
        if all((self.folder / name).exists() for name in self.outputs):
            return Status("done")
        if (self.folder / "cancelled").exists():
            return Status("cancelled")
        is_running, reported = self._is_running(), self._reported()
        if is_running:
            return reported if reported.state == "running" else Status("running", "Starting")
        return reported if reported.state == "failed" else _unreported.get(self.folder, Status("idle"))

    def ensure(self) -> Status:
        """Start the job if it is idle. While other workers are busy it stays so: ask again."""
        with _starting:
            self._reap()
            status = self.status()
            if status.state != "idle":
                return status
            if sum((folder in _in_background) == self.background for folder in _workers) >= _MOST_WORKERS:
                return Status("running", "Waiting for other work to finish")
            try:
                make_private_folder(self.folder)
                self._remove("status.json")
                with FileLock(self.folder / "probe"):  # fails here, with a reason, if nothing can be written
                    pass
            except OSError as error:
                return Status("failed", f"Cannot keep results in {self.folder}: {error.strerror}.")
            priority = {"background": self.background, "spare_time": self.spare_time}
            order = json.dumps({**self.order, "folder": str(self.folder), **priority})
            # -P: a folder called topiclens where the user happens to stand must not shadow the package.
            # The worker ends when its standard input closes, so it never outlives the app.
            command = [sys.executable, "-P", "-m", "topiclens.jobs.worker", order]
            # With glibc's usual arena for each thread, what the folds have freed is of no use to later stages.
            environment = {"MALLOC_ARENA_MAX": "1", **os.environ}
            _workers[self.folder] = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)
            if self.background:
                _in_background.add(self.folder)
            return Status("running", "Starting")

    def restart(self) -> Status:
        """Start the job even if it failed or was cancelled. What it had finished is kept."""
        if (worker := _workers.get(self.folder)) and (self.folder / "cancelled").exists():
            worker.wait()
        with _starting, suppress(OSError):
            self._reap()
            _unreported.pop(self.folder, None)
            for name in ("cancelled", "status.json"):
                self._remove(name)
        return self.ensure()

    def request(self) -> None:
        """Start work that runs only on request, and remember the request until it is cancelled."""
        with suppress(OSError):  # writing the request then fails, with a reason
            make_private_folder(self.folder)
        with whole_file(self._request) as file:
            file.write(json.dumps(self.order).encode())
        if self.status().state != "running":
            self.restart()

    def is_requested(self) -> bool:
        return self._request.exists()

    def withdraw(self, stop: bool = True) -> None:
        """Forget the request, and `stop` the work unless another request waits for this folder's worker."""
        self._request.unlink(missing_ok=True)
        if stop and self.status().state == "running" and not self._open_requests():
            self.cancel()

    def _open_requests(self) -> list[Path]:
        return [path for path in self.folder.glob("*.request") if not path.with_name(path.name.split("@")[0]).exists()]

    @property
    def _request(self) -> Path:
        """Workspaces may share a cache, and each has its own requests."""
        workspace = hashlib.sha256(json.dumps(self.order["workspace"]).encode()).hexdigest()[:12]
        return self.folder / f"{self.outputs[-1]}@{workspace}.request"

    def requested_alike(self) -> list[dict[str, Any]]:
        """The orders of this workspace's requests for the same output in the folders beside, the earliest first."""
        found = []
        for path in self.folder.parent.glob(f"*/{self._request.name}"):
            with suppress(OSError, ValueError):
                found.append((path.stat().st_mtime_ns, json.loads(path.read_bytes())))
        return [order for _, order in sorted(found, key=lambda one: one[0])]

    def cancel(self) -> None:
        with suppress(OSError):  # on a full disk, the worker is reported to have stopped
            make_private_folder(self.folder)
            for request in self._open_requests():
                request.unlink(missing_ok=True)
            (self.folder / "cancelled").touch()
        if worker := _workers.get(self.folder):  # another process's worker sees the file and ends itself
            worker.kill()

    def _remove(self, name: str) -> None:
        despite_readers(lambda: (self.folder / name).unlink(missing_ok=True))

    def _reported(self) -> Status:
        try:
            return Status(**json.loads((self.folder / "status.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return Status("idle")

    def _is_running(self) -> bool:
        if (worker := _workers.get(self.folder)) and worker.poll() is None:
            return True
        if not (self.folder / "status.json").exists():
            return False
        try:
            with FileLock(self.folder / "lock", timeout=0):
                return False
        except Timeout:
            return True
        except OSError:
            return False

    @staticmethod
    def _reap() -> None:
        """Forget the workers that have ended. One that died silently must not be started again and again."""
        for folder, worker in list(_workers.items()):
            if (code := worker.poll()) is not None:
                del _workers[folder]
                _in_background.discard(folder)
                if worker.stdin:
                    worker.stdin.close()
                if code and not (folder / "cancelled").exists():
                    message = (
                        f"The worker stopped unexpectedly (code {code}). The machine may be out of memory or disk."
                    )
                    if code == CANNOT_WRITE:
                        message = f"Cannot keep results in {folder}. Check that its disk is not full or read-only."
                    try:
                        report(folder, Status("failed", message))
                    except TopicLensError:
                        if folder.exists():
                            _unreported[folder] = Status("failed", message)


def stop_workers() -> None:
    """End this process's workers now, so that their folders can be removed."""
    with _starting:
        for worker in _workers.values():
            worker.kill()
            worker.wait()


def give_way(niceness: int) -> None:
    """In a worker: lower the priority of this thread and of those that it starts from now on."""
    if hasattr(os, "nice"):
        os.nice(niceness)


def report(folder: Path, status: Status) -> None:
    with whole_file(folder / "status.json") as file:
        file.write(json.dumps(vars(status)).encode())
