"""The imported table comes back with its corrections, and with nothing else changed."""

import csv
import io
import json
import zipfile

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font
from pyarrow import parquet

from tests.helpers import acting, opened, run_cli
from topiclens.corpus.keys import bare_hash
from topiclens.errors import TopicLensError
from topiclens.formats import read_uploads, rewriting
from topiclens.project import corpora
from topiclens.project.export import came_from_table, corrected_corpus, original_of
from topiclens.project.labels.editing import Edit, decide, undo
from topiclens.project.labels.topics import add_topic, merge_topics, rename_topic
from topiclens.project.origins import BLIND, READER, SAMPLE
from topiclens.project.team.roles import OWNER
from topiclens.project.visibility import visible_metadata
from topiclens.store import originals

OURS = "status,original_label,comment,spans"
PLAIN = "doc,text,label\na,The soup was cold.,Food\na,Our waiter was kind.,Service\nb,It cost little.,Price\n"


class Desk:
    """A workspace with one corpus, which goes in and out through the commands."""

    def __init__(self, workspace, folder):
        self.workspace, self.folder = workspace, folder

    def run(self, *args):
        return run_cli(*args, "--workspace", self.workspace.folder)

    def bring(self, name, content, *flags):
        self.name, self.flags = name, flags
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        run = self.run("import", self.folder / name, "--name", "mine", *flags)
        assert run.code == 0, run.stderr

    @property
    def project(self):
        return opened(self.workspace)

    def topic(self, name):
        return self.project.gold.corpus.topics.index(name)

    def label(self, sentence, name, **more):
        if name not in self.project.gold.corpus.topics:
            add_topic(self.project, name)
        decide(self.project, [Edit(sentence, "label", self.topic(name), **more)])

    def take(self):
        out = self.folder / f"out-{self.name}"
        run = self.run("export", "mine", "--to", "original", "--out", out)
        assert run.code == 0, run.stderr
        self.said = run.stderr
        return out.read_bytes()

    def take_and_bring_back(self):
        """The export, once it is certain that importing it changes neither the corpus nor the next export."""

        def state():
            keys = ("text", "label", "status", "original_label", "comment", "spans")
            documents = corrected_corpus(self.project).documents()
            return [(one["id"], [[part.get(key) for key in keys] for part in one["sentences"]]) for one in documents]

        content, before, said = self.take(), state(), self.said
        self.bring(self.name, content, *self.flags)
        assert state() == before
        assert self.take() == content
        self.said = said
        return content


@pytest.fixture
def desk(workspace, tmp_path):
    return Desk(workspace, tmp_path)


@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", ""), ("utf-8", "\ufeff"), ("cp1252", ""), ("utf-16-be", "\ufeff")]
)
def test_a_text_table_keeps_every_byte_but_the_corrected_label(desk, encoding, mark):
    rows = [
        ("Export of May", ""),
        ("Review;Sentence;Topic;Stars", ";status;original_label;comment;spans"),
        ('r2; Crème brûlée, très bon. ;"Food";05', ";unreviewed;Food;;"),
        ("", ""),
        ("r2;;Food;1,50", ";;;;"),
        ('r1;"Two\nlines; one ""cell"".";{};', ";changed;Food;;"),
        ("r1;- Light is how it starts.;Service;+49 30", ";unreviewed;Service;;"),
    ]
    before = mark + "\r\n".join(row for row, _ in rows).format("Food")
    desk.bring("a.csv", before.encode(encoding), *["--encoding", encoding] * (encoding == "cp1252"))
    desk.label(1, "Service")
    assert desk.take_and_bring_back() == (mark + "\r\n".join(map("".join, rows)).format("Service")).encode(encoding)


