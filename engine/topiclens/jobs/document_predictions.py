"""The out-of-fold reading of a stored document, kept on disk.

Making one needs the compiled kernels, which take seconds to load. With this, a workspace reopens without them.
"""

import gzip
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from topiclens.analysis.sentence_predictions import PredictedRun, SentencePrediction, decode_sentences
from topiclens.arrays import members
from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.files import whole_file
from topiclens.jobs.limit import mark_used
from topiclens.jobs.results import Results
from topiclens.models.base import Model
from topiclens.models.settings import ALPHAS, Decoder


def document_predictions(
    results: Results, corpus: Corpus, document: int, decoder: Decoder
) -> list[SentencePrediction] | None:
    """At every step of `ALPHAS`. None until the models that it needs are trained."""
    path = results.job.folder / f"reading-{document}-{decoder}.json.gz"
    mark_used(path.parent)
    with suppress(OSError, EOFError, ValueError, zlib.error):  # missing or damaged: gzip has a checksum
        return [_from_json(*one) for one in json.loads(gzip.decompress(path.read_bytes()))]
    if (readings := read_out_of_fold(results, corpus, document, ALPHAS, decoder)) is None:
        return None
    with suppress(TopicLensError), whole_file(path) as file:  # the readings are here either way
        file.write(gzip.compress(json.dumps([[*vars(one).values()] for one in readings]).encode(), 1))
    return readings


def _from_json(
    outcomes: list[Any], outcome_at: list[int], percents: list[int], is_calibrated: list[bool], sets: list[list[int]]
) -> SentencePrediction:
    outcomes = [(topic, tuple(PredictedRun(*run) for run in runs)) for topic, runs in outcomes]
    return SentencePrediction(outcomes, outcome_at, percents, is_calibrated, [tuple(one) for one in sets])


def read_out_of_fold(
    results: Results, corpus: Corpus, document: int, alphas: Sequence[float], decoder: Decoder
) -> list[SentencePrediction] | None:
    """Each part of a document as read by the model that never saw it. None until those are trained."""
    if (folds := results.folds()) is None:
        return None
    parts = np.arange(*np.searchsorted(folds.starts, corpus.starts[document : document + 2]))
    found: dict[int, SentencePrediction] = {}
    for fold in set(folds.of_part[parts].tolist()):
        if (model := results.model_without(fold)) is None:
            return None
        own = parts[folds.of_part[parts] == fold]
        texts = (corpus.texts[folds.starts[part] : folds.starts[part + 1]] for part in own)
        held_out = Corpus.from_documents({"sentences": [{"text": text} for text in part]} for part in texts)
        readings = decode_sentences(model, held_out, alphas, decoder)
        found.update(zip(members(folds.starts, own).tolist(), readings, strict=True))
    return [found[at] for at in corpus.sentences_of(document)]


def held_out_context(results: Results, corpus: Corpus, sentence: int) -> tuple[Model | None, list[str], int]:
    """The model that never saw `sentence`, if it is trained; the sentences read with it; and its place among those."""
    if (folds := results.folds()) is None:
        return None, [], 0
    part = np.searchsorted(folds.starts, sentence, side="right") - 1
    start, stop = folds.starts[part : part + 2].tolist()
    return results.model_without(int(folds.of_part[part])), corpus.texts[start:stop], sentence - start
