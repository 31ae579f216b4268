"""Whatever a field can hold is read alike from every container."""

import csv
import dataclasses
import inspect
import io
import json

import pyarrow
import pyarrow.parquet
import pytest

from tests.formats.examples import lines, pairs, read, sentences, workbook
from topiclens import TopicLensError, read_corpus
from topiclens.cli.reading import ReadFlags, read_both, reading_of
from topiclens.corpus.metadata import metadata_columns
from topiclens.formats import ColumnsError, render

TEXTS = [f"The dish number {number} came." for number in range(6)]
TOPICS = ["Food", "Service", "Price"]
EXPECTED = list(zip(TEXTS, TOPICS * 2, strict=True))


def cells(records):
    rows = ([json.dumps(one) if isinstance(one, list | dict) else one for one in row.values()] for row in records)
    return [list(records[0]), *rows]


def as_csv(records):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(cells(records))
    return buffer.getvalue()


def as_parquet(records, metadata=None):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records, metadata=metadata), buffer)
    return buffer.getvalue()


CONTAINERS = {
    "csv": as_csv,
    "xlsx": lambda records: workbook(A=cells(records)),
    "parquet": as_parquet,
    "flat": lambda records: lines(*records),
    "wrapped": lambda records: json.dumps({"version": 2, "data": records}),
    "nested": lambda records: lines({"id": "d", "sentences": records}),
    "label-studio": lambda records: json.dumps([{"data": record} for record in records]),
}
SHAPES = {
    "any name": lambda topic: {"purpose": topic},
    "a list": lambda topic: {"labels": [topic]},
    "scores": lambda topic: {"cats": {name: 0.9 if name == topic else 0.1 for name in TOPICS}},
    "spans": lambda topic: {"marked": [{"start": 4, "end": 8, "label": topic}]},
    "one-hot": lambda topic: {f"is_{name}": int(name == topic) for name in TOPICS},
    "responses": lambda topic: {"topic": [{"value": topic, "user_id": "u1"}]},
}


def records_of(shape):
    return [{"text": text, **shape(topic), "stars": str(at)} for at, (text, topic) in enumerate(EXPECTED, start=11)]


def flat_pairs(reading):
    return [pair for document in pairs(reading) for pair in document]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_label_is_read_from_every_container(container, shape):
    reading = read(CONTAINERS[container](records_of(SHAPES[shape])))
    assert flat_pairs(reading) == EXPECTED
    assert metadata_columns(reading.corpus) == {"stars": ["11", "12", "13", "14", "15", "16"]}


@pytest.mark.parametrize("container", ["parquet", "flat", "nested"])
def test_a_nested_field_can_be_the_label(container):
    assert flat_pairs(read(CONTAINERS[container](records_of(lambda topic: {"info": {"topic": topic}})))) == EXPECTED


@pytest.mark.parametrize("container", CONTAINERS)
def test_no_labels_are_never_silent_and_the_choice_is_followed(container):
    content = CONTAINERS[container](records_of(lambda topic: {"one": topic, "two": topic.upper()}))
    assert any('might be in "one", "two"' in warning for warning in read(content).warnings)
    assert flat_pairs(read(content, columns={"label": "one"})) == EXPECTED


@pytest.mark.parametrize("container", ["csv", "xlsx", "parquet", "flat"])
def test_a_table_keeps_its_rows(container):
    first = 2 if container in ("csv", "xlsx") else 1
    original = read(CONTAINERS[container](records_of(SHAPES["one-hot"]))).original
    assert original.rows == [[first + at] for at in range(6)]


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "doccano", "label-studio"])
def test_metadata_comes_back_from_an_export(format):
    corpus = read("doc,text,label,rater,votes,shop\na,Dim.,x,kim,3,=1\na,Loud.,y,lee,,north\n").corpus
    expected = {"rater": ["kim", "lee"], "votes (column)": ["3", None], "shop": ["=1", "north"]}
    assert metadata_columns(corpus) == metadata_columns(read(render(corpus, format)).corpus) == expected


def two_questions():
    def answer(name, choice):
        return {"from_name": name, "value": {"choices": [choice]}}

    results = [answer("topic", "Food"), answer("my mood", "Glad")]
    return json.dumps([{"data": {"text": "Good soup."}, "annotations": [{"result": results}]}])


def test_of_two_questions_the_user_chooses_one(tmp_path):
    with pytest.raises(ColumnsError) as error:
        read(two_questions())
    assert (error.value.role, error.value.candidates) == ("label", ["topic", "my mood"])
    (path := tmp_path / "tasks.json").write_text(two_questions())
    with pytest.raises(TopicLensError, match="--label-column topic or --label-column 'my mood'"):
        reading_of(str(path), ReadFlags())
    assert read_corpus(path, label_column="my mood").topics == ("Glad",)


def test_read_corpus_takes_every_reading_flag():
    flags = {field.name.removeprefix("source_") for field in dataclasses.fields(ReadFlags)}
    assert flags == inspect.signature(read_corpus).parameters.keys() - {"source"}


