"""`topiclens audit`"""

import json
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from topiclens.cli.common import CorpusArgument, progress_bar, warn
from topiclens.cli.encoding import EncoderOption, encode, load_encoder
from topiclens.cli.reading import ReadFlags, read, with_read_flags
from topiclens.progress import phase, tracked

if TYPE_CHECKING:
    from topiclens.corpus import Corpus


@with_read_flags
def audit(
    source: CorpusArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the ranking, as CSV.")],
    encoder: EncoderOption = None,
    only: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="Rank by one kind alone: wrong, extra, missing or sentiment."),
    ] = None,
    *,
    flags: ReadFlags,
) -> None:
    """Rank every labelled sentence by how likely its label is wrong.

    The columns are document, sentence (from 1), label, suggested, score (higher is likelier wrong), text, kind and the
    doubted topic. With several topics, kind is wrong, extra or missing, and there are also labels and suspect.
    --only sentiment adds sentiment, clause and suspect.
    """
    import numpy as np

    from topiclens.analysis.audit import Kind, rank_errors
    from topiclens.analysis.audit.columns import named_columns
    from topiclens.analysis.sentiment.doubts import is_sentiment_kind
    from topiclens.files import whole_file
    from topiclens.formats.tables.cells import protected_csv

    if is_sentiment_kind(only):
        _audit_sentiments(read(source, flags), out, load_encoder(encoder))
        return
    kind = None if only is None else Kind.named(only)
    corpus, encoder = read(source, flags), load_encoder(encoder)
    encoder = encode(encoder, [corpus], with_clauses=False)
    with progress_bar("Judging labels") as progress:
        suspicion = rank_errors(corpus, progress, encoder=encoder, only=kind)
    order = np.argsort(-suspicion.score, kind="stable")
    order = order[suspicion.kind[order] != Kind.NONE]
    named = named_columns(corpus, suspicion)
    labels, suggested = named.pop("label"), named.pop("suggested")
    rows = (
        (
            corpus.ids[document],
            at - corpus.starts[document] + 1,
            _cell(labels[at]),
            _cell(suggested[at]),
            Decimal(f"{suspicion.score[at]:.5f}"),  # a number, and never with an exponent
            corpus.texts[at],
            *(_cell(column[at]) for column in named.values()),
        )
        for at, document in zip(order.tolist(), corpus.document_of[order].tolist(), strict=True)
    )
    header = "document", "sentence", "label", "suggested", "score", "text", *named
    with progress_bar("Writing"), phase(), whole_file(out) as file:
        file.write(protected_csv(header, tracked(rows, len(order))))
    if rare := [repr(corpus.topics[topic]) for topic in np.unique(corpus.labels[suspicion.too_rare])]:
        warn(f"Too rare to judge, and so ranked last: {', '.join(rare)}.")


def _audit_sentiments(corpus: "Corpus", out: Path, encoder: str | None) -> None:
    from topiclens.analysis.sentiment.columns import doubt_columns
    from topiclens.analysis.sentiment.doubts import find_doubts
    from topiclens.files import whole_file
    from topiclens.formats.tables.cells import protected_csv

    encoder = encode(encoder if corpus.has_sentiment else None, [corpus])
    with progress_bar("Judging sentiments") as progress:
        found = find_doubts(corpus, progress, encoder)
    named, documents = doubt_columns(corpus, found), corpus.document_of[found.sentences]
    named["score"] = [Decimal(f"{score:.5f}") for score in named["score"]]
    named["suspect"] = list(map(_cell, named["suspect"]))
    places = [corpus.ids[one] for one in documents.tolist()], found.sentences - corpus.starts[documents] + 1
    with whole_file(out) as file:
        file.write(protected_csv(("document", "sentence", *named), zip(*places, *named.values(), strict=True)))


def _cell(value: str | list[str] | bool | None) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
