"""The public corpora that `topiclens fetch` gets: where they are, and what they must hold."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass
from typing import Literal

from topiclens.corpus import Corpus


@dataclass(frozen=True)
class Published:
    """A corpus in its publisher's repository on GitHub. `digest` is its `content_digest`, or of its one file."""

    title: str
    about: str
    licence: str
    repository: str
    commit: str
    paths: tuple[str, ...]
    format: str
    digest: str
    of_bytes: Literal["SHA-256", "git blob id"] | None = None

    @property
    def credit(self) -> str:
        return f"{self.about} Licence: {self.licence}. https://github.com/{self.repository}"


def _oposum(product: str, title: str, digest: str) -> Published:
    return Published(
        f"OpoSum: 100 reviews of {title}",
        "OpoSum: product reviews, labelled by clause, each with its first topic. "
        "Angelidis and Lapata, Summarizing Opinions, EMNLP 2018.",
        "Apache-2.0",
        "stangelid/oposum",
        "ee37968cc341ecc56022b8401ea59561632397a7",
        tuple(f"data/gold/aspects/{product}-{part}.asp" for part in ("dev", "tst")),
        "oposum",
        digest,
    )


PUBLISHED = {
    "oposum-tv": _oposum("tv", "TVs", "ce7070b79195f0d7f6d46ff1342a7e1a25ef54d13274ec658864497b411756d6"),
    "oposum-keyboards": _oposum(
        "keyboards", "keyboards", "b8b9859ed11f7d0d30bc002fe77474eeae49f0dbfc872f4b6297dd4d0dbd4f5a"
    ),
    "oposum-bluetooth": _oposum(
        "bluetooth", "headsets", "2da50e497e4a16d3320c0625c8318cf6a3f6763ca60d023b85775e6f4e41dd88"
    ),
    "mams": Published(
        "MAMS: 3,149 sentences about restaurants",
        "MAMS: sentences from restaurant reviews, each with several topics and their sentiments. Jiang, Chen, Xu, Ao "
        "and Yang, A Challenge Dataset and Effective Models for Aspect-Based Sentiment Analysis, EMNLP 2019.",
        "Apache-2.0",
        "siat-nlp/MAMS-for-ABSA",
        "cddcdb0f423b3fdb2c76b70744737abed3a00d17",
        ("data/MAMS-ACSA/raw/train.xml",),
        "semeval",
        "24c6a1a9f769ec5a9a1fc9a63077001339cec65317e3e72cf053d8055ec5f1ac",
        of_bytes="SHA-256",
    ),
    "csabstruct": Published(
        "CSAbstruct: 2,189 abstracts",
        "CSAbstruct: abstracts in computer science, labelled by crowd workers. Cohan, Beltagy, King, Dalvi and Weld, "
        "Pretrained Language Models for Sequential Sentence Classification, EMNLP 2019.",
        "Apache-2.0",
        "allenai/sequential_sentence_classification",
        "c471fe3ad387056bc5330bb7db11c8c13bfd065d",
        tuple(f"data/CSAbstruct/{part}.jsonl" for part in ("dev", "test", "train")),
        "csabstruct",
        "6a2d26b3cf1b02604f4a2f314c08d0da6be885267ac4c6e86430e9c1ba950dc3",
    ),
    "laptop": Published(
        "The paper's 3,076 laptop reviews",
        "Laptop reviews, labelled by fact.ai.",
        "CC0",
        "factai/corpus-laptop-topic",
        "22f6c1fb85050994ef36acd66da58735237b7c55",
        ("texts.7z",),
        "laptop",
        "397e5a7b62bf5b7a35e753205b8dec4a3d2adc41",
        of_bytes="git blob id",
    ),
}


def file_digest(content: bytes, kind: str) -> str:
    if kind == "SHA-256":
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def content_digest(corpus: Corpus) -> str:
    """SHA-256 of each document's sentences, labels and spans. Ids, spacing and the documents' order do not count.

    The published digests were taken from the converted copies on which the manual's figures were measured, so a
    download that passes has the same text and labels as those.
    """
    lines = []
    for document in corpus.documents():
        pieces = [
            (_bare(sentence["text"][start:end]), topic)
            for sentence in document["sentences"]
            for start, end, topic in [(0, None, sentence["label"]), *sentence.get("spans", ())]
        ]
        lines.append(json.dumps(pieces))
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()


def _bare(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())
