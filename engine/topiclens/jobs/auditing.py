"""The ranking of likely errors, as background work."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from topiclens.analysis.quality.twins import Twins, find_twins
from topiclens.analysis.suspicion import Suspicion
from topiclens.arrays import Progress
from topiclens.corpus import Corpus
from topiclens.jobs import cache
from topiclens.jobs.encoding import usable
from topiclens.jobs.results import job_for
from topiclens.store.database import Database
from topiclens.store.encoders import encoder_of
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import Training, training_sources
from topiclens.store.workspace import Workspace

_FILE, _TWINS = "suspicion.npz", "twins.npz"


class Audit:
    def __init__(self, workspace: Workspace, ledger: Ledger, training: Training) -> None:
        encoder = encoder_of(ledger.database, training.id)
        name = (f"audit-{encoder.digest}" if encoder else "audit") + "-sets" * ledger.source.allows_several
        sources = None
        if training.sources:
            name += "-" + hashlib.sha256("".join(one for _, one in training.sources).encode()).hexdigest()[:12]
            sources = str(workspace.folder), ledger.version.corpus, training.id
        outputs = [_FILE, _TWINS]
        self.job = job_for(workspace, ledger, training, "auditing", name, outputs, encoder=encoder, sources=sources)

    def suspicion(self) -> Suspicion | None:
        return cache.load_arrays(Suspicion, self.job.folder / _FILE)

    def twins(self) -> Twins | None:
        return cache.load_arrays(Twins, self.job.folder / _TWINS)


def work(
    corpus: Corpus,
    folder: Path,
    stage: Callable[[str], Progress],
    encoder: list[str] | None = None,
    sources: tuple[str, int, int] | None = None,
) -> None:
    """`sources` names the workspace, the corpus and the training that has some."""
    from topiclens.analysis.audit import rank_errors

    if not (folder / _TWINS).exists():
        cache.save_arrays(find_twins(corpus.tokens), folder / _TWINS)
    if not (folder / _FILE).exists():
        brought = training_sources(Database(Path(sources[0]), create=False), *sources[1:]) if sources else []
        progress = stage("Looking for likely errors")
        suspicion = rank_errors(_without_columns(corpus), progress, encoder=usable(encoder), sources=brought)
        cache.save_arrays(suspicion, folder / _FILE)


def _without_columns(corpus: Corpus) -> Corpus:
    """The file's columns to compare with became stored sources, and may have been removed since."""
    kept = {at: extras | {"sources": None} for at, extras in corpus.sentence_extras.items() if "sources" in extras}
    bare = replace(corpus, sentence_extras=corpus.sentence_extras | kept)
    vars(bare)["tokens"] = corpus.tokens
    return bare