@given(
    st.lists(st.tuples(st.text('a ",;\n\r=é', max_size=6), st.sampled_from("AB"), st.sampled_from("AB")), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_the_csv_module_finds_the_same_cells_and_the_new_labels(rows, separator, quoting):
    table = [["text", "label", "more"], *([f"x{junk}y", old, f"p{junk}q"] for junk, old, _ in rows)]
    csv.writer(buffer := io.StringIO(), delimiter=separator, quoting=quoting).writerows([*table, ['a "b" c', "A", "z"]])
    reading = read_uploads([("a.csv", buffer.getvalue().encode())])
    documents, labels = list(reading.corpus.documents()), [*(new for *_, new in rows), "B"]
    for sentence, label in zip((one for document in documents for one in document["sentences"]), labels, strict=True):
        sentence |= {"label": label, "status": "changed"}
    content = rewriting.rewrite(reading.original, reading.corpus, type(reading.corpus).from_documents(documents))
    found = list(csv.reader(io.StringIO(content.decode(), newline=""), delimiter=separator))
    assert [row[1] for row in found[1:]] == labels
    assert [(row[0], row[2]) for row in found[:-1]] == [(row[0], row[2]) for row in table]


def test_added_text_never_becomes_a_formula(desk):
    desk.bring("a.csv", PLAIN)
    desk.label(0, "=cmd()", comment="@SUM(1);=2")
    assert desk.take_and_bring_back().splitlines()[1] == b"""a,The soup was cold.,'=cmd(),changed,Food,"'@SUM(1);=2","""


def test_merges_and_renames_reach_the_label_cells_and_an_undo_takes_them_back(desk):
    desk.bring("a.csv", PLAIN)
    untouched = desk.take()
    rename_topic(desk.project, desk.topic("Food"), "Dishes")
    undo(desk.project)
    assert desk.take() == untouched
    rename_topic(desk.project, desk.topic("Food"), "Dishes")
    merge_topics(desk.project, desk.topic("Price"), desk.topic("Service"))
    rows = list(csv.DictReader(io.StringIO(desk.take_and_bring_back().decode())))
    assert [row["label"] for row in rows] == ["Dishes", "Service", "Service"]
    assert [row["original_label"] for row in rows] == ["Food", "Service", "Price"]


def test_a_table_without_labels_gets_a_column_for_them(desk):
    desk.bring("a.csv", "doc,text\na,The soup was cold.\na,It cost little.\n")
    desk.label(1, "Price")
    assert desk.take_and_bring_back().decode() == (
        f"doc,text,label,{OURS}\na,The soup was cold.,,unreviewed,,,\na,It cost little.,Price,changed,,,\n"
    )


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_workbook_keeps_its_sheets_formulas_and_formats(desk):
    book = Workbook()
    sheet = book.active
    for row in csv.reader(io.StringIO(PLAIN)):
        sheet.append([*row, "length" if row[0] == "doc" else f"=LEN(B{sheet.max_row + 1})"])
    sheet["C2"].font, sheet["D3"].number_format, sheet.column_dimensions["B"].width = Font(bold=True), "0.00", 60
    book.create_sheet("Counts")["A1"] = '=COUNTIF(Sheet!C:C,"Food")'
    desk.bring("a.xlsx", before := saved(book))
    desk.label(0, "=Price", comment="=1+1")
    after = desk.take_and_bring_back()

    found = load_workbook(io.BytesIO(after))["Sheet"]
    assert list(found.values) == [
        ("doc", "text", "label", "length", *OURS.split(",")),
        ("a", "The soup was cold.", "=Price", "=LEN(B2)", "changed", "Food", "=1+1", None),
        ("a", "Our waiter was kind.", "Service", "=LEN(B3)", "unreviewed", "Service", None, None),
        ("b", "It cost little.", "Price", "=LEN(B4)", "unreviewed", "Price", None, None),
    ]
    assert [found[place].data_type for place in ("C2", "D2", "G2")] == ["s", "f", "s"]
    assert (found["C2"].font.b, found["D3"].number_format, found.column_dimensions["B"].width) == (True, "0.00", 60)
    old, new = (zipfile.ZipFile(io.BytesIO(content)) for content in (before, after))
    assert new.namelist() == old.namelist()
    differing = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert differing <= {"xl/worksheets/sheet1.xml", "xl/workbook.xml"}


def test_correcting_one_row_of_a_merged_label_leaves_the_others_theirs(desk):
    book = Workbook()
    for row in [("text", "label"), ("The soup was cold.", "Food"), ("It cost little.",), ("The bread was stale.",)]:
        book.active.append(row)
    book.active.merge_cells("B2:B4")
    desk.bring("a.xlsx", saved(book))
    assert load_workbook(io.BytesIO(desk.take())).active.merged_cells.ranges
    desk.label(1, "Price")
    found = load_workbook(io.BytesIO(desk.take_and_bring_back())).active
    assert [cell.value for cell in found["B"]] == ["label", "Food", "Price", "Food"]


def test_a_corpus_stored_without_its_file_gets_it_by_a_second_import(desk):
    desk.bring("a.csv", PLAIN)
    desk.label(0, "Price")
    expected = desk.take()
    with desk.workspace.database.writing() as db:
        originals.forget(db, 1)
    run = desk.run("export", "mine", "--to", "original", "--out", desk.folder / "no.csv")
    assert run.code == 1
    assert "import it again" in run.stderr
    assert not (desk.folder / "no.csv").exists()
    desk.bring("a.csv", PLAIN)
    assert desk.take() == expected


def test_the_table_is_that_of_the_latest_version(desk):
    desk.bring("a.csv", PLAIN)
    desk.label(2, "Food")
    desk.bring("a.csv", PLAIN.replace("label\n", "label\nz,A new one.,Food\n"))
    assert [line.split(b",")[2] for line in desk.take().splitlines()[1:]] == [b"Food", b"Food", b"Service", b"Food"]
    assert desk.run("export", "mine", "--out", desk.folder / "own.jsonl").code == 0
    desk.bring("b.jsonl", (desk.folder / "own.jsonl").read_bytes())
    assert came_from_table(desk.project) is False
    with pytest.raises(TopicLensError, match="did not come from one table"):
        original_of(desk.project)
    with desk.workspace.database.reading() as db:
        assert db.execute("SELECT count(file_content) FROM imports").fetchone()[0] == 0


@pytest.mark.parametrize("role", ["reviewer", "visitor"])
def test_only_a_lead_gets_the_file(desk, role):
    desk.bring("a.csv", PLAIN)
    assert original_of(acting(desk.project, role="lead")).content == PLAIN.encode()
    with pytest.raises(TopicLensError, match="download the imported file"):
        original_of(acting(desk.project, role=role))


def test_a_blind_answer_is_not_in_the_table(desk):
    desk.bring("a.csv", PLAIN)
    before = desk.take()
    decide(desk.project, [Edit(0, "label", desk.topic("Price"))], SAMPLE)
    assert desk.take() == before


def test_a_blind_review_shows_no_metadata(desk):
    sentence = {"text": "The soup was cold.", "label": "Food", "second opinion": "Price"}
    desk.bring("a.jsonl", json.dumps({"id": "a", "site": "x", "sentences": [sentence]}))
    assert visible_metadata(desk.project, READER, 0) == {"site": "x", "second opinion": "Price"}
    assert visible_metadata(desk.project, SAMPLE, 0) == visible_metadata(desk.project, BLIND, 0) == {}


def test_opening_a_file_that_was_stored_without_its_other_columns_resumes_it(desk):
    desk.bring("a.csv", PLAIN)
    desk.label(0, "Price")
    with desk.workspace.database.writing() as db:  # as an upgrade from format 1 leaves it
        originals.forget(db, 1)
        db.execute("UPDATE imports SET bare_hash = ?", [bare_hash(desk.project.gold.imported.documents())])
    wider = "".join(f"{line},{more}\n" for line, more in zip(PLAIN.splitlines(), ["stars", 1, 2, 3], strict=True))
    reading = read_uploads([("a.csv", wider.encode())])
    for _ in range(2):
        assert corpora.import_once(desk.workspace, OWNER, reading.corpus, "a", reading.original) == desk.project.id
    assert desk.take().splitlines()[1] == b"a,The soup was cold.,Price,1,changed,Food,,"


RECORDS = [
    {"doc": "a", "text": "The soup was cold.", "topic": "Food", "stars": 1.5},
    {"doc": "a", "text": "Kind waiter, high bill.", "topic": "Service", "stars": 2},
    {"doc": "b", "text": "It cost little.", "topic": "Price", "stars": None},
    {"doc": "b", "text": "The bread was stale.", "topic": "Food", "stars": 4},
]


def as_file(records, kind):
    names = list(records[0])
    if kind == "jsonl":
        return "".join(json.dumps(record) + "\n" for record in records).encode()
    if kind == "json":
        return json.dumps(records, indent=2).encode()
    if kind == "parquet":
        parquet.write_table(pyarrow.Table.from_pylist(records), buffer := io.BytesIO())
        return buffer.getvalue()
    rows = [names, *(list(record.values()) for record in records)]
    if kind == "xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        return saved(book)
    csv.writer(text := io.StringIO(), delimiter="," if kind == "csv" else "\t").writerows(rows)
    return text.getvalue().encode()


def columns_of(content, kind):
    """Every cell as text, read by another library than ours."""
    if kind in ("json", "jsonl"):
        records = json.loads(content) if kind == "json" else list(map(json.loads, content.splitlines()))
    elif kind == "parquet":
        records = parquet.read_table(io.BytesIO(content)).to_pylist()
    elif kind == "xlsx":
        names, *rows = load_workbook(io.BytesIO(content)).active.values
        records = [dict(zip(names, row, strict=True)) for row in rows]
    else:
        records = list(csv.DictReader(io.StringIO(content.decode()), delimiter="," if kind == "csv" else "\t"))
    return {name: ["" if one[name] is None else str(one[name]) for one in records] for name in records[0]}


every_kind = pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "jsonl"])
both_readers = pytest.mark.parametrize("kind", ["csv", "jsonl"])


