"""`topiclens compare`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topiclens.cli.common import CorpusArgument, progress_bar, warn
from topiclens.cli.reading import ReadFlags, read, read_both, with_read_flags
from topiclens.errors import TopicLensError
from topiclens.progress import phase

if TYPE_CHECKING:
    from topiclens.analysis.compare.in_files import Compared

_PAIRS_SHOWN = 10


@with_read_flags
def compare(
    source: CorpusArgument,
    other: Annotated[
        str, typer.Option("--with", metavar="SOURCE", help="A column, an annotator, or another file of the same text.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    *,
    flags: ReadFlags,
) -> None:
    """Compare the gold labels with another source of labels."""
    is_file = Path(other).is_file() and bool(Path(other).suffix)
    found = _with_file(source, other, flags) if is_file else _with_own(source, other, flags)
    if not found.comparison.sentences:
        raise TopicLensError(
            f"No sentence has both a gold label and one from {other!r}, so there is nothing to compare."
        )
    figures = _figures(found)
    print(json.dumps(figures, indent=2) if as_json else _text(figures, other))


def _with_own(source: str, name: str, flags: ReadFlags) -> "Compared":
    from topiclens.analysis.compare.in_files import sources_in, with_source
    from topiclens.corpus.columns import same_topics
    from topiclens.formats.options import NoSuchColumnError

    try:  # first as a column, or a reader might take that one for gold
        corpus = read(source, replace(flags, compare_column=[name]))
    except TopicLensError as error:
        if isinstance(error, NoSuchColumnError) and error.role != "compare":
            raise
        corpus = read(source, flags)
        if not same_topics([name], dict.fromkeys(annotators := sources_in(corpus), 0)):
            if not annotators and Path(name).is_dir():
                return _with_file(source, name, flags)
            more = f" Its annotators are {', '.join(map(repr, annotators[:12]))}." if annotators else ""
            raise TopicLensError(f"{error}{more} Nor is there a file called {name!r}.") from error
    names = sources_in(corpus)
    if not (found := same_topics([name], {one: at for at, one in enumerate(names)})):
        raise TopicLensError(f"The column {name!r} has no labels.")
    return with_source(corpus, names[found[name]])


def _with_file(source: str, other: str, flags: ReadFlags) -> "Compared":
    from topiclens.analysis.compare.in_files import with_labels
    from topiclens.corpus.pairing import paired

    corpus, file = read_both(source, other, flags)
    with progress_bar("Matching the sentences"), phase():
        theirs, unmatched, _ = paired(corpus, file)
    if len(unmatched):
        first = file.texts[unmatched[0]]
        warn(f"Warning: no match for {len(unmatched):,} of the labelled sentences of {other}, such as {first[:80]!r}.")
    return with_labels(corpus, theirs, list(file.topics))


def _figures(found: "Compared") -> dict[str, Any]:
    comparison, names = found.comparison, [*found.topics, None]
    figures: dict[str, Any] = {
        "sentences": comparison.sentences,
        "disagreements": len(comparison.disagreements),
        "kappa": comparison.kappa,
        "pairs": [{"ours": names[a], "theirs": names[b], "sentences": count} for a, b, count in comparison.pairs],
        "agreement": comparison.agreement,
    }
    if (felt := comparison.of_sentiment).sentences:
        differing = len(felt.disagreements)
        figures["sentiment"] = {"mentions": felt.sentences, "disagreements": differing, "kappa": felt.kappa}
    return figures


def _text(figures: dict[str, Any], other: str) -> str:
    def kappa(of: dict[str, Any]) -> str:
        return "Kappa is " + ("undefined." if of["kappa"] is None else f"{of['kappa']:.3f}.")

    lines = [
        f"Gold and {other} differ on {figures['disagreements']:,} of the {figures['sentences']:,} sentences that both"
        f" label. They agree on {figures['agreement']:.1%}. {kappa(figures)}"
    ]
    if felt := figures.get("sentiment"):
        lines.append(f"Sentiments differ on {felt['disagreements']:,} of {felt['mentions']:,} topics. {kappa(felt)}")
    rows = [
        (f"{one['sentences']:,}", one["ours"] or "(nothing)", one["theirs"] or "(nothing)")
        for one in figures["pairs"][:_PAIRS_SHOWN]
    ]
    if rows:
        width = max(4, *(len(ours) for _, ours, _ in rows))
        lines += ["", *(f"{n:>9}  {a:<{width}}  {b}" for n, a, b in [("Sentences", "Gold", other), *rows])]
    if (rest := len(figures["pairs"]) - len(rows)) > 0:
        lines.append(f"--json lists {rest:,} more.")
    return "\n".join(lines)
