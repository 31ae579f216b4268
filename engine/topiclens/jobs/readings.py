"""The out-of-fold reading of a stored document, kept on disk.

Making one needs the compiled kernels, which take seconds to load. With this, a workspace reopens without them.
"""

import gzip
import json
import zlib
from contextlib import suppress

from topiclens.analysis.reading import PredictedRun, SentenceReading, read_document
from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.files import whole_file
from topiclens.jobs.results import Results
from topiclens.models.settings import ALPHAS, Decoder


def readings_of(results: Results, corpus: Corpus, document: int, decoder: Decoder) -> list[SentenceReading] | None:
    """At every step of `ALPHAS`. None until the model that never saw `document` is trained."""
    path = results.job.folder / f"reading-{document}-{decoder}.json.gz"
    with suppress(OSError, EOFError, ValueError, zlib.error):  # missing or damaged: gzip has a checksum
        return [
            SentenceReading([(topic, tuple(PredictedRun(*run) for run in runs)) for topic, runs in outcomes], *steps)
            for outcomes, *steps in json.loads(gzip.decompress(path.read_bytes()))
        ]
    if (model := results.model_without(document)) is None:
        return None
    readings = read_document(model, corpus.texts_of(document), ALPHAS, decoder)
    with suppress(TopicLensError), whole_file(path) as file:  # the readings are here either way
        file.write(gzip.compress(json.dumps([[*vars(one).values()] for one in readings]).encode(), 1))
    return readings