def round_trip(desk, records, kind, correct, *flags):
    """The columns that differ afterwards. Another workspace reads the same labels from the result."""
    desk.bring(f"a.{kind}", before := as_file(records, kind), *flags)
    correct()
    after = desk.take_and_bring_back()
    assert [one["label"] for document in desk.project.ledger.source.documents() for one in document["sentences"]] == [
        one["label"] for document in desk.project.gold.corpus.documents() for one in document["sentences"]
    ]
    old, new = columns_of(before, kind), columns_of(after, kind)
    assert list(new)[: len(old)] == list(old)
    return {name: cells for name, cells in new.items() if cells != old.get(name)}


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "parquet", "jsonl", "json"])
def test_labels_comments_and_spans_come_back_in_every_container(desk, kind):
    def correct():
        desk.label(0, "Price", comment='Too "dear",\nreally')
        decide(desk.project, [Edit(1, "spans", runs=[(0, desk.topic("Service")), (3, desk.topic("Price"))])])

    changed = round_trip(desk, RECORDS, kind, correct)
    assert list(changed) == ["topic", *OURS.split(",")]
    assert changed["topic"] == ["Price", "Service", "Price", "Food"]
    assert changed["comment"][0] == 'Too "dear",\nreally'
    assert changed["spans"][1].replace("'", '"') == '[[0, 12, "Service"], [13, 23, "Price"]]'


