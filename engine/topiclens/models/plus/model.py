"""ME+HMM+ behind the interface of every model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from topiclens.arrays import Floats, Ints, members, owners
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.judged import Judged
from topiclens.encoder import AUTO, open_encoder
from topiclens.errors import TopicLensError
from topiclens.models.auto_encoder import encoder_for, encoder_setting
from topiclens.models.base import SequenceModel
from topiclens.models.paper.transitions import smooth
from topiclens.models.plus.base_models import BaseModels, BaseScores, Inputs, TrainingSet, Vectorizer
from topiclens.models.plus.detector import ChangeExamples, Detector, fit_detector, usual_detector
from topiclens.models.plus.inner_folds import plan_inner_folds
from topiclens.models.plus.labelling import Labeller, Labelling, sentence_features
from topiclens.models.plus.pseudo_examples import pseudo_examples_of
from topiclens.models.plus.sets.base_models import SetModels, SetTrainingSet
from topiclens.models.plus.sets.labelling import SetLabeller, evidence_of
from topiclens.models.plus.sets.stacking import SetStacker, fit_set_stacker
from topiclens.models.plus.stacking import FROM_ENCODER, Stacker, fit_stacker
from topiclens.models.predictions import Decoding, SentenceGuesses
from topiclens.models.settings import FEWEST_TO_CALIBRATE, Decoder
from topiclens.progress import advance, tracked

_LEAST_KEPT = 0.8  # of each topic's sentences, in an inner fold's model that is kept

_Part = TypeVar("_Part", Vectorizer, BaseModels, SetModels)


class _Fold(NamedTuple):
    """The sentences that an inner fold holds out."""

    sentences: Ints
    classes: Ints
    scores: BaseScores


@dataclass(kw_only=True)
class MeHmmPlus(SequenceModel):
    """A CRF and other base models choose each sentence's topic, and a second chain finds the clauses about another.

    Trained on a corpus that allows several topics, it predicts a set for each sentence, which may be empty.

    Args:
        alpha: The pseudo-count added to transitions. Larger values change topic more readily.
        decoder: "posterior" or "viterbi".
        min_df: Words in fewer training sentences than this have no weights of their own.
        encoder: A sentence encoder whose embeddings are features too: "default", a hub repository, a folder, or None.
            "auto" takes the default where that helps. After `fit`, `encoder_` says which it was.
        descriptions: What each topic is about, in a few sentences or words, by its name. A topic that is named here
            is predicted even if it has no labelled sentence, and with these the model needs no label at all.
    """

    name = "me-hmm-plus"
    learns_sets = True

    min_df: int = 1
    encoder: str | None = AUTO
    descriptions: dict[str, str] | None = None

    def __post_init__(self) -> None:
        self._auto_encoder: str | None = None
        self._labels_words = True

    @property
    def encoder_(self) -> str | None:
        return self._auto_encoder if self.encoder == AUTO else encoder_setting(self.encoder)

    def settled_for(self, corpus: Corpus) -> Self:
        return replace(self, encoder=encoder_for(self.encoder, [corpus]))

    def _described(self) -> Collection[str]:
        return self.descriptions or ()

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        pseudo = [pseudo_examples_of(corpus.topics[topic], self.descriptions) for topic in self.classes_]
        if (classes == UNLABELLED).all() and not any(pseudo):
            raise TopicLensError("There is no labelled sentence, and the topics' names have no words to go by.")
        if self.predicts_sets:  # to the chain, "no topic" is one more class
            classes = np.where(corpus.annotations.is_labelled & (classes == UNLABELLED), len(pseudo), classes)
            pseudo.append([])
        self._auto_encoder = encoder_for(self.encoder, [corpus])
        training_set = TrainingSet(corpus, classes, pseudo, self.min_df, self.encoder_)
        plan = plan_inner_folds(corpus, classes != UNLABELLED, is_judged := Judged.of(corpus).is_judged)
        # With sets, their own models say where a topic lies, so only the detector needs the MaxEnt.
        has_detector = self._labels_words and bool(is_judged.any())
        has_maxent = has_detector or (self._labels_words and not self.predicts_sets)
        parts, for_clauses = corpus.cut(plan.starts), (plan.is_final and has_maxent) or has_detector
        vectorizer, folds, inputs = training_set.vectorizer, [], []
        for units in tracked(plan.units, len(plan.units), 0.3, 0.7):
            models = training_set.fit(sentences := members(parts.starts, units), for_clauses)
            inputs.append(Inputs(vectorizer, parts.select(units), self.encoder_, self._labels_words))
            folds.append(_Fold(sentences, classes[sentences], models.scores(inputs[-1])))
        advance(0.7)
        sizes = np.bincount(classes[classes != UNLABELLED], minlength=len(pseudo))
        if not (is_kept := plan.is_final and bool((models.class_counts >= _LEAST_KEPT * sizes).all())):
            models = training_set.fit(for_clauses=has_maxent)
        if folds:
            stacker = self._fit_stacker(folds)
        else:
            scores = models.scores(Inputs(vectorizer, corpus, self.encoder_))
            stacker = fit_stacker(sentence_features(scores, self.alpha), None)
        self._keep(vectorizer)
        self._keep(models)
        self.encoder_identity_ = self._identity()
        self.stacker_: dict[str, Any] = stacker._asdict()
        held_out = sum(np.count_nonzero(one.classes != UNLABELLED) for one in folds)
        self.calibrated_at_ = self.alpha if held_out >= FEWEST_TO_CALIBRATE else None
        detector = self._fit_detector(folds, stacker) if has_detector else None
        # The usual detector reads calibrated probabilities. A set of topics says itself whether it is mixed.
        if not detector and self.calibrated_at_ is not None and not self.predicts_sets:
            detector = usual_detector(models.transition_counts)
        self.detector_: dict[str, Any] | None = detector._asdict() if detector else None
        if self.predicts_sets:
            names = [corpus.topics[topic] for topic in self.classes_]
            targets = SetTrainingSet(training_set, corpus.annotations, self.classes_, names)
            self._fit_sets(targets, folds if self.calibrated_at_ else [], inputs, is_kept)

    def _fit_sets(
        self, targets: SetTrainingSet, folds: Sequence[_Fold], inputs: Sequence[Inputs], is_kept: bool
    ) -> None:
        """Without `folds` there are too few labels to learn a threshold, and each set is just the main topic."""
        evidence, stacker = [], Stacker(**self.stacker_)
        for fold, own in zip(folds, inputs, strict=False):
            models = targets.fit(fold.sentences)
            evidence.append(evidence_of(Labeller(fold.scores, stacker), models.scores(own), self.alpha))
        gold, known = [targets.has(one.sentences) for one in folds], [one.classes != UNLABELLED for one in folds]
        self.set_stacker_: dict[str, Any] | None = fit_set_stacker(evidence, gold, known)._asdict() if folds else None
        # A topic that only the held-out sentences have would never be predicted by the fold's models.
        is_kept = is_kept and bool(folds) and targets.lacks_little(folds[0].sentences, _LEAST_KEPT)
        self._keep(models if is_kept else targets.fit())

    def _keep(self, part: _Part) -> None:
        vars(self).update({f"{field.name}_": getattr(part, field.name) for field in fields(part)})

    def _fit_stacker(self, folds: Sequence[_Fold]) -> Stacker:
        features = [sentence_features(one.scores, self.alpha) for one in folds]
        classes = np.concatenate([one.classes for one in folds])
        known = classes != UNLABELLED
        joined = {name: np.vstack([one[name] for one in features])[known] for name in features[0]}
        return fit_stacker(joined, classes[known])

    def _fit_detector(self, folds: Sequence[_Fold], stacker: Stacker) -> Detector | None:
        examples = [
            ChangeExamples.of(*Labeller(scores, stacker).change_features(self.alpha), scores.clauses, judged)
            for *_, scores in folds
            if (judged := Judged.of(scores.corpus)).is_judged.any()
        ]
        return fit_detector(examples)

    def _part(self, kind: type[_Part]) -> _Part:
        return kind(*(getattr(self, f"{field.name}_") for field in fields(kind)))

    def _identity(self) -> str | None:
        return open_encoder(self.encoder_).identity if self.encoder_ else None

    def _inputs(self, corpus: Corpus) -> Inputs:
        if (identity := self._identity()) != self.encoder_identity_:
            trained, given = (one or "no encoder" for one in (self.encoder_identity_, identity))
            raise TopicLensError(f"This model was trained with {trained}, and cannot be used with {given}.")
        return Inputs(self._part(Vectorizer), corpus, self.encoder_, self._labels_words)

    def _set_labeller(self, corpus: Corpus) -> SetLabeller:
        inputs, stacker = self._inputs(corpus), SetStacker(**self.set_stacker_) if self.set_stacker_ else None
        return SetLabeller(self._labeller(corpus, inputs), self._part(SetModels).scores(inputs), stacker)

    def _labeller(self, corpus: Corpus, inputs: Inputs | None = None) -> Labeller:
        scores = self._part(BaseModels).scores(inputs or self._inputs(corpus))
        return Labeller(scores, Stacker(**self.stacker_), Detector(**self.detector_) if self.detector_ else None)

    def _word_weights(self) -> Floats:
        """The MaxEnt's weights for a word and its stem, in a sentence of median length. A repeat adds nothing."""
        features = self._part(Vectorizer).features(list(self.vocabulary_))
        if self.predicts_sets:
            return np.asarray(
                features @ self._part(SetModels).target_weights[: features.shape[1], : len(self.classes_)]
            )
        return np.asarray(features @ self._part(BaseModels).maxent_weights)

    def _transitions(self, alpha: float) -> Floats:
        """From sentence to sentence, as counted. The CRF's own are weights, not probabilities."""
        own = slice(len(self.classes_))
        return smooth(self._part(BaseModels).transition_counts[own, own], alpha)

    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        if self.predicts_sets:
            sets = self._set_labeller(corpus)
            return [sets.decode(alpha, alpha == self.calibrated_at_) for alpha in alphas]
        labeller = self._labeller(corpus)
        return [self._decoding(labeller.label(alpha, decoder), alpha) for alpha in alphas]

    def held_out_choices(
        self, training: Corpus, held_out: Corpus, decoders: Sequence[Decoder]
    ) -> list[tuple[Annotations, Ints]]:
        if training.allows_several:  # sets have one decoder
            return super().held_out_choices(training, held_out, decoders[:1]) * len(decoders)
        fitted = replace(self)
        fitted._labels_words = False
        fitted.fit_topics(training)._require_ready(self.alpha)
        return [fitted._choices(one) for one in fitted._labeller(held_out).choices(self.alpha, decoders)]

    def _decoding(self, labelling: Labelling, alpha: float) -> Decoding:
        decoding = Decoding(labelling.word_topics, labelling.topics, labelling.changes)
        if alpha != self.calibrated_at_:
            return decoding
        probability = np.exp(labelling.log_probs[np.arange(len(labelling.topics)), labelling.topics])
        is_fitted = self.detector_ is not None and Detector(**self.detector_).is_fitted
        return replace(decoding, probability=probability, is_change_calibrated=is_fitted)

    def predict_sentences(self, corpus: Corpus) -> SentenceGuesses:
        """No word is labelled."""
        if self.predicts_sets:
            found = self._set_labeller(corpus).sentences(self.alpha)
        else:
            labeller = self._labeller(corpus)
            log_probs = labeller.sentence_log_probs(self.alpha)
            topics, probabilities = labeller.sentence_topics(log_probs), np.exp(log_probs).astype(np.float32)
            found = SentenceGuesses(topics, probabilities, probabilities[np.arange(len(topics)), topics])
        sets = None if found.sets is None else np.append(self.classes_, UNLABELLED)[found.sets]
        return SentenceGuesses(
            self.classes_[found.topics], self._by_topic(found.probabilities), found.probability, sets
        )

    def _sentence_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        if self.predicts_sets:
            return self._set_labeller(corpus).sentences(alpha).probabilities
        return np.exp(self._labeller(corpus).sentence_log_probs(alpha))

    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        if self.predicts_sets:
            return self._set_labeller(corpus).word_probabilities(alpha)
        labeller = self._labeller(corpus)
        labelling, clauses = labeller.label(alpha, "posterior"), labeller.base.clauses
        sentence_of = owners(clauses.sentence_starts)
        probabilities = np.where(
            labelling.is_split[sentence_of, None], labelling.of_clauses, np.exp(labelling.log_probs)[sentence_of]
        )
        return np.repeat(probabilities.astype(np.float32), np.diff(clauses.starts), axis=0)

    def encoder_shares(self, corpus: Corpus, alpha: float) -> Floats | None:
        if not self.encoder_ or self.predicts_sets:  # with sets, one regression mixes words and embeddings
            return None
        labeller = self._labeller(corpus)
        topics, terms = labeller.label(alpha, "posterior").topics, {}
        for name, feature in sentence_features(labeller.base, alpha).items():
            lift = feature[np.arange(len(feature)), topics] - feature.mean(axis=1)
            terms[name] = labeller.stacker.weights[name] * lift
        own = np.maximum(sum(term for name, term in terms.items() if name in FROM_ENCODER), 0)
        others = np.maximum(sum(term for name, term in terms.items() if name not in FROM_ENCODER), 0)
        return np.asarray(own / np.maximum(own + others, 1e-9))
