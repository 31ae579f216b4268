"""A folder with the size and layout of the laptop corpus, for timing only. Accuracy on it means nothing."""

import numpy as np

from topiclens import Corpus, read_corpus
from topiclens.formats.corpora.fetch import DOCUMENTS
from topiclens.formats.corpora.laptop import TOPIC_NAMES

RARE_WORDS = 60_000
BATCHES = [f"week {number:02}" for number in range(1, 21)]


def write_corpus_folder(folder, times=1):
    """Each review is sample sentences in a sample review's order of topics, salted with made-up rare words."""
    sample, random = read_corpus("sample"), np.random.default_rng(0)
    topic_ids = {name: number for number, name in TOPIC_NAMES.items()}
    by_topic = [np.flatnonzero(sample.labels == topic) for topic in range(len(sample.topics))]
    folder.mkdir(parents=True)
    for review in range(DOCUMENTS * times):
        outline = sample.labels[sample.sentences_of(random.integers(len(sample.ids)))]
        topics = outline[np.linspace(0, len(outline) - 1, int(random.gamma(3, 25)) + 3).astype(int)]
        rare = random.zipf(1.2, (len(topics), 3)) % RARE_WORDS
        lines = (
            f"{topic_ids[sample.topics[topic]]}\t{sample.texts[random.choice(by_topic[topic])]} w{a} w{b} w{c}\n"
            for topic, (a, b, c) in zip(topics, rare, strict=True)
        )
        (folder / f"{review:05}.txt").write_text("".join(lines), encoding="utf-8")
    return folder


def one_long_document(sentences=20_000, topics=77):
    """Passages of sample sentences. Each topic has a word of its own in most of them, and a few labels are wrong."""
    sample, random = read_corpus("sample"), np.random.default_rng(0)
    meant = np.repeat(random.integers(topics, size=sentences), random.integers(1, 12, sentences))[:sentences]
    labels = np.where(random.random(sentences) < 0.03, random.integers(topics, size=sentences), meant)
    texts, is_cued = random.choice(sample.texts, sentences), random.random(sentences) < 0.7
    rows = [
        {"text": f"cue{topic} " * int(cued) + str(text), "label": f"Topic {label + 1}"}
        for topic, label, text, cued in zip(meant, labels, texts, is_cued, strict=True)
    ]
    return Corpus.from_documents([{"id": "long", "sentences": rows}])


def with_sets(corpus):
    """Three sentences in ten get a second topic, one in ten has none, and each main topic has a sentiment."""
    documents, random = list(corpus.documents()), np.random.default_rng(0)
    for sentence in (one for document in documents for one in document["sentences"]):
        if (draw := random.random()) < 0.1:
            sentence.update(label=None, labels=[])
        else:
            sentence["labels"] = [sentence["label"], *[str(random.choice(corpus.topics))] * (draw > 0.7)]
            sentence["sentiment"] = {sentence["label"]: str(random.choice(["positive", "negative"]))}
    return Corpus.from_documents(documents, corpus.topics)


def with_source(corpus):
    """With a source `vendor`, which gives one sentence in six a topic at random."""
    documents, random = list(corpus.documents()), np.random.default_rng(0)
    for sentence in (one for document in documents for one in document["sentences"]):
        is_other = random.random() < 1 / 6
        sentence["sources"] = {
            "vendor": corpus.topics[random.integers(len(corpus.topics))] if is_other else sentence["label"]
        }
    return Corpus.from_documents(documents, corpus.topics)


def in_batches(corpus):
    """With a column `batch`, to whose values the documents are dealt in turn."""
    documents = list(corpus.documents())
    for number, document in enumerate(documents):
        for sentence in document["sentences"]:
            sentence["batch"] = BATCHES[number % len(BATCHES)]
    return Corpus.from_documents(documents, corpus.topics)
