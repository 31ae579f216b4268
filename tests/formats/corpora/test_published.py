import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from typing import get_args

import pytest

from tests.formats.examples import lines, read, sentences
from tests.helpers import opened, run_cli
from topiclens.cli.workspace import Fetched
from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import read_path
from topiclens.formats.corpora.fetch import download_published
from topiclens.formats.corpora.published import PUBLISHED, content_digest
from topiclens.project import corpora
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.team.roles import OWNER
from topiclens.store.workspace import Workspace

TOPICS = "Image|None|Sound\n\n"
FIRST = "a-1\nI saw it...\t1\nand the colours are rich,\t0\nbut it hums.\t2 0\n(It buzzes, too.)\t2\nOh well\t1\n\n"
SECOND = "a-2\nDim.\t0\n\n"
REVIEWS = [
    [
        {
            "text": "I saw it... and the colours are rich, but it hums.",
            "label": "Image",
            "spans": [[0, 11, "None"], [12, 37, "Image"], [38, 50, "Sound"]],
        },
        {"text": "(It buzzes, too.)", "label": "Sound", "spans": [[0, 17, "Sound"]]},
        {"text": "Oh well", "label": "None", "spans": [[0, 7, "None"]]},
    ],
    [{"text": "Dim.", "label": "Image", "spans": [[0, 4, "Image"]]}],
]
ABSTRACTS = [[{"text": f"We count {things}.", "label": "method"}] for things in ("cafés", "bees", "ferns")]
MAMS = """<?xml version="1.0" encoding="utf-8"?>
<sentences><sentence><text>Fine soup, rude waiter.</text><aspectCategories>
<aspectCategory category="food" polarity="positive"/><aspectCategory category="staff" polarity="negative"/>
</aspectCategories></sentence></sentences>"""
SERVED = {
    "mams": ([[{"text": "Fine soup, rude waiter."}]], [MAMS]),
    "oposum-tv": (REVIEWS, [TOPICS + FIRST, TOPICS + SECOND]),
    "csabstruct": (
        ABSTRACTS,
        [lines({"abstract_id": 0, "sentences": [s["text"]], "labels": ["method"], "confs": [1]}) for [s] in ABSTRACTS],
    ),
}


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def served(monkeypatch, tmp_path):
    """Small stand-ins at the publishers' paths on a loopback server, and their hashes in place of the real ones."""
    files = {}
    for name, (documents, contents) in SERVED.items():
        one = PUBLISHED[name]
        digest = content_digest(Corpus.from_documents({"sentences": listed} for listed in documents))
        digest = hashlib.sha256(contents[0].encode()).hexdigest() if one.of_bytes else digest
        monkeypatch.setitem(PUBLISHED, name, replace(one, digest=digest))
        for path, content in zip(one.paths, contents, strict=True):
            file = files[name] = tmp_path / one.repository / one.commit / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        monkeypatch.setattr("topiclens.formats.corpora.fetch.HOST", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield files
        server.shutdown()


def test_oposum_s_clauses_become_sentences_with_spans():
    reading = read(TOPICS + FIRST.replace("2 0", "2") + SECOND)
    assert (reading.format, reading.corpus.ids) == ("oposum", ["a-1", "a-2"])
    assert [document["product"] for document in reading.corpus.documents()] == ["a", "a"]
    assert sentences(reading) == [*REVIEWS[0], *REVIEWS[1]]


def test_a_clause_keeps_all_its_topics_and_the_main_topics_stay():
    first, *others = sentences(read(TOPICS + FIRST + SECOND))
    assert (first["label"], first["labels"]) == ("Image", ["Image", "None", "Sound"])
    assert first["spans"][-2:] == [[38, 50, "Sound"], [38, 50, "Image"]]
    assert [one["label"] for one in others] == ["Sound", "None", "Image"]


def test_fetched_oposum_has_one_topic_a_clause_as_it_was_measured(served):
    assert sentences(download_published("oposum-tv", lambda _: None)) == [*REVIEWS[0], *REVIEWS[1]]


@pytest.mark.parametrize(("line", "fault"), [("Loud.\t3", "there is no topic 3"), ("Loud.", "expected a clause")])
def test_a_faulty_clause_is_named(line, fault):
    with pytest.raises(TopicLensError, match=f"line 5: {fault}"):
        read(f"{TOPICS}a-1\nDim.\t0\n{line}\n")


@pytest.mark.parametrize(
    ("name", "credit"), [("oposum-tv", "Angelidis and Lapata"), ("csabstruct", "Cohan"), ("mams", "Jiang")]
)
def test_the_command_stores_the_corpus_and_gives_credit(served, tmp_path, name, credit):
    run = run_cli("fetch", name, "--workspace", tmp_path / "w")
    assert run.code == 0, run.stderr
    assert credit in run.stdout
    assert "Licence: Apache-2.0" in run.stdout
    assert Workspace(tmp_path / "w").named(name).version.documents == len(SERVED[name][0])


@pytest.mark.parametrize(
    ("content", "fault"),
    [(None, "Cannot download"), (f"{TOPICS}a-2\nDim.\t2\n", "have the SHA-256"), ("<p>Log in</p>", "is not oposum-tv")],
)
def test_a_missing_or_changed_file_stores_nothing(served, tmp_path, content, fault):
    served["oposum-tv"].unlink()
    if content:
        served["oposum-tv"].write_text(content)
    run = run_cli("fetch", "oposum-tv", "--workspace", tmp_path / "w")
    assert run.code == 1
    assert all(words in run.stderr for words in (fault, "topiclens import FOLDER --name oposum-tv", "tv-tst.asp"))
    assert not (tmp_path / "w").exists()


def test_mams_comes_with_its_sentiments_and_only_in_the_publisher_s_bytes(served):
    [sentence] = sentences(download_published("mams", lambda _: None))
    assert sentence["sentiment"] == {"food": "positive", "staff": "negative"}
    served["mams"].write_text(MAMS.replace("negative", "neutral"))
    with pytest.raises(TopicLensError, match="have the SHA-256"):
        download_published("mams", lambda _: None)


def test_oposum_that_was_stored_without_its_products_gains_them_and_keeps_its_decisions(served, workspace):
    stored = Corpus.from_documents({"id": f"a-{at}", "sentences": one} for at, one in enumerate(REVIEWS, start=1))
    corpora.import_new(workspace, OWNER, stored, "oposum-tv")
    decide(opened(workspace), [Edit(3, "label", stored.topics.index("Sound"))])
    assert run_cli("fetch", "oposum-tv", "--workspace", workspace.folder).code == 0
    *_, last = opened(workspace).gold.corpus.documents()
    assert (last["product"], last["sentences"][0]["label"]) == ("a", "Sound")


def test_the_command_offers_every_corpus():
    assert set(get_args(Fetched)) == set(PUBLISHED)


def test_the_hashes_are_those_of_the_measured_corpora(shared):
    for name, one in [(name, one) for name, one in PUBLISHED.items() if not one.of_bytes]:
        corpus = read_path(shared / "corpora" / f"{name.replace('-', '_')}.jsonl.gz").corpus
        assert content_digest(corpus) == one.digest, name
