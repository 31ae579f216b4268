"""ME+HMM+ behind the interface of every model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from topiclens.arrays import Floats, Ints, members, owners
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.judged import Judged
from topiclens.encoder import open_encoder
from topiclens.errors import TopicLensError
from topiclens.models.base import Decoding, SequenceModel
from topiclens.models.paper.transitions import smooth
from topiclens.models.plus.base_models import Evidence, Experts, Lessons, Lexicon
from topiclens.models.plus.detector import Detector, Verdicts, learn_detector
from topiclens.models.plus.inner_folds import plan_trials
from topiclens.models.plus.labelling import Labeller, Labelling, sentence_clues
from topiclens.models.plus.pseudo_examples import pseudo_examples_of
from topiclens.models.plus.stacking import FROM_ENCODER, Weighing, learn_weighing
from topiclens.models.settings import FEWEST_TO_CALIBRATE, Decoder

_LEAST_KEPT = 0.8  # of each topic's sentences, in a trial's model that is kept

_Part = TypeVar("_Part", Lexicon, Experts)


class _Trial(NamedTuple):
    experts: Experts
    held_out: Corpus
    classes: Ints
    evidence: Evidence


@dataclass(kw_only=True)
class MeHmmPlus(SequenceModel):
    """A CRF and other evidence choose each sentence's topic, and a second chain finds the clauses about another.

    Args:
        alpha: The pseudo-count added to transitions. Larger values change topic more readily.
        decoder: "posterior" or "viterbi".
        min_df: Words in fewer training sentences than this have no weights of their own.
        encoder: A sentence encoder to add as evidence: "default", a hub repository, or a folder.
        descriptions: What each topic is about, in a few sentences or words, by its name. A topic that is named here
            is predicted even if it has no labelled sentence, and with these the model needs no label at all.
    """

    name = "me-hmm-plus"

    min_df: int = 1
    encoder: str | None = None
    descriptions: dict[str, str] | None = None

    def _described(self) -> Collection[str]:
        return self.descriptions or ()

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        hints = [pseudo_examples_of(corpus.topics[topic], self.descriptions) for topic in self.classes_]
        if (classes == UNLABELLED).all() and not any(hints):
            raise TopicLensError("There is no labelled sentence, and the topics' names have no words to go by.")
        lessons = Lessons(corpus, classes, hints, self.min_df, self.encoder)
        plan = plan_trials(corpus, classes != UNLABELLED, is_judged := Judged.of(corpus).is_judged)
        parts, for_clauses = corpus.cut(plan.starts), plan.is_final or bool(is_judged.any())
        trials = [self._trial(parts, units, classes, lessons, for_clauses) for units in plan.units]
        sizes = np.bincount(classes[classes != UNLABELLED], minlength=len(hints))
        is_final = plan.is_final and (trials[0].experts.counts >= _LEAST_KEPT * sizes).all()
        experts = trials[0].experts if is_final else lessons.teach()
        if trials:
            weighing = self._weigh(trials)
        else:
            evidence = experts.judge(lessons.lexicon, corpus, self.encoder)
            weighing = learn_weighing(sentence_clues(experts, evidence, self.alpha), None)
        verdicts = [
            self._verdicts(one, weighing, judged)
            for one in trials
            if (judged := Judged.of(one.held_out)).is_judged.any()
        ]
        detector = learn_detector(verdicts)
        for part in (lessons.lexicon, experts):
            vars(self).update({f"{field.name}_": getattr(part, field.name) for field in fields(part)})
        self.encoder_identity_ = self._identity()
        self.weighing_: dict[str, Any] = weighing._asdict()
        self.detector_: dict[str, Any] | None = detector._asdict() if detector else None
        held_out = sum(np.count_nonzero(one.classes != UNLABELLED) for one in trials)
        self.calibrated_at_ = self.alpha if held_out >= FEWEST_TO_CALIBRATE else None

    def _trial(self, parts: Corpus, units: Ints, classes: Ints, lessons: Lessons, for_clauses: bool) -> _Trial:
        sentences, held_out = members(parts.starts, units), parts.select(units)
        experts = lessons.teach(sentences, for_clauses)
        return _Trial(experts, held_out, classes[sentences], experts.judge(lessons.lexicon, held_out, self.encoder))

    def _weigh(self, trials: Sequence[_Trial]) -> Weighing:
        clues = [sentence_clues(one.experts, one.evidence, self.alpha) for one in trials]
        classes = np.concatenate([one.classes for one in trials])
        known = classes != UNLABELLED
        return learn_weighing(
            {name: np.vstack([one[name] for one in clues])[known] for name in clues[0]}, classes[known]
        )

    def _verdicts(self, trial: _Trial, weighing: Weighing, judged: Judged) -> Verdicts:
        labeller = Labeller(trial.experts, weighing, None, trial.held_out.tokens, trial.evidence)
        return Verdicts.of(labeller.signs(self.alpha), trial.evidence.clauses, judged)

    def _part(self, kind: type[_Part]) -> _Part:
        return kind(*(getattr(self, f"{field.name}_") for field in fields(kind)))

    def _identity(self) -> str | None:
        return open_encoder(self.encoder).identity if self.encoder else None

    def _labeller(self, corpus: Corpus) -> Labeller:
        if (identity := self._identity()) != self.encoder_identity_:
            trained, given = (one or "no encoder" for one in (self.encoder_identity_, identity))
            raise TopicLensError(f"This model was trained with {trained}, and cannot be used with {given}.")
        experts, detector = self._part(Experts), Detector(**self.detector_) if self.detector_ else None
        evidence = experts.judge(self._part(Lexicon), corpus, self.encoder)
        return Labeller(experts, Weighing(**self.weighing_), detector, corpus.tokens, evidence)

    def _word_weights(self) -> Floats:
        """The MaxEnt's weights for a word and its stem, in a sentence of median length. A repeat adds nothing."""
        return np.asarray(self._part(Lexicon).features(list(self.vocabulary_)) @ self._part(Experts).maxent_weights)

    def _transitions(self, alpha: float) -> Floats:
        """From sentence to sentence, as counted. The CRF's own are weights, not probabilities."""
        return smooth(self._part(Experts).successions, alpha)

    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        labeller = self._labeller(corpus)
        return [self._decoding(labeller.label(alpha, decoder), alpha) for alpha in alphas]

    def _decoding(self, labelling: Labelling, alpha: float) -> Decoding:
        decoding = Decoding(labelling.word_topics, labelling.topics, labelling.changes)
        if alpha != self.calibrated_at_:
            return decoding
        probability = np.exp(labelling.logs[np.arange(len(labelling.topics)), labelling.topics])
        return replace(decoding, probability=probability, is_change_calibrated=self.detector_ is not None)

    def predict_sentences(self, corpus: Corpus) -> tuple[Ints, Floats]:
        """Each sentence's topic, and its probabilities, of shape (sentences, topics). No word is labelled."""
        labeller = self._labeller(corpus)
        logs = labeller.sentence_logs(self.alpha)
        probabilities = np.zeros((len(logs), len(self.topics_)), np.float32)
        probabilities[:, self.classes_] = np.exp(logs)
        return self.classes_[labeller.sentence_topics(logs)], probabilities

    def _sentence_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        return np.exp(self._labeller(corpus).sentence_logs(alpha))

    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        labeller = self._labeller(corpus)
        labelling, clauses = labeller.label(alpha, "posterior"), labeller.evidence.clauses
        sentence_of = owners(clauses.sentence_starts)
        probabilities = np.where(
            labelling.is_split[sentence_of, None], labelling.of_clauses, np.exp(labelling.logs)[sentence_of]
        )
        return np.repeat(probabilities.astype(np.float32), np.diff(clauses.starts), axis=0)

    def encoder_shares(self, corpus: Corpus, alpha: float) -> Floats | None:
        if not self.encoder:
            return None
        labeller = self._labeller(corpus)
        topics, pulls = labeller.label(alpha, "posterior").topics, {}
        for name, clue in sentence_clues(labeller.experts, labeller.evidence, alpha).items():
            pulls[name] = labeller.weighing.weights[name] * (clue[np.arange(len(clue)), topics] - clue.mean(axis=1))
        own = np.maximum(sum(pull for name, pull in pulls.items() if name in FROM_ENCODER), 0)
        others = np.maximum(sum(pull for name, pull in pulls.items() if name not in FROM_ENCODER), 0)
        return np.asarray(own / np.maximum(own + others, 1e-9))
