"""How commands read and write corpora: the flags that override recognition, and the warnings."""

import functools
import inspect
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topiclens.cli.common import progress_bar, warn
from topiclens.errors import TopicLensError

if TYPE_CHECKING:
    from topiclens.corpus import Corpus
    from topiclens.formats import ParsedFile

# Spelled out, so that --help does not wait for the readers.
WRITTEN = "jsonl, laptop, csv, xlsx, doccano, label-studio, conll, conll-spacy, conll-doccano"
READ = (
    f"{WRITTEN}, tsv, parquet, argilla, prodigy, brat, webanno, semeval, fasttext, pubmed-rct, csabstruct, oposum, text"
)

ToOption = Annotated[
    str | None, typer.Option("--to", metavar="FORMAT", help=f"What to write: {WRITTEN}. [default: by the file's name]")
]


def _column(what: str) -> Any:
    return typer.Option(metavar="NAME", help=f"The column of {what}.")


@dataclass(frozen=True)
class ReadFlags:
    source_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help=f"What is read: {READ}. [default: by content]")
    ] = None
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1250. [default: by content]")] = None
    text_column: Annotated[str | None, _column("the text")] = None
    label_column: Annotated[str | None, _column("the labels, or A,B,C for a column a topic; '' for none")] = None
    document_column: Annotated[str | None, _column("the documents' ids; '' for none")] = None
    position_column: Annotated[str | None, _column("each sentence's position; '' for none")] = None
    annotator_column: Annotated[str | None, _column("the annotators' names; '' for none")] = None
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether a table's first row names its columns.")
    ] = None
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None
    offsets: Annotated[
        str | None, typer.Option(metavar="UNIT", help="What span offsets count: code-points, utf-16 or graphemes.")
    ] = None
    split: Annotated[
        bool | None, typer.Option("--split/--no-split", help="Whether to split a row's text into sentences.")
    ] = None
    merge_labels: Annotated[
        bool, typer.Option("--merge-labels", help="Merge labels that differ only in case, spacing or a last full stop.")
    ] = False
    sentiment_column: Annotated[str | None, _column("each topic's sentiment; '' for none")] = None
    compare_column: Annotated[list[str] | None, _column("other labels, to compare with gold. Repeat it for more")] = (
        None
    )
    empty_means: Annotated[
        str | None, typer.Option(metavar="WHAT", help="What an empty label means: unlabelled, or none for no topic.")
    ] = None


def with_read_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's keyword parameter `flags: ReadFlags` into one option for each field."""
    fields = inspect.signature(ReadFlags).parameters
    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "flags"]
    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *fields.values())]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        flags = ReadFlags(**{name: values.pop(name) for name in fields if name in values})
        command(**values, flags=flags)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def read(source: str, flags: ReadFlags) -> "Corpus":
    """Read a corpus and print the warnings."""
    return reading_of(source, flags).corpus


def reading_of(source: str, flags: ReadFlags) -> "ParsedFile":
    """As `read`, with how it was read."""
    from topiclens.formats import ROLES, ColumnsError, Options, merge_similar_labels, read_path, similar_labels
    from topiclens.formats.options import CHOOSE_COLUMNS, NO_HEADER, NoSuchColumnError

    columns = {role: name or None for role in ROLES if (name := getattr(flags, f"{role}_column")) is not None}
    options = Options(
        flags.source_format,
        flags.encoding,
        columns,
        flags.offsets,
        flags.sheet,
        flags.split,
        flags.header,
        flags.empty_means,
        tuple(flags.compare_column or ()),
    )
    try:
        with progress_bar("Reading"):
            reading = read_path(source, options)
    except ColumnsError as error:
        if not error.columns or isinstance(error, NoSuchColumnError):  # which lists the columns that there are
            raise
        raise TopicLensError(f"{error}\n{_how_to_choose(error.role, error.candidates)}") from error
    for warning in reading.warnings:
        warn(f"Warning: {warning}" + (" If it is one, add --header." if warning.endswith(NO_HEADER) else ""))
    if any(warning.endswith(CHOOSE_COLUMNS) for warning in reading.warnings):
        warn(_how_to_choose("label", []))
    if not flags.merge_labels:
        return reading
    for first, *others in similar_labels(reading.corpus):
        warn(f"Merged {', '.join(map(repr, others))} into {first!r}.")
    return replace(reading, corpus=merge_similar_labels(reading.corpus))


def read_both(first: str, second: str, flags: ReadFlags) -> tuple["Corpus", "Corpus"]:
    """Two corpora under one set of flags. A column that a flag names need be in only one of them."""
    from topiclens.formats.options import NoSuchColumnError

    def attempt(source: str, flags: ReadFlags, lacking: set[str]) -> "Corpus":
        try:
            return read(source, flags)
        except NoSuchColumnError as error:
            if error.role in lacking:
                raise
            lacking.add(error.role)
            without: dict[str, Any] = {f"{error.role}_column": None}
            return attempt(source, replace(flags, **without), lacking)

    lacking: set[str] = set()
    return attempt(first, flags, lacking), attempt(second, flags, lacking)


def _how_to_choose(role: str, candidates: list[str]) -> str:
    if candidates:
        return "Add " + " or ".join(f"--{role}-column {shlex.quote(name)}" for name in candidates[:12]) + "."
    return f"To choose a column, add a flag such as --{role}-column NAME. --help lists them all."


def write(corpus: "Corpus", out: Path, to: str | None = None) -> None:
    """Say what the format cannot carry, then write it."""
    from topiclens.formats import FORMATS, losses, output_format, write_corpus

    format = output_format(out, to)
    for loss in losses(corpus, format):
        warn(f"{FORMATS[format].title}: {loss}")
    with progress_bar("Writing"):
        write_corpus(corpus, out, format)
