"""The imported file comes back with its sets of topics and its sentiments, spelt as it spelt them."""

import csv
import io
import json
import random

import pyarrow
import pytest
from pyarrow import parquet

from tests.formats.examples import lines, read, sentences, workbook
from tests.formats.test_sets_written import drawn
from tests.project.test_original import Desk
from topiclens.corpus import Corpus
from topiclens.corpus.said import annotation_of, as_keys, pairs_of
from topiclens.formats import rewriting
from topiclens.project.export import changes_csv, usual_format
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.topics import merge_topics

NAMES = ["Food", "Price", "Room", "Staff"]
GIVEN = [
    [("Food", "positive"), ("Price", "negative")],
    [("Staff", "negative")],
    [("Room", "neutral")],
    [("Price", "positive"), ("Room", "negative"), ("Staff", "positive")],
    [("Food", "negative")],
    [("Price", "neutral")],
]
SHAPES = {
    "one label": lambda pairs: [{"label": pairs[0][0]}],
    "list": lambda pairs: [{"labels": list(dict(pairs))}],
    "separated": lambda pairs: [{"topics": "; ".join(dict(pairs))}],
    "marks": lambda pairs: [{name: int(name in dict(pairs)) for name in NAMES}],
    "polarities": lambda pairs: [{name: dict(pairs).get(name) for name in NAMES}],
    "pairs": lambda pairs: [{"labels": "|".join(f"{topic}:{one[:3]}" for topic, one in pairs)}],
    "second column": lambda pairs: [{"topics": "; ".join(dict(pairs)), "sentiment": "; ".join(dict(pairs).values())}],
    "rows": lambda pairs: [{"topic": topic} for topic, _ in pairs],
    "rows with sentiment": lambda pairs: [{"topic": topic, "polarity": one} for topic, one in pairs],
}


def file_of(shape, container):
    records = [
        {"document": f"r{at // 3}", "position": at % 3 + 1, "text": f"This is sentence {at}.", **cells}
        for at, pairs in enumerate(GIVEN)
        for cells in SHAPES[shape](pairs)
    ]
    rows = [list(records[0]), *([str(v) if isinstance(v, list) else v for v in one.values()] for one in records)]
    if container == "csv":
        csv.writer(text := io.StringIO()).writerows(rows)
        return text.getvalue()
    if container == "parquet":
        parquet.write_table(pyarrow.Table.from_pylist(records), buffer := io.BytesIO())
        return buffer.getvalue()
    return workbook(Sheet=rows) if container == "xlsx" else lines(*records)


def rewritten(reading, annotations):
    documents = list(reading.corpus.documents())
    for sentence, pairs in zip((one for each in documents for one in each["sentences"]), annotations, strict=True):
        kept = {key: value for key, value in sentence.items() if key not in (*as_keys(pairs_of(sentence)), "spans")}
        sentence.clear()
        sentence |= kept | as_keys(pairs) | {"status": "changed", "original_label": "Food"}
    return rewriting.rewrite(reading.original, reading.corpus, Corpus.from_documents(documents))


@pytest.mark.parametrize("container", ["csv", "jsonl", "xlsx", "parquet"])
@pytest.mark.parametrize("shape", SHAPES)
def test_any_corrections_come_back_from_any_table(shape, container):
    reading = read(file_of(shape, container), f"a.{container}")
    for seed in range(6):
        rng = random.Random(seed)
        wanted = [pairs_of(one) if rng.random() < 0.5 else drawn(rng) for one in sentences(reading)]
        back = read(content := rewritten(reading, wanted), f"a.{container}")
        assert list(map(pairs_of, sentences(back))) == wanted, seed
        assert container == "xlsx" or rewritten(back, wanted) == content, seed


@pytest.mark.parametrize("shape", list(SHAPES)[1:])
def test_a_corrected_table_is_the_one_that_its_author_would_have_written(shape, monkeypatch):
    reading = read(file_of(shape, "csv"), "a.csv")
    wanted = [[("Food", "negative")], [("Room", "positive"), ("Staff", "negative")], *GIVEN[2:]]
    monkeypatch.setattr(f"{__name__}.GIVEN", wanted)
    if shape.startswith("rows"):  # an added topic's row follows the others
        wanted[1].reverse()
    expected = list(csv.reader(io.StringIO(file_of(shape, "csv"))))
    bare = wanted if reading.corpus.has_sentiment else [[(topic, None) for topic, _ in pairs] for pairs in wanted]
    found = list(csv.reader(io.StringIO(rewritten(reading, bare).decode())))
    assert [row[:-4] for row in found] == expected


