"""The Corpus."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from topiclens.arrays import Floats, Ints, members, offsets, owners
from topiclens.corpus.annotation import NO_SENTIMENT, Annotations, single
from topiclens.corpus.annotation import UNLABELLED as UNLABELLED
from topiclens.corpus.display import MOST_DOCUMENTS, Document, documents_html
from topiclens.corpus.origin import USUAL, Origin
from topiclens.corpus.records import SET_ASIDE, checked_sentences
from topiclens.corpus.said import annotation_of, as_keys, named, pairs_of
from topiclens.corpus.tokens import Tokens
from topiclens.errors import TopicLensError
from topiclens.progress import tracked

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_TOPICS = np.iinfo(np.int16).max
_FREE_OF_LABELS = ("tokens", "_digests", "document_of", "positions")

Record: TypeAlias = dict[str, Any]
"""A document or a sentence as TopicLens JSON Lines spells it."""


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Documents of labelled sentences. Sentences are numbered through the whole corpus.

    Attributes:
        ids: The id of each document.
        starts: Document `d` holds the sentences `starts[d]` to `starts[d + 1]`, and at least one.
        texts: The text of each sentence.
        labels: The gold label of each sentence, its main topic, as an index into `topics`, or -1.
        topics: The name of each topic.
        sentence_extras: For the sentences that have any, their other keys, such as `spans` and `votes`.
            A label whose `status` is `predicted` or `set aside` is not gold, so it stands here and not in `labels`.
        document_extras: The same for documents.
        allows_several: Whether a sentence may have several topics, or none. `with_several` switches it on.
    """

    ids: list[str]
    starts: Ints
    texts: list[str]
    labels: Ints
    topics: tuple[str, ...]
    sentence_extras: dict[int, Record] = field(default_factory=dict)
    document_extras: dict[int, Record] = field(default_factory=dict)
    _origin: Origin | None = None
    _annotations: Annotations | None = None
    allows_several: bool = False

    @classmethod
    def from_documents(cls, documents: Iterable[Mapping[str, Any]], topics: Sequence[str] = ()) -> "Corpus":
        """Build a corpus from records such as `{"id": "r1", "sentences": [{"text": ..., "label": ...}]}`.

        A sentence may have `labels`, all its topics (`[]` is no topic), and `sentiment`, as in `{"Fans": "negative"}`.
        `topics` come first, in their order, and the others follow by name. A document without an `id` gets
        its number, from 1, and one without sentences is left out. A malformed record raises `TopicLensError`.
        """
        ids: list[str] = []
        texts: list[str] = []
        names: list[str | None] = []
        sentence_extras: dict[int, Record] = {}
        beyond_main: dict[int, Record] = {}
        starts, document_extras = [0], {}
        for place, document in enumerate(documents, start=1):
            sentences = checked_sentences(document, place)
            if not sentences.texts:
                continue
            if extras := {key: document[key] for key in document if key not in ("id", "sentences")}:
                document_extras[len(ids)] = extras
            sentence_extras.update((len(texts) + at, extras) for at, extras in sentences.extras.items())
            beyond_main.update((len(texts) + at, more) for at, more in sentences.beyond_main.items())
            texts += sentences.texts
            names += sentences.labels
            ids.append(str(place if document.get("id") is None else document["id"]))
            starts.append(len(texts))
        found, has_sets = set(names), False
        for extras in (*sentence_extras.values(), *beyond_main.values()):
            if not extras.keys().isdisjoint(("label", "spans", "votes")):
                found.update(span[2] for span in extras.get("spans") or ())
                for pairs in map(pairs_of, (extras, *(extras.get("votes") or {}).values())):
                    found.update(name for name, _ in pairs or ())
                    has_sets |= pairs is not None and len(pairs) != 1
        ordered = tuple(dict.fromkeys([*topics, *sorted(name for name in found if name is not None)]))
        if len(ordered) > _MOST_TOPICS:
            raise TopicLensError(f"There are {len(ordered):,} different labels, too many to be topics.")
        index: dict[Any, int] = {name: number for number, name in enumerate(ordered)}
        labels = np.array([index.get(name, UNLABELLED) for name in names], dtype=np.int16)
        corpus = cls(ids, np.array(starts), texts, labels, ordered, sentence_extras, document_extras)
        if beyond_main:
            changes = {at: annotation_of(more, index) for at, more in beyond_main.items()}
            corpus = corpus.with_annotations(corpus.annotations.replaced(changes))
        return corpus.with_several() if has_sets else corpus

    @classmethod
    def from_frame(
        cls,
        frame: "DataFrame",
        text: Hashable = "text",
        label: Hashable = USUAL,
        document: Hashable = USUAL,
        position: Hashable = USUAL,
        sentiment: Hashable = USUAL,
    ) -> "Corpus":
        """Build a corpus from a pandas DataFrame with a row for each sentence.

        Each argument names a column, or a level of the index. Unless told otherwise, columns called `label`,
        `document` and `sentence` are used if they are there; None uses none. Without a `document`, each row is one.
        A document's sentences are in the order of `position`, or else of the rows. A missing label is unknown, and a
        row without text gets missing results. Every result has the frame's own index and order.

        A label may be a list of topics, and `[]` is no topic. A `sentiment` is one word for all the sentence's topics,
        a list with one for each, or a dict by topic.
        """
        from topiclens.corpus.frames import from_frame

        return from_frame(cls, frame, text, label, document, position, sentiment)

    def to_frame(self) -> "DataFrame":
        """A row for each sentence: the frame that it came from, or else `document`, `sentence`, `text` and `label`.

        Predictions stand in the label's column, with `status`, `probability`, `change_probability` and `spans`.
        Several topics are lists: there if the frame had lists, or else under `labels`. Sentiments are dicts by topic.
        """
        from topiclens.corpus.frames import to_frame

        return to_frame(self)

    def documents(self) -> Iterator[Document]:
        """The records that `from_documents` takes. A notebook shows one as coloured text."""
        names, extras = [*self.topics, None], self.sentence_extras
        if self._annotations is not None:
            more = self.annotations.beyond_main.tolist()
            extras = extras | {at: self._with_beyond_main(at) for at in more}
        for number, document_id in enumerate(tracked(self.ids, len(self.ids))):
            span = self.sentences_of(number)
            sentences = [
                {"text": self.texts[at], "label": names[label], **extras.get(at, {})}
                for at, label in zip(span, self.labels[span.start : span.stop].tolist(), strict=True)
            ]
            document = Document({"id": document_id, **self.document_extras.get(number, {}), "sentences": sentences})
            document.topics = self.topics
            yield document

    def _with_beyond_main(self, sentence: int) -> Record:
        one, extras = self.annotations[sentence], self.sentence_extras.get(sentence, {})
        keys = as_keys(named(one, self.topics) if one else None)
        if "sentiment" in keys and "sentiment" in extras:  # the file's own column makes way
            keys["sentiment (column)"] = extras["sentiment"]
        return extras | keys

    def _repr_html_(self) -> str:
        note = f"The first {MOST_DOCUMENTS} of {len(self.ids):,} documents." * (len(self.ids) > MOST_DOCUMENTS)
        return documents_html(islice(self.documents(), MOST_DOCUMENTS), note)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self.ids)} documents, {len(self.texts)} sentences, {len(self.topics)} topics>"

    def sentences_of(self, document: int) -> range:
        return range(self.starts[document], self.starts[document + 1])

    def texts_of(self, document: int) -> list[str]:
        return self.texts[self.starts[document] : self.starts[document + 1]]

    @cached_property
    def annotations(self) -> Annotations:
        """Each sentence's gold topics and their sentiments. Its spans are among the `sentence_extras`."""
        if (given := self._annotations) is None:
            return Annotations.of_labels(self.labels)
        if given.main is self.labels:
            return given
        relabelled = np.flatnonzero(given.main != self.labels).tolist()
        return given.replaced({at: single(int(self.labels[at])) for at in relabelled})

    @cached_property
    def has_sentiment(self) -> bool:
        """Whether any gold topic has a sentiment."""
        return self._annotations is not None and bool((self.annotations.sentiments != NO_SENTIMENT).any())

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.of(self.texts)

    @cached_property
    def _digests(self) -> NDArray[np.bytes_]:
        """A hash of each document's text."""
        texts = (" ".join(self.texts_of(document)) for document in range(len(self.ids)))
        return np.array([hashlib.sha1(text.encode(errors="replace")).digest() for text in texts], "S20")

    @cached_property
    def document_of(self) -> Ints:
        """The document of each sentence."""
        return owners(self.starts)

    @cached_property
    def positions(self) -> Floats:
        """How far into its document the middle of each sentence lies, from 0 to 1."""
        within = np.arange(len(self.texts)) - self.starts[self.document_of]
        return np.asarray((within + 0.5) / np.diff(self.starts)[self.document_of])

    def with_labels(self, labels: Ints, topics: Sequence[str] | None = None) -> "Corpus":
        """The same text under other gold labels. A sentence that gets another main topic has only that one."""
        return self._under(labels, self._annotations, topics)

    def with_annotations(self, annotations: Annotations, topics: Sequence[str] | None = None) -> "Corpus":
        """A corpus that gets a sentence with several topics, or none, allows them from then on."""
        return self._under(annotations.main, annotations, topics)

    def with_several(self) -> "Corpus":
        """The same corpus, allowing several topics. Each span's topic joins those of its sentence."""
        numbers, changes = {name: number for number, name in enumerate(self.topics)}, {}
        for at, extras in self.sentence_extras.items():
            if extras.get("spans") and (one := self.annotations[at]):
                changes[at] = one.with_topics([*one.topics, *(numbers[span[2]] for span in extras["spans"])])
        corpus = self.with_annotations(self.annotations.replaced(changes)) if changes else self
        return corpus._under(corpus.labels, corpus._annotations, None, True)

    def _under(
        self, labels: Ints, annotations: Annotations | None, topics: Sequence[str] | None, several: bool = False
    ) -> "Corpus":
        names = self.topics if topics is None else tuple(topics)
        several = several or self.allows_several
        if annotations is not None and not several:
            several = not np.array_equal(annotations.sizes, annotations.is_labelled)
        corpus = replace(self, labels=labels, topics=names, _annotations=annotations, allows_several=several)
        vars(corpus).update({name: known for name, known in vars(self).items() if name in _FREE_OF_LABELS})
        return corpus

    def cut(self, starts: Ints) -> "Corpus":
        """The same sentences as other documents, without ids. `starts` are as the attribute."""
        corpus = replace(self, ids=[""] * (len(starts) - 1), starts=starts, document_extras={})
        vars(corpus)["tokens"] = self.tokens
        return corpus

    def select(self, documents: Ints | Sequence[int]) -> "Corpus":
        """Some documents, by number, with all the topics. Text that is tokenised stays so."""
        chosen = np.asarray(documents, dtype=np.int64)
        sentences = members(self.starts, chosen)
        corpus = Corpus(
            [self.ids[number] for number in chosen],
            offsets(np.diff(self.starts)[chosen]),
            list(chain.from_iterable(map(self.texts_of, chosen.tolist()))),
            self.labels[sentences],
            self.topics,
            _renumber(self.sentence_extras, sentences),
            _renumber(self.document_extras, chosen),
            self._origin and self._origin.select(sentences),
            None if self._annotations is None else self.annotations.select(sentences),
            self.allows_several,
        )
        if "tokens" in vars(self):
            vars(corpus)["tokens"] = self.tokens.select(sentences)
        if "_digests" in vars(self):
            vars(corpus)["_digests"] = self._digests[chosen]
        return corpus


def require_corpus(given: object) -> None:
    """Those who know scikit-learn try a list of texts first."""
    if not isinstance(given, Corpus):
        raise TopicLensError(
            f"Expected a Corpus, not {type(given).__name__}. "
            "Make one with read_corpus, Corpus.from_frame or Corpus.from_documents."
        )


def kept_annotations(corpus: Corpus, numbers: Mapping[str, int] | None = None) -> Annotations:
    """Also those that set-aside sentences keep. `numbers` has the number of each topic's name."""
    numbers = numbers or {name: number for number, name in enumerate(corpus.topics)}
    aside = ((at, extras) for at, extras in corpus.sentence_extras.items() if extras.get("status") == SET_ASIDE)
    return corpus.annotations.replaced({at: said for at, one in aside if (said := annotation_of(one, numbers))})


def _renumber(extras: dict[int, Record], kept: Ints) -> dict[int, Record]:
    return {new: extras[old] for new, old in enumerate(kept.tolist()) if old in extras} if extras else {}
