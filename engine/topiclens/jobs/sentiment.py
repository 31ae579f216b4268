"""Guessing sentiments and judging them, as background work."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclens.analysis.sentiment.doubts import Doubts, find_doubts
from topiclens.analysis.sentiment.mentions import Mentions, find_mentions
from topiclens.arrays import Bools, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.errors import TopicLensError
from topiclens.files import make_private_folder
from topiclens.jobs import cache
from topiclens.jobs.encoding import usable
from topiclens.jobs.job import Job
from topiclens.jobs.results import job_for
from topiclens.store.annotations import to_blobs
from topiclens.store.encoders import encoder_of
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import Training
from topiclens.store.workspace import Workspace

_GIVEN, _MENTIONS, _DOUBTS = "given.npz", "mentions.npz", "doubts.npz"


@dataclass(frozen=True, eq=False)
class _Given:
    """The worker cannot get the annotations from the workspace, since some of their topics are predicted."""

    is_labelled: Bools
    starts: Ints
    topics: Ints
    sentiments: Ints
    names: NDArray[Any]


class SentimentWork:
    """For the topics of `annotations`, and learning from their sentiments."""

    def __init__(
        self, workspace: Workspace, ledger: Ledger, training: Training, annotations: Annotations, names: Sequence[str]
    ) -> None:
        encoder = encoder_of(ledger.database, training.id)
        digest = hashlib.sha256(b"".join(to_blobs(annotations)) + repr(names).encode()).hexdigest()[:12]
        name = f"sentiment-{digest}" + (f"-{encoder.digest}" if encoder else "")
        self.annotations, self._names = annotations, names
        self._jobs = {
            output: job_for(workspace, ledger, training, "sentiment", name, [output], encoder=encoder, wanted=output)
            for output in (_MENTIONS, _DOUBTS)
        }
        self._folder = self._jobs[_MENTIONS].folder

    def mentions(self) -> Mentions | None:
        return cache.load_arrays(Mentions, self._folder / _MENTIONS)

    def doubts(self) -> Doubts | None:
        return cache.load_arrays(Doubts, self._folder / _DOUBTS)

    def mentions_job(self) -> Job:
        return self._ready(_MENTIONS)

    def doubts_job(self) -> Job:
        return self._ready(_DOUBTS)

    def _ready(self, output: str) -> Job:
        if not (path := self._folder / _GIVEN).exists():
            one = self.annotations
            with suppress(OSError, TopicLensError):  # starting the job then fails, with a reason
                make_private_folder(path.parent)
                given = _Given(one.is_labelled, one.starts, one.topics, one.sentiments, np.array(self._names, str))
                cache.save_arrays(given, path)
        return replace(self._jobs[output], background=True)


def work(
    corpus: Corpus, folder: Path, stage: Callable[[str], Progress], wanted: str, encoder: list[str] | None = None
) -> None:
    if (given := cache.load_arrays(_Given, folder / _GIVEN)) is None:
        raise TopicLensError("The topics to guess sentiments for are no longer in the cache. Try again.")
    annotations = Annotations(given.is_labelled, given.starts, given.topics, given.sentiments)
    corpus = corpus.with_annotations(annotations, given.names.tolist())
    if (path := folder / wanted).exists():
        return
    if wanted == _DOUBTS:
        cache.save_arrays(find_doubts(corpus, stage("Judging sentiments"), usable(encoder)), path)
    else:
        cache.save_arrays(find_mentions(corpus, annotations, stage("Guessing sentiments"), usable(encoder)), path)
