"""Several topics, no topic and sentiments, in the ways that files spell them."""

import io
import json
import re
import zipfile

import pandas as pd
import pytest

from tests.formats.examples import lines, pairs, read, sentences, workbook
from tests.formats.tables.test_roles import CONTAINERS, as_csv, flat_pairs
from topiclens import TopicLensError
from topiclens.corpus.said import pairs_of
from topiclens.corpus.sentences import split_sentences
from topiclens.formats import ColumnsError

TOPICS = ["Food", "Price", "Staff"]
SAID = [
    {"Food": "positive"},
    {"Food": "negative", "Price": "positive"},
    {"Price": "neutral"},
    {"Staff": "negative"},
    {"Price": "negative", "Staff": "mixed"},
    {"Staff": "positive"},
]
TEXTS = [f"This is the sentence of row {row}." for row in range(len(SAID))]
SHORT = {"positive": "pos", "negative": "NEG", "neutral": "neu", "mixed": "conflict"}
SETS = {
    "a list": lambda said: {"labels": list(said)},
    "commas": lambda said: {"label": ", ".join(said)},
    "bars": lambda said: {"topic": "|".join(said)},
    "marks": lambda said: {f"{name} label": int(name in said) for name in TOPICS},
    "numbered columns": lambda said: {f"Topic {at + 1}": [*said, ""][at] for at in range(2)},
    "the main one and all": lambda said: {"label": next(iter(said)), "labels": list(said)},
}
SENTIMENTS = {
    "pairs": lambda said: {"label": "; ".join(f"{name}:{SHORT[one]}" for name, one in said.items())},
    "braces": lambda said: {"label": "".join(f"{{{name}#{one}}};" for name, one in said.items())},
    "brackets": lambda said: {"label": ", ".join(f"{name} ({one})" for name, one in said.items())},
    "lists of two": lambda said: {"label": [list(pair) for pair in said.items()]},
    "objects": lambda said: {"labels": [{"category": name, "polarity": one} for name, one in said.items()]},
    "a column a topic": lambda said: {name: SHORT.get(said.get(name), "") for name in TOPICS},
    "a second column": lambda said: {"topics": ";".join(said), "polarity": ";".join(said.values())},
    "a second list": lambda said: {"labels": list(said), "sentiment": list(said.values())},
}


def table(shape):
    return [{"text": text, **shape(said)} for text, said in zip(TEXTS, SAID, strict=True)]


def said_in(reading):
    return [pairs_of(one) for one in sentences(reading)]


def topics_in(reading):
    return [said and [name for name, _ in said] for said in said_in(reading)]


@pytest.mark.parametrize("container", ["csv", "parquet", "flat", "label-studio"])
def test_every_spelling_of_a_set_is_read_from_every_container(container):
    for name, shape in SETS.items():
        reading = read(CONTAINERS[container](table(shape)))
        assert topics_in(reading) == list(map(list, SAID)), name
        assert reading.corpus.allows_several and not reading.corpus.has_sentiment
    for name, shape in SENTIMENTS.items():
        assert said_in(read(CONTAINERS[container](table(shape)))) == [list(one.items()) for one in SAID], name


def test_the_files_own_spelling_is_noted():
    spelling = read(as_csv(table(SENTIMENTS["pairs"]))).original.spelling
    assert spelling == {"pair": ["", ":", ""], "separator": "; ", "sentiments": SHORT}


@pytest.mark.parametrize(
    "labels", [["1,1", "1,2", "2,1"], ["Look, feel", "Price", "Look, feel"], ["A#B", "A#C", "A"], ["A|B", "A|C", "A"]]
)
def test_a_name_with_a_separator_in_it_is_one_topic(labels):
    reading = read(as_csv([{"text": text, "label": label} for text, label in zip(TEXTS, labels, strict=False)]))
    assert topics_in(reading) == [[label] for label in labels]


def test_a_vector_names_topics_by_place():
    reading = read(lines(*table(lambda said: {"labels": [int(name in said) for name in TOPICS]})))
    assert topics_in(reading) == [[str(TOPICS.index(name)) for name in said] for said in SAID]


