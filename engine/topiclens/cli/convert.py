"""`topiclens convert`"""

from pathlib import Path
from typing import Annotated

import typer

from topiclens.cli.common import CORPUS_HELP
from topiclens.cli.reading import ReadFlags, ToOption, read, with_read_flags, write


@with_read_flags
def convert(
    source: Annotated[str, typer.Argument(metavar="INPUT", help=CORPUS_HELP)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")],
    to: ToOption = None,
    *,
    flags: ReadFlags,
) -> None:
    """Write a corpus in another format."""
    from topiclens.formats import output_format

    format = output_format(out, to)
    write(read(source, flags), out, format)
