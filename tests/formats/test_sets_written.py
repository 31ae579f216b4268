"""Sets of topics, "no topic" and sentiments go into a file and come back."""

import csv
import io
import json
import random

import pytest

from tests.formats.examples import read, sentences
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import SENTIMENTS
from topiclens.corpus.marks import BEFORE, original_of
from topiclens.corpus.said import as_keys, as_vote, pairs_of
from topiclens.formats import FORMATS, losses, render

TOPICS = ["Food", "Price", "Room#Bed", 'Staff, "kind"']


def drawn(rng):
    return [(topic, rng.choice([*SENTIMENTS, None])) for topic in rng.sample(TOPICS, rng.choice([0, 1, 1, 2, 3]))]


def random_sentence(rng, number):
    status = rng.choice(["unreviewed", "changed", "conflict", "predicted", "set aside"])
    pairs = None if status != "predicted" and rng.random() < 0.1 else drawn(rng)
    sentence = {"text": f"This is sentence {number}.", **as_keys(pairs), "status": status}
    if status != "predicted":
        sentence |= {BEFORE[key]: value for key, value in as_keys(drawn(rng) if status == "changed" else pairs).items()}
    if status == "conflict":
        chosen = {"kim": drawn(rng), "lee": drawn(rng)}
        sentence["conflict_choices"] = [{"reviewer": name, **as_keys(one)} for name, one in chosen.items()]
        sentence["votes"] = {name: as_vote(one) for name, one in chosen.items()}
    return sentence


def told(sentence):
    others = (sentence.get(key) for key in ("conflict_choices", "votes"))
    return (
        pairs_of(sentence),
        sentence.get("status", "unreviewed"),
        pairs_of(original_of(sentence) or sentence),
        *others,
    )


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "doccano", "label-studio"])
def test_every_kind_of_sentence_comes_back(format):
    for seed in range(12):
        rng = random.Random(seed)
        documents = [{"sentences": [random_sentence(rng, 6 * one + at) for at in range(6)]} for one in range(3)]
        back = read(render(Corpus.from_documents(documents), format), "a" + FORMATS[format].extension)
        for found, given in zip(sentences(back), (s for one in documents for s in one["sentences"]), strict=True):
            assert told(found) == told(given), seed


def three():
    several = {"label": "Food", "labels": ["Food", "Price"], "sentiment": {"Food": "positive", "Price": "negative"}}
    listed = [{"text": "Good but dear.", **several}, {"text": "We left.", "labels": []}, {"text": "Hm."}]
    return Corpus.from_documents([{"sentences": listed}])


def test_a_table_has_the_main_topic_under_label_and_an_edit_of_that_replaces_it():
    content = render(three(), "csv").decode("utf-8-sig")
    assert [row[3:] for row in csv.reader(io.StringIO(content))] == [
        ["label", "labels", "sentiment"],
        ["Food", '["Food", "Price"]', '{"Food": "positive", "Price": "negative"}'],
        ["", "[]", ""],
        ["", "", ""],
    ]
    edited = sentences(read(content.replace(',"Food",', ',"Drink",'), "a.csv"))
    assert list(map(pairs_of, edited)) == [[("Drink", None), ("Price", "negative")], [], None]


def test_a_topic_that_is_deleted_in_label_studio_stays_deleted():
    [task] = json.loads(render(three(), "label-studio"))
    assert [one["value"]["labels"] for one in task["annotations"][0]["result"]] == [["Food"], ["Price"]]
    del task["annotations"][0]["result"][0]
    assert list(map(pairs_of, sentences(read(json.dumps([task]), "a.json")))) == [[("Price", "negative")], [], None]


@pytest.mark.parametrize("format", ["conll", "laptop"])
def test_a_format_with_one_label_a_sentence_says_what_it_loses(format):
    assert losses(three(), format)[:3] == [
        "It holds one topic a sentence, so 1 sentence will keep only the main one.",
        'It cannot say "no topic", so 1 sentence will come back unlabelled.',
        "The sentiments are left out.",
    ]