@pytest.mark.parametrize("container", ["csv", "flat"])
@pytest.mark.parametrize("with_ids", [False, True])
def test_rows_that_repeat_a_sentence_are_its_topics(container, with_ids):
    rows = [
        {"text": text, "aspect": name, "sentiment": said[name]}
        for name in TOPICS
        for text, said in zip(TEXTS, SAID, strict=True)
        if name in said
    ]
    reading = read(CONTAINERS[container]([{"id": at} | row if with_ids else row for at, row in enumerate(rows)]))
    assert dict(zip(reading.corpus.texts, map(dict, said_in(reading)), strict=True)) == dict(
        zip(TEXTS, SAID, strict=True)
    )
    assert re.fullmatch(r"Read 8 rows as 6 sentences in .* and a row for each topic\.", reading.summary)


def test_a_few_duplicates_and_short_answers_stay_apart():
    rows = [{"doc": "a", "text": f"This is the sentence of row {at % 99}.", "label": f"t{at % 2}"} for at in range(100)]
    rows += [{"doc": "b", "text": text, "label": f"t{at}"} for at in range(9) for text in ("Yes.", "No.")]
    corpus = read(as_csv(rows)).corpus
    assert (len(corpus.texts), corpus.allows_several) == (118, False)


@pytest.mark.parametrize("worker", ["WorkerId", "rater_id", "user"])
def test_with_a_worker_they_are_votes_and_gold_has_what_most_gave(worker):
    votes = {"kim": ["Food", "Price"], "lee": ["Food", "Staff"], "max": ["Food", "Price"]}
    rows = [(text, name, topic) for name in votes for text in TEXTS for topic in votes[name]]
    content = as_csv(
        [{"id": at, "text": text, worker: name, "tag": topic} for at, (text, name, topic) in enumerate(rows)]
    )
    assert [(one["labels"], one["votes"]) for one in sentences(read(content))] == [(["Food", "Price"], votes)] * 6


@pytest.mark.parametrize("container", ["csv", "flat", "nested"])
def test_an_empty_label_is_no_topic_only_if_the_user_says_so(container):
    content = CONTAINERS[container]([{"text": "Dim.", "label": "x"}, {"text": "We left.", "label": None}])
    assert topics_in(read(content)) == [["x"], None]
    assert topics_in(read(content, empty_means="none")) == [["x"], []]


def test_what_nobody_answered_stays_unlabelled():
    tasks = [
        {"text": str(at), "accept": given, "answer": answer}
        for at, (given, answer) in enumerate([(["x"], "accept"), ([], "accept"), ([], "ignore")])
    ]
    assert topics_in(read(lines(*tasks), empty_means="none")) == [["x"], [], None]
    assert topics_in(read("Dim. Loud.", empty_means="none")) == [None, None]


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("text,label,mood\nDim.,x,+1\nLoud.,y,meh\n", {"sentiment": "mood"}, 'line 3: "meh" is not a sentiment'),
        ("text,label\nDim.,x:pos\nBig.,y:neg\nLoud.,x:meh\n", {}, 'line 4: "meh" is not a sentiment'),
        ("text,label,mood\nDim.,x,1\nLoud.,y,0\n", {"sentiment": "mood"}, "negative or neutral"),
        ("text,mood\nDim.,pos\n", {"sentiment": "mood", "label": None}, "gives no topics"),
        ("text,x,y\nDim.,1,0\nLoud.,maybe,1\n", {"label": "x,y"}, 'line 3: "maybe" does not say'),
        ("text,x,y\n" + "Dim.,1,0\nLoud.,0,1\n" * 3 + "Big.,#N/A,1\n", {}, 'line 8: "#N/A" does not say'),
        ("__label__x Dim.\n", {"document": "review"}, "cannot be the document column"),
    ],
)
def test_what_cannot_be_used_is_named(content, columns, message):
    with pytest.raises(TopicLensError, match=message):
        read(content, columns=columns)


@pytest.mark.parametrize("container", ["csv", "flat", "nested"])
def test_a_column_to_compare_with_is_neither_gold_nor_a_vote(container):
    rows = [{"text": "Dim.", "label": "x", "label_llm": "z", "label_old": ["x", "y"]}]
    reading = read(CONTAINERS[container](rows), compare=("label_llm", "Label Old"))
    assert sentences(reading)[0]["sources"] == {"label_llm": "z", "label_old": ["x", "y"]}
    assert (reading.corpus.topics, reading.corpus.allows_several) == (("x",), False)
    with pytest.raises(ColumnsError, match='no column "gpt"'):
        read(CONTAINERS[container](rows), compare=("gpt",))


