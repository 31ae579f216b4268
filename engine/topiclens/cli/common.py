"""What commands share: arguments, progress bars and warnings."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from topiclens.models.registry import MODELS
from topiclens.progress import reporting, time_left

CORPUS_HELP = "A file, a folder, an archive, or the word 'sample'."
MODEL_NAMES = ", ".join(MODELS)

CorpusArgument = Annotated[str, typer.Argument(metavar="CORPUS", help=CORPUS_HELP)]
WorkspaceOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The workspace's folder. [default: in your data folder]")
]


def warn(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """A bar with the time left, on standard error if that is a terminal.

    It follows the phases of the work in the block, or is told a share from 0 to 1. Until then it pulses.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, ProgressColumn, Task, TextColumn, TimeElapsedColumn
    from rich.text import Text

    class TimeLeftColumn(ProgressColumn):  # rich's own goes by the last 30 s, and a fold can take longer
        def render(self, task: Task) -> Text:
            heard = task.fields["heard"]
            return Text(time_left(task.completed, heard - began, time.monotonic() - heard))

    def tell(done: float) -> None:
        if done > bar.tasks[0].completed:
            bar.update(task, total=1, completed=done, heard=time.monotonic())

    console, began = Console(stderr=True), time.monotonic()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn(), TimeLeftColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None, heard=began)
        with reporting(tell if console.is_terminal else None):
            yield tell
