"""`topiclens token`: who may sign in."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from topiclens.cli.common import WorkspaceOption, warn

if TYPE_CHECKING:
    from topiclens.store.tokens import Holder

token = typer.Typer(help="Make, list, revoke and confirm the tokens that reviewers sign in with.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The name under which the reviewer's decisions are logged.")]


@token.command()
def add(
    name: Name,
    lead: Annotated[bool, typer.Option("--lead", help="May also import, delete, merge, assign, adjudicate.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Make a token and print it, once. It replaces any that the reviewer had."""
    from topiclens.store import tokens
    from topiclens.store.workspace import Workspace

    opened, name = Workspace(workspace), tokens.reviewer_name(name)
    had_one = any(holder.name == name for holder in tokens.holders(opened.database))
    print(tokens.issue(opened.database, name, lead))
    warn(f"This token signs {name} in to {opened.folder} as a {_role(lead)}. It cannot be shown again.")
    if had_one:
        warn("Their earlier token no longer works.")


@token.command("list")
def list_holders(workspace: WorkspaceOption = None) -> None:
    """Show who has a token: name, role and when it was made."""
    from topiclens.store import tokens
    from topiclens.store.workspace import Workspace

    if not (holders := tokens.holders(Workspace(workspace, create=False).database)):
        warn("Nobody has a token yet. Make one with: topiclens token add NAME --lead")
    _show(holders)
    warn_of_unconfirmed(holders, workspace)


@token.command()
def confirm(workspace: WorkspaceOption = None) -> None:
    """After restoring a backup, let its tokens work again. First revoke those that should not."""
    from topiclens.store import tokens
    from topiclens.store.workspace import Workspace

    database = Workspace(workspace, create=False).database
    if not tokens.unconfirmed(database):
        warn("No token waits to be confirmed.")
        return
    tokens.confirm(database)
    _show(tokens.holders(database))
    warn("These tokens work now.")


@token.command()
def revoke(name: Name, workspace: WorkspaceOption = None) -> None:
    """End a reviewer's access at once, on open pages too. Their decisions stay."""
    from topiclens.store import tokens
    from topiclens.store.workspace import Workspace

    tokens.revoke(Workspace(workspace, create=False).database, name)
    warn(f"{name} can no longer sign in.")


def warn_of_unconfirmed(holders: list["Holder"], workspace: Path | None) -> None:
    if names := ", ".join(repr(holder.name) for holder in holders if not holder.is_confirmed):
        warn(
            f"This workspace comes from a backup, so the tokens of {names} do not work yet. "
            f"Revoke any that should not, and then run:\n\n    {token_command('confirm', workspace)}\n"
        )


def token_command(words: str, workspace: Path | None) -> str:
    return f"topiclens token {words}" + (f" --workspace {shlex.quote(str(workspace))}" if workspace else "")


def _show(holders: list["Holder"]) -> None:
    width = max((len(holder.name) for holder in holders), default=0)
    for holder in holders:
        state = "" if holder.is_confirmed else "  unconfirmed"
        print(f"{holder.name:{width}}  {_role(holder.is_lead):8}  {holder.made_at}{state}")


def _role(is_lead: bool) -> str:
    return "lead" if is_lead else "reviewer"
