import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.formats.examples import EXPECTED, REVIEWS, pairs, seven_zipped
from tests.helpers import run_cli
from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats.corpora.fetch import SHARES, compare_with_published, download_published, is_laptop_corpus
from topiclens.formats.corpora.published import PUBLISHED
from topiclens.store.workspace import Workspace

ARCHIVE = seven_zipped({f"texts/{name}": text for name, text in REVIEWS.items()})
HOST = "topiclens.formats.corpora.fetch.HOST"
BLOB_ID = hashlib.sha1(f"blob {len(ARCHIVE)}\0".encode() + ARCHIVE).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/hang-up"):
            return
        self.send_response(404 if self.path.startswith("/missing") else 200)
        self.send_header("Content-Length", str(len(ARCHIVE)))
        self.end_headers()
        self.wfile.write(ARCHIVE[:50] if self.path.startswith("/cut") else ARCHIVE)

    def log_message(self, *_):
        pass


@pytest.fixture
def address(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(HOST, address := f"http://127.0.0.1:{server.server_port}")
        yield address
        server.shutdown()


@pytest.fixture
def trusted(address, monkeypatch):
    monkeypatch.setitem(PUBLISHED, "laptop", replace(PUBLISHED["laptop"], digest=BLOB_ID))


def test_the_archive_is_downloaded_with_progress_and_read(trusted):
    shares = []
    assert pairs(download_published("laptop", shares.append)) == EXPECTED
    assert shares[-1] == 1


def test_the_command_imports_the_download_and_compares_it(trusted, tmp_path):
    run = run_cli("fetch", "laptop", "--workspace", tmp_path)
    assert f"There are {len(REVIEWS)} reviews; 3,076 were published." in run.stdout
    assert Workspace(tmp_path).named("laptop").version.documents == len(REVIEWS)


def test_another_archive_is_refused(address):
    with pytest.raises(TopicLensError, match=f"blob id {BLOB_ID}, not 397e5a7b"):
        download_published("laptop", lambda _: None)


@pytest.mark.parametrize("path", ["missing", "cut", "hang-up"])
def test_a_failed_download_says_how_to_do_it_by_hand(address, monkeypatch, path):
    monkeypatch.setattr(HOST, f"{address}/{path}")
    with pytest.raises(TopicLensError, match=f"(?s)Cannot download.*import FOLDER.*{address}/{path}/factai.*texts.7z"):
        download_published("laptop", lambda _: None)


def test_counts_are_compared_with_the_published_ones():
    labels = [topic for topic, share in SHARES.items() for _ in range(round(share * 240_146 / sum(SHARES.values())))]
    labels = [*labels, *["Display"] * 9][:240_146]
    corpus = Corpus.from_documents(
        {"id": str(n), "sentences": [{"text": "x", "label": label} for label in labels[n::3076]]} for n in range(3076)
    )
    assert (compare_with_published(corpus), is_laptop_corpus(corpus)) == ([], True)
    assert not is_laptop_corpus(part := corpus.select(range(100)))
    assert compare_with_published(part)[0] == "There are 100 reviews; 3,076 were published."
