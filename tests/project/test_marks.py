"""Predictions, conflicts and what is set aside leave in every download, marked, and come back as they left."""

import csv
import io
import json
import zipfile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from tests.helpers import acting, opened
from tests.project.test_original import RECORDS, Desk, as_file, columns_of, every_kind, saved
from topiclens import Corpus
from topiclens.formats import read_uploads, render
from topiclens.project.export import changes_csv, corrected_corpus, usual_format
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.labels.topics import rename_topic
from topiclens.project.queues.rest import predicted, withdraw_predictions
from topiclens.project.versions import store_predictions

OPEN = [record | {"topic": None} if at > 1 else record for at, record in enumerate(RECORDS)]
ROOMY = ["jsonl", "csv", "xlsx", "doccano", "label-studio"]


@pytest.fixture
def desk(workspace, tmp_path):
    return Desk(workspace, tmp_path)


def sentences(corpus):
    return [one for document in corpus.documents() for one in document["sentences"]]


def read(content, kind):
    return read_uploads([(f"a.{kind if kind in ('csv', 'xlsx', 'parquet') else 'jsonl'}", content)]).corpus


def predictions(corpus):
    found = enumerate(sentences(corpus))
    return {at: (one["label"], one.get("probability")) for at, one in found if one.get("status") == "predicted"}


def predict(desk):
    store_predictions(desk.project, {2: ([desk.topic("Service")], 0.75), 3: ([desk.topic("Food")], 0.5)})
    return {2: ("Service", 0.75), 3: ("Food", 0.5)}


@every_kind
def test_the_default_download_has_the_predictions_and_gives_them_back(desk, kind):
    desk.bring(f"a.{kind}", as_file(OPEN, kind))
    made = predict(desk)
    assert usual_format(desk.project) == "original"
    columns = columns_of(content := desk.take_and_bring_back(), kind)
    assert columns["topic"] == ["Food", "Service", "", ""] and columns["status"][2:] == ["predicted"] * 2
    assert (columns["predicted"], columns["probability"]) == (["", "", "Service", "Food"], ["", "", "0.75", "0.5"])
    assert predictions(read(content, kind)) == predictions(corrected_corpus(desk.project)) == made


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
def test_a_label_typed_into_the_download_is_gold(desk, kind):
    desk.bring(f"a.{kind}", as_file(OPEN, kind))
    predict(desk)
    decide(desk.project, [Edit(0, "aside")])
    columns = columns_of(desk.take(), kind)
    columns["topic"][0], columns["topic"][2] = "Service", "Food"
    typed = as_file([dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)], kind)
    back = read(typed, kind)
    assert [[*back.topics, None][label] for label in back.labels] == ["Service", "Service", "Food", None]
    desk.bring(f"a.{kind}", typed)
    assert desk.project.gold.corpus.labels[2] == desk.topic("Food")
    assert predictions(corrected_corpus(desk.project)) == {3: ("Food", 0.5)}
    assert columns_of(desk.take(), kind)["probability"] == ["", "", "", "0.5"]


def test_a_download_that_had_no_column_for_predictions_keeps_them_and_takes_typed_labels(desk):
    desk.bring("a.csv", as_file(OPEN, "csv"))
    predict(desk)
    statuses = ["unreviewed", "unreviewed", "predicted", "predicted"]
    rows = [
        one | {"status": status, "original_label": one["topic"]} for one, status in zip(OPEN, statuses, strict=True)
    ]
    rows[2]["topic"] = "Food"
    desk.bring("a.csv", as_file(rows, "csv"))
    assert desk.project.gold.corpus.labels[2] == desk.topic("Food")
    assert predictions(corrected_corpus(desk.project)) == {3: ("Food", 0.5)}


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_a_prediction_that_came_in_the_label_cell_does_not_come_back_as_gold(desk, kind):
    desk.bring(f"a.{kind}", as_file([one | {"status": "predicted"} for one in RECORDS], kind))
    desk.label(0, "Food")
    assert columns_of(content := desk.take(), kind)["topic"] == ["Food", "", "", ""]
    assert list(predictions(back := read(content, kind))) == [1, 2, 3] and back.topics[back.labels[0]] == "Food"


