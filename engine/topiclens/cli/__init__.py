"""The command line. Each command imports the engine only when it runs, so that `--help` is instant."""

import io
import os
import sys

import typer

from topiclens.cli import audit, backup, check, compare, convert, evaluate, insights, launch, predict, token, workspace
from topiclens.errors import OUT_OF_MEMORY, TopicLensError

_INTERRUPTED = 130
"""The exit code that typer and shells give to Ctrl+C."""

cli = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
cli.command()(launch.app)
cli.command()(predict.train)
cli.command()(predict.predict)
cli.command()(evaluate.evaluate)
cli.command()(audit.audit)
cli.command()(check.check)
cli.command()(insights.insights)
cli.command()(compare.compare)
cli.command()(convert.convert)
cli.command("import")(workspace.import_)
cli.command()(workspace.fetch)
cli.command()(workspace.export)
cli.command()(workspace.report)
cli.command()(backup.backup)
cli.add_typer(token.token, name="token")


@cli.callback(invoke_without_command=True)
def topiclens(context: typer.Context) -> None:
    """Review topic annotations. With no command, opens the app."""
    if context.invoked_subcommand is None:
        launch.app()


def _stop() -> None:
    """Files and transactions have been taken back by now. An ordinary exit would wait for the threads of folds."""
    sys.stdout.flush()
    print("Stopped.", file=sys.stderr, flush=True)
    os._exit(_INTERRUPTED)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # standard error already escapes what its encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="topiclens")
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:
            _stop()
        raise
    except TopicLensError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit(f"Error: {OUT_OF_MEMORY}")
