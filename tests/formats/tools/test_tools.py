import json

import pytest

from tests.formats.examples import lines, pairs, read, result, sentences, zipped
from topiclens.errors import TopicLensError

EMOJI = "Fine 👨‍👩‍👧 panel. Fans are loud."


@pytest.mark.parametrize(("unit", "end"), [("code points", 17), ("UTF-16 units", 20), ("grapheme clusters", 13)])
def test_offsets_in_any_unit_land_on_the_right_words(unit, end):
    reading = read(lines({"text": EMOJI, "label": [[0, end, "a"], [end + 1, end + 15, "b"]]}))
    assert [sentence["spans"] for sentence in sentences(reading)] == [[[0, 17, "a"]], [[0, 14, "b"]]]
    assert unit in reading.warnings[0]


def test_the_tools_own_unit_settles_a_tie_unless_overridden():
    content = lines({"text": "👍👍 a b c", "label": [[5, 6, "x"]]})
    assert sentences(read(content))[0]["spans"] == [[3, 4, "x"]]
    assert sentences(read(content, offsets="code-points"))[0]["spans"] == [[5, 6, "x"]]


def task(text, *annotations, **more):
    return json.dumps([{"id": 9, "data": {"text": text}, "annotations": annotations, **more}])


def test_a_spans_copy_of_its_text_settles_the_unit_and_exposes_a_fault():
    assert sentences(read(task("👍👍 a b c", {"result": [result(5, 6, "x", text="a")]})))[0]["spans"] == [[3, 4, "x"]]
    with pytest.raises(TopicLensError, match=r'task 9.*covers "Dim"'):
        read(task("Dim panel.", {"result": [result(0, 3, "x", text="Fan")]}))
    with pytest.raises(TopicLensError, match=r"task 9.*outside"):
        read(task("Dim panel.", {"result": [result(0, 11, "x")]}))


def test_most_words_give_the_label_and_spans_are_cut_at_sentences():
    text = "Firm keys but the pad is tiny. It sticks. The rest is fine."
    assert sentences(read(lines({"text": text, "label": [[0, 9, "keys"], [14, 41, "pad"]]}))) == [
        {"text": "Firm keys but the pad is tiny.", "label": "pad", "spans": [[0, 9, "keys"], [14, 30, "pad"]]},
        {"text": "It sticks.", "label": "pad", "spans": [[0, 10, "pad"]]},
        {"text": "The rest is fine.", "label": None},
    ]


def test_spans_follow_their_words_when_accents_are_composed():
    [sentence] = sentences(read(lines({"text": " cafe\u0301 noise", "label": [[7, 12, "x"]]})))
    assert (sentence["text"], sentence["spans"]) == ("café noise", [[5, 10, "x"]])


def test_label_studio_annotators_vote_and_ground_truth_overrules_them():
    given = [{"completed_by": n, "result": [result(0, 4, label)]} for n, label in enumerate("abb")]
    skipped = {"completed_by": 7, "was_cancelled": True, "result": [result(0, 4, "a")]}
    [sentence] = sentences(read(task("Dim.", *given, skipped)))
    assert (sentence["label"], sentence["votes"]) == ("b", {"0": "a", "1": "b", "2": "b"})
    given[0]["ground_truth"] = True
    assert pairs(read(task("Dim.", *given))) == [[("Dim.", "a")]]


def test_another_models_predictions_give_no_label():
    assert pairs(read(task("Dim.", predictions=[{"result": [result(0, 4, "a")]}]))) == [[("Dim.", None)]]


def test_label_studio_choices_and_json_min():
    assert pairs(read(task("Dim. Very.", {"result": [{"value": {"choices": ["a"]}}]}))) == [[("Dim. Very.", "a")]]
    row = {"id": 1, "text": "Dim.", "annotator": 1, "annotation_id": 1, "tags": [result(0, 4, "a")["value"]]}
    assert pairs(read(json.dumps([row]))) == [[("Dim.", "a")]]


def test_an_address_in_place_of_a_text_is_refused_not_fetched():
    with pytest.raises(TopicLensError, match="only the address"):
        read(task("/data/upload/1/review.txt"))


