import csv

from tests.helpers import make_corpus, run_cli, tiny_reviews
from topiclens import Corpus
from topiclens.formats import write_corpus


def test_audit_writes_each_labelled_sentence_most_suspect_first(tmp_path):
    documents = list(tiny_reviews(20).documents())
    documents[3]["id"] = "=d4"
    documents[3]["sentences"][1] = {"text": '-Bright, "sharp"\nscreen é', "label": "Sound"}
    documents[5]["sentences"][0]["label"] = None
    documents[6]["sentences"][0]["label"] = "@Rare"
    write_corpus(Corpus.from_documents(documents), tmp_path / "in.jsonl")
    run = run_cli("audit", tmp_path / "in.jsonl", "--out", tmp_path / "out.csv")
    assert run == (0, "", "Too rare to judge, and so ranked last: '@Rare'.\n")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["document", "sentence", "label", "suggested", "score", "text", "kind", "topic"]
    scores = [float(row.pop(4)) for row in rows]
    assert (len(rows), scores) == (119, sorted(scores, reverse=True))
    assert rows[0] == ["'=d4", "2", "Sound", "Display", '\'-Bright, "sharp"\nscreen é', "wrong", "Sound"]
    assert rows[-1][:3] == ["d7", "1", "'@Rare"]


def test_a_corpus_that_cannot_be_judged_leaves_no_file(tmp_path):
    write_corpus(make_corpus(["No label."]), tmp_path / "in.jsonl")
    run = run_cli("audit", tmp_path / "in.jsonl", "--out", tmp_path / "out.csv")
    assert run.code == 1
    assert "no labelled sentence" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
