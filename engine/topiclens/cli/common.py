"""What commands share: arguments, progress bars and warnings."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from topiclens.models.registry import MODELS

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
    """A bar on standard error, if that is a terminal. It pulses until it is told a share from 0 to 1."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done: bar.update(task, total=1, completed=done)
