"""`topiclens app`: the only part of the engine that knows of Streamlit."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from topiclens.cli.common import CORPUS_HELP, WorkspaceOption, progress_bar
from topiclens.cli.reading import read
from topiclens.files import app_folder


def app(
    source: Annotated[
        str | None, typer.Argument(metavar="[CORPUS]", help=f"{CORPUS_HELP} Imported once, and resumed after that.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="[default: 8501, or the next free one]")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Open the app; on the sample when the workspace is empty."""
    from topiclens.store.workspace import Workspace

    opened = Workspace(workspace)
    os.environ["TOPICLENS_WORKSPACE"] = str(opened.folder)
    if source == "sample":
        os.environ["TOPICLENS_CORPUS"] = str(opened.import_sample())
    elif source is not None:
        corpus = read(source)
        with progress_bar("Importing"):
            corpus_id = opened.import_once(corpus, Path(source).resolve().name.split(".")[0])
        os.environ["TOPICLENS_CORPUS"] = str(corpus_id)
    _serve(["--server.address=127.0.0.1", *([f"--server.port={port}"] if port else [])])


def _serve(flags: list[str]) -> None:
    """Become the server. A fresh process keeps none of the memory that the import took."""
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app_folder() / "app.py"), *flags]
    if sys.platform == "win32":  # where exec would return to the prompt with the server still running
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)
