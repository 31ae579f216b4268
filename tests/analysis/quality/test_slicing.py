import pytest

from topiclens import Corpus, TopicLensError
from topiclens.analysis.quality.slicing import Slicer


def slicer(*rows, **of_document):
    sentences = [{"text": "A sentence.", "label": "A", **row} for row in rows]
    return Slicer(Corpus.from_documents([{"id": "r1", "sentences": sentences, **of_document}]))


def members(slicing):
    return {value: slicing.sentences[slicing.slices == at].tolist() for at, value in enumerate(slicing.values)}


def test_values_as_people_type_them_are_one_slice():
    typed = ["acme ", "Acme", "Acme", None, " ", 7.0, "7", "2025-03-01T09:30:00Z", "2025-03-01 17:02"]
    found = members(slicer(*({"Vendor name": value} for value in typed)).by("vendor_NAME"))
    assert found == {"Acme": [0, 1, 2], "(empty)": [3, 4], "7": [5, 6], "2025-03-01": [7, 8]}


def test_an_annotator_answers_for_the_labels_that_they_gave():
    votes = [{"ann": "B"}, {"ann": "A", "bob": "B"}, {"ann": "A", "bob": "A"}]
    assert members(slicer(*({"votes": one} for one in votes)).by("annotator")) == {"ann": [0, 1, 2], "bob": [2]}


def test_columns_that_cannot_be_compared_say_why_and_an_unknown_one_lists_the_known():
    found = slicer(*({"row": at, "batch": at // 2} for at in range(4)), shop="North")
    assert "its own value" in found.by("row").caveat and "'North' throughout" in found.by("shop").caveat
    assert found.by("batch").caveat is None
    with pytest.raises(TopicLensError, match=r"no column 'vendor'.*'row', 'batch', 'shop', 'document'"):
        found.by("vendor")


def test_a_column_of_lists_is_no_way_to_slice():
    assert slicer({"opinions": [{"about": "A"}], "shop": "North"}, {"shop": "South"}).columns == ["shop", "document"]
