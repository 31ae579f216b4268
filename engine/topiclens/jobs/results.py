"""What pages read of the work on one training: models and out-of-fold predictions."""

import hashlib
import json
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from topiclens.analysis.evaluation.folds import Folds
from topiclens.analysis.evaluation.sweep import Predictions, Sweep
from topiclens.arrays import Bools
from topiclens.jobs import cache
from topiclens.jobs.job import Job
from topiclens.models.base import Model
from topiclens.models.loading import load_model
from topiclens.models.predictions import without_repeats
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import DECODERS, Decoder
from topiclens.store.encoders import encoder_of
from topiclens.store.gold import Gold
from topiclens.store.ledger import Ledger
from topiclens.store.trainings import Training
from topiclens.store.workspace import Workspace

_Predicted = TypeVar("_Predicted", Sweep, Predictions)


@dataclass(frozen=True, eq=False)
class Ties:
    of_sentence: Bools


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
    """Everything of one model. Each part is None until the worker has made it; reading never starts the worker.

    Attributes:
        job: Makes every part.
        folds_job: Makes only the folds' models and their predictions at the paper's α: enough for a comparison.
        whole_job: Makes only `whole_model`. The three share one folder, so nothing is trained twice.
    """

    def __init__(self, workspace: Workspace, ledger: Ledger, training: Training, model: str, **options: Any) -> None:
        self.model, self.training, self._ledger = model, training, ledger
        self._gold: Gold | None = None
        self.options, self.sequential, slow = options, MODELS[model].sequential, MODELS[model].slow
        name = f"{model}-{hashlib.sha256(json.dumps(options, sort_keys=True).encode()).hexdigest()[:8]}"
        self.encoder = encoder_of(ledger.database, training.id) if model == DEFAULT_MODEL else None
        name += f"-{self.encoder.digest}" if self.encoder else ""

        def job(*outputs: str, background: bool) -> Job:
            settings = {"model": model, "options": options, "wanted": outputs, "encoder": self.encoder}
            made = job_for(workspace, ledger, training, "fitting", name, list(outputs), **settings)
            return replace(made, background=background, slow=slow)

        sweeps = [f"{decoder}.npz" for decoder in DECODERS if self.sequential]
        self.job = job("folds.npz", "first.npz", "whole.npz", *sweeps, background=slow)
        self.folds_job = job("folds.npz", *["first-viterbi.npz"] * self.sequential, "first.npz", background=True)
        self.whole_job = job("whole.npz", background=True)

    def under(self, gold: Gold) -> Self:
        """Speak in these topics, and not the ledger's latest, which a page's labels may not have caught up with."""
        self._gold = gold
        return self

    @property
    def gold(self) -> Gold:
        """For its topics and merges."""
        return self._gold or self._ledger.gold()

    @property
    def cache_key(self) -> object:
        """It changes as the worker makes each part. Workspaces that share a cache, as in the demo, share it too."""
        folder, gold = self.job.folder, self.gold
        made = [(folder / name).exists() for name in (*self.job.outputs, *self.folds_job.outputs)]
        return folder, made, gold.corpus.topics, gold.merges

    def requested_beside(self) -> list[tuple[str, dict[str, Any]]]:
        """The models and options whose `folds_job` someone has requested for this training, the earliest first."""
        own = [order["settings"] for order in self.folds_job.requested_alike()]
        return [(settings["model"], settings["options"]) for settings in own]

    def folds(self) -> Folds | None:
        return cache.load_arrays(Folds, self.job.folder / "folds.npz")

    def ties(self) -> Bools | None:
        """For each sentence, whether the word lists left a tie. Other models have none."""
        ties = cache.load_arrays(Ties, self.job.folder / "ties.npz")
        return ties.of_sentence if ties else None

    def model_without(self, fold: int) -> Model | None:
        """The model that learned from the other folds."""
        path = self.job.folder / f"fold-{fold}.npz"
        if (model := self._model(path)) is None and not path.exists():
            # first.npz is written after every fold's model, so if it is there, this one was lost.
            with suppress(OSError):
                if "done" in (self.job.status().state, self.folds_job.status().state):
                    (self.job.folder / "first.npz").unlink()
        return model

    def whole_model(self) -> Model | None:
        """The model that saw every document: for new text and for its weights, never to judge gold labels."""
        return self._model(self.job.folder / "whole.npz")

    def sweep(self, decoder: Decoder) -> Sweep | None:
        """Predictions at every step of `ALPHAS`. A model that is not sequential has a single step."""
        sweep = self._stored_sweep(decoder)
        return sweep and self._merged(sweep)

    def predictions(self, step: int = 0, decoder: Decoder = "posterior") -> Predictions | None:
        """Predictions at one step. Those of the default settings are ready well before the others."""
        if not self.sequential or (step, decoder) == (0, "posterior"):
            sweep, step = cache.load_arrays(Sweep, self.job.folder / "first.npz"), 0
        else:
            sweep = self._stored_sweep(decoder)
            if sweep is None and step == 0:
                sweep = cache.load_arrays(Sweep, self.job.folder / "first-viterbi.npz")
        return self._merged(sweep.at(step)) if sweep else None

    def _merged(self, predicted: _Predicted) -> _Predicted:
        if not (merges := self.gold.merges):
            return predicted
        sets = None if predicted.sets is None else without_repeats(merges.labels(predicted.sets))
        return replace(predicted, topics=merges.labels(predicted.topics), sets=sets)

    def _stored_sweep(self, decoder: Decoder) -> Sweep | None:
        return cache.load_arrays(Sweep, self.job.folder / (f"{decoder}.npz" if self.sequential else "first.npz"))

    def _model(self, path: Path) -> Model | None:
        if (model := copy(cache.load(load_model, path))) is not None:
            gold = self.gold  # they may have been renamed, merged or added to
            model.topics_ = [gold.corpus.topics[topic] for topic in gold.merged_into]
        return model
