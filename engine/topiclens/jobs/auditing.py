"""The ranking of likely errors, as background work."""

from collections.abc import Callable
from pathlib import Path

from topiclens.analysis.audit import Suspicion, rank_errors
from topiclens.arrays import Progress
from topiclens.corpus import Corpus
from topiclens.jobs import cache
from topiclens.jobs.results import job_for
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import Training
from topiclens.store.workspace import Workspace

_FILE = "suspicion.npz"


class Audit:
    def __init__(self, workspace: Workspace, ledger: Ledger, training: Training) -> None:
        self.job = job_for(workspace, ledger, training, "auditing", "audit", [_FILE])

    def suspicion(self) -> Suspicion | None:
        return cache.load_arrays(Suspicion, self.job.folder / _FILE)


def work(corpus: Corpus, folder: Path, stage: Callable[[str], Progress]) -> None:
    if not (folder / _FILE).exists():
        cache.save_arrays(rank_errors(corpus, stage("Looking for likely errors")), folder / _FILE)
