import gzip
import io
import itertools
import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.formats.examples import CSV, EXPECTED, FILES, REVIEWS, lines, pairs, read, sentences, seven_zipped, zipped
from topiclens.errors import TopicLensError
from topiclens.formats import (
    ColumnsError,
    Options,
    limits,
    merge_similar_labels,
    read_path,
    read_uploads,
    similar_labels,
)

SAVED = {
    "as it is": str.encode,
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "in UTF-16": lambda text: text.encode("utf-16"),
    "in UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "in Windows-1252": lambda text: text.encode("cp1252"),
    "with CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "with CR": lambda text: text.replace("\n", "\r").encode(),
    "with blank lines around": lambda text: f"\n{text}\n \n".encode(),
    "in a code fence": lambda text: f"```\n{text}\n```\n".encode(),
    "compressed": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("format", FILES)
def test_every_format_is_recognised_by_content_however_it_was_saved(format):
    content = FILES[format]
    saved = {how: save(content) for how, save in SAVED.items()} if isinstance(content, str) else {"binary": content}
    for how, data in saved.items():
        reading = read(data)
        assert (reading.format, pairs(reading)) == (format, EXPECTED), how


def test_the_format_can_be_overridden():
    assert pairs(read("12 hours is what it lasts.")) == [[("hours is what it lasts.", "Noise")]]
    assert pairs(read("12 hours is what it lasts.", format="text")) == [[("12 hours is what it lasts.", None)]]
    with pytest.raises(TopicLensError, match="Choose jsonl, laptop"):
        read(CSV, format="avro")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Größe und Qualität überzeugen."),
        ("cp1252", "L’écran coûte 90 €, très cher à ce prix."),
        ("cp1252", "Zoë Gâté-Françöis"),
        ("mac_roman", "You’ll hear it in a café."),
        ("cp1252", "A ventoinha não é barulhenta."),
        ("cp1250", "Głośność wentylatorów jest średnia, a obudowa się nagrzewa, choć działa płynnie."),
        ("cp1251", "Экран очень яркий, но клавиатура слишком мягкая и шумная."),
        ("cp932", "画面はとても明るいですが、キーボードは少しうるさいです。"),
    ],
)
def test_a_legacy_encoding_is_guessed_and_reported(encoding, text):
    reading = read(f"text;label\n{text};Display\n".encode(encoding))
    assert reading.corpus.texts == [text]
    assert reading.encoding in reading.warnings[0]


def test_the_encoding_can_be_overridden_and_is_then_strict():
    assert read("8\tcafé".encode("cp850"), encoding="cp850").corpus.texts == ["café"]
    with pytest.raises(TopicLensError, match="line 2: this is not valid utf-8"):
        read(b"8\tok\n8\tcaf\xe9", encoding="utf-8")
    with pytest.raises(TopicLensError, match="no text encoding"):
        read(CSV, encoding="base64")


def test_each_file_has_its_own_encoding_and_a_late_accent_counts():
    late = "8\tA plain line.\n" * 20_000 + "8\tGröße und Qualität überzeugen."
    files = [("a.txt", "8\tcafé".encode("utf-16")), ("b.txt", late.encode("cp1252")), ("c.txt", "8\tŁódź".encode())]
    reading = read_uploads(files)
    assert [reading.corpus.texts[at] for at in (0, -2, -1)] == ["café", "Größe und Qualität überzeugen.", "Łódź"]
    assert [warning[:16] for warning in reading.warnings] == ["b.txt: not UTF-8"]


def test_a_stray_byte_is_never_read_in_silence():
    assert "encoding" in read("8\tcafé – naïve\n".encode() + b"8\t40 \xb0C\n").warnings[0]
    assert "line 2" in read("8\tcafé – naïve\n8\tcut off at é".encode()[:-1]).warnings[0]


def test_folders_uploads_and_archives_give_the_same_documents_and_ids(tmp_path):
    files = {f"texts/{name}": text for name, text in reversed(REVIEWS.items())}
    files |= {"README.md": "About this.", "texts/.DS_Store": "\0\0", "__MACOSX/texts/._a.txt": "\0\5"}
    buffer = io.BytesIO()
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.add(tmp_path, ".")
    packed = [zipped(files), seven_zipped(files), buffer.getvalue(), zipped({"texts.7z": seven_zipped(files)})]
    uploads = read_uploads([(name, text.encode()) for name, text in files.items()])
    for reading in [read_path(tmp_path), uploads, *map(read, packed)]:
        assert (reading.corpus.ids, pairs(reading), reading.warnings) == (["a", "b"], EXPECTED, [])


