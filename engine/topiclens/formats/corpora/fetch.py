"""Download the paper's corpus, fact.ai's laptop reviews, and compare it with what was published about it."""

import hashlib
from collections.abc import Callable

from topiclens.corpus import Corpus
from topiclens.corpus.counts import sentence_counts
from topiclens.errors import TopicLensError
from topiclens.formats.corpora.download import download
from topiclens.formats.options import Options, ParsedFile
from topiclens.formats.reading import read_uploads
from topiclens.formats.records import listing

URL = "https://raw.githubusercontent.com/factai/corpus-laptop-topic/22f6c1fb85050994ef36acd66da58735237b7c55/texts.7z"
BLOB_ID = "397e5a7b62bf5b7a35e753205b8dec4a3d2adc41"
CREDIT = "Laptop reviews, labelled by fact.ai. Licence: CC0. https://github.com/factai/corpus-laptop-topic"
DOCUMENTS = 3_076
SENTENCES = 240_146
SHARES = {
    "Build/Case": 0.1078,
    "Display": 0.1000,
    "Sound": 0.0294,
    "Keyboard": 0.0497,
    "Touchpad": 0.0352,
    "Noise": 0.0210,
    "Temperature": 0.0261,
    "Performance/HW": 0.2387,
    "Power/Battery": 0.0542,
    "Ports/Specs": 0.0815,
    "Introduction": 0.0388,
    "Boilerplate": 0.0151,
    "ReviewInfo": 0.0037,
    "Software": 0.0330,
    "Summary/Verdict": 0.1492,
    "Warranty": 0.0095,
    "Webcam": 0.0072,
}


def download_laptop(
    progress: Callable[[float], None] | None = None, url: str = URL, blob_id: str = BLOB_ID
) -> ParsedFile:
    """Download, verify and read the archive. `progress` is told the share downloaded, from 0 to 1."""
    by_hand = f"Download {url} by hand, then upload it on the Data page or run: topiclens import texts.7z --name laptop"
    try:
        content = download(url, progress or (lambda _: None))
    except OSError as error:
        raise TopicLensError(f"Cannot download the laptop corpus ({error}). {by_hand}") from error
    found = hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
    if found != blob_id:
        raise TopicLensError(
            f"The download is not the published archive: its git blob id is {found}, not {blob_id}. "
            f"Nothing was imported. {by_hand}"
        )
    return read_uploads([("texts.7z", content)], Options(format="laptop"))


def compare_with_published(corpus: Corpus) -> list[str]:
    """How `corpus` differs from the published counts, in plain sentences; none if it matches."""
    differences = [
        f"There are {found:,} {what}; {published:,} were published."
        for what, found, published in (
            ("reviews", len(corpus.ids), DOCUMENTS),
            ("sentences", len(corpus.texts), SENTENCES),
        )
        if found != published
    ]
    shares = dict(zip(corpus.topics, sentence_counts(corpus) / max(1, len(corpus.texts)), strict=True))
    if unknown := [topic for topic in shares if topic not in SHARES]:
        differences.append(f"These topics are not among the published ones: {listing(unknown)}.")
    for topic, published in SHARES.items():
        # The published shares have four decimals.
        if abs((share := shares.get(topic, 0.0)) - published) > 0.0001:
            differences.append(f"{topic} has {share:.2%} of the sentences; {published:.2%} was published.")
    return differences


def is_laptop_corpus(corpus: Corpus) -> bool:
    """Whether it has the 17 topics and, within 2%, the published numbers of reviews and sentences."""
    sizes = (len(corpus.ids) / DOCUMENTS, len(corpus.texts) / SENTENCES)
    return set(SHARES) <= set(corpus.topics) and all(abs(size - 1) <= 0.02 for size in sizes)