def test_a_named_column_need_be_in_only_one_of_two_files(tmp_path):
    (new := tmp_path / "new.txt").write_text("The soup was cold. We left.")
    (train := tmp_path / "train.csv").write_text("text,label,mine\nDim.,x,y\n")
    documents, corpus = read_both(str(new), str(train), ReadFlags(label_column="mine"))
    assert (len(documents.texts), corpus.topics) == (2, ("y",))
    with pytest.raises(TopicLensError, match='no column "yours"'):
        read_both(str(new), str(train), ReadFlags(label_column="yours"))


def test_argillas_responses_are_votes_and_its_suggestions_are_not():
    given = [{"value": value, "user_id": user} for user, value in zip("abc", "xyy", strict=True)]
    record = {"fields": {"text": "Dim."}, "suggestions": {"q": {"value": "z"}}, "responses": {"q": given}}
    reading = read(json.dumps([record]))
    [sentence] = sentences(reading)
    assert (reading.format, sentence["label"], sentence["votes"]) == ("argilla", "y", {"a": "x", "b": "y", "c": "y"})


def test_a_taxonomy_gives_its_whole_path():
    results = [{"value": {"taxonomy": [["Food", "Soup"]]}}]
    content = json.dumps([{"data": {"text": "Cold."}, "annotations": [{"result": results}]}])
    assert pairs(read(content)) == [[("Cold.", "Food > Soup")]]


def test_parquet_names_numbered_classes_and_is_refused_when_cut():
    features = {"info": {"features": {"label": {"_type": "ClassLabel", "names": ["bad", "good"]}}}}
    content = as_parquet([{"text": "Fine.", "label": 1}], {"huggingface": json.dumps(features)})
    assert pairs(read(content)) == [[("Fine.", "good")]]
    with pytest.raises(TopicLensError, match="damaged or cut short"):
        read(content[:-20])


def test_a_short_first_row_is_data_unless_the_user_says_otherwise():
    content = "Nice place\tOverall\nThe soup was too cold.\tFood\nThe bill was too high.\tPrice\n"
    assert (len(read(content).corpus.texts), len(read(content, header=True).corpus.texts)) == (3, 2)


def test_a_phrase_above_many_rows_is_a_header_if_its_label_never_comes_back():
    rows = "The soup was too cold.\tFood\nThe bill was too high.\tPrice\n" * 6
    assert len(read(f"What they wrote\tBucket\n{rows}").corpus.texts) == 12
    assert len(read(f"Nice bread\tFood\n{rows}").corpus.texts) == 13


@pytest.mark.parametrize("spelling", ["${}", "{}.00 €", "{} kg"])
def test_a_column_of_marks_that_is_formatted_with_a_unit_is_still_a_topic(spelling):
    records = records_of(SHAPES["one-hot"])
    content = as_csv([one | {"is_Price": spelling.format(one["is_Price"])} for one in records])
    assert flat_pairs(read(content)) == EXPECTED


def test_no_break_spaces_neither_part_an_items_rows_nor_hide_its_spans():
    rows = "category_name,text,label\nFood,Cold\xa0soup.,True\nFood,Dear.,False\n"
    rows += "Price,Cold soup.,False\nPrice,Dear.,True\n"
    assert flat_pairs(read(rows)) == [("Cold soup.", "Food"), ("Dear.", "Price")]
    assert flat_pairs(read(as_csv(records_of(SHAPES["spans"])).replace(" ", "\xa0"))) == EXPECTED


def flat_export(**data):
    return [
        {"text": text, **data, "id": at, "topic": topic, "annotator": 1, "annotation_id": at, "created_at": at // 2}
        for at, (text, topic) in enumerate(EXPECTED)
    ]


@pytest.mark.parametrize("order", [sorted, reversed])
def test_json_min_tells_answers_from_old_labels_only_in_its_own_order(order):
    records = flat_export(label="Old")
    assert flat_pairs(read(json.dumps(records))) == EXPECTED
    with pytest.raises(ColumnsError, match="the labels could be in any of"):
        read(json.dumps([dict(order(one.items())) for one in records]))


def test_label_studios_bookkeeping_is_known_in_any_case():
    header, rows = as_csv(flat_export()).split("\n", 1)
    recased = read(f"{header.upper().replace('_', ' ')}\n{rows}")
    assert (pairs(recased), recased.warnings) == ([[pair] for pair in EXPECTED], [])


@pytest.mark.parametrize("first", ["NICE PLACE\tOVERALL", "Nice place\tOverall\tnote"])
def test_a_first_row_that_may_be_a_sentence_is_never_dropped_in_silence(first):
    content = f"{first}\nThe soup was too cold.\tFood\nThe bill was too high.\tPrice\n"
    assert any("--no-header" in warning for warning in read(content).warnings)
    assert len(read(content, header=False).corpus.texts) == 3
