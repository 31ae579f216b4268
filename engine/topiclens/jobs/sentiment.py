"""Guessing sentiments, as background work."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topiclens.analysis.sentiment.mentions import Mentions, find_mentions
from topiclens.arrays import Bools, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.errors import TopicLensError
from topiclens.jobs import cache
from topiclens.jobs.encoding import usable
from topiclens.jobs.job import Job
from topiclens.jobs.results import job_for
from topiclens.store.annotations import to_blobs
from topiclens.store.encoders import encoder_of
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import Training
from topiclens.store.workspace import Workspace

_GIVEN, _MENTIONS = "given.npz", "mentions.npz"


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
        job = job_for(workspace, ledger, training, "sentiment", name, [_MENTIONS], encoder=encoder)
        self._job = replace(job, background=True)

    def job(self) -> Job:
        """Ready to be started."""
        if not (path := self._job.folder / _GIVEN).exists():
            one = self.annotations
            with suppress(OSError, TopicLensError):  # starting the job then fails, with a reason
                path.parent.mkdir(parents=True, exist_ok=True)
                given = _Given(one.is_labelled, one.starts, one.topics, one.sentiments, np.array(self._names, str))
                cache.save_arrays(given, path)
        return self._job

    def mentions(self) -> Mentions | None:
        return cache.load_arrays(Mentions, self._job.folder / _MENTIONS)


def work(corpus: Corpus, folder: Path, stage: Callable[[str], Progress], encoder: list[str] | None = None) -> None:
    if (given := cache.load_arrays(_Given, folder / _GIVEN)) is None:
        raise TopicLensError("The topics to guess sentiments for are no longer in the cache. Try again.")
    annotations = Annotations(given.is_labelled, given.starts, given.topics, given.sentiments)
    corpus = corpus.with_annotations(annotations, given.names.tolist())
    found = find_mentions(corpus, annotations, stage("Guessing sentiments"), usable(encoder))
    cache.save_arrays(found, folder / _MENTIONS)