def test_files_come_in_natural_order_and_equal_names_keep_their_folders():
    names = ["t/x/r10.txt", "t/x/r2.txt", "t/y/r2.txt"]
    assert read(zipped({name: f"8\t{name}" for name in names})).corpus.ids == ["x/r2", "r10", "y/r2"]


def test_names_in_uploads_and_archives_never_reach_the_disk(tmp_path):
    (tmp_path / "real.txt").write_text("9\tOn disk.")
    assert read("8\tUploaded.", name=str(tmp_path / "real.txt")).corpus.texts == ["Uploaded."]
    assert read(zipped({f"../..{tmp_path}/out.txt": "8\tInside."})).corpus.ids == ["out"]
    assert [path.name for path in tmp_path.iterdir()] == ["real.txt"]


@pytest.mark.parametrize(
    "line", ["8 Dim.", "8,Dim.", "8;Dim.;", '"8"\t"Dim."', "8.0\tDim.", "08: Dim.", "８\t Dim. \t"]
)
def test_the_laptop_layout_takes_any_separator(line):
    assert pairs(read(f"Reviews of May\n\n{line}\n{line}\n", name="r.txt")) == [[("Dim.", "Display")] * 2]


def test_other_topic_ids_do_not_get_the_laptop_names():
    assert read("0\tOne.\n1\tTwo.\n6\tThree.").corpus.topics == ("0", "1", "6")
    assert read("8\tOne.\n99\tTwo.").corpus.topics == ("99", "Display")


def test_plain_text_is_split_and_unwrapped():
    reading = read("Verdict\nThe hinge is stiff and the lid opens\nwide. It costs approx. 5 dollars more.", "new.txt")
    assert reading.corpus.ids == ["new"]
    assert reading.corpus.texts == [
        "Verdict",
        "The hinge is stiff and the lid opens wide.",
        "It costs approx. 5 dollars more.",
    ]