def test_columns_of_another_model_are_left_alone(desk):
    desk.bring("a.csv", as_file([one | {"predicted": "Wine", "probability": 0.1} for one in OPEN], "csv"))
    made = predict(desk)
    columns = columns_of(content := desk.take_and_bring_back(), "csv")
    assert (columns["predicted"], columns["probability"]) == (["Wine"] * 4, ["0.1"] * 4)
    assert columns["topiclens_predicted"][2] == "Service" and predictions(read(content, "csv")) == made
    withdraw_predictions(desk.project)
    assert [one["predicted"] for one in sentences(corrected_corpus(desk.project))] == ["Wine"] * 4
    assert [one["probability"] for one in sentences(corrected_corpus(desk.project))] == ["0.1"] * 4


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_rows_of_several_sentences_keep_each_ones_mark(desk, kind):
    texts = ["The soup was cold. It cost a lot.", "The bread was stale. We left early.", "Sent by phone. Thank you."]
    desk.bring(f"a.{kind}", as_file([{"text": text} for text in texts], kind))
    for at in (0, 4, 5):
        desk.label(at, "Food")
    store_predictions(desk.project, dict.fromkeys([1, 2, 3], ([0], 0.5)))
    decide(desk.project, [Edit(4, "aside"), Edit(5, "aside")])
    assert columns_of(content := desk.take_and_bring_back(), kind)["label"] == ["Food", "", ""]
    assert predictions(back := read(content, kind)) == dict.fromkeys([1, 2, 3], ("Food", 0.5))
    assert [(one["label"], one["status"]) for one in sentences(back)[4:]] == [("Food", "set aside")] * 2


def test_a_newer_version_keeps_the_predictions_of_what_it_leaves_unlabelled(desk):
    desk.bring("a.csv", as_file(OPEN, "csv"))
    predict(desk)
    rename_topic(desk.project, desk.topic("Service"), "Staff")
    new = {"doc": "c", "text": "We will be back.", "topic": "Staff", "stars": 5}
    desk.bring("a.csv", as_file([new, OPEN[0], OPEN[2], OPEN[3] | {"topic": "Staff"}], "csv"))
    assert predictions(corrected_corpus(desk.project)) == {2: ("Staff", 0.75)} and predicted(desk.project) == 1
    assert desk.project.gold.corpus.topics == ("Food", "Staff") and len(changes_csv(desk.project).splitlines()) == 1


def test_the_default_format_is_one_that_holds_the_predictions(desk):
    desk.bring("a.csv", "The soup was cold today.,Food\nOur waiter was very kind.,Service\n" * 2, "--no-header")
    assert usual_format(desk.project) == "original"
    decide(desk.project, [Edit(0, "aside")])
    assert usual_format(desk.project) == "csv"
    plain = opened(desk.workspace, desk.workspace.import_corpus(read(as_file(OPEN, "csv"), "csv"), "no table"))
    assert usual_format(plain, "conll") == "conll"
    store_predictions(plain, {2: ([0], 0.5)})
    plain = opened(desk.workspace, plain.id)
    assert (usual_format(plain, "conll"), usual_format(plain, "doccano")) == ("jsonl", "doccano")


@pytest.mark.parametrize("format", ROOMY)
def test_predictions_come_back_from_every_format_with_room(desk, format):
    desk.bring("a.csv", as_file(OPEN, "csv"))
    made = predict(desk)
    assert predictions(read(render(corrected_corpus(desk.project), format), format)) == made


