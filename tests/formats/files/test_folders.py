import pytest

from tests.formats.examples import CSV, EXPECTED, lines, pairs, read, sentences, zipped
from topiclens.formats import read_uploads


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("names.json", '["Display", "Noise"]'),
        ("id2label.json", '{"0": "Display", "1": "Noise"}'),
        ("label_config.json", '[{"id": 1, "text": "Display", "backgroundColor": "#fff"}]'),
        ("classes.txt", "0\tDisplay\n1\tNoise\n"),
        ("labels.csv", "id,name\n0,Display\n1,Noise\n"),
        ("topics.csv", "topic,description\nDisplay,All about the screen.\n"),
        ("dataset_info.json", '{"features": {}}'),
        ("config.xml", '<View><Text name="text"/></View>'),
    ],
)
def test_what_describes_the_data_is_left_out_with_a_warning(name, content):
    reading = read(zipped({"train.csv": CSV, name: content}))
    assert pairs(reading) == EXPECTED
    assert any(name in warning and "left out" in warning for warning in reading.warnings)


def test_data_in_a_file_called_labels_is_read():
    files = {"a.csv": "review,label\nGood phone,Yes\n", "labels.csv": "review,label\nThin bass,No\n"}
    assert len(sentences(read(zipped(files), columns={"text": "review"}))) == 2
    reading = read(zipped({"a.csv": CSV, "labels.csv": "document,text,label\nc,Thin bass,Sound\n"}))
    assert pairs(reading) == [*EXPECTED, [("Thin bass", "Sound")]]


@pytest.mark.parametrize(
    ("names", "topics", "count"), [(("r1", "r2"), 2, 2), (("train", "dev_set"), 2, 202), (("good", "bad"), 1, 202)]
)
def test_a_long_file_among_others_is_a_document_unless_it_is_a_split_or_a_class(names, topics, count):
    files = {f"{name}.txt": "".join(f"__label__t{n % topics} {name} {n}.\n" for n in range(101)) for name in names}
    assert len(read(zipped(files)).corpus.ids) == count


def test_a_few_very_long_files_are_lists_of_examples():
    files = {
        f"{name}.txt": "".join(f"__label__t{n % 2} {name} {n}.\n" for n in range(501)) for name in ("inns", "cars")
    }
    assert len(read(zipped(files)).corpus.ids) == 1002


def test_a_long_document_on_one_topic_stays_whole_beside_one_on_several():
    long = "".join(f"__label__Food Course {n}.\n" for n in range(101))
    assert read(zipped({"a.txt": long, "b.txt": "__label__Food Cold.\n__label__Price Dear.\n"})).corpus.ids == [
        "a",
        "b",
    ]


@pytest.mark.parametrize(("others", "expected"), [([0, 1], None), ([], None), ([-1, 1], "-1"), ([1, 1], "-1")])
def test_a_file_of_minus_ones_is_unlabelled_unless_that_is_a_class(others, expected):
    files = {"a.jsonl": lines(*({"text": f"Sentence {n}.", "label": -1} for n in range(2)))}
    if others:
        files["b.jsonl"] = lines(*({"text": f"Other {n}.", "label": label} for n, label in enumerate(others)))
    assert [s["label"] for s in sentences(read(zipped(files)))] == [expected, expected, *map(str, others)]


def test_a_table_for_each_member_gives_votes_and_keeps_their_comments():
    rows = {"ann": ",why?", "kim": "Sound,", "lee": "Noise,", "max": "Noise,"}
    files = {f"{name}.csv": f"id,text,label,Comments\n7,Loud fans.,{row}\n8,Fine.,,\n" for name, row in rows.items()}
    reading = read(zipped(files))
    assert (reading.corpus.ids, pairs(reading)) == (["7", "8"], [[("Loud fans.", "Noise")], [("Fine.", None)]])
    first = sentences(reading)[0]
    assert (first["votes"], first["comment"]) == ({"kim": "Sound", "lee": "Noise", "max": "Noise"}, "why?")


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
@pytest.mark.parametrize(("by_doccano", "count"), [(True, 5), (False, 6)])
def test_files_that_share_few_tasks_are_members_only_in_doccanos_export(extension, by_doccano, count):
    def file(numbers, label):
        if extension == "csv":
            header, end = (",Comments", ",") if by_doccano else ("", "")
            return f"id,text,label{header}\n" + "".join(f"{n},Task {n}.,{label}{end}\n" for n in numbers)
        more = {"Comments": []} if by_doccano else {}
        return lines(*({"id": n, "text": f"Task {n}.", "label": [label], **more} for n in numbers))

    reading = read(zipped({f"kim.{extension}": file([1, 2, 3], "A"), f"lee.{extension}": file([1, 4, 5], "B")}))
    assert len(reading.corpus.ids) == count
    assert sentences(reading)[0].get("votes") == ({"kim": "A", "lee": "B"} if by_doccano else None)


@pytest.mark.parametrize("content", ["8\tDim\n", "8\tDim\n8\tMatte\n"])
def test_a_review_may_be_called_label(content):
    assert read(zipped({"a.txt": "12\tLoud fans.\n", "label.txt": content})).corpus.ids == ["a", "label"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_one_of_many_files_can_have_its_own_encoding(encoding):
    text = "The café’s crème brûlée is très bon, déjà."
    encodings = ["utf-8-sig", *["utf-8"] * 20, encoding, *["utf-8"] * 100]
    reading = read_uploads([(f"{at}.txt", f"8\t{text} {at}".encode(one)) for at, one in enumerate(encodings)])
    assert reading.corpus.texts == [f"{text} {at}" for at in range(len(encodings))]
    assert len(reading.warnings) == (encoding == "cp1252")
