"""`topiclens audit`"""

import csv
import io
from pathlib import Path
from typing import Annotated

import typer

from topiclens.cli.common import CorpusArgument, progress_bar, warn
from topiclens.cli.reading import read


def audit(
    source: CorpusArgument,
    out: Annotated[Path, typer.Option(metavar="F.csv", help="Where to write the ranking.")],
) -> None:
    """Rank every labelled sentence by how likely its label is wrong."""
    import numpy as np

    from topiclens.analysis.audit import rank_errors
    from topiclens.corpus import UNLABELLED
    from topiclens.files import whole_file
    from topiclens.formats.cells import protect

    corpus = read(source)
    with progress_bar("Judging labels") as progress:
        suspicion = rank_errors(corpus, progress)
    order = np.argsort(-suspicion.score, kind="stable")
    order = order[corpus.labels[order] != UNLABELLED]
    topics, table = [protect(topic) for topic in corpus.topics], io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["document", "sentence", "label", "suggested", "score", "text"])
    writer.writerows(
        (
            protect(corpus.ids[document]),
            at - corpus.starts[document] + 1,
            topics[corpus.labels[at]],
            topics[suspicion.suggested[at]],
            f"{suspicion.score[at]:.5f}",
            protect(corpus.texts[at]),
        )
        for at, document in zip(order.tolist(), corpus.document_of[order].tolist(), strict=True)
    )
    with whole_file(out) as file:
        file.write(table.getvalue().encode("utf-8-sig", errors="replace"))  # Excel needs the mark to see UTF-8
    if rare := [repr(corpus.topics[topic]) for topic in np.unique(corpus.labels[suspicion.too_rare])]:
        warn(f"Too rare to judge, and so ranked last: {', '.join(rare)}.")