def test_no_label_and_no_span_of_a_set_aside_sentence_is_where_a_program_would_learn_it(desk):
    desk.bring("a.csv", as_file(RECORDS, "csv"))
    decide(desk.project, [Edit(1, "spans", runs=[(0, desk.topic("Service")), (3, desk.topic("Price"))])])
    decide(desk.project, [Edit(1, "aside")])
    corpus, spans = corrected_corpus(desk.project), [[0, 12, "Service"], [13, 23, "Price"]]
    record = json.loads(render(corpus, "jsonl").splitlines()[0])["sentences"][1]
    assert (record["label"], record.get("spans"), record["set_aside_label"]) == (None, None, "Service")
    for format, content in [*((one, render(corpus, one)) for one in ("csv", "xlsx")), ("csv", desk.take())]:
        columns = columns_of(content, format)
        assert [columns.get("label", columns.get("topic"))[1], columns["spans"][1]] == ["", ""]
        assert (columns["set_aside_label"][1], json.loads(columns["set_aside_spans"][1])) == ("Service", spans)
        assert [sentences(read(content, format))[1][key] for key in ("label", "spans")] == ["Service", spans]
    changed = columns_of(changes_csv(desk.project), "csv")
    assert (changed["label"], changed["spans"], changed["set_aside_label"]) == ([""], [""], ["Service"])
    frame = corpus.to_frame()
    assert frame["label"].isna().tolist() == [False, True, False, False]
    assert sentences(Corpus.from_frame(frame))[1]["label"] == "Service"


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
@pytest.mark.parametrize("shape", ["rows", "columns", "one-hot"])
def test_set_aside_comes_back_from_a_table_of_any_shape(desk, kind, shape):
    texts = [({"text": one["text"], "doc": one["doc"]}, one["topic"]) for one in RECORDS]
    records = {
        "rows": [one | {"topic": topic, "annotator": name} for one, topic in texts for name in ("first", "second")],
        "columns": [one | {"label_first": topic, "label_second": topic} for one, topic in texts],
        "one-hot": [one | {name: int(name == topic) for name in ("Food", "Service", "Price")} for one, topic in texts],
    }
    desk.bring(f"a.{kind}", as_file(records[shape], kind))
    decide(desk.project, [Edit(0, "aside")])
    back = read(content := desk.take_and_bring_back(), kind)
    assert (back.labels[0], sentences(back)[0]["status"], sentences(back)[0]["label"]) == (-1, "set aside", "Food")
    assert shape != "one-hot" or columns_of(content, kind)["Food"] == list("0001")


@pytest.mark.parametrize("format", [*ROOMY, "original.csv", "original.xlsx", "original.jsonl", "original.parquet"])
def test_a_conflict_says_who_chose_what(desk, format):
    kind = format.removeprefix("original.")
    desk.bring(*((f"a.{kind}", as_file(RECORDS, kind)) if kind != format else ("a.csv", as_file(RECORDS, "csv"))))
    runs = [(0, desk.topic("Service")), (3, desk.topic("Price"))]
    for name, edit in (("first", Edit(1, "label", desk.topic("Price"))), ("second", Edit(1, "spans", runs=runs))):
        decide(acting(desk.project, name, role="reviewer"), [edit])
    decide(acting(desk.project, "third", role="reviewer"), [Edit(1, "aside")])
    content = desk.take_and_bring_back() if kind != format else render(corrected_corpus(desk.project), format)
    back = sentences(read(content, kind))[1]
    assert back["status"] == "conflict"
    assert back["conflict_choices"] == [
        {"reviewer": "first", "label": "Price"},
        {"reviewer": "second", "label": "Price", "spans": [[0, 12, "Service"], [13, 23, "Price"]]},
        {"reviewer": "third", "status": "set aside"},
    ]


@pytest.mark.parametrize("format", ["doccano", "label-studio"])
def test_a_review_comes_back_from_a_tool_unless_the_label_changed_there(desk, format):
    desk.bring("a.csv", as_file(RECORDS, "csv"))
    desk.label(0, "Price", comment="Dear")
    content, keys = render(corrected_corpus(desk.project), format), ("label", "status", "original_label", "comment")
    assert list(map(sentences(read(content, format))[0].get, keys)) == ["Price", "changed", "Food", "Dear"]
    relabelled = content.replace(b'"Price"]', b'"Service"]', 1)
    assert list(map(sentences(read(relabelled, format))[0].get, keys)) == ["Service", None, None, "Dear"]


