"""The interface of every model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus, require_corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.order import standard_order
from topiclens.errors import TopicLensError
from topiclens.files import whole_file
from topiclens.models.predicted_corpus import predicted_corpus
from topiclens.models.predictions import Decoding
from topiclens.models.settings import DECODERS, PAPER_ALPHA, Decoder
from topiclens.models.storage import model_bytes
from topiclens.progress import phase

if TYPE_CHECKING:
    from pandas import DataFrame

_ALPHA_RANGE = (1e-9, 1e12)  # what the float32 kernels hold without underflow


@dataclass(kw_only=True)
class Model(ABC):
    """Learns from sentence labels and labels every word.

    Settings are dataclass fields. What `fit` learns ends in an underscore and is an array or plain JSON
    data, so that `storage` can save any model without pickle.
    """

    name: ClassVar[str]
    """Its key in the registry, and in a saved file."""
    learns_sets: ClassVar[bool] = False
    """If not, it learns and predicts only the main topic of a sentence that has several."""

    @property
    def predicts_sentiment(self) -> bool:
        """Whether this fitted model has learned from sentiments."""
        return hasattr(self, "sentiment_weights_")

    @property
    def predicts_sets(self) -> bool:
        """Whether this fitted model may give a sentence several topics, or none."""
        return self.learns_sets and self.allows_several_

    @property
    def encoder_(self) -> str | None:
        """The name of the sentence encoder that this fitted model uses."""
        return None

    def settled_for(self, corpus: Corpus) -> Self:
        """An unfitted copy in which what is left to "auto" is decided, so that all folds of `corpus` agree."""
        return replace(self)

    def fit(self, corpus: Corpus) -> Self:
        """Learn from the labelled sentences of `corpus`: their topics, and their sentiments if they have any."""
        require_corpus(corpus)
        corpus.tokens  # noqa: B018  (the first 15% or so)
        for_topics = 0.7 if corpus.has_sentiment else 1
        with phase(0.15, for_topics):
            self.fit_topics(corpus)
        with phase(for_topics, 1):
            return self.fit_sentiment(corpus)

    def fit_sentiment(self, corpus: Corpus) -> Self:
        """After `fit_topics`, and in the same topics."""
        for key in [key for key in vars(self) if key.startswith("sentiment_")]:
            delattr(self, key)
        if corpus.has_sentiment:
            from topiclens.models.sentiment.model import SentimentModel

            vars(self).update(SentimentModel.fit(corpus, self.encoder_).stored())
        return self

    def fit_topics(self, corpus: Corpus) -> Self:
        """The part of `fit` that folds and other work on topics alone need."""
        require_corpus(corpus)
        if (corpus.labels == UNLABELLED).all() and not self._described():
            raise TopicLensError("There is no labelled sentence to learn from.")
        if (np.diff(order := standard_order(corpus)) < 0).any():  # so that the file's order changes nothing
            corpus = corpus.select(order)
        labelled, self.allows_several_ = corpus.labels != UNLABELLED, corpus.allows_several
        self.topics_ = list(dict.fromkeys([*corpus.topics, *self._described()]))
        corpus = corpus.with_labels(corpus.labels, self.topics_)
        described = np.array([self.topics_.index(name) for name in self._described()], corpus.labels.dtype)
        self.classes_: Ints = np.union1d(
            corpus.annotations.topics if self.predicts_sets else corpus.labels[labelled], described
        )
        self.vocabulary_: dict[str, int] = {}
        spelt = corpus._origin.values if corpus._origin else {}
        self.values_ = {name: value for name, value in spelt.items() if isinstance(value, int | float)}
        try:
            self._fit(corpus, np.where(labelled, np.searchsorted(self.classes_, corpus.labels), UNLABELLED))
        except BaseException:
            del self.classes_  # half a fit is none
            raise
        return self

    @abstractmethod
    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        """Learn from each sentence's class: an index into `classes_`, the topics seen in training, or -1."""

    @abstractmethod
    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        """A decoding for each α, in classes."""

    @abstractmethod
    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        """Shape (words, classes)."""

    @abstractmethod
    def _word_weights(self) -> Floats:
        """Shape (vocabulary, classes): what one occurrence of a word adds to the score of a class."""

    def _described(self) -> Collection[str]:
        """The topics that the model can predict without a labelled sentence."""
        return ()

    def _transitions(self, alpha: float) -> Floats | None:
        """Shape (classes, classes), for a model that has them: the probability of each next class."""
        return None

    def encoder_shares(self, corpus: Corpus, alpha: float) -> Floats | None:
        """For a model with an encoder: its share of the evidence for each sentence's topic, from 0 to 1."""
        return None

    def _settings(self) -> tuple[float, Decoder]:
        """The α and the decoder that `predict` uses."""
        return PAPER_ALPHA, "posterior"

    def predict(self, corpus: Corpus, *, only: Literal["sentiment"] | None = None) -> Corpus:
        """The same documents and sentences with predicted `label` and `spans`, and `status` "predicted".

        If the training corpus allows several topics, each also has `labels`, and if it has sentiments, `sentiment`.
        One that is set aside stays as it is. `only="sentiment"` keeps the topics of `corpus` and gives each a
        sentiment, which is a guess for English if the model has learned from none.
        """
        if only is not None:
            from topiclens.models.sentiment.labelling import require_topics

            if only != "sentiment":
                raise TopicLensError(f"only must be 'sentiment' or None, not {only!r}.")
            self._require_ready()
            require_corpus(corpus)
            require_topics(corpus)
            return self._with_sentiments(corpus)
        alpha, decoder = self._settings()
        for_topics = 0.5 if self.predicts_sentiment else 1
        with phase(0, 0.55 * for_topics):
            [decoding] = self.decode(corpus, [alpha], decoder)
        with phase(0.55 * for_topics, for_topics):
            predicted = predicted_corpus(corpus, decoding, self.topics_, self.values_, self.allows_several_)
        with phase(for_topics, 1):
            return self._with_sentiments(predicted) if self.predicts_sentiment else predicted

    def _with_sentiments(self, corpus: Corpus) -> Corpus:
        from topiclens.models.sentiment.labelling import with_sentiments
        from topiclens.models.sentiment.model import SentimentModel

        encoder = self.encoder_
        learned = SentimentModel.restored(vars(self), encoder) if self.predicts_sentiment else None
        return with_sentiments(corpus, learned, encoder)

    def predict_proba(self, corpus: Corpus) -> "DataFrame":
        """Each sentence's probability of each topic, on the index of `corpus.to_frame()`.

        A row adds up to 1, unless the model predicts sets: then each figure is that of the topic being among them.
        """
        from topiclens.corpus.frames import lined_up

        self._require_ready(alpha := self._settings()[0])
        require_corpus(corpus)
        names = list(dict.fromkeys(self.topics_))  # topics that were merged after training share a name
        table = np.zeros((len(corpus.texts), len(names)))
        if len(table):
            columns = [names.index(self.topics_[topic]) for topic in self.classes_]
            np.add.at(table.T, columns, self._sentence_probabilities(corpus, alpha).T)
        values = self.values_ | (corpus._origin.values if corpus._origin else {})
        frame = lined_up(corpus, table.clip(0, 1) if self.predicts_sets else table / table.sum(axis=1, keepdims=True))
        return frame.set_axis([values.get(name, name) for name in names], axis="columns")

    def _sentence_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        """Shape (sentences, classes): the mean of the words' probabilities, unless the model has a better figure."""
        sums = np.add.reduceat(self._word_probabilities(corpus, alpha), corpus.tokens.starts[:-1], dtype=np.float64)
        return np.asarray(sums / corpus.tokens.lengths[:, None])

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model as one file, which `topiclens.load` and `topiclens predict --using` read."""
        self._require_ready()
        content = model_bytes(self)
        with whole_file(Path(path).expanduser()) as file:
            file.write(content)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return asdict(self)

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise TopicLensError(f"{type(self).__name__} has no setting {', '.join(sorted(unknown))}.")
        vars(self).update(params)
        return self

    def decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        """A decoding of `corpus` for each α. Nothing is refitted."""
        self._require_ready(*alphas)
        require_corpus(corpus)
        if decoder not in DECODERS:
            raise TopicLensError(f"The decoder must be {' or '.join(DECODERS)}, not {decoder!r}.")
        if not len(alphas):
            return []
        topics = np.append(self.classes_, UNLABELLED).astype(self.classes_.dtype)
        return [
            replace(
                one,
                word_topics=topics[one.word_topics],
                sentence_topics=topics[one.sentence_topics],
                sets=None if one.sets is None else topics[one.sets],
            )
            for one in self._decode(corpus, alphas, decoder)
        ]

    def held_out_choices(
        self, training: Corpus, held_out: Corpus, decoders: Sequence[Decoder]
    ) -> list[tuple[Annotations, Ints]]:
        """For each decoder, the topics and the likeliest topic of each held-out sentence, as `decode` gives them.

        A copy is fitted and thrown away, so a model may leave out whatever only words need.
        """
        fitted, alpha = replace(self).fit_topics(training), self._settings()[0]
        decodings = (fitted.decode(held_out, [alpha], decoder)[0] for decoder in decoders)
        return [(one.annotations, one.sentence_topics) for one in decodings]

    def _choices(self, classes: Ints) -> tuple[Annotations, Ints]:
        return Annotations.of_labels(topics := self.classes_[classes]), topics

    def word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        """Shape (words, topics): each word's probability of each topic, given its whole document."""
        self._require_ready(alpha)
        require_corpus(corpus)
        return self._by_topic(self._word_probabilities(corpus, alpha))

    def word_weights(self) -> Floats:
        """Shape (vocabulary, topics), with rows as `vocabulary_` numbers them."""
        self._require_ready()
        return self._by_topic(self._word_weights())

    def transitions(self, alpha: float) -> Floats | None:
        """Shape (topics, topics): row `i` is the probability of each topic after topic `i`."""
        self._require_ready(alpha)
        matrix = self._transitions(alpha)
        return None if matrix is None else self._by_topic(self._by_topic(matrix).T).T

    def _require_ready(self, *alphas: object) -> None:
        if not hasattr(self, "classes_"):
            raise TopicLensError(f"Call fit before using this {type(self).__name__}.")
        lowest, highest = _ALPHA_RANGE
        for alpha in alphas:
            if not (isinstance(alpha, Real) and lowest <= float(alpha) <= highest):
                raise TopicLensError(f"α must lie between {lowest:g} and {highest:g}, not {alpha!r}.")

    def _by_topic(self, by_class: Floats) -> Floats:
        table = np.zeros((len(by_class), len(self.topics_)), dtype=by_class.dtype)
        table[:, self.classes_] = by_class
        return table


@dataclass(kw_only=True)
class SequenceModel(Model):
    """A model that decodes a chain, under transitions smoothed by `alpha`."""

    alpha: float = PAPER_ALPHA
    decoder: Decoder = "posterior"

    def _settings(self) -> tuple[float, Decoder]:
        return self.alpha, self.decoder