@both_readers
def test_a_column_with_one_of_our_names_is_left_alone(desk, kind):
    records = [record | {"status": "open", "Comment": f"ticket {at}"} for at, record in enumerate(RECORDS)]
    changed = round_trip(desk, records, kind, lambda: desk.label(0, "Price", comment="Dear"))
    assert list(changed) == ["topic", "topiclens_status", "original_label", "topiclens_comment", "spans"]


@every_kind
def test_one_hot_marks_move_and_a_new_topic_gets_a_column(desk, kind):
    topics = ("Food", "Service", "Price")
    records = [{"text": one["text"]} | {name: int(name == one["topic"]) for name in topics} for one in RECORDS]
    changed = round_trip(desk, records, kind, lambda: (desk.label(0, "Price"), desk.label(1, "Staff")))
    assert {name: "".join(changed[name]) for name in (*topics, "Staff")} == {
        "Food": "0001",
        "Service": "0000",
        "Price": "1010",
        "Staff": "0100",
    }
    assert "Each topic has a column" in desk.said


@both_readers
@pytest.mark.parametrize("is_labelled", [True, False])
def test_a_split_row_stays_one_row_with_the_label_of_most_of_its_sentences(desk, kind, is_labelled):
    texts = ["The soup was cold. It cost a lot. So did the wine.", "The bread was stale. We left early.", "Fine food."]
    records = [{"text": text} | ({"label": "Food"} if is_labelled else {}) for text in texts]

    def correct():
        for sentence in (1, 2, 4):
            desk.label(sentence, "Price", comment="Dear" * (sentence == 2))

    changed = round_trip(desk, records, kind, correct, *["--split"] * is_labelled)
    assert changed["label"] == (["Price", "Food", "Food"] if is_labelled else ["Price", "Price", ""])
    first = "Food" if is_labelled else None
    assert [one["label"] for one in json.loads(changed["sentence_labels"][0])] == [first, "Price", "Price"]
    assert "each stays one row" in desk.said


def test_a_label_typed_into_a_split_row_wins_over_its_list(desk):
    desk.bring("a.csv", "text,label\nThe soup was cold. It cost a lot.,Food\n", "--split")
    desk.label(1, "Price")
    reading = read_uploads([("a.csv", desk.take().replace(b"lot.,Food", b"lot.,Wine"))])
    assert [one["label"] for one in next(iter(reading.corpus.documents()))["sentences"]] == ["Wine", "Wine"]
    assert any("has been edited" in warning for warning in reading.warnings)


