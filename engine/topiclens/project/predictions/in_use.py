"""The predictions that a reviewer looks at: those of one training, model, decoder and α."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from topiclens.analysis.evaluation.sweep import Predictions
from topiclens.analysis.sentence_predictions import SentencePrediction
from topiclens.arrays import Bools
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import RELABELLING, differ
from topiclens.errors import TopicLensError
from topiclens.jobs.document_predictions import document_predictions
from topiclens.jobs.job import Job
from topiclens.jobs.results import Results
from topiclens.jobs.task import Task
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.models.settings import ALPHAS, Decoder
from topiclens.project.memo import Once, remembered
from topiclens.project.predictions.encoding import ready_encoder
from topiclens.project.predictions.merged import merged_edits, merged_predictions, merged_suspicion
from topiclens.project.project import Project
from topiclens.project.reviewed import annotations_by, settled, settled_by
from topiclens.project.team.sources import brought
from topiclens.project.visibility import withheld
from topiclens.store.encoders import ChosenEncoder, encoder_of, give_to_latest, latest_encoder
from topiclens.store.gold_spans import GoldSpans, spans_unlike
from topiclens.store.trainings import Training, freeze, training_numbered, trainings

if TYPE_CHECKING:
    from topiclens.analysis.audit import Suspicion
    from topiclens.jobs.auditing import Audit

__all__ = ["Training"]


class Pending(NamedTuple):
    """The answer to a question that waits for background work: until `job` has made what `needed` returns."""

    job: Job | Task[Any]
    needed: Callable[[], object]


@dataclass(frozen=True, eq=False)
class PredictionsInUse:
    project: Project
    training: Training
    model: str = DEFAULT_MODEL
    decoder: Decoder = "posterior"
    step: int = 0
    """α, as an index into `ALPHAS`."""
    _readings: dict[tuple[int, str], list[SentencePrediction] | None] = field(default_factory=dict, init=False)

    @classmethod
    def numbered(cls, project: Project, training: int, model: str, decoder: Decoder = "posterior") -> Self:
        return cls(project, training_numbered(project.ledger, training), model, decoder)

    @property
    def alpha(self) -> float:
        return ALPHAS[self.step]

    @property
    def encoder(self) -> ChosenEncoder | None:
        """The sentence encoder that the default model and the audit use at this training."""
        return encoder_of(self.project.ledger.database, self.training.id)

    def follows_chain(self, model: str) -> bool:
        """Whether α and the decoder say where a topic changes. With sets, the default model's clauses keep to those."""
        return MODELS[model].sequential and not (model == DEFAULT_MODEL and self.project.corpus.allows_several)

    def after(self, training: Training) -> Self:
        return replace(self, training=training)

    @Once
    def results(self) -> Results:
        return self.results_of(self.model)

    def results_of(self, model: str, **options: Any) -> Results:
        project = self.project
        return Results(project.workspace, project.ledger, self.training, model, **options).under(project.gold)

    @Once
    def audit(self) -> "Audit":
        from topiclens.jobs.auditing import Audit

        return Audit(self.project.workspace, self.project.ledger, self.training)

    def predictions(self) -> Predictions | None:
        """At this α and decoder. None until they are there."""
        return self.results.predictions(self.step, self.decoder)

    def readings(self, document: int, model: str) -> list[SentencePrediction] | None:
        key = document, model
        if self._readings.get(key) is None:
            found = document_predictions(self.results_of(model), self.project.corpus, document, self.decoder)
            self._readings[key] = found and merged_predictions(found, self.project.gold.merges)
        return self._readings[key]

    def suspicion(self) -> "Suspicion | None":
        """What the audit makes of each sentence. None until it is there."""
        found, merges = self.audit.suspicion(), self.project.gold.merges
        if found and (merges or self._is_unmerged):
            if self.trained_corpus.allows_several:
                return merged_edits(found, merges, self.training.annotations, self.trained_corpus.annotations)
            return merged_suspicion(found, merges, self.trained_corpus.labels)
        return found

    @Once
    def trained_corpus(self) -> Corpus:
        """Under the labels that the models learned from, in today's topics: merges since are made or taken back."""
        if self._is_unmerged:
            learned = _annotations_then(self.of_training()).only(self.training.annotations.is_labelled)
        else:
            learned = self.project.gold.merges.annotations(self.training.annotations)
        return self.project.corpus.with_annotations(learned)

    @Once
    def _is_unmerged(self) -> bool:
        """Whether a merge that the training may have seen has been taken back since."""
        ledger, last = self.project.ledger, self.training.last_batch
        with ledger.held():
            undone = [ledger.batches[one] for one in ledger.undone if one <= last]
        merged = any(edit.into is not None for batch in undone for edit in batch.topic_edits)
        return merged and ledger.topics_changed_since(last)

    @Once
    def spans_since_training(self) -> dict[int, GoldSpans]:
        """The gold spans that the models have not learned from."""
        ledger, frozen = self.project.ledger, self.training.spans
        earlier = _spans_not_frozen(self.of_training())
        changed = ledger.changed_since(self.training.last_batch, ledger.spanned() | frozen.keys())
        return spans_unlike(ledger, frozen, earlier | changed)

    @Once
    def edits_since_training(self) -> int:
        """How many sentences have another label or other spans by now."""
        return _edits_since(self.project, self.of_training())

    @property
    def settled(self) -> Bools:
        """The sentences that were settled at this training, and that its queues leave out."""
        return _settled_then(self.of_training())

    @property
    def has_other_sources(self) -> bool:
        """Whether a source has been brought or removed since the training."""
        return [one.id for one in brought(self.project)] != [one for one, _ in self.training.sources]

    @property
    def is_behind(self) -> bool:
        """Whether retraining would change a prediction or a queue."""
        is_changed = bool(self.edits_since_training) or self.has_other_sources
        return is_changed or _is_settled_otherwise(self.project, self.of_training())

    def of_training(self, model: str = DEFAULT_MODEL) -> Self:
        """For what no decoder or α changes, so that it is remembered once for them all."""
        return type(self)(self.project, self.training, model)

    @property
    def cache_key(self) -> object:
        """Decisions since the training do not change it, so a queue holds still. An undo of an earlier one does."""
        project, training = self.project, self.training
        undone = frozenset(one for one in project.ledger.undone.copy() if one <= training.last_batch)
        trained = project.workspace.database.uid, training.id, training.digest, undone
        topics = project.corpus.topics, project.gold.merges
        return trained, topics, withheld(project), self.model, self.decoder, self.step


