"""`topiclens backup`"""

from pathlib import Path
from typing import Annotated

import typer

from topiclens.cli.common import WorkspaceOption, progress_bar


def backup(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder. It is a workspace of its own.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Copy the workspace safely, even while the app runs."""
    from topiclens.store.backup import back_up
    from topiclens.store.workspace import Workspace

    opened = Workspace(workspace, create=False)
    with progress_bar("Copying"):
        back_up(opened.database, out.expanduser())
    print(f"Backed up {opened.folder} to {out}.")