@both_readers
def test_annotators_keep_their_rows_and_the_gold_label_gets_a_column(desk, kind):
    records = [one | {"annotator": name} for one in RECORDS[:2] for name in ("first", "second")]
    changed = round_trip(desk, records, kind, lambda: desk.label(0, "Price"))
    assert "topic" not in changed
    assert changed["corrected_label"] == ["Price", "Price", "Service", "Service"]


def test_numbers_stay_numbers(desk):
    records = [{"text": one["text"], "label": at % 3} for at, one in enumerate(RECORDS)]
    desk.bring("a.json", as_file(records, "json"))
    desk.label(0, "2")
    assert [one["label"] for one in json.loads(desk.take_and_bring_back())] == [2, 1, 2, 0]


def test_json_keeps_its_spacing_escapes_and_digits(desk):
    line = '{"text":"Caf\\u00e9 %s.","meta":{"topic":["%s"]},"n":1.50%s}\r\n'
    ours = ',"status":"%s","original_label":"%s","comment":null,"spans":null'
    desk.bring("a.jsonl", line % ("one", "A", "") + line % ("two", "B", ""))
    desk.label(0, "B")
    expected = line % ("one", "B", ours % ("changed", "A")) + line % ("two", "B", ours % ("unreviewed", "B"))
    assert desk.take_and_bring_back().decode() == expected


def test_a_csv_file_of_one_column_gets_commas(desk):
    desk.bring("a.csv", "text\nCold soup, sadly.\nIt cost little.\n")
    desk.label(0, "Food")
    assert desk.take_and_bring_back().decode() == (
        f'text,label,{OURS}\n"Cold soup, sadly.",Food,changed,,,\nIt cost little.,,unreviewed,,,\n'
    )


@pytest.mark.parametrize(("codes", "format"), [(["1", "2"], "@"), ([1, 2], "General"), ([1.5, 2.5], "0.00")])
def test_codes_in_a_workbook_come_back_as_the_same_topics(desk, codes, format):
    book = Workbook()
    book.active.append(["text", "label"])
    for at, record in enumerate(RECORDS):
        book.active.append([record["text"], codes[at % 2]])
        book.active.cell(at + 2, 2).number_format = format
    desk.bring("a.xlsx", saved(book))
    desk.label(0, str(codes[1]))
    found = load_workbook(io.BytesIO(desk.take_and_bring_back())).active["B2"].value
    assert found == codes[1] or (format, found) == ("0.00", "2.5")


def test_parquet_keeps_its_types_and_numbered_classes(desk):
    features = {"label": {"_type": "ClassLabel", "names": ["Food", "Price"]}}
    table = pyarrow.table(
        {"text": [one["text"] for one in RECORDS], "label": pyarrow.array([0, 1, 1, 0], pyarrow.int8())},
        metadata={"huggingface": json.dumps({"info": {"features": features}})},
    )
    parquet.write_table(table, buffer := io.BytesIO(), compression="gzip")
    desk.bring("a.parquet", buffer.getvalue())
    desk.label(0, "Price")
    found = parquet.read_table(io.BytesIO(desk.take_and_bring_back()))
    assert found["label"].equals(pyarrow.chunked_array([[1, 1, 1, 0]], pyarrow.int8()))
    assert found.schema.metadata == table.schema.metadata
    desk.label(1, "Staff")
    found = parquet.read_table(io.BytesIO(desk.take_and_bring_back()))
    assert found["label"].to_pylist() == ["Price", "Staff", "Price", "Food"]


def test_spans_in_a_cell_stay_and_the_gold_labels_get_a_column(desk):
    records = [
        {"text": "The soup was cold. It cost a lot.", "label": '[[0, 18, "Food"], [19, 33, "Price"]]'},
        {"text": "The bread was stale.", "label": '[[0, 20, "Food"]]'},
    ]
    changed = round_trip(desk, records, "csv", lambda: desk.label(2, "Price"))
    assert "label" not in changed
    assert changed["topiclens_label"] == ["Food", "Price"]


def test_a_score_for_each_topic_stays_one(desk):
    records = [{"text": one["text"], "cats": {"A": float(at % 2), "B": 1.0 - at % 2}} for at, one in enumerate(RECORDS)]
    assert round_trip(desk, records, "jsonl", lambda: desk.label(0, "A"))["cats"][0] == "{'A': 1.0, 'B': 0.0}"


def test_what_is_set_aside_keeps_its_row_with_its_label_beside_it(desk):
    desk.bring("table.csv", PLAIN)
    decide(desk.project, [Edit(1, "aside")])
    assert desk.take_and_bring_back().decode().splitlines()[2] == "a,Our waiter was kind.,,set aside,Service,,,Service"
