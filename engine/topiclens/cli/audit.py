"""`topiclens audit`"""

from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from topiclens.cli.common import CorpusArgument, progress_bar, warn
from topiclens.cli.encoding import EncoderOption, encode, load_encoder
from topiclens.cli.reading import ReadFlags, read, with_read_flags


@with_read_flags
def audit(
    source: CorpusArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the ranking, as CSV.")],
    encoder: EncoderOption = None,
    *,
    flags: ReadFlags,
) -> None:
    """Rank every labelled sentence by how likely its label is wrong."""
    import numpy as np

    from topiclens.analysis.audit import rank_errors
    from topiclens.corpus import UNLABELLED
    from topiclens.files import whole_file
    from topiclens.formats.tables.cells import protected_csv

    corpus, encoder = read(source, flags), load_encoder(encoder)
    encode(encoder, [corpus], with_clauses=False)
    with progress_bar("Judging labels") as progress:
        suspicion = rank_errors(corpus, progress, encoder=encoder)
    order = np.argsort(-suspicion.score, kind="stable")
    order = order[corpus.labels[order] != UNLABELLED]
    rows = (
        (
            corpus.ids[document],
            at - corpus.starts[document] + 1,
            corpus.topics[corpus.labels[at]],
            corpus.topics[suspicion.suggested[at]],
            Decimal(f"{suspicion.score[at]:.5f}"),  # a number, and never with an exponent
            corpus.texts[at],
        )
        for at, document in zip(order.tolist(), corpus.document_of[order].tolist(), strict=True)
    )
    with whole_file(out) as file:
        file.write(protected_csv(("document", "sentence", "label", "suggested", "score", "text"), rows))
    if rare := [repr(corpus.topics[topic]) for topic in np.unique(corpus.labels[suspicion.too_rare])]:
        warn(f"Too rare to judge, and so ranked last: {', '.join(rare)}.")
