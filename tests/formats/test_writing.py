import csv
import io
import json
import time

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.formats.examples import read
from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import FORMATS, WRITABLE, losses, read_corpus, render, write_corpus
from topiclens.formats.corpora import laptop
from topiclens.formats.tables.cells import protect, restore

PIECES = [*"=+-@'\",;|\t\n\r #.<&\\{[/", '""', "\r\n", "_x000D_", "\x0b", "\x1b", "\u2028", "é", "👍", "語", "12", "O"]
PIECES += ["text", "label", "__label__a", "-DOCSTART-", "###", "```", "NA", "Loud fans", "#N/A", "README"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).map(str.strip).filter(bool)
names = texts.map(lambda text: " ".join(text.split()))


@st.composite
def sentence_records(draw):
    first, second, label = draw(texts), draw(texts), draw(st.none() | st.just("Display") | names)
    sentence = {"text": first, "label": label}
    if label and draw(st.booleans()):
        text = f"{first} {second}"
        sentence |= {"text": text, "spans": [[0, len(first), label], [len(first) + 1, len(text), draw(names)]]}
    status = draw(st.sampled_from([None, "confirmed", "changed", "predicted" if label else "unsure"]))
    sentence |= {"status": status} if status else {}
    sentence |= {"original_label": draw(st.none() | names)} if status == "changed" else {}
    more = {"comment": texts, "votes": st.dictionaries(names, names, min_size=1, max_size=2)}
    return sentence | draw(st.fixed_dictionaries({}, optional=more))


corpora = st.dictionaries(names, st.lists(sentence_records(), min_size=1, max_size=3), min_size=1, max_size=3).map(
    lambda documents: Corpus.from_documents({"id": id_, "sentences": s} for id_, s in documents.items())
)


def gold(corpus):
    return [[*corpus.topics, None][label] for label in corpus.labels]


@pytest.mark.parametrize("format", [name for name in WRITABLE if not name.startswith("conll-")])
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(corpus=corpora)
def test_every_writer_round_trips(format, corpus):
    reading = read(render(corpus, format), "export" + FORMATS[format].extension)
    back = reading.corpus
    assert (reading.format, back.starts.tolist(), gold(back)) == (format, corpus.starts.tolist(), gold(corpus))
    if format != "conll":
        assert back.ids == corpus.ids
    if format in ("jsonl", "csv", "xlsx"):
        assert (list(back.documents()), losses(corpus, format)) == (list(corpus.documents()), [])
    elif format in ("doccano", "label-studio"):
        assert back.texts == corpus.texts
        for at, extras in corpus.sentence_extras.items():
            predicted = extras.get("status") == "predicted"
            if "spans" in extras and (format == "label-studio" or not predicted):
                assert back.sentence_extras[at]["spans"] == extras["spans"]
            if predicted and format == "label-studio":
                assert back.sentence_extras[at]["label"] == extras["label"]
    else:
        between = " " if format == "laptop" else ""
        assert [between.join(t.split()) for t in back.texts] == [between.join(t.split()) for t in corpus.texts]


@settings(derandomize=True, database=None)
@given(st.text("'=+-@ \ta", max_size=5))
def test_a_protected_cell_starts_no_formula_and_is_restored(text):
    assert not protect(text).lstrip(" ").startswith(tuple("=+-@\t"))
    assert restore(protect(text)) == text


def small():
    sentences = [
        {"text": "=1+1 👍 here", "label": "@a", "votes": {"=kim": "@a"}, "mood": 1},
        {"text": "Keys, pad.", "label": "b", "status": "changed", "original_label": "c", "spans": [[0, 5, "c"]]},
        {"text": "Loud.", "label": "d", "status": "predicted"},
    ]
    return Corpus.from_documents([{"id": "-1", "split": "dev", "sentences": sentences}])


def test_spreadsheets_get_text_not_formulas():
    rows = list(csv.reader(io.StringIO(render(small(), "csv").decode("utf-8-sig"))))
    assert rows[1][:4] == ["'-1", "1", "'=1+1 👍 here", "'@a"]
    cell = openpyxl.load_workbook(io.BytesIO(render(small(), "xlsx"))).active["C2"]
    assert (cell.value, cell.data_type, cell.quotePrefix) == ("=1+1 👍 here", "s", True)


def test_a_workbook_keeps_text_that_looks_like_its_own_markup_or_refuses_it():
    def written(*texts):
        return render(Corpus.from_documents([{"sentences": [{"text": text} for text in texts]}]), "xlsx")

    texts = ["<r>x</r>", "a_x000D_b", "x005F_a", "_x0020__x0020_", "a\x01b", "a_x0041_x0042_"]
    assert read(written(*texts), "export.xlsx").corpus.texts == texts
    with pytest.raises(TopicLensError, match="Cell C2 cannot hold"):
        written("_x0041\x01")


def test_each_tool_gets_its_own_offsets_and_a_changed_label_replaces_old_spans():
    assert json.loads(render(small(), "doccano"))["label"] == [[0, 12, "@a"], [13, 23, "b"]]
    [task] = json.loads(render(small(), "label-studio"))
    spans = {key: [r["value"] for r in task[key][0]["result"]] for key in ("annotations", "predictions")}
    assert [span["labels"] for span in spans["annotations"]] == [["@a"], ["b"]]
    assert spans["predictions"] == [{"start": 23, "end": 28, "text": "Loud.", "labels": ["d"]}]


def test_losses_name_what_this_corpus_would_lose(sample):
    assert losses(small(), "jsonl") == losses(sample, "laptop") == []
    assert losses(small(), "doccano") == [
        "A document's sentences are joined by one space, also where line breaks stood between them.",
        "The predicted labels of 1 sentence are only in the metadata: a span would pass for gold.",
        "The spans in 1 sentence would give another label, so the label is written in their place.",
    ]
    assert set(losses(small(), "laptop")) > {
        "The review status of 1 sentence is left out.",
        "The original label of 1 sentence is left out.",
        "The annotators' votes on 1 sentence are left out.",
    }


@pytest.mark.parametrize("format", WRITABLE)
def test_the_same_corpus_gives_the_same_bytes_at_any_time(format, monkeypatch):
    first, later = render(small(), format), time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert render(small(), format) == first


@pytest.mark.parametrize("name", ["c.jsonl", "c.jsonl.gz", "c.CSV", "c.xlsx", "c.json", "c.zip", "folder"])
def test_the_file_name_gives_the_format(tmp_path, name):
    write_corpus(small(), tmp_path / name, "laptop" if name == "folder" else None)
    assert gold(read_corpus(tmp_path / name)) == ["@a", "b", None]


def test_a_failed_write_leaves_nothing_and_harms_nothing(tmp_path, monkeypatch):
    (tmp_path / "old.xlsx").write_text("old")
    with pytest.raises(TopicLensError, match="32,767"):
        write_corpus(Corpus.from_documents([{"id": "a", "sentences": [{"text": "x" * 40_000}]}]), tmp_path / "old.xlsx")
    with pytest.raises(TopicLensError, match="not an empty folder"):
        write_corpus(small(), tmp_path, "laptop")
    monkeypatch.setattr(laptop, "files", lambda _: [("a.txt", b""), ("missing/b.txt", b"")])
    with pytest.raises(TopicLensError, match="Cannot write"):
        write_corpus(small(), tmp_path / "new", "laptop")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.xlsx", "old")]