def test_a_file_is_never_written_under_the_name_of_another_format(desk):
    desk.bring("a.csv", as_file(RECORDS, "csv"))
    desk.label(0, "=1+1")
    assert desk.run("export", "mine", "--changes", "--out", book := desk.folder / "changes.xlsx").code == 0
    assert columns_of(book.read_bytes(), "xlsx")["label"] == ["=1+1"]
    assert {cell.data_type for row in load_workbook(book).active for cell in row} == {"s", "n"}
    for flags, name in ((["--changes"], "b.jsonl"), (["--to", "original"], "b.xlsx")):
        assert (
            desk.run("export", "mine", *flags, "--out", desk.folder / name).code and not (desk.folder / name).exists()
        )


def workbook_with(ranged):
    book = Workbook()
    for row in (["Reviews of May"], [], list(OPEN[0]), *(list(one.values()) for one in OPEN)):
        book.active.append(row)
    ranged(book.active)
    return saved(book)


def test_our_columns_join_the_workbooks_table(desk):
    desk.bring("a.xlsx", workbook_with(lambda sheet: sheet.add_table(Table(displayName="Reviews", ref="A3:D7"))))
    for last in "HJ":
        sheet = load_workbook(io.BytesIO(desk.take_and_bring_back())).active
        table = sheet.tables["Reviews"]
        assert table.ref == table.autoFilter.ref == f"A3:{last}7"
        assert table.column_names == [cell.value for cell in sheet[3]]
        assert len({one.id for one in table.tableColumns}) == len(table.tableColumns)
        predict(desk)


def test_our_columns_join_the_workbooks_filter(desk):
    def ranged(sheet):
        sheet.auto_filter.ref = "A3:C7"
        sheet.defined_names["Mine"] = DefinedName("Mine", attr_text="Sheet!$A$3:$C$7")

    desk.bring("a.xlsx", workbook_with(ranged))
    sheet = load_workbook(io.BytesIO(content := desk.take())).active
    assert (sheet.auto_filter.ref, sheet.defined_names["Mine"].attr_text) == ("A3:H7", "Sheet!$A$3:$C$7")
    assert b"$A$3:$H$7" in zipfile.ZipFile(io.BytesIO(content)).read("xl/workbook.xml")


def test_a_workbook_with_no_room_beside_its_table_is_not_the_default(desk):
    def ranged(sheet):
        sheet.add_table(Table(displayName="Reviews", ref="A3:D7"))
        sheet["F3"], sheet["F4"] = "Total", 4
        sheet.add_table(Table(displayName="Sums", ref="F3:F4"))

    desk.bring("a.xlsx", workbook_with(ranged))
    assert usual_format(desk.project) == "xlsx"
    assert dict(load_workbook(io.BytesIO(desk.take())).active.tables.items()) == {"Reviews": "A3:D7", "Sums": "F3:F4"}
    assert "not sorted with it" in desk.said


def test_the_tables_own_formulas_come_back_as_text(desk):
    rows = [
        "text,label,{0}=6+6",
        "{0}=A1 starts it.,A,-5",
        '- Light (very).,B,"{0}@SUM(1,2)"',
        "Fine.,B,{0}-2+cmd|x!A0",
    ]
    desk.bring("a.csv", "\n".join(rows).format(""))
    for line, row in zip(desk.take_and_bring_back().decode().splitlines(), rows, strict=True):
        assert line.startswith(row.format("'") + ",")


@pytest.mark.parametrize("name", ["=6+6", "+1", "@x", "a;=1", "'=2"])
def test_a_columns_name_never_becomes_a_formula(name):
    corpus = Corpus.from_documents([{"sentences": [{"text": "Fine.", "label": "A", name: "x"}]}])
    content = render(corpus, "csv")
    assert next(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[-1] == (name if name[0] == "a" else f"'{name}")
    assert content.splitlines()[0].endswith(b'"')
    cell = load_workbook(io.BytesIO(book := render(corpus, "xlsx"))).active["E1"]
    assert (cell.value, cell.data_type, cell.quotePrefix) == (name, "s", name[0] != "a")
    assert sentences(read(content, "csv"))[0][name] == "x"
    assert name[0] == "'" or sentences(read(book, "xlsx"))[0][name] == "x"
