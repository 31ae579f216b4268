"""The worker process. A thread could not be cancelled, and would compete with key presses for the GIL."""

import json
import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock

from topiclens.arrays import Progress
from topiclens.corpus import Corpus
from topiclens.errors import OUT_OF_MEMORY, DeletedError, TooFewLabelsError, TopicLensError
from topiclens.jobs.cache import tokenised
from topiclens.jobs.job import CANNOT_WRITE, Status, give_way, report
from topiclens.jobs.limit import trim
from topiclens.store.database import FILE_NAME, Database
from topiclens.store.gold_spans import with_spans
from topiclens.store.trainings import UNSAVED, training_corpus, trainings
from topiclens.store.workspace import Workspace


def main(order: dict[str, Any]) -> None:
    """Run `work(corpus, folder, stage, **settings)` of the module that the order names."""
    folder = Path(order["folder"])
    tempfile.tempdir = str(folder)  # what a killed worker leaves, such as the CRF's words, then goes with the cache
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app, which then closes our input
    give_way(10 if order["background"] else 5)
    if order["spare_time"] and hasattr(os, "SCHED_IDLE"):
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    threading.Thread(target=_end_with_the_app, args=[_taken_input()], daemon=True).start()
    threading.Thread(target=_end_if_cancelled, args=[folder], daemon=True).start()

    def stage(message: str) -> Progress:
        since = time.time()
        report(folder, Status("running", message, 0, since))
        return lambda done: report(folder, Status("running", message, float(done), since))

    with FileLock(folder / "lock"):  # if another process's worker has it, its results will be there afterwards
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        try:
            stage("Reading the corpus")
            corpus = tokenised(_corpus(order, folder), folder.parents[1])
            import_module(order["module"]).work(corpus, folder, stage, **order["settings"])
            trim(folder.parents[2])
        except MemoryError:
            report(folder, Status("failed", OUT_OF_MEMORY))
        except DeletedError:
            pass  # the folder is named by content, so the file's next import would show a failure left in it
        except TopicLensError as error:
            # Where workspaces share a cache, the next one that wants these results starts the job again.
            if Path(order["workspace"], FILE_NAME).exists():
                report(folder, Status("failed", str(error), needs_labels=isinstance(error, TooFewLabelsError)))


def _corpus(order: dict[str, Any], folder: Path) -> Corpus:
    if order["training"] != UNSAVED:
        return training_corpus(Database(Path(order["workspace"]), create=False), order["corpus"], order["training"])
    ledger = Workspace(Path(order["workspace"]), create=False).ledger(order["corpus"])
    [training] = trainings(ledger)
    if training.digest != folder.parent.name:
        raise TopicLensError("The labels have changed meanwhile. Reload the page.")
    return with_spans(ledger.gold().corpus, training.spans).with_annotations(training.annotations)


def _taken_input() -> int:
    """The pipe from the app, with the null device in its place as standard input.

    On Windows, loading numpy or scipy asks about standard input, and hangs while another thread is reading it.
    """
    pipe = os.dup(0)
    os.dup2(nothing := os.open(os.devnull, os.O_RDONLY), 0)
    os.close(nothing)
    return pipe


def _end_with_the_app(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(0)


def _end_if_cancelled(folder: Path) -> None:
    while not (folder / "cancelled").exists():
        time.sleep(0.25)
    os._exit(0)


if __name__ == "__main__":
    try:
        main(json.loads(sys.argv[1]))
    except (TopicLensError, OSError) as error:  # not even the status could be written
        with suppress(OSError):
            print(f"A background job stopped. {error}", file=sys.stderr, flush=True)
        os._exit(CANNOT_WRITE)
    os._exit(0)  # the thread that waits on the app's pipe can hold up an ordinary exit
