"""What pages read of the work on one training: models and out-of-fold predictions."""

import hashlib
import json
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topiclens.analysis.sweep import Predictions, Sweep
from topiclens.arrays import Ints
from topiclens.jobs import cache
from topiclens.jobs.job import Job
from topiclens.models.base import Model
from topiclens.models.registry import MODELS
from topiclens.models.settings import DECODERS, Decoder
from topiclens.models.storage import load_model
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import Training
from topiclens.store.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Folds:
    of_document: Ints


def job_for(
    workspace: Workspace,
    ledger: Ledger,
    training: Training,
    module: str,
    name: str,
    outputs: list[str],
    **settings: Any,
) -> Job:
    """The job in which `topiclens.jobs.<module>.work` makes `outputs` from the labels of `training`."""
    order = {
        "module": f"topiclens.jobs.{module}",
        "workspace": str(workspace.folder),
        "corpus": ledger.version.corpus,
        "training": training.id,
        "settings": settings,
    }
    folder = cache.corpus_folder(workspace, ledger.version.content_hash) / training.digest / name
    return Job(folder, tuple(outputs), order)


class Results:
    """Everything of one model. Each part is None until the worker has made it; reading never starts the worker."""

    def __init__(self, workspace: Workspace, ledger: Ledger, training: Training, model: str, **options: Any) -> None:
        self.model, self.training, self._ledger = model, training, ledger
        self.sequential = MODELS[model].sequential
        outputs = ["folds.npz", "first.npz", "whole.npz", *(f"{name}.npz" for name in DECODERS if self.sequential)]
        name = f"{model}-{hashlib.sha256(json.dumps(options, sort_keys=True).encode()).hexdigest()[:8]}"
        self.job = job_for(workspace, ledger, training, "fitting", name, outputs, model=model, options=options)

    def folds(self) -> Ints | None:
        """The fold of each document."""
        folds = cache.load_arrays(Folds, self.job.folder / "folds.npz")
        return folds.of_document if folds else None

    def model_without(self, document: int) -> Model | None:
        """The model of the fold that holds `document` out."""
        if (folds := self.folds()) is None:
            return None
        path = self.job.folder / f"fold-{folds[document]}.npz"
        if (model := self._model(path)) is None and not path.exists():
            # first.npz is written after every fold's model, so if it is there, this one was lost.
            with suppress(OSError):
                if self.job.status().state == "done":
                    (self.job.folder / "first.npz").unlink()
        return model

    def whole_model(self) -> Model | None:
        """The model that saw every document: for new text and for its weights, never to judge gold labels."""
        return self._model(self.job.folder / "whole.npz")

    def sweep(self, decoder: Decoder) -> Sweep | None:
        """Predictions at every step of `ALPHAS`. A model that is not sequential has a single step."""
        return cache.load_arrays(Sweep, self.job.folder / (f"{decoder}.npz" if self.sequential else "first.npz"))

    def predictions(self, step: int = 0, decoder: Decoder = "posterior") -> Predictions | None:
        """Predictions at one step. Those of the default settings are ready well before the others."""
        if not self.sequential or (step, decoder) == (0, "posterior"):
            sweep, step = cache.load_arrays(Sweep, self.job.folder / "first.npz"), 0
        else:
            sweep = self.sweep(decoder)
        return sweep.at(step) if sweep else None

    def _model(self, path: Path) -> Model | None:
        if (model := copy(cache.load(load_model, path))) is not None:
            model.topics_ = list(self._ledger.gold().corpus.topics)  # they may have been renamed or added to
        return model
