"""Download a public corpus, and compare it with what was published about it."""

from collections.abc import Callable

from topiclens.corpus import Corpus
from topiclens.corpus.counts import sentence_counts
from topiclens.errors import TopicLensError
from topiclens.formats.corpora.oposum import with_first_topics
from topiclens.formats.corpora.published import PUBLISHED, content_digest, file_digest
from topiclens.formats.options import Options, ParsedFile
from topiclens.formats.reading import read_uploads
from topiclens.formats.records import listing

HOST = "https://raw.githubusercontent.com"
_MOST_BYTES = 100_000_000
_TIMEOUT_SECONDS = 30

# Of the laptop corpus.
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


def download_published(name: str, progress: Callable[[float], None]) -> ParsedFile:
    """Download, verify and read a corpus of `PUBLISHED`. `progress` is told the share downloaded, from 0 to 1."""
    published = PUBLISHED[name]
    urls = [f"{HOST}/{published.repository}/{published.commit}/{path}" for path in published.paths]
    by_hand = "\n  ".join([f"Save these files in a folder, then run: topiclens import FOLDER --name {name}", *urls])

    def verify(kind: str, found: str) -> None:
        if found != published.digest:
            raise TopicLensError(
                f"The download's text and labels have the {kind} {found}, not {published.digest}. "
                f"Nothing was imported. You can import it unchecked. {by_hand}"
            )

    files: list[tuple[str, bytes]] = []
    try:
        for url in urls:
            content = _download(url, lambda done: progress((len(files) + done) / len(urls)))
            files.append((url.rpartition("/")[2], content))
    except OSError as error:
        raise TopicLensError(f"Cannot download {name} ({error}). {by_hand}") from error
    if published.of_bytes:
        verify(published.of_bytes, file_digest(files[0][1], published.of_bytes))
    if published.format == "oposum":  # as it was hashed, measured, and stored by every earlier fetch
        files = [(file, with_first_topics(content)) for file, content in files]
    try:
        # The laptop reviews' encoding is told from their content.
        reading = read_uploads(files, Options(published.format, None if name == "laptop" else "utf-8"))
    except TopicLensError as error:
        raise TopicLensError(f"The download is not {name}. {error} Nothing was imported. {by_hand}") from error
    if not published.of_bytes:
        verify("SHA-256", content_digest(reading.corpus))
    return reading


def _download(url: str, progress: Callable[[float], None]) -> bytes:
    """`progress` is told the share downloaded, from 0 to 1. Any failure is an OSError that reads as its cause."""
    import httpx2

    content = bytearray()
    try:
        with httpx2.stream("GET", url, timeout=_TIMEOUT_SECONDS, follow_redirects=True) as response:
            if not response.is_success:
                raise OSError(f"HTTP Error {response.status_code}: {response.reason_phrase}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise OSError("the server sends far more than the corpus")
                if size := int(response.headers.get("Content-Length", 0)):
                    progress(response.num_bytes_downloaded / size)
    except httpx2.HTTPError as error:
        raise OSError(str(error)) from error
    progress(1.0)
    return bytes(content)


def compare_with_published(corpus: Corpus) -> list[str]:
    """How `corpus` differs from the laptop corpus's counts, in plain sentences; none if it matches."""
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
