import io
import tracemalloc
import zipfile

import pytest
from openpyxl import Workbook

from topiclens.errors import TopicLensError
from topiclens.formats import Options, read_uploads

TEXTS = ["The soup was cold.", "The bread was stale.", "Our waiter was kind."]


def book_of(labels, texts=TEXTS):
    book = Workbook()
    for row in [("text", "label"), *zip(texts, labels, strict=True)]:
        book.active.append(row)
    return book


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def read(book, **options):
    corpus = read_uploads([("a.xlsx", saved(book))], Options(**options)).corpus
    return [(one["text"], one["label"]) for document in corpus.documents() for one in document["sentences"]]


def test_a_merged_label_stands_in_all_its_rows():
    book = book_of(["Food", None, "Service"])
    book.active.merge_cells("B2:B3")
    assert read(book) == list(zip(TEXTS, ["Food", "Food", "Service"], strict=True))


def test_a_merged_text_is_read_once():
    book = book_of(["Food", "Price", "Service"])
    book.active.merge_cells("A2:A3")
    assert read(book) == [(TEXTS[0], "Food"), (TEXTS[2], "Service")]


def test_a_hidden_sheet_is_read_only_when_asked_for():
    book = book_of(["Old"] * 3)
    book.active.sheet_state = "hidden"
    shown = book.create_sheet("New")
    shown.append(["text", "label"])
    shown.append([TEXTS[0], "New"])
    book.active = 1
    assert read(book) == [(TEXTS[0], "New")]
    assert len(read(book, sheet="Sheet")) == 3


def test_codes_that_differ_only_in_their_format_stay_apart():
    book = book_of([1.1, 1.1, 1.2])
    book.active["B3"].number_format = "0.00"
    assert [label for _, label in read(book)] == ["1.1", "1.10", "1.2"]


def test_the_apostrophe_of_a_csv_export_does_not_survive_in_a_workbook():
    texts = ["'=1+1 is no formula.", "'- a dash first.", "'Tis a quote."]
    assert [text for text, _ in read(book_of("ABC", texts))] == [texts[0][1:], texts[1][1:], texts[2]]


def test_memory_goes_by_the_filled_cells_however_far_apart():
    book = book_of(["Food"] * 300, [f"Sentence number {at} is here." for at in range(300)])
    for row in range(1, 302):
        book.active[f"XFD{row}"] = "x"
    read(book_of("ABC"))  # loads the modules
    tracemalloc.start()
    try:
        assert len(read(book)) == 300
        assert tracemalloc.get_traced_memory()[1] < 300 * 16_384  # a padded row takes 8 bytes a column
    finally:
        tracemalloc.stop()


def test_a_small_workbook_of_very_many_cells_is_refused_before_it_is_parsed():
    with (
        zipfile.ZipFile(io.BytesIO(saved(book_of("ABC")))) as plain,
        zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        for name in plain.namelist():
            packed.writestr(name, plain.read(name).replace(b"</row>", b"<c/>" * 200_000 + b"</row>"))
    with pytest.raises(TopicLensError, match="far more cells than its size allows"):
        read_uploads([("a.xlsx", buffer.getvalue())])