def test_a_second_question_gives_the_sentiment():
    def result(name, **value):
        return {"from_name": name, "value": value}

    def task(*results):
        return json.dumps([{"data": {"text": "Bright but loud."}, "annotations": [{"result": results}]}])

    options = [[{"id": 0, "text": "Fans"}], [{"id": "neg"}, {"id": "pos"}]]
    answers = {"topic": "Fans", "mood": "negative"}
    for content in (
        task(result("topic", choices=["Fans"]), result("mood", choices=["Negative"])),
        lines(*({"text": "Loud.", "options": one, "accept": [one[0]["id"]], "answer": "accept"} for one in options)),
        lines(
            {"fields": {"text": "Loud."}, "responses": {q: [{"value": a, "user_id": "u"}] for q, a in answers.items()}}
        ),
    ):
        assert said_in(read(content)) == [[("Fans", "negative")]]
    regions = [(0, 6, "Screen", "pos"), (7, 15, "Fans", "neg")]
    results = [result("topic", start=a, end=b, labels=[topic]) for a, b, topic, _ in regions]
    results += [result("mood", start=a, end=b, choices=[mood]) for a, b, _, mood in regions]
    assert said_in(read(task(*results))) == [[("Fans", "negative"), ("Screen", "positive")]]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table"])
def test_pandas_json_is_read_in_every_orientation(orient):
    frame = pd.DataFrame({"text": TEXTS, "label": TOPICS * 2}, index=range(20, 8, -2))
    assert flat_pairs(read(frame.to_json(orient=orient))) == list(zip(TEXTS, TOPICS * 2, strict=True))


def test_where_a_label_came_from_is_no_annotator():
    rows = table(lambda said: {"label": next(iter(said)), "label_source": "manual", "label_date": "May"})
    assert not any("votes" in one for one in sentences(read(as_csv(rows))))


@pytest.mark.parametrize(
    ("columns", "mapping"),
    [
        ({"label": "xy" * 3, "verified": "111000"}, {"label"}),
        ({"label": "xy" * 3, "checked": [True] * 3 + [False] * 3}, {"label"}),
        ({"label": "xy" * 3, "index": [81, 3, 450, 29, 7, 12]}, {"label"}),
        ({"stars": "453125", "useful": "100100", "funny": "010010", "cool": "001001"}, set()),
    ],
)
def test_weak_evidence_gives_no_role(columns, mapping):
    assert read(pd.DataFrame({"text": TEXTS} | {k: list(v) for k, v in columns.items()}).to_csv()).mapping.keys() == {
        "text",
        *mapping,
    }


@pytest.mark.parametrize(
    "head",
    [
        'Id,Q1,Topic\nID,What did you think of it?,Topic\n"{""ImportId"":1}","{""ImportId"":2}","{""ImportId"":3}"\n',
        "Respondent,What did you think of it?,Tags\n,Open-Ended Response,\n",
        ",Feedback,Topic\n",
    ],
)
def test_no_header_becomes_a_sentence(head):
    rows = list(zip(TEXTS, TOPICS * 2, strict=True))
    assert flat_pairs(read(head + "".join(f"{at},{text},{topic}\n" for at, (text, topic) in enumerate(rows)))) == rows


def test_marks_are_read_however_they_are_spelt_and_their_totals_are_no_sentence():
    assert flat_pairs(read("text,x,y\nDim.,１,0.0\nLoud.,0,1E+00\nTotal,1,1\n")) == [("Dim.", "x"), ("Loud.", "y")]


def test_a_strict_workbook_opens():
    with zipfile.ZipFile(io.BytesIO(workbook(A=[["text", "label"], ["Dim.", "x"]]))) as usual:
        parts = {name: usual.read(name) for name in usual.namelist()}
    with zipfile.ZipFile(strict := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            namespace = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
            archive.writestr(name, re.sub(namespace, rb"http://purl.oclc.org/ooxml/\1/", data))
    assert pairs(read(strict.getvalue())) == [[("Dim.", "x")]]


def test_sentences_part_at_a_break_and_after_a_face():
    text = "Good<br>so far.<BR /><br/>Loud! 😊👍 It hums. :-( Fine 😊 really."
    assert split_sentences(text) == ["Good", "so far.", "Loud! 😊👍", "It hums. :-(", "Fine 😊 really."]
