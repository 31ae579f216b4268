"""`topiclens insights`"""

from pathlib import Path
from typing import Annotated

import typer

from topiclens.cli.common import CorpusArgument, progress_bar, warn
from topiclens.cli.encoding import EncoderOption, encode, load_encoder
from topiclens.cli.reading import ReadFlags, read, with_read_flags
from topiclens.errors import TopicLensError


@with_read_flags
def insights(
    source: CorpusArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write them: a .html or a .csv file.")],
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Compare by a column, such as product, date or document.")
    ] = None,
    topics: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, dir_okay=False, help="For raw reviews: a topic a line, in UTF-8."),
    ] = None,
    gold_only: Annotated[bool, typer.Option("--gold-only", help="Leave out every guess.")] = False,
    sentiment: Annotated[
        bool | None,
        typer.Option("--sentiment/--no-sentiment", help="Whether to count it. [default: where there are opinions]"),
    ] = None,
    encoder: EncoderOption = None,
    *,
    flags: ReadFlags,
) -> None:
    """Say what is praised and what is complained of, by topic, with quotes.

    A .html file has up to 20,000 quotes and 60 values. A .csv file has the columns topic, value, mentions, positive,
    negative, neutral, mixed and guessed. With --by, dates become months. A line of --topics may add a description, as
    in 'Battery: how long a charge lasts'.
    """
    if (kind := out.suffix.lower()) not in (".csv", ".html", ".htm"):
        raise TopicLensError(f"--out must end in .html or .csv, and {out.name} does not.")

    from topiclens.analysis.insights.answer import basis, findings
    from topiclens.analysis.insights.columns import Columns
    from topiclens.analysis.insights.frame import select_from
    from topiclens.analysis.insights.selection import Question
    from topiclens.analysis.insights.table import table_csv
    from topiclens.analysis.quality.slicing import Slicer
    from topiclens.files import whole_file
    from topiclens.report.insights import render_insights

    corpus = read(source, flags)
    columns, descriptions = Columns(Slicer(corpus)), _descriptions(topics, corpus.topics) if topics else {}
    if by is not None and (caveat := columns[by].caveat):
        warn(f"Warning: {caveat}")
    question = Question(by=by, is_gold_only=gold_only, with_sentiment=sentiment)
    encoder = encode(load_encoder(encoder), [corpus], for_sentiment=sentiment is not False and not gold_only)
    with progress_bar("Finding opinions"):
        selection = select_from(corpus, columns, question, descriptions, encoder)
    with progress_bar("Writing"), whole_file(out) as file:
        file.write(table_csv(selection) if kind == ".csv" else render_insights(selection, Path(source).name))
    for finding in findings(selection):
        print(finding.sentence, finding.figures)
    print(basis(selection))
    if not (selection.mentions.is_opinionated or sentiment is not None):
        warn("This does not read as opinions in English, so only mentions are counted. --sentiment guesses anyway.")


def _descriptions(path: Path, known: tuple[str, ...]) -> dict[str, str]:
    from topiclens.formats.topic_lists import read_topic_list

    try:
        return read_topic_list(path.read_text(encoding="utf-8"), known)
    except UnicodeDecodeError as error:
        raise TopicLensError(f"{path} is not UTF-8 text. Save the topics as UTF-8, one a line.") from error