def one(**sentence):
    return lines({"sentences": [{"text": "Fine."}]}, {"sentences": [{"text": "Dim.", **sentence}]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (one(spans=[[0, 5, "a"]]), "line 2, sentence 1: the span 0–5"),
        (one(spans=[[0, 1.5, "a"]]), "line 2.*whole number"),
        (one(votes=["a"]), 'line 2.*"votes"'),
        (one(status="done"), "line 2.*status"),
        (one(label={"a": "b"}), "line 2.*label"),
        (one(text="x" * 100_001), "line 2.*limit is 100,000"),
        (one(deep=json.loads("[" * 60 + "]" * 60)), "line 2.*nested"),
        (one() + "[" * 100_000, "line 3.*nested"),
        (one()[:-2] + "\n" + one(), "line 2.*cut short"),
        ("text,label\n" + "".join(f"Dim.,t{n}\n" for n in range(1001)), "1,000 topics"),
        (zipped({**REVIEWS, "c.txt": "8\tDim.\nNo id here.\n"}), "file/c.txt, line 2"),
        (zipped({**REVIEWS, "c.txt": "No ids at all.\n"}), "file/c.txt, line 1"),
        (lines({"sentences": ["One.", "Two."], "labels": ["a"]}), 'line 1: "labels"'),
        (zipped(REVIEWS)[:-30], "damaged"),
        (seven_zipped(REVIEWS, password="secret"), "password"),
        (zipped({"a": zipped({"b": zipped({"c": zipped(REVIEWS)})})}), "nested deeper"),
        (b"%PDF-1.7 and so on", "not text"),
        (" \n", "holds no sentences"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_bad_input_is_refused_with_its_cause_and_place(content, message):
    with pytest.raises(TopicLensError, match=message):
        read(content)


def test_sizes_and_counts_are_limited(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 1000)
    bomb = b"8\ta\n" * 500_000
    for packed in (gzip.compress(bomb), zipped({"a": bomb}), seven_zipped({"a": bomb})):
        with pytest.raises(TopicLensError, match="unpacks to more than the limit"):
            read(packed)
    monkeypatch.setattr(limits, "FILES", 1)
    with pytest.raises(TopicLensError, match="limit of 1 files"):
        read(zipped(REVIEWS))
    monkeypatch.setattr(limits, "BYTES", 10)
    (tmp_path / "big.csv").write_bytes(CSV.encode())
    with pytest.raises(TopicLensError, match="holds more than the limit"):
        read_path(tmp_path)


def test_json_is_repaired_where_it_can_mean_only_one_thing():
    reading = read('// export\n{"sentences": [{"text": "a\\u0000b \\ud83d,]", "label": NaN, "n": 1e999,},]}')
    assert sentences(reading) == [{"text": "a b \ufffd,]", "label": None, "n": None}]
    assert len(reading.warnings) == 2


def test_ids_become_unique_text_and_duplicates_are_reported():
    reading = read(lines(*({"id": id_, "sentences": [{"text": "Dim."}]} for id_ in (7, "7", "7 (2)", None))))
    assert reading.corpus.ids == ["7", "7 (3)", "7 (2)", "4"]
    assert 'Document "7 (3)" and 2 more: a duplicate' in reading.warnings[1]


def test_similar_labels_merge_into_the_most_frequent_spelling():
    rows = [{"text": "Dim.", "label": label} for label in ("power / battery", "Power/Battery", "Power/Battery", None)]
    rows[0] |= {"spans": [[0, 3, "POWER/battery"]], "votes": {"x": "power / battery"}}
    corpus = read(lines({"sentences": rows})).corpus
    assert similar_labels(corpus) == [["Power/Battery", "power / battery", "POWER/battery"]]
    merged = merge_similar_labels(corpus)
    assert (merged.topics, merged.labels.tolist()) == (("Power/Battery",), [0, 0, 0, -1])
    assert merged.sentence_extras == {0: {"spans": [[0, 3, "Power/Battery"]], "votes": {"x": "Power/Battery"}}}


def test_a_label_typed_with_a_full_stop_is_pointed_out():
    assert 'full stop: "Food", "Food."' in read("text,label\nCold.,Food.\nHot.,Food\nRaw.,Food\n").warnings[0]


def test_merging_respells_what_a_sentence_had_before_and_who_chose_what():
    def marks(name):
        said = {"original_label": name, "original_labels": [name, "Price"], "original_sentiment": {name: "mixed"}}
        sources = {"model": [name, "Price"], "site": {"page": 3}, "links": [{"to": "a"}]}
        return said | {"sources": sources, "conflict_choices": [{"reviewer": "kim", "label": name}]}

    rows = [{"text": "Dim.", "label": label} for label in ("food", "Food", "Food", "Price")]
    rows[0] |= marks("food")
    assert merge_similar_labels(read(lines({"sentences": rows})).corpus).sentence_extras == {0: marks("Food")}


def test_heavy_libraries_wait_until_they_are_needed(tmp_path):
    (path := tmp_path / "review.txt").write_text("3\tThe panel is dim.\n12\tIt is loud.\n", encoding="utf-8")
    code = f"import sys, topiclens.formats as f; f.read_corpus({str(path)!r}); print(*sys.modules)"
    engine = Path(__file__).parents[2] / "engine"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=engine).stdout
    assert not {"openpyxl", "py7zr", "syntok", "charset_normalizer"} & set(loaded.split())


def test_files_as_users_bring_them(shared):
    for name, expected in json.loads((shared / "inputs" / "expected.json").read_bytes()).items():
        if "error" in expected:
            with pytest.raises(TopicLensError, match=".*".join(expected["error"])):
                read_path(shared / "inputs" / name)
            continue
        flags = expected.get("flags", [])
        columns = {flag[2:-7]: value or None for flag, value in itertools.pairwise(flags) if flag.endswith("-column")}
        try:
            reading = read_path(shared / "inputs" / name, Options(columns=columns))
        except ColumnsError as error:
            is_fair = "or_asks" in expected and all(word in str(error) for word in expected["or_asks"])
            if not is_fair:
                raise
            continue
        if "or_warns" in expected and all(word in " ".join(reading.warnings) for word in expected["or_warns"]):
            continue
        found, documents = json.loads(json.dumps(pairs(reading))), expected["documents"]
        if expected.get("any_grouping"):
            found, documents = list(itertools.chain(*found)), list(itertools.chain(*documents))
        assert found == documents, name
        assert reading.corpus.ids == expected.get("ids", reading.corpus.ids), name
        topics = [one.get("labels", [one["label"]]) for one in sentences(reading)]
        assert topics == expected.get("labels", topics), name