def test_doccano_members_files_become_votes_and_a_tie_is_reported():
    given = {"kim": [[0, 4, "a"]], "lee": [[0, 4, "b"]], "max": []}
    reading = read(zipped({f"{who}.jsonl": lines({"id": 1, "text": "Dim.", "label": s}) for who, s in given.items()}))
    assert sentences(reading) == [
        {"text": "Dim.", "label": "a", "spans": [[0, 4, "a"]], "votes": {"kim": "a", "lee": "b"}}
    ]
    assert "tied" in reading.warnings[0]


def test_doccano_entities_and_classification():
    entity = {"start_offset": 0, "end_offset": 4, "label": "a"}
    assert pairs(read(lines({"text": "Dim.", "entities": [entity], "relations": []}))) == [[("Dim.", "a")]]
    rows = [{"id": n, "text": f"No {n}.", "label": ["a"] * (n - 1), "review": "r", "sentence": n} for n in (2, 1)]
    reading = read(lines(*rows))
    assert (reading.corpus.ids, pairs(reading)) == (["r"], [[("No 1.", None), ("No 2.", "a")]])


def test_prodigy_joins_the_lines_of_one_text_and_takes_only_accepted_labels():
    answers = [("kim", "a", "reject"), ("kim", "b", "accept"), ("lee", "b", "accept"), ("max", "a", "ignore")]
    content = lines(*({"text": "Dim.", "_session_id": who, "label": label, "answer": a} for who, label, a in answers))
    assert sentences(read(content)) == [{"text": "Dim.", "label": "b", "votes": {"kim": "b", "lee": "b"}}]


@pytest.mark.parametrize("tags", ["B I O B", "I I O I", "B E O S", "B L O U", "I E O E"])
def test_conll_tagging_schemes_agree(tags):
    rows = zip(["Firm", "keys", "#", "pad"], tags.split(), ["-a-b", "-a-b", "", "-c d"], strict=True)
    [sentence] = sentences(read("".join(f"{word}\t{tag}{topic}\n" for word, tag, topic in rows)))
    assert sentence == {"text": "Firm keys # pad", "label": "a-b", "spans": [[0, 9, "a-b"], [12, 15, "c d"]]}


def test_fasttext_labels_stand_anywhere_and_doccanos_quoting_is_undone():
    assert sentences(read('Dim. __label__a __label__b\n"__label__c Loud, 14"" fan. __comment__sure"\nNone.\n')) == [
        {"text": "Dim.", "label": "a", "labels": ["a", "b"]},
        {"text": 'Loud, 14" fan.', "label": "c", "comment": "sure"},
        {"text": "None.", "label": None},
    ]


@pytest.mark.parametrize("as_record", [dict, lambda text, label: {"sentences": [{"text": text, "spans": label}]}])
@pytest.mark.parametrize(
    ("text", "spans", "suspect"),
    [
        (" Fine café. Loud fans.", [(0, 10)], True),
        ("Fine cafe\u0301. Loud fans.", [(0, 10)], True),
        (" Fine café. Loud fans.", [(1, 11)], False),
        ("Fine cafe\u0301. Loud fans.", [(0, 11), (12, 22)], False),
        ("Fine cafe\u0301. Loud fans.", [(0, 4)], False),
    ],
)
def test_a_text_that_changed_under_its_offsets_is_noticed(as_record, text, spans, suspect):
    reading = read(lines(as_record(text=text, label=[[*span, "x"] for span in spans])))
    assert any("shifted" in warning for warning in reading.warnings) == suspect


def test_prodigys_tokens_bring_a_shifted_span_back():
    words = [("Dim", 0, 3), ("panel", 4, 9), (".", 9, 10)]
    tokens = [{"text": text, "start": start, "end": end} for text, start, end in words]
    span = {"start": 0, "end": 10, "token_start": 0, "token_end": 2, "label": "x"}
    reading = read(lines({"text": " Dim panel.", "tokens": tokens, "spans": [span], "answer": "accept"}))
    assert sentences(reading)[0]["spans"] == [[0, 10, "x"]]
    assert "moved" in reading.warnings[0]
