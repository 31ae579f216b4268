import gzip
import json
import tracemalloc

import pytest

from tests.helpers import run_cli
from topiclens import TopicLensError
from topiclens.formats import limits, reading
from topiclens.formats.reading import read_uploads
from topiclens.store import imports
from topiclens.store.workspace import Workspace


@pytest.mark.parametrize("line", ["8\tBright.\n\n", json.dumps({"sentences": [{"text": "Bright."}]}) + "\n"])
def test_sentences_are_limited(monkeypatch, line):
    monkeypatch.setattr(limits, "SENTENCES", 10)
    assert len(read_uploads([("a.txt", line.encode() * 10)]).corpus.texts) == 10
    for count in (11, 100):
        with pytest.raises(TopicLensError, match="limit of 10 sentences"):
            read_uploads([("a.txt", line.encode() * count)])


def test_a_gzip_that_unpacks_too_far_is_refused_without_being_kept(monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 2_000_000)
    packed = gzip.compress(b"a" * 10_000_000) * 20
    tracemalloc.start()
    try:
        with pytest.raises(TopicLensError, match="unpacks to more than"):
            read_uploads([("a.gz", packed)])
        assert tracemalloc.get_traced_memory()[1] < len(packed) * limits.PACKING_RATIO / 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("module", "name"), [(reading, "assemble"), (imports, "add_version")])
def test_running_out_of_memory_is_a_message_and_stores_nothing(monkeypatch, tmp_path, module, name):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(module, name, exhausted)
    (tmp_path / "a.txt").write_text("8\tBright.\n9\tLoud.")
    run = run_cli("import", tmp_path / "a.txt", "--name", "A", "--workspace", tmp_path / "w")
    assert run.code == 1 and "memory" in run.stderr and Workspace(tmp_path / "w").corpora() == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "It is ok. " * 30),
        ("a.csv", "review_id,text\nr1," + "It is ok. " * 30),
        ("a.jsonl", '{"text": "Ok."}\n' * 30),
        ("a.json", json.dumps([{"text": "Ok."}] * 30)),
        ("a.xml", "<sentences>" + "<sentence><text>Ok.</text></sentence>" * 30 + "</sentences>"),
        ("a.conll", "-DOCSTART- O\n\n" + "Ok B-x\n\n" * 30),
    ],
)
def test_too_many_sentences_are_refused_before_they_are_made(monkeypatch, name, content):
    monkeypatch.setattr(limits, "SENTENCES", 10)
    monkeypatch.setattr(reading, "assemble", None)
    with pytest.raises(TopicLensError, match="limit of 10 sentences"):
        read_uploads([(name, content.encode())])
