import pytest

from tests.formats.examples import CSV, EXPECTED, ROWS, pairs, read, sentences, workbook
from topiclens.errors import TopicLensError
from topiclens.formats import ColumnsError

BODY = CSV.partition("\n")[2]


def joined(separator, header=("document", "text", "label")):
    return "".join(separator.join('"' + c.replace('"', '""') + '"' for c in row) + "\n" for row in [header, *ROWS])


@pytest.mark.parametrize(
    "content",
    [
        joined(";"),
        joined("\t"),
        joined("|"),
        joined(", "),
        "sep=;\n" + joined(";"),
        joined(",", ("Review ID ", "SENTENCE", "Gold_Label")),
        joined(",", ("nr", "wording", "verdict")),
        BODY,
        "Labels for May,,\nDocument:,two reviews,\n,,\n" + CSV,
        "Source,Content,\n" + CSV,
        CSV.replace("\n", ",\n") + ",,,\n",
        CSV.replace("\nb,", "\ndocument,text,label\nb,"),
        CSV.replace("a,Keys", ",Keys"),
        CSV.replace("café", "cafe\u0301").replace("It hums", " It\xa0hums"),
        workbook(
            Notes=[("Read me",)], Data=[("May",), (), (None, "Doc", "Text", "Topic"), *((None, *r) for r in ROWS)]
        ),
    ],
    ids=range(15),
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    reading = read(content, "t.csv")
    assert (reading.corpus.ids, pairs(reading)) == (["a", "b"], EXPECTED)


def test_quotation_marks_are_text_in_a_tab_file_that_does_not_quote():
    texts = ['"Bright, they say.', 'It is 15"', '"Fine."']
    assert read("text\tlabel\n" + "".join(f"{text}\tx\n" for text in texts)).corpus.texts == texts


def test_a_lone_text_column_keeps_its_commas():
    assert read("text\nDim, but even.\nLoud, too.\n", "t.csv").corpus.texts == ["Dim, but even.", "Loud, too."]


def test_a_position_restores_the_order_by_number_and_sentence_may_be_that_position():
    reading = read("document,sentence,text\na,10,Ten.\nb,1,Other.\na,2,Two.\n")
    assert reading.corpus.texts == ["Two.", "Ten.", "Other."]
    assert reading.mapping == {"document": "document", "position": "sentence", "text": "text"}


def test_only_an_empty_cell_is_unlabelled_and_numbers_stay_text():
    assert pairs(read("text,label\nN/A,NA\nTwo.,01\nThree.,\n")) == [[("N/A", "NA"), ("Two.", "01"), ("Three.", None)]]


def test_an_unclear_text_column_is_asked_for_and_can_be_given():
    content = "pro,con,label\nIt is very bright.,It is far too loud.,x\n"
    with pytest.raises(ColumnsError) as error:
        read(content)
    assert error.value.columns == ["pro", "con", "label"]
    assert pairs(read(content, columns={"text": "CON", "label": None})) == [[("It is far too loud.", None)]]


def test_the_reported_mapping_gives_the_same_reading():
    for content in (CSV, BODY, "text,label_kim,label_lee\nDim.,x,y\n"):
        first = read(content, "t.csv")
        assert sentences(read(content, "t.csv", columns=first.mapping)) == sentences(first)


@pytest.mark.parametrize(
    "content",
    [
        "doc,text,label,annotator\na,Dim.,y,kim\na,Dim.,x,lee\na,Dim.,x,max\n",
        "doc,text,label kim,label lee,label max\na,Dim.,y,x,x\n",
    ],
)
def test_annotators_become_votes_and_the_majority_is_gold(content):
    assert sentences(read(content)) == [{"text": "Dim.", "label": "x", "votes": {"kim": "y", "lee": "x", "max": "x"}}]


def test_unlabelled_rows_of_whole_reviews_are_split():
    content = "id,review\nr1,The lid is stiff. The fan is loud.\nr2,It is very light.\n"
    assert [len(document) for document in pairs(read(content))] == [2, 1]
    assert [len(document) for document in pairs(read(content, split=False))] == [1, 1]


def test_a_long_table_with_no_documents_can_still_be_cross_validated():
    assert len(read("text,label\n" + "".join(f"Row {n}.,x\n" for n in range(101))).corpus.ids) == 101


def test_a_label_typed_beside_a_prediction_is_gold():
    corpus = read("text,label,predicted,status\nDim.,,x,predicted\nLoud.,y,x,predicted\n").corpus
    assert corpus.labels.tolist() == [-1, corpus.topics.index("y")]


def test_workbook_cells_read_as_they_look():
    content = workbook(
        A=[("doc", "text", "label"), (1.0, "=1+1 it says", True), (1, "a_x000D_b", 2)], B=[("text",), ("B.",)]
    )
    reading = read(content)
    assert (reading.corpus.ids, pairs(reading)) == (["1"], [[("=1+1 it says", "TRUE"), ("a\rb", "2")]])
    assert read(content, sheet=reading.sheets[1]).corpus.texts == ["B."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV + "b,Dim, but even.,Display\n", "line 5: there are 4 fields"),
        (CSV + 'b,"Dim,Display\nb,Loud.,Noise\n', "line 5: a field opens with a double quote"),
        ("doc,position,text\na,1,One.\na,2,Two.\na,x,Three.\n", "line 4: the position"),
        (workbook(A=[("text", "label"), ("Dim.", "#REF!")]), "row 2: the label is the spreadsheet error"),
    ],
    ids=range(4),
)
def test_an_ambiguous_row_is_refused_by_its_line(content, message):
    with pytest.raises(TopicLensError, match=message):
        read(content)