XML_2016 = """<?xml version="1.0" encoding="UTF-8"?>
<Reviews>
  <!-- <sentence id="gone"><text>Left out.</text></sentence> -->
  <Review rid="1">
    <sentences>
      <sentence id="1:0">
        <text>Soup &amp; bread are fine, but dear.</text>
        <Opinions>
          <Opinion target="Soup" category="FOOD#QUALITY" polarity="positive" from="0" to="4"/>
          <Opinion target='bread' category='FOOD#QUALITY' polarity='neutral' from='7' to='12' />
          <Opinion target="NULL" category="FOOD#PRICES" polarity="negative" from="0" to="0"/>
        </Opinions>
      </sentence>
      <sentence id="1:1"><text> </text></sentence>
      <sentence id="1:2">
        <text>Nobody came.</text>
      </sentence>
      <sentence id="1:3" OutOfScope="TRUE"><text>Next door is better.</text><Opinions/></sentence>
    </sentences>
  </Review>
</Reviews>
"""
XML_2014 = """<sentences>\r
\t<sentence id="a">\r\n\t\t<text>Good but dear.</text>\r\n\t\t<aspectCategories>\r
\t\t\t<aspectCategory category="Food" polarity="positive"/>\r
\t\t\t<aspectCategory category="Price" polarity="conflict"/>\r\n\t\t</aspectCategories>\r\n\t</sentence>\r
\t<sentence id="b"><text>We left.</text><aspectCategories></aspectCategories></sentence>\r
</sentences>"""


@pytest.mark.parametrize("xml", [XML_2014, XML_2016], ids=["2014", "2016"])
def test_any_corrections_come_back_from_semeval_s_xml(xml):
    reading = read(xml, "a.xml")
    given = list(map(pairs_of, sentences(reading)))
    assert rewritten(reading, given) == xml.encode()
    for seed in range(60):
        rng = random.Random(seed)
        wanted = [rng.choice([pairs, pairs and pairs[::-1], drawn(rng), drawn(rng)]) for pairs in given]
        if any(wanted):
            assert list(map(pairs_of, sentences(read(rewritten(reading, wanted), "a.xml")))) == wanted, seed


@pytest.fixture
def desk(workspace, tmp_path):
    return Desk(workspace, tmp_path)


def give(desk, sentence, pairs):
    numbers = {name: number for number, name in enumerate(desk.project.gold.corpus.topics)}
    decide(desk.project, [Edit(sentence, "label", annotation=annotation_of(as_keys(pairs), numbers))])


def test_semeval_s_xml_keeps_every_byte_but_the_corrected_opinions(desk):
    desk.bring("a.xml", XML_2016)
    assert (usual_format(desk.project), desk.take()) == ("original", XML_2016.encode())
    give(desk, 0, [("FOOD#QUALITY", "positive"), ("FOOD#PRICES", "mixed")])
    give(desk, 1, [("FOOD#PRICES", "neutral")])
    added = '<Opinion target="NULL" category="FOOD#PRICES" polarity="neutral" from="0" to="0"/>'
    expected = XML_2016.replace('"negative"', '"conflict"').replace(
        "came.</text>", f"came.</text>\n        <Opinions>\n          {added}\n        </Opinions>"
    )
    assert desk.take().decode() == expected


def test_a_merge_keeps_the_targets_of_the_opinions(desk):
    desk.bring("a.xml", XML_2016)
    merge_topics(desk.project, desk.topic("FOOD#QUALITY"), desk.topic("FOOD#PRICES"))
    assert desk.take().decode() == XML_2016.replace("FOOD#QUALITY", "FOOD#PRICES")


def test_the_changes_say_what_was_added_and_removed_also_after_the_file_came_back(desk):
    desk.bring("a.csv", file_of("separated", "csv"))
    give(desk, 0, [("Food", None), ("Room", None)])
    give(desk, 1, [])
    for _ in range(2):
        rows = csv.DictReader(io.StringIO(changes_csv(desk.project).decode("utf-8-sig")))
        assert [
            [json.loads(row[key] or "null") for key in ("original_labels", "labels", "added", "removed")]
            for row in rows
        ] == [
            [["Food", "Price"], ["Food", "Room"], ["Room"], ["Price"]],
            [["Staff"], [], None, ["Staff"]],
        ]
        desk.take_and_bring_back()


def test_a_change_of_sentiment_alone_is_among_the_changes(desk):
    desk.bring("a.csv", "text,label,sentiment\nCold soup.,Food,positive\nKind staff.,Staff,positive\n")
    give(desk, 0, [("Food", "negative")])
    [row] = csv.DictReader(io.StringIO(changes_csv(desk.project).decode("utf-8-sig")))
    assert (row["original_sentiment"], row["sentiment"]) == ('{"Food": "positive"}', '{"Food": "negative"}')
    assert row["reviewer"] == desk.project.reviewer.name


def test_a_format_that_cannot_hold_a_set_is_never_the_usual_one(desk):
    desk.bring("a.jsonl", lines({"sentences": [{"text": "Good but dear.", "labels": ["Food", "Price"]}]}))
    assert (usual_format(desk.project, "conll"), usual_format(desk.project, "csv")) == ("jsonl", "csv")
