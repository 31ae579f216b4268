"""`topiclens token`: who may sign in."""

from typing import Annotated

import typer

from topiclens.cli.common import WorkspaceOption, warn

token = typer.Typer(help="Make, list and revoke the tokens that reviewers sign in with.", no_args_is_help=True)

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
    width = max((len(holder.name) for holder in holders), default=0)
    for holder in holders:
        print(f"{holder.name:{width}}  {_role(holder.is_lead):8}  {holder.made_at}")


@token.command()
def revoke(name: Name, workspace: WorkspaceOption = None) -> None:
    """End a reviewer's access at once, on open pages too. Their decisions stay."""
    from topiclens.store import tokens
    from topiclens.store.workspace import Workspace

    tokens.revoke(Workspace(workspace, create=False).database, name)
    warn(f"{name} can no longer sign in.")


def _role(is_lead: bool) -> str:
    return "lead" if is_lead else "reviewer"
