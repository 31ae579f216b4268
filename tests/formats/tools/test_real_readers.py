"""Our exports in other tools' own readers. Each test is skipped unless its tool is installed."""

import json

import pytest

from topiclens.corpus import Corpus
from topiclens.formats import render

CONFIGURATION = """<View>
  <Labels name="topic" toName="text">{}</Labels>
  <Text name="text" value="$text"/>
</View>"""


def corpus():
    first = [{"text": "Loud 👍 fans", "label": "Fan noise"}, {"text": "Dim panel", "label": "Display"}]
    second = [{"text": "Fine", "label": None}, {"text": "Hum", "label": "Fan noise", "status": "predicted"}]
    second.append({"text": "Firm keys", "label": "Keyboard", "spans": [[5, 9, "Keyboard"]]})
    return Corpus.from_documents([{"id": "a", "sentences": first, "stars": 4}, {"id": "b", "sentences": second}])


def test_label_studio_accepts_our_annotations_and_predictions():
    interface = pytest.importorskip("label_studio_sdk.label_interface").LabelInterface

    def project(*topics):
        return interface(CONFIGURATION.format("".join(f'<Label value="{topic}"/>' for topic in topics)))

    tasks = json.loads(render(corpus(), "label-studio"))
    annotations = [annotation for task in tasks for annotation in task["annotations"]]
    right, wrong = project("Fan noise", "Display", "Keyboard"), project("Price")
    assert [right.validate_annotation(annotation) for annotation in annotations] == [True, True]
    assert right.validate_prediction(tasks[1]["predictions"][0])
    assert not wrong.validate_annotation(annotations[0])


def test_spacy_finds_our_documents_sentences_and_spans():
    to_documents = pytest.importorskip("spacy.training.converters").conll_ner_to_docs
    documents = list(to_documents(render(corpus(), "conll-spacy").decode(), n_sents=0, no_print=True))
    assert [[sentence.text for sentence in document.sents] for document in documents] == [
        ["Loud 👍 fans", "Dim panel"],
        ["Fine", "Hum", "Firm keys"],
    ]
    assert [[(span.text, span.label_) for span in document.ents] for document in documents] == [
        [("Loud 👍 fans", "Fan_noise"), ("Dim panel", "Display")],
        [("keys", "Keyboard")],
    ]


def doccano_rows(tmp_path, format, parser):
    """The table that doccano's importer makes of an export, before anything reaches its database."""
    parsers = pytest.importorskip("backend.data_import.pipeline.parsers")
    readers = pytest.importorskip("backend.data_import.pipeline.readers")
    (path := tmp_path / "export").write_bytes(render(corpus(), format))
    reader = readers.Reader([readers.FileName(str(path), "export", "export")], getattr(parsers, parser)("utf-8"))
    (table,) = reader.batch(100)
    assert not reader.errors
    return table


def test_doccano_finds_no_gap_in_our_lines(tmp_path):
    table = doccano_rows(tmp_path, "doccano", "JSONLParser")
    assert (list(table["stars"]), table.isna().any(axis=None)) == ([4, ""], False)


def test_doccano_finds_our_conll_sentences_and_spans(tmp_path):
    table = doccano_rows(tmp_path, "conll-doccano", "CoNLLParser")
    assert list(table["text"]) == ["Loud 👍 fans", "Dim panel", "Fine", "Hum", "Firm keys"]
    assert list(table["label"]) == [[(0, 11, "Fan noise")], [(0, 9, "Display")], [], [], [(5, 9, "Keyboard")]]
