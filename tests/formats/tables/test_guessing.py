import csv
import io
import random

import pytest

from tests.formats.examples import pairs, read, workbook

DOCUMENTS = ["Leek and potato soup"] * 4 + ["Flatbread"] * 4 + ["Dal"] * 4
LABELS = ["Prepare", "Prepare", "Cook", "Serve"] * 3
TEXTS = [f"This is the text of row {row}." for row in range(12)]
VALUES = {
    "document": DOCUMENTS,
    "position": [1, 2, 3, 4] * 3,
    "text": TEXTS,
    "label": LABELS,
    "people": ["Kim", "Lee"] * 6,
    "dates": ["3 May 2024", "4 May 2024"] * 6,
    "stars": [2, 1, 4, 3] * 3,
    "rows": range(1, 13),
    "keys": [f"k{row}" for row in range(12)],
    "clauses": ["1.1", "1.2", "2.1", "2.1(a)"] * 3,
    "cuisines": ["Welsh"] * 4 + ["Indian"] * 4 + ["Welsh"] * 4,
    "flags": ["yes", "no", "no"] * 4,
    "merged": [name if row % 4 == 0 else "" for row, name in enumerate(DOCUMENTS)],
    "texts": [f"It is number {row}. It is good." for row in range(12)],
}
EXPECTED = [list(zip(TEXTS, LABELS, strict=True))[start : start + 4] for start in (0, 4, 8)]


def rows_of(columns):
    """`columns` is like "Recipe=document, Sentence=text": each column's name and the values that it holds."""
    names, kinds = zip(*(column.split("=") for column in columns.split(", ")), strict=True)
    return [names, *zip(*(VALUES[kind] for kind in kinds), strict=True)]


def as_csv(rows):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()


def read_table(columns, /, **options):
    return read(as_csv(rows_of(columns)), "t.csv", **options)


@pytest.mark.parametrize(
    "columns",
    [
        "Recipe=document, Step no=position, Sentence=text, Section=label",
        "Contract=document, Clause=position, Text=text, Type=label",
        "Contract=document, Clause=clauses, Wording=text, ClauseType=label",
        "Contract=document, Contract type=cuisines, Section=clauses, Text=text, Kind=label",
        "Interview=document, Turn=position, Speaker=people, Utterance=text, Code=label",
        "Interview=document, Speaker role=people, Date=dates, Rating=stars, Utterance=text, Purpose=label",
        "id=rows, Dish=document, Cuisine=cuisines, Checked=flags, Text=text, Purpose=label",
        "Gericht=document, Schritt=position, Anweisung=text, Abschnitt=label",
        "Dish=merged, Step=position, Text=text, Section=label",
        "Step=position, Text=text, Section=label",
        "Page=document, Line=position, Text=text, Section=label",
        "Book=document, Page=stars, Text=text, Section=label",
    ],
)
def test_a_table_from_another_field_is_read_right_and_the_guess_is_reported(columns):
    for reading in (read_table(columns), read(workbook(A=rows_of(columns)))):
        assert pairs(reading) == EXPECTED
        said = next(warning for warning in reading.warnings if "guessed" in warning)
        assert all(f'"{name}" as the {role}' in said for role, name in reading.mapping.items())
    assert pairs(read_table(columns, columns=reading.mapping)) == EXPECTED


def test_a_table_without_a_header_is_read_by_content_alone():
    assert pairs(read(as_csv(rows_of("a=document, b=position, c=text, d=label")[1:]), "t.csv")) == EXPECTED


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_rows_are_gathered_by_their_count(seed):
    header, *rows = rows_of("Dish=document, Step no=position, Sentence=text, Section=label")
    random.Random(seed).shuffle(rows)
    assert sorted(pairs(read(as_csv([header, *rows]), "t.csv"))) == sorted(EXPECTED)


@pytest.mark.parametrize(
    "columns",
    [
        "id=rows, text=text",
        "Key=keys, Text=text",
        "x=keys, y=text",
        "x=rows, y=text",
        "Dish=document, Text=text",
        "Recipe=document, Instruction=text",
        "Contract=document, Section=position, Text=text",
        "Interview=document, Speaker=people, Utterance=text",
        "Dish=document, Added=dates, Liked=stars, Cuisine=cuisines, Checked=flags, Text=text",
        "Dish=document, One=people, Other=label, Text=text",
    ],
)
def test_a_table_with_no_plain_label_stays_unlabelled_and_in_order(columns):
    corpus = read_table(columns).corpus
    assert (corpus.topics, corpus.texts) == ((), TEXTS)


def test_whole_reviews_are_still_split_whatever_stands_beside_them():
    reading = read_table("id=keys, Shop=document, Brand=people, Review=texts")
    assert reading.mapping == {"text": "Review", "document": "id"}
    assert len(reading.corpus.texts) == 24


def test_a_long_table_sorted_by_label_is_not_two_documents():
    rows = [("text", "verdict"), *((f"Row {row}.", "good" if row < 2100 else "bad") for row in range(2400))]
    assert read(as_csv(rows), "t.csv").mapping == {"text": "text", "label": "verdict"}


def test_a_count_with_a_gap_in_its_cells_is_no_reason_to_refuse_the_table():
    content = as_csv(rows_of("Recipe=document, Step=position, Text=text, Section=label")).replace("Dal,4", "Dal,")
    assert pairs(read(content, "t.csv")) == EXPECTED


def test_a_role_that_was_given_no_column_is_not_guessed():
    reading = read_table("Recipe=document, Text=text, Section=label", columns={"label": None, "document": None})
    assert reading.mapping == {"text": "Text"}


@pytest.mark.parametrize("label", ["pos", "Content"])
def test_a_first_row_whose_label_is_also_a_columns_name_is_no_header(label):
    content = f"{label}\tIt is very good.\nneg\tIt is very bad.\n"
    assert pairs(read(content, "t.tsv")) == [[("It is very good.", label), ("It is very bad.", "neg")]]