@remembered
def _edits_since(project: Project, in_use: PredictionsInUse) -> int:
    is_edited = differ(project.gold.corpus.annotations, in_use.training.annotations, RELABELLING)
    is_edited[list(in_use.spans_since_training)] = True
    return int(np.count_nonzero(is_edited))


@remembered
def _is_settled_otherwise(project: Project, in_use: PredictionsInUse) -> bool:
    return bool((settled(project.gold) != in_use.settled).any())


@remembered
def _annotations_then(in_use: PredictionsInUse) -> Annotations:
    return annotations_by(in_use.project.ledger, in_use.training.last_batch)


@remembered
def _settled_then(in_use: PredictionsInUse) -> Bools:
    return settled_by(in_use.project.ledger, in_use.training.last_batch)


@remembered
def _spans_not_frozen(in_use: PredictionsInUse) -> set[int]:
    """A training of an earlier release froze no spans, so every decision is looked at once."""
    ledger = in_use.project.ledger
    return set(spans_unlike(ledger, in_use.training.spans, ledger.decided()))


def latest_trainings(project: Project, most: int = 1) -> list[Training]:
    """Newest first. Their predictions may not be ready."""
    return trainings(project.ledger, most)


def ready_training(project: Project, model: str) -> Training | None:
    """The latest whose predictions are there."""
    latest = latest_trainings(project, 2)
    return next((one for one in latest if PredictionsInUse(project, one, model).results.predictions()), None)


def retrain(project: Project) -> None:
    """Have models learn from the gold labels as they are now. It alters no decision."""
    is_behind = PredictionsInUse(replace(project), latest_trainings(project)[0]).is_behind
    encoder = ready_encoder(project)
    with project.writing() as db:
        freeze(db, project.ledger, again=is_behind or latest_encoder(db, project.version.id) != encoder)
        if encoder:
            give_to_latest(db, project.version.id, encoder)


def follow_encoder(project: Project) -> None:
    """Retrain if the encoder's vectors have arrived, or it has been switched off, since the latest training."""
    if PredictionsInUse(project, latest_trainings(project)[0]).encoder != ready_encoder(project):
        with suppress(TopicLensError):  # on a full disk, pages must still open
            retrain(project)
