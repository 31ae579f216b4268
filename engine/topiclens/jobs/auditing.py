"""The ranking of likely errors, as background work."""

from collections.abc import Callable
from pathlib import Path

from topiclens.analysis.quality.twins import Twins, find_twins
from topiclens.analysis.suspicion import Suspicion
from topiclens.arrays import Progress
from topiclens.corpus import Corpus
from topiclens.jobs import cache
from topiclens.jobs.encoding import usable
from topiclens.jobs.results import job_for
from topiclens.store.encoders import encoder_of
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import Training
from topiclens.store.workspace import Workspace

_FILE, _TWINS = "suspicion.npz", "twins.npz"


class Audit:
    def __init__(self, workspace: Workspace, ledger: Ledger, training: Training) -> None:
        encoder = encoder_of(ledger.database, training.id)
        name = (f"audit-{encoder.digest}" if encoder else "audit") + "-sets" * ledger.source.allows_several
        self.job = job_for(workspace, ledger, training, "auditing", name, [_FILE, _TWINS], encoder=encoder)

    def suspicion(self) -> Suspicion | None:
        return cache.load_arrays(Suspicion, self.job.folder / _FILE)

    def twins(self) -> Twins | None:
        return cache.load_arrays(Twins, self.job.folder / _TWINS)


def work(corpus: Corpus, folder: Path, stage: Callable[[str], Progress], encoder: list[str] | None = None) -> None:
    from topiclens.analysis.audit import rank_errors

    if not (folder / _TWINS).exists():
        cache.save_arrays(find_twins(corpus.tokens), folder / _TWINS)
    if not (folder / _FILE).exists():
        suspicion = rank_errors(corpus, stage("Looking for likely errors"), encoder=usable(encoder))
        cache.save_arrays(suspicion, folder / _FILE)
